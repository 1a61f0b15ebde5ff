# Scott's Theorem 4: on Devroye's construction no rule beats a(n) = 1/(16·log2(n + 1)). It is also
# the control of Theorem 5, whose schedule falls short of its rate here.
title: No universal rate
distribution: {name: slow_rate, rate: 1/(16*log2(n + 1)), up_to: 65536, label: Devroye's construction}
scheme:
  - {name: grid, bins: n^(1/3), label: "grid, k = n^(1/3)"}
  - {name: kspacing, k: 1, label: one point to a cell}
n: [4, 16, 64, 256, 1024, 4096, 16384, 65536]
replications: 30
seed: 1
