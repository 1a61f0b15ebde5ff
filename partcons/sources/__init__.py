"""Where a scheme gets its data: real points, or direct draws of cuts and counts."""
