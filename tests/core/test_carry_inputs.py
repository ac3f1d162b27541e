import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastinv.core.hard_inputs.carries import carry_products, carry_squares

MODULI = st.integers(1, 600).flatmap(lambda bits: st.integers(1, 2**bits)).map(lambda half: 2 * half + 1)


def full_length(n):
    return random.Random(n).getrandbits(n) | 1 << n - 1 | 1


def products(m, scale_bits, square):
    if square:
        return [x * x for x in carry_squares(m, scale_bits)]
    return [a * b for a, b in carry_products(m, scale_bits)]


def assert_usable(m, scale_bits):
    pairs, values = carry_products(m, scale_bits), carry_squares(m, scale_bits)
    assert 0 < len(set(pairs)) == len(pairs) <= 16
    assert 0 < len(set(values)) == len(values) <= 16
    assert all(0 <= value < m for group in (*pairs, values) for value in group)
    assert (pairs, values) == (carry_products(m, scale_bits), carry_squares(m, scale_bits))


@given(MODULI, st.integers(0, 1300))
def test_any_modulus_and_scale_give_a_few_repeatable_operands_below_m(m, scale_bits):
    assert_usable(m, scale_bits)


def test_the_smallest_moduli_work():
    for m in range(3, 34, 2):
        for scale_bits in (0, 1, 2, 5, 64):
            assert_usable(m, scale_bits)


@pytest.mark.parametrize("square", [False, True])
@pytest.mark.parametrize(("n", "scale_bits"), [(64, 96), (256, 256), (256, 288), (256, 320), (1024, 1088)])
def test_low_halves_are_zero_or_start_with_a_digit_of_zeros_or_ones(n, scale_bits, square):
    r, d = 1 << scale_bits, max(scale_bits - n, 32)
    wrapped = [product % r for product in products(full_length(n), scale_bits, square) if product >= r]
    assert 0 in wrapped
    assert any(0 < low < r >> d for low in wrapped)
    assert any(low >= r - (r >> d) for low in wrapped)


@pytest.mark.parametrize("square", [False, True])
def test_montgomery_needs_its_last_subtraction_even_with_64_guard_bits(square):
    m, r = full_length(256), 1 << 320
    unreduced = [(t + t * pow(-m, -1, r) % r * m) // r for t in products(m, 320, square)]
    assert min(unreduced) < m <= max(unreduced)


@pytest.mark.parametrize("square", [False, True])
def test_barrett_needs_its_last_subtraction_even_with_64_guard_bits(square):
    m, shift = full_length(256), 512 + 64
    unreduced = [t - (t * ((1 << shift) // m) >> shift) * m for t in products(m, 0, square)]
    assert min(unreduced) < m <= max(unreduced)


def test_a_composite_modulus_gets_a_product_that_is_a_multiple_of_it():
    m = 2**256 - 1
    assert any(product and product % m == 0 for product in products(m, 272, square=False))
