# Lugosi and Nobel's Theorem 5. Votes of three points leave a risk of 3/10, against 1/4.
title: Gessaman's statistically equivalent blocks
distribution: {name: posterior, d: 2, eta: x1, label: "eta = x1"}
scheme:
  - {name: gessaman, k: sqrt(n), label: "k = sqrt(n)", expect: converges}
  - {name: gessaman, k: 3, label: "k = 3 (control)", expect: stalls, max_n: 196608}
  - {name: gessaman, k: ceil(n/9), label: "3 × 3 blocks (control)", expect: stalls}
# Each size is three times a square, so that every cell of the first control holds three points.
n: [192, 768, 3072, 12288, 49152, 196608, 786432, 3145728, 12582912, 50331648]
replications: 250
seed: 1
