"""Numbers computed from an estimate and the true distribution."""
