"""The mean of ratios, and how sure it is."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from scipy import stats


@dataclass(frozen=True)
class Interval:
    estimate: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.estimate:.2f} (95 % interval {self.low:.2f} to {self.high:.2f})"


def geometric_interval(ratios: Sequence[float]) -> Interval:
    """The geometric mean, with Student's interval."""
    logs = [math.log(ratio) for ratio in ratios]
    mean = statistics.fmean(logs)
    error = stats.t.ppf(0.975, len(logs) - 1) * statistics.stdev(logs) / math.sqrt(len(logs))
    return Interval(math.exp(mean), math.exp(mean - error), math.exp(mean + error))
