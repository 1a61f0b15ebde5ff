# Theorem 3 needs shrinking cells. The slope in x1 outbids the interaction of x2 and x3 at every
# node, so the Gini tree cuts x1 alone: its risk tends to 3/8, against a Bayes risk of 1/4.
title: A Gini tree that stays inconsistent
distribution:
  name: posterior
  label: A slope that hides an interaction
  d: 3
  eta: 1/2 + sign((x2 - 1/2)*(x3 - 1/2))/4 + (x1 - 1/2)/2
scheme:
  - {name: tree, split: median, min_leaf: sqrt(n), label: "median, k = sqrt(n)", expect: converges, max_n: 1e5}
  - {name: tree, split: gini, min_leaf: n^(3/4), label: "Gini, k = n^(3/4)", expect: stalls}
n: [300, 1e3, 1e4, 1e5, 1e6]
replications: 100
seed: 1
