"""Partitioning rules, one to a file."""
