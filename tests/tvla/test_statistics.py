import numpy as np
import pytest

from fastinv.tvla.findings import OperandTest
from fastinv.tvla.statistics import Moments, threshold


def moments(*groups):
    """Of the fixed and the random traces, each with a row for each trace."""
    sums = [[np.sum(np.array(group, np.uint64) ** power, axis=0) for group in groups] for power in (1, 2)]
    return Moments(np.array([len(group) for group in groups]), np.transpose(sums, (2, 0, 1)))


@pytest.mark.parametrize("mean", [3, 40_000])
def test_t_is_scipys_however_the_traces_are_batched(mean):
    from scipy.stats import ttest_ind

    rng = np.random.default_rng(1)
    fixed, random = rng.poisson(mean, (700, 20)), rng.poisson(mean + np.arange(20) / 4, (300, 20))
    fixed[:, 5] = mean
    fixed[:100, 15:] = random[:200, 15:] = 0  # the first batch has only short operations
    total = moments(fixed[:100, :15], random[:200, :15]) + moments(fixed[100:], random[200:])
    with np.errstate(all="ignore"), pytest.warns(RuntimeWarning, match="Precision loss"):
        expected = ttest_ind(fixed, random, equal_var=False).statistic
    assert total.t == pytest.approx(expected, rel=1e-9)
    assert total.difference == pytest.approx(fixed.mean(axis=0) - random.mean(axis=0))


def test_cycles_without_variance():
    same, apart = moments([[7, 7]] * 51, [[7, 8]] * 49).t
    assert same == 0 and -100 < apart < -threshold(2)


def test_the_threshold_rises_only_for_long_traces():
    from scipy.stats import norm

    assert threshold(1) == threshold(400_000) == 4.5
    for cycles in (10**6, 10**8):
        assert cycles * 2 * norm.sf(threshold(cycles)) ** 2 == pytest.approx(1e-5, rel=0.06)


def test_a_leak_needs_both_runs_in_one_cycle_and_direction():
    first, second = [9, 9, 0, -6, -7, 5, 9], [0, -9, 9, -8, -5, 4.6]
    test = OperandTest("x", [np.array(first, float), np.array(second)])
    assert (test.leaking_cycles, test.spans, test.max_t) == ([3, 4, 5], [(3, 5)], 6)
    assert not OperandTest("x", [np.array(first[:3], float), np.array(second[:3], float)]).leaks
