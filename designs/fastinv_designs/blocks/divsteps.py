"""How many half-delta divsteps an inverter must run."""

from fastinv.core import ceil_div


def half_delta_steps(n: int) -> int:
    """Steps that reach g = 0 from any 0 <= g <= f <= 2^n, by the HOL Light proof in jrh13/hol-light."""
    return ceil_div(9437 * n + 1, 4096)
