"""Integrals of the true distribution over the cells of an estimate."""
