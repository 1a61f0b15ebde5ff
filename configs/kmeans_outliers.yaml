# Theorem 6 needs bounded support. With Pareto tails the best centres chase outliers.
title: k-means on heavy tails
distribution:
  name: posterior
  label: "Symmetric Pareto, Y = 1 if X > 0"
  d: 1
  eta: (1 + sign(x1))/2
  marginal: {name: berlinet_devroye, number: 10}
scheme: {name: kmeans, k: n^(1/3), label: "k = n^(1/3)", expect: stalls}
n: {from: 1e2, to: 1e4, points: 5}
replications: 30
seed: 1
