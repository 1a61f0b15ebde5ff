# Lugosi and Nobel's Theorem 3: oblique splits are allowed, and so are leaves of log(n)² points.
# The controls are in trees_tiny_leaves and gini_tree.
title: Trees with oblique splits and with small leaves
distribution: {name: posterior, d: 2, eta: (x1 + x2)/2, label: "eta = (x1 + x2)/2"}
scheme:
  - {name: tree, split: hyperplane, min_leaf: sqrt(n), label: "oblique, k = sqrt(n)", expect: converges, max_n: 65536}
  - {name: tree, split: median, min_leaf: log(n)^2, label: "median, k = log(n)^2", expect: converges}
n: [256, 1024, 4096, 16384, 65536, 262144]
replications: 100
seed: 1
