# Lugosi and Nobel's Theorem 2 holds for any number of classes.
title: Three classes in the plane
distribution:
  name: classes
  label: Three normal classes
  priors: [0.5, 0.3, 0.2]
  components:
    - {name: product, components: [norm, norm]}
    - {name: product, components: [{name: norm, loc: 2}, {name: norm, loc: 0.5}]}
    - {name: product, components: [{name: norm, loc: 0.5}, {name: norm, loc: 2}]}
scheme:
  - {name: gessaman, k: sqrt(n), label: "Gessaman, k = sqrt(n)", expect: converges}
  - {name: tree, split: median, min_leaf: sqrt(n), label: "median tree, k = sqrt(n)", expect: converges}
  - {name: gessaman, k: n/4, label: "2 × 2 blocks (control)", expect: stalls}
n: [1024, 4096, 16384, 65536, 262144, 1048576]
replications: 40
seed: 1
