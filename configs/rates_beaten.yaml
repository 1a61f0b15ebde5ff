# Scott's Theorem 5 is only an upper bound: a smooth posterior doubles its exponent.
title: The rate of the histogram rule, beaten
distribution: {name: posterior, d: [1, 2, 3], eta: x1, label: "eta = x1"}
scheme:
  - {name: grid, bins: 2*floor(n^(1/(d + 2))/2) + 1, label: "odd k near n^(1/(d + 2))", expect: converges}
n: {from: 1e2, to: 1e7, points: 11}
replications: 300
seed: 1
