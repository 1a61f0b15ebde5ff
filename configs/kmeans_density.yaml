# Lugosi and Nobel's Theorem 7. Equation (8) to the letter (outer = open) gives 0 on every unbounded
# cell, so in the plane it converges more slowly than the estimate clipped to the data.
title: Histograms on the cells of k-means
distribution:
  - {name: beta, a: 2, b: 2, label: "Beta(2, 2)"}
  - {name: product, component: {name: beta, a: 2, b: 2}, d: 2, label: "Beta(2, 2) on each of two axes"}
scheme:
  - {name: kmeans, k: n^(2/5), outer: [data, open], label: "k = n^(2/5)", expect: converges}
  - {name: kmeans, k: 2, outer: data, label: "k = 2 (control)", expect: stalls}
n: [300, 1e3, 1e4, 1e5]
replications: 15
seed: 1
