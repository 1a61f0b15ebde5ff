"""Every check of the two texts: `python -m experiments` runs the configs and these scripts."""
