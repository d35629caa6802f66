"""What a verdict on reordered memory covers: the rest of a spec's variables are sequentially consistent."""

from pgspec.jobs.check.targets import Target
from pgspec.tla import syntax


def weak_variables(target: Target) -> tuple[str, ...] | None:
    """The spec's WeakVariables, or else the fields of its NewMemory. None if nothing is reordered."""
    if "WeakMemory" not in target.sources.modules or target.config.constants.get("Memory", "sc") == "sc":
        return None
    if listed := target.sources.definitions.get("WeakVariables"):
        return tuple(syntax.strings_in(listed.body))
    return tuple(
        syntax.text(field)
        for call in target.usage.calls_of("NewMemory")
        for field in call.node.named_children[-1].named_children
        if field.type == "identifier"
    )
