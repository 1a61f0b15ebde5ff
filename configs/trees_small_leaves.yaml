# Theorem 3 asks only that k/log n → ∞, so leaves of log(n)² points are enough.
title: Trees with leaves of log(n)² points
distribution: {name: boundary, d: 2, curve: 1/2 + sin(2*pi*x1)/4, noise: 0.1, label: Sine boundary}
scheme: {name: tree, split: median, min_leaf: log(n)^2, label: "median, k = log(n)^2", expect: converges}
n: [256, 1024, 4096, 16384, 65536, 262144, 1048576]
replications: 15
seed: 1
