# Lugosi and Nobel's Theorem 6, on the line, where the best centres can be found exactly.
title: Votes in the cells of k-means
distribution: {name: posterior, d: 1, eta: x1, label: "eta = x1"}
scheme:
  - {name: kmeans, k: n^(1/3), label: "k = n^(1/3)", expect: converges}
  - {name: kmeans, k: 3, label: "k = 3 (control)", expect: stalls}
n: [300, 1e3, 1e4, 1e5]
replications: 300
seed: 1
