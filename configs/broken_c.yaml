# Theorems 1 and 2 without condition (c), and Scott's Theorem 1 with and without small cells.
# Slabs leave an L1 error of 1/2, and excess risks of 1/4 and 0.2. On the diagonal problem a
# k × k grid has approximation error 0.4/k.
title: Cells that do not shrink
distribution:
  - {name: product, components: [uniform, {name: beta, a: 2, b: 1}], label: "f = 2·x2"}
  - {name: posterior, d: 2, eta: x2, label: "eta = x2"}
  - {name: boundary, d: 2, curve: x1, noise: 0.1, label: Diagonal}
scheme:
  - {name: grid, bins: 2*floor(n^(1/4)/2) + 1, label: squares, expect: converges}
  - {name: "../experiments/controls.py:OneAxis", label: "slabs: (c) fails", expect: stalls, max_n: 1e6}
n: {from: 1e3, to: 1e8, points: 6}
replications: 20
seed: 1
