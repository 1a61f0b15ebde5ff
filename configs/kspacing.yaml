# Lugosi and Nobel's Theorem 4: the k-spacing estimate is consistent if k → ∞ and k/n → 0.
title: The k-spacing density estimate, from n = 100 to 1e12
distribution:
  - {name: norm, label: Normal}
  - {name: marron_wand, number: 10, label: Claw}
  - {name: berlinet_devroye, number: 2, label: Exponential}
  - {name: berlinet_devroye, number: 6, label: Cauchy}
scheme:
  - {name: kspacing, k: n^(2/3), label: "k = n^(2/3)", expect: converges}
  - {name: kspacing, k: 3, label: "k = 3 (control)", expect: stalls, max_n: 1e5}
n: {from: 1e2, to: 1e12, points: 21}
replications: 30
seed: 1
