"""Exact minimisers of the empirical 0-1 risk over the signs of polynomials."""
