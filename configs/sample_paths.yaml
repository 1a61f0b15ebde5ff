# The theorems are about almost every sample path. Here each replication is one path, and the
# figures show its worst error from n on.
title: Single sample paths
distribution: {name: norm, label: Normal}
scheme:
  - {name: kspacing, k: sqrt(n), label: "k = sqrt(n)", expect: converges}
  - {name: kspacing, k: 2, label: "k = 2 (control)", expect: stalls}
sampling: points
n: {from: 1e2, to: 1e5, points: 13}
replications: 50
seed: 1
