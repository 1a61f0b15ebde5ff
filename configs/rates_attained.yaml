# Scott's Theorem 5 in one, two and three dimensions. With an odd number k of cells a side, a jump
# in the posterior costs 0.4/k and attains the rate.
title: The rate of the histogram rule, attained
distribution:
  - {name: boundary, d: 1, curve: 1/2, noise: 0.1, label: "Jump, d = 1"}
  - {name: boundary, d: 2, curve: x1, noise: 0.1, label: "Jump, d = 2"}
  - {name: boundary, d: 3, curve: 1/2, noise: 0.1, label: "Jump, d = 3"}
scheme:
  - {name: grid, bins: 2*floor(n^(1/(d + 2))/2) + 1, label: "odd k near n^(1/(d + 2))", expect: converges}
n: {from: 1e2, to: 1e9, points: 15}
replications: 10
seed: 1
