"""Machine-checked answers to "is this PostgreSQL concurrency change safe?".

The names here are the whole Python interface, with the attributes that docs/python.md lists.
Every submodule is internal, and may change.
"""

from pgspec.api import check, explore, load_trace, validate
from pgspec.base.errors import InputError, ToolError
from pgspec.base.version import VERSION
from pgspec.jobs.check.result import CheckResult
from pgspec.jobs.explore.result import ExploreResult
from pgspec.jobs.validate.validating import ValidateResult
from pgspec.tla.trace import Step, Trace

__all__ = [
    "CheckResult",
    "ExploreResult",
    "InputError",
    "Step",
    "ToolError",
    "Trace",
    "ValidateResult",
    "check",
    "explore",
    "load_trace",
    "validate",
]
__version__ = VERSION
