"""From a spec to stored tables: planning, execution and the store."""


class RunError(RuntimeError):
    """A run that cannot go on, through no fault of its spec."""
