# Lugosi and Nobel's Theorem 1 and Corollary 2. The controls are in broken_a_b and broken_c.
title: Data-driven histograms in the plane
distribution:
  name: mixture
  label: Two normal clusters
  weights: [0.6, 0.4]
  components:
    - {name: product, component: norm, d: 2}
    - {name: product, component: {name: norm, loc: 2, scale: 0.6}, d: 2}
scheme:
  - {name: gessaman, k: sqrt(n), label: "Gessaman, k = sqrt(n)", expect: converges}
  - {name: tree, split: median, min_leaf: sqrt(n), label: "median tree, k = sqrt(n)", expect: converges}
metrics: [l1_normalized]
n: [256, 1024, 4096, 16384, 65536, 262144, 1048576]
replications: 6
seed: 1
