"""A counterexample or a rejection in the form that a file's name asks for.

Jinja2 and Matplotlib are slow to import, so each form imports what it needs.
"""

from collections.abc import Sequence
from pathlib import Path

from pgspec.base.errors import InputError
from pgspec.base.files import replacing, write_text
from pgspec.jobs.validate.rejection import Rejection
from pgspec.tla.itf import to_itf
from pgspec.tla.trace import Trace
from pgspec.views.story import MAIL_WIDTH, tell_rejection, tell_trace

FORMS = (".txt", ".html", ".svg", ".png", ".itf.json")
REJECTION_STEPS = 10


def tell(
    subject: Trace | Rejection,
    width: int = MAIL_WIDTH,
    full: bool = False,
    own_spec: Path | None = None,
    library: Sequence[Path] = (),
) -> str:
    """A trace that its mechanism has no words for is always told in full."""
    from pgspec.views.backdrop import Backdrop
    from pgspec.views.headline import left_waiting
    from pgspec.views.lanes import as_shown, trace_of
    from pgspec.views.mail import write_mail, write_walk

    backdrop = Backdrop.find(trace_of(subject), own_spec, library)
    subject, lanes = as_shown(subject, backdrop)
    if isinstance(subject, Rejection):
        return tell_rejection(subject, width, None if full else REJECTION_STEPS)
    model = backdrop.mechanism and backdrop.mechanism.models.get(subject.model.partition("/")[2])
    if full or not (model and backdrop.guide) or lanes.misfit:
        return tell_trace(subject, width, left_waiting(subject, backdrop, lanes))
    if not subject.violated:
        return write_walk(subject, lanes, width)
    return write_mail(subject, backdrop, lanes, model, width)


def require_known_form(file: Path) -> None:
    if not (file.name.endswith(FORMS) and file.resolve().name.endswith(FORMS)):  # It may be a link.
        raise InputError(f"the name must end in one of {', '.join(FORMS)}", file)


def save(
    subject: Trace | Rejection,
    file: Path,
    own_spec: Path | None = None,
    library: Sequence[Path] = (),
    full: bool = False,
) -> None:
    """`own_spec` is the user's .tla file that the trace came from, which a page may then quote."""
    require_known_form(file)
    trace = subject if isinstance(subject, Trace) else subject.prefix
    if file.name.endswith(".txt"):
        write_text(file, tell(subject, MAIL_WIDTH, full, own_spec, library))
    elif file.name.endswith(".itf.json"):
        write_text(file, to_itf(trace))
    else:
        _draw(subject, trace, file, own_spec, library)


def _draw(
    subject: Trace | Rejection, trace: Trace, file: Path, own_spec: Path | None, library: Sequence[Path]
) -> None:
    from pgspec.views.backdrop import Backdrop

    backdrop = Backdrop.find(trace, own_spec, library)
    if file.name.endswith(".html"):
        from pgspec.views.page import render_page

        write_text(file, render_page(subject, backdrop))
    else:
        from pgspec.views.figure import render_figure

        with replacing(file) as draft:
            draft.write_bytes(render_figure(subject, backdrop, file.name.rpartition(".")[2]))
