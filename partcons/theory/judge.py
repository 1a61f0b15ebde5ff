"""The verdicts on one distribution and scheme."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from partcons.distributions.base import Distribution
from partcons.schemes.base import Scheme
from partcons.theory import lugosi_nobel, scott
from partcons.theory.evidence import Evidence
from partcons.theory.verdict import Verdict


def judge(
    distribution: Distribution, scheme: Scheme, rows: Mapping[str, ArrayLike]
) -> list[Verdict]:
    """A row for each claim that speaks of this pair, and always one about its error.

    `rows` holds the columns of the successful replications, with NaN for a missing value.
    """
    evidence = Evidence(distribution, scheme, {key: np.asarray(rows[key]) for key in rows})
    return [*lugosi_nobel.verdicts(evidence), *scott.verdicts(evidence)]
