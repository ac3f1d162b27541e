// Bernstein and Yang's divsteps, from delta = 1/2. A batch of 30 runs on one limb, and its matrix is then
// applied to the whole numbers. Throughout, d * x = f * y and e * x = g * y (mod m), and -2m < d, e < m.

#include "safegcd.h"

enum {
    STEP_BOUND = 9437 * BITS / 4096 + 1, // for 0 <= g <= f <= 2^BITS, as in blocks/divsteps.py
    BATCH = 30,
    MASK = (1 << BATCH) - 1,
    DIGITS = BITS / BATCH + 1,
    TOP = DIGITS - 1,
};

typedef int32_t digits[DIGITS]; // of 30 bits; the top one carries the sign
typedef struct { int32_t ff, fg, gf, gg; } matrix; // 2^30 times a batch's effect on (f, g)

#define UNROLLED _Pragma("GCC unroll 30")

static void to_digits(digits out, const number a) {
    UNROLLED for (int i = 0; i < DIGITS; i++) {
        int limb = i * BATCH / 32;
        uint64_t window = (limb < LIMBS ? a[limb] : 0) | (limb + 1 < LIMBS ? (uint64_t)a[limb + 1] << 32 : 0);
        out[i] = window >> i * BATCH % 32 & MASK;
    }
}

static void from_digits(number out, const digits a) {
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        int digit = i * 32 / BATCH; // a limb begins at an even bit of it, so it ends within the next
        out[i] = (uint32_t)(((uint64_t)a[digit + 1] << BATCH | (uint32_t)a[digit]) >> i * 32 % BATCH);
    }
}

// `lead` is -(delta + 1/2), so its sign tells whether an odd g makes f and g change places.
static matrix batch(int32_t *lead_of, uint32_t f, uint32_t g) {
    uint32_t ff = 1, fg = 0, gf = 0, gg = 1;
    int32_t lead = *lead_of;
    _Pragma("GCC unroll 10") for (int step = 0; step < BATCH; step++) {
        uint32_t odd = opaque(-(g & 1)), swap = opaque(lead >> 31) & odd;
        g += ((f & odd) ^ swap) - swap;
        gf += ((ff & odd) ^ swap) - swap;
        gg += ((fg & odd) ^ swap) - swap;
        f += g & swap;
        ff = (ff + (gf & swap)) << 1;
        fg = (fg + (gg & swap)) << 1;
        g >>= 1;
        lead = (lead ^ swap) - 1;
    }
    *lead_of = lead;
    return (matrix){ff, fg, gf, gg};
}

// (a, b) = (t * (a, b) + (a_times, b_times) * m) / 2^30, which must be exact.
static inline __attribute__((always_inline)) void apply(
    matrix t, digits a, digits b, const digits m, int32_t a_times, int32_t b_times) {
    int64_t next_a = 0, next_b = 0;
    _Pragma("GCC unroll 9") for (int i = 0; i < DIGITS; i++) {
        __asm__ __volatile__("" ::: "memory"); // a digit at a time, or the registers run out
        int64_t a_i = a[i], b_i = b[i], m_i = m[i];
        next_a += t.ff * a_i + t.fg * b_i + a_times * m_i;
        next_b += t.gf * a_i + t.gg * b_i + b_times * m_i;
        if (i) a[i - 1] = next_a & MASK, b[i - 1] = next_b & MASK;
        next_a >>= BATCH, next_b >>= BATCH;
    }
    a[TOP] = (int32_t)next_a, b[TOP] = (int32_t)next_b;
}

// The multiple of m that clears the low digit of u * d + v * e, and keeps the quotient above -2m and below m.
static inline int32_t multiple(int32_t u, int32_t v, const digits d, const digits e, uint32_t m_inverse) {
    uint32_t lift = (u & opaque(d[TOP] >> 31)) + (v & opaque(e[TOP] >> 31));
    return lift - ((m_inverse * ((uint32_t)u * d[0] + (uint32_t)v * e[0]) + lift) & MASK);
}

static __attribute__((noinline)) void step_remainders(const matrix *t, digits f, digits g) {
    apply(*t, f, g, f, 0, 0);
}

static __attribute__((noinline)) void step_cofactors(
    const matrix *t, digits d, digits e, const digits m, uint32_t m_inverse) {
    apply(*t, d, e, m, multiple(t->ff, t->fg, d, e, m_inverse), multiple(t->gf, t->gg, d, e, m_inverse));
}

// a = a, plus m if a is negative, and then negated where the mask `negate` is set.
static void settle(digits a, const digits m, int32_t negate) {
    int32_t negative = opaque(a[TOP] >> 31), carry = 0;
    UNROLLED for (int i = 0; i < DIGITS; i++) {
        carry += ((a[i] + (m[i] & negative)) ^ negate) - negate;
        a[i] = i < TOP ? carry & MASK : carry;
        carry >>= BATCH;
    }
}

uint32_t safegcd_divide(number out, const number y, const number x, const number m) {
    digits modulus, f, g, d, e;
    to_digits(modulus, m), to_digits(g, x), to_digits(e, y);
    UNROLLED for (int i = 0; i < DIGITS; i++) f[i] = modulus[i], d[i] = 0;
    uint32_t m_inverse = m[0]; // right in 3 bits, and each round doubles that
    for (int round = 0; round < 4; round++) m_inverse *= 2 - m[0] * m_inverse;

    int32_t lead = -1;
    for (int done = 0; done < STEP_BOUND; done += BATCH) {
        matrix t = batch(&lead, f[0], g[0]);
        step_cofactors(&t, d, e, modulus, m_inverse);
        step_remainders(&t, f, g);
    }

    // Now g is 0, and f is the gcd or its negative.
    int32_t negative = opaque(f[TOP] >> 31);
    settle(d, modulus, negative), settle(d, modulus, 0);
    from_digits(out, d);
    uint32_t other = (f[0] ^ (negative | 1)) & MASK;
    UNROLLED for (int i = 1; i < DIGITS; i++) other |= (f[i] ^ negative) & MASK;
    return other == 0;
}
