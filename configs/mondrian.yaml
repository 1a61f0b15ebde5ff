title: A Mondrian-style random tree against the classic rules
# The Bayes boundary lies at no simple fraction, which would favour the grid and the median tree.
distribution:
  name: posterior
  d: [1, 2, 5]
  eta: 0.5 + 0.4*cos(7*x1)
scheme:
  - {name: ../experiments/mondrian.py:Mondrian, min_leaf: sqrt(n), label: Mondrian}
  - {name: tree, split: median, min_leaf: sqrt(n), label: median tree}
  - {name: tree, split: gini, min_leaf: sqrt(n), label: Gini tree}
  - {name: gessaman, k: sqrt(n), label: Gessaman}
  - {name: grid, bins: n^(1/(d + 2)), label: grid}
baseline: median tree
n: {from: 1e2, to: 1e5, points: 7}
replications: 20
seed: 1
