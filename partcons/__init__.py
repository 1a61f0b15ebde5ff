"""Exact Monte Carlo convergence studies of partition-based density estimates and classifiers."""

import lazy_loader

__version__ = "0.1.0"

# The public names are listed in __init__.pyi. Each is imported on first use, which keeps
# `partcons --help` instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__.remove("sklearn")  # an optional extra
