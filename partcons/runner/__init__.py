"""From a spec to stored tables: planning, execution and the store."""

# The environment in which numerical libraries start no threads of their own.
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


class RunError(RuntimeError):
    """A run that cannot go on, through no fault of its spec."""
