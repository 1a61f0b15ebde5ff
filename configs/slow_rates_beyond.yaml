# The control of Scott's Theorem 4: past the range that it was built for, the construction has
# only a few atoms, and the risk falls quickly.
title: Devroye's construction beyond its range
distribution: {name: slow_rate, rate: 1/(16*log2(n + 1)), up_to: 16, label: Built for n up to 16}
scheme: {name: kspacing, k: 1, label: one point to a cell, expect: converges}
n: [64, 256, 1024, 4096, 16384]
replications: 100
seed: 1
