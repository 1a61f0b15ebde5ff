# Theorem 4 needs both of its conditions. For a fixed k the error tends to 2·k^k·e^(−k)/k!.
# With k = n/10 the two unbounded cells lose 0.2, even on uniform data.
title: Both conditions on k are needed
distribution:
  - {name: uniform, label: Uniform}
  - {name: norm, label: Normal}
scheme:
  - {name: kspacing, k: n^(2/3), outer: open, label: "k = n^(2/3)", expect: converges}
  - {name: kspacing, k: [1, 3], outer: open, label: fixed, expect: stalls, max_n: 1e5}
  - {name: kspacing, k: n/10, outer: open, label: "k = n/10", expect: stalls}
metrics: [l1_normalized, deviation]
n: {from: 1e2, to: 1e10, points: 17}
replications: 40
seed: 1
