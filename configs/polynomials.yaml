# Scott's Theorem 3 with Exercise 1. Degree n/2 interpolates, and leaves a risk of 1/3.
title: The sieve of polynomials
distribution: {name: posterior, d: 1, eta: x1, label: "eta = x1"}
scheme:
  - {name: polynomial, degree: n^(1/3), label: "degree n^(1/3)", expect: converges}
  - {name: polynomial, degree: n/2, label: degree n/2 (control), expect: stalls}
n: {from: 1e2, to: 1e4, points: 5}
replications: 400
seed: 1
