"""The errors that sqlmine raises. Each message names the cause and the fix."""


class SqlmineError(Exception):
    """Any failure of sqlmine. The command line exits with 1."""


class InputError(SqlmineError):
    """Bad options or input. The command line exits with 2."""


class LimitError(InputError):
    """The job is past a stated limit, and was refused rather than cut short."""


class QueryError(SqlmineError):
    """An engine refused or failed a step."""


class BindingError(TypeError):
    """A query's parameters and bindings differ, which is a fault in sqlmine itself."""
