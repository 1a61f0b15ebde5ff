# Lugosi and Nobel's Theorem 3 allows any hyperplanes, chosen with the labels in view.
# Its controls are in trees_tiny_leaves and gini_tree.
title: A tree with oblique splits
distribution: {name: posterior, d: 2, eta: (x1 + x2)/2, label: "eta = (x1 + x2)/2"}
scheme: {name: tree, split: hyperplane, min_leaf: sqrt(n), label: "k = sqrt(n)", expect: converges}
n: [512, 2048, 11585, 262144]
replications: 80
seed: 1
