---- MODULE PgspecSteps ----
\* Prints the states that follow one state, or else the initial ones, and goes no further.
EXTENDS $( module )$, Sequences, TLC, PgspecNotes

% include "step.tla"

PgspecState == <<$( variables | join(", ") )$>>
PgspecBroken == {}
% for name in invariants
  \cup (IF $( name )$ THEN {} ELSE {"$( name )$"})
% endfor

% if state
PgspecInit ==
%   for name, value in state.items()
  /\ $( name )$ = $( value | tla )$
%   endfor
PgspecNext ==
  \E pgspecProc \in ProcSet :
    /\ PgspecStep(pgspecProc)
    /\ PgspecNote(<<"state", PgspecState', PgspecBroken', pgspecProc, pc[pgspecProc]>>)
    /\ FALSE
% else
PgspecInit == Init
PgspecNext == PgspecNote(<<"state", PgspecState, PgspecBroken>>) /\ FALSE
% endif
====
