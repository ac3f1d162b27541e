"""Both coefficients on whole integers, as the hardware finds them."""

from ..blocks.plus_minus import quarter, run


def bezout(a: int, b: int, steps: int) -> tuple[int, int, int]:
    """The gcd and the coefficients of a and b, or zeros if both are even."""
    if a & 1:
        return _for_odd(a, b, steps)
    gcd, bb, ba = _for_odd(b, a, steps) if b & 1 else (0, 0, 0)
    return gcd, ba, bb


def _for_odd(m: int, x: int, steps: int) -> tuple[int, int, int]:
    f, d, e = m, 0, 1
    for (own, other, swap), next_f, _ in run(m, x, steps):
        f, d, e = next_f, e if swap else d, quarter(own * e + other * d, m)
    sign = -1 if f < 0 else 1
    return sign * f, sign * ((f - d * x) // m), sign * d
