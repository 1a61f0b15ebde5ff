"""Rules that choose the number of equal bins over the range of a sample on the line."""

import numpy as np

from partcons.arrays import Floats
from partcons.jit import kernel

MAX_BINS = 1000  # searched by the rules that compare histograms


def choose_bins(rule: str, x: Floats) -> int:
    """The number of bins that `rule` gives.

    `scott` and `fd` set the width to 3.49·s·n^(-1/3) and 2·IQR·n^(-1/3). The others try every k up
    to min(n/log n, 1000): `cv` minimises Rudemo's leave-one-out estimate of the L2 risk, and the
    rest maximise the log-likelihood less k, k·log(n)/2 or k + log(k)^2.5.
    """
    n, span = len(x), float(np.ptp(x))
    if span == 0:
        return 1
    if rule in ("scott", "fd"):
        scott = rule == "scott"
        spread = (
            (24 * np.pi**0.5) ** (1 / 3) * x.std()
            if scott
            else 2 * np.ptp(np.quantile(x, [0.25, 0.75]))
        )
        return int(np.ceil(span / (spread * n ** (-1 / 3)))) if spread else 1

    k = np.arange(1, min(int(n / np.log(n)), MAX_BINS) + 1)
    counts = np.arange(n + 1.0)
    if rule == "cv":
        return 1 + int(np.argmin(k * (2 - (n + 1) / n**2 * _sums(np.sort(x), len(k), counts**2))))
    entropy = _sums(np.sort(x), len(k), counts * np.log(np.maximum(counts, 1)))
    penalty = {"aic": k, "bic": k * np.log(n) / 2, "birge_rozenholc": k + np.log(k) ** 2.5}[rule]
    return 1 + int(np.argmax(entropy + n * np.log(k) - penalty))


@kernel
def _sums(x: Floats, most: int, term: Floats) -> Floats:
    """Σ term[count] over the k equal bins of the sorted `x`, for each k from 1 to `most`."""
    n, lo, span = len(x), x[0], x[-1] - x[0]
    buckets = 4 * n
    scale = buckets / span
    before = np.zeros(buckets + 3, np.int64)  # narrows the search for an edge to its bucket
    for value in x:
        before[int((value - lo) * scale) + 1] += 1
    before = np.cumsum(before)
    sums = np.zeros(most)
    for k in range(1, most + 1):
        previous, width = 0, span / k
        for j in range(1, k):
            edge = lo + j * width
            bucket = int((edge - lo) * scale)
            a, b = before[bucket], before[bucket + 1]
            while a < b:
                middle = (a + b) >> 1
                a, b = (middle + 1, b) if x[middle] <= edge else (a, middle)
            sums[k - 1] += term[a - previous]
            previous = a
        sums[k - 1] += term[n - previous]
    return sums
