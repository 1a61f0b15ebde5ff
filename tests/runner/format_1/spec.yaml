name: format_1
title: format_1
distribution:
- {name: norm, loc: '0', scale: '1', label: norm}
scheme:
- {name: kspacing, outer: data, k: sqrt(n), label: spacing}
- {name: grid, outer: data, width: n^(-1/3), label: grid}
n: [20, 40, 80]
replications: 3
seed: 0
sampling: points
metrics: []
baseline: grid
