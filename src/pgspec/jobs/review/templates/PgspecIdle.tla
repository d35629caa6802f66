---- MODULE PgspecIdle ----
\* The labels that each model's constants rule out.
EXTENDS Integers, PgspecNotes

% for model in models
PgspecModel$( loop.index )$ == INSTANCE $( mechanism.module.stem )$ WITH
%   for name, value in model.config.constants.items()
  $( name )$ <- $( value | tla )$,
%   endfor
  $( variables | join(" <- 0, ") )$ <- 0
ASSUME PgspecNote(<<"idle", "$( model.name )$", PgspecModel$( loop.index )$!IdleActions>>)
% endfor
====
