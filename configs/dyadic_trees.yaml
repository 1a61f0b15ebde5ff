# The end of Scott's notes: on the box-counting class dyadic trees reach n^(−1/d), up to a
# logarithm, where the histogram of Theorem 5 has n^(−1/(d + 2)).
title: Dyadic trees against histograms
distribution: {name: boundary, d: 2, curve: x1, noise: 0.1, label: Diagonal}
scheme:
  - {name: grid, bins: n^(1/4), label: "grid, k = n^(1/4)", expect: converges}
  - {name: grid, bins: sqrt(n/log(n)), label: "grid, k = sqrt(n/log(n))", max_n: 1e6}
  - {name: dyadic_tree, splits: cyclic, label: "tree, full penalty", expect: converges}
  - {name: dyadic_tree, splits: cyclic, damping: 0.03, label: "tree, penalty × 0.03", expect: converges, max_n: 1e6}
baseline: "grid, k = n^(1/4)"
n: {from: 1e3, to: 1e7, points: 5}
replications: 4
seed: 1
