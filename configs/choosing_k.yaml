# Small cells are noisy and large ones are coarse, so at each n some k in between is best.
title: The best k for the k-spacing estimate, at fixed n
distribution:
  - {name: norm, label: Normal}
  - {name: marron_wand, number: 10, label: Claw}
scheme: {name: kspacing, k: [n^0.4, n^0.5, n^0.55, n^0.6, n^0.65, n^0.7, n^0.8], label: k-spacing}
metrics: [l1_estimation, l1_approximation]
n: [1e2, 1e3, 1e4, 1e5, 1e6]
replications: 30
seed: 1
