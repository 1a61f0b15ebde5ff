"""Geometry only: which cell holds a point, and the volume and diameter of each cell."""
