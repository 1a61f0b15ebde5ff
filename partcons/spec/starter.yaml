# A partcons study: every distribution runs with every scheme at every n.
#   partcons run THIS_FILE     simulate, into results/
#   partcons plot results      figures and results/index.html
#   partcons list              all distributions, schemes and metrics

title: k-spacing against the histogram

# One entry or a list. A distribution with labels, such as `boundary`, makes it classification.
distribution:
  - norm                             # a bare name takes the default parameters
  - {name: marron_wand, number: 10}  # the claw

scheme:
  # Parameters may be formulas in n and d. A list is a sweep: this entry is two schemes.
  - {name: kspacing, k: [sqrt(n), n^(2/3)]}
  - {name: grid, width: n^(-1/3), label: histogram, max_n: 1e5}
  # A control that must fail: `partcons check` exits 1 unless its error stalls.
  - {name: kspacing, k: 5, label: fixed k, expect: stalls, max_n: 1e5}
  # Your own rule, from a file beside this one. Quote a formula that holds a comma.
  # - {name: my_rule.py:MyRule, k: "max(2, log(n))"}

n: {from: 1e2, to: 1e6, points: 13}  # log-spaced; or a list, such as [1e3, 1e4]
replications: 50
seed: 1

# metrics: [hellinger, deviation]    # beyond the defaults: l1, or the four risks
# baseline: histogram                # paired differences against this scheme
# precision: 1%                      # stop replicating once the standard errors are this small
# sampling: points                   # draw every point, even where a direct draw would do
