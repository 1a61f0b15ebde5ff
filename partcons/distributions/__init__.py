"""True distributions: samples, densities, the masses of cells and Bayes risks."""
