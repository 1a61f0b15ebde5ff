# Theorems 1 and 2 without condition (a), and without (b). The L1 errors tend to 2/e and 2,
# and the risks to 0.392 and 1/2, against a Bayes risk of 1/4.
title: Too many cells, and cells that are too free
distribution:
  - {name: uniform, label: Uniform}
  - {name: posterior, d: 1, eta: x1, label: "eta = x1"}
scheme:
  - {name: grid, bins: 2*floor(sqrt(n)/2) + 1, label: about sqrt(n) cells, expect: converges}
  - {name: grid, bins: n, label: "n cells: (a) fails", expect: stalls, max_n: 1e5}
  - {name: "../experiments/controls.py:Hugging", label: "slivers: (b) fails", expect: stalls, max_n: 1e4}
n: {from: 1e2, to: 1e8, points: 13}
replications: 30
seed: 1
