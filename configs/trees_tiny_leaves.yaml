# Theorem 3 needs leaves that grow. With one point to a leaf the risk tends to 1/3, against 1/4.
title: A tree whose leaves stay small
distribution: {name: posterior, d: 2, eta: x1, label: "eta = x1"}
scheme: {name: tree, split: median, min_leaf: 1, label: "median, k = 1 (control)", expect: stalls}
n: [128, 512, 2048, 16384]
replications: 500
seed: 1
