# The mean Hellinger distances of Simensen, Christensen and Hjort (arXiv:2505.22034) for regular
# histograms of normal data:
#
#       n     AIC     BIC   Birgé–Rozenholc
#      50  0.2977  0.3005  0.2966
#     200  0.1854  0.1941  0.1872
#    1000  0.1045  0.1174  0.1060
#    5000  0.0601  0.0715  0.0606
#   25000  0.0350  0.0441  0.0352
title: Published Hellinger distances of regular histograms
distribution: {name: norm, label: Normal}
scheme:
  - {name: grid, bins: aic, label: AIC, expect: converges}
  - {name: grid, bins: bic, label: BIC, expect: converges}
  - {name: grid, bins: birge_rozenholc, label: Birgé–Rozenholc, expect: converges}
metrics: [hellinger]
n: [50, 200, 1000, 5000, 25000]
replications: 500
seed: 1
