# Scott's Exercise 2. The rule spends its whole allowance, so its excess risk is about τ.
title: Approximate risk minimisers
distribution: {name: posterior, d: 1, eta: x1, label: "eta = x1"}
scheme:
  - {name: polynomial, degree: log(n), tolerance: n^(-1/4), label: "τ = n^(-1/4)", expect: converges}
  - {name: polynomial, degree: log(n), tolerance: 0.2, label: "τ = 0.2 (control)", expect: stalls}
n: {from: 1e3, to: 1e6, points: 4}
replications: 12
seed: 1
