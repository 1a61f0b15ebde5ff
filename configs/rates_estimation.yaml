# The estimation term of Scott's Theorem 5 is attained too, by a posterior that approaches 1/2 as
# n grows: the excess risk is 0.16·n^(−1/4). No limit theorem covers a law that changes with n.
title: A moving problem that attains the estimation error
distribution: {name: posterior, d: 2, eta: 1/2 + n^(-1/4)/2, label: "eta = 1/2 + k/(2·sqrt(n))"}
scheme: {name: grid, bins: n^(1/4), label: "k = n^(1/4)", expect: converges}
n: {from: 1e2, to: 1e8, points: 13}
replications: 20
seed: 1
