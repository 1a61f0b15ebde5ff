# Theorem 6 needs good centres. From a bad start, Lloyd's iteration leaves one centre for the
# whole second piece, and the risk stays at 1/4.
title: k-means stuck in a local optimum
distribution:
  name: posterior
  label: "Two pieces, Y = 1 if X > 10.5"
  d: 1
  eta: (1 + sign(x1 - 10.5))/2
  marginal: {name: mixture, weights: [0.5, 0.5], components: [uniform, {name: uniform, loc: 10}]}
scheme:
  - {name: kmeans, k: n^(1/3), label: best centres, expect: converges}
  - {name: "../experiments/controls.py:StuckLloyd", label: bad start (control), expect: stalls}
# Cubes of 6, 10, 22 and 46, so that the boundary falls within a cell at every size.
n: [216, 1000, 10648, 97336]
replications: 50
seed: 1
