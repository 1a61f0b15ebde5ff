# Scott's bound (1), Theorem 2 and Corollary 2. Five points to a cell leave a risk of 0.295.
title: The histogram rule as a sieve
distribution: {name: posterior, d: 1, eta: x1, label: "eta = x1"}
scheme:
  - {name: grid, bins: 2*floor(sqrt(n)/2) + 1, label: odd k near sqrt(n), expect: converges}
  - {name: grid, bins: n/5, label: "k = n/5 (control)", expect: stalls, max_n: 1e5}
  - {name: grid, bins: 3, label: "k = 3 (control)", expect: stalls}
n: {from: 1e2, to: 1e7, points: 11}
replications: 800
seed: 1
