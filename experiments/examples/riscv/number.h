// Numbers of BITS bits, least significant limb first. No branch or address here depends on a value.

#ifndef NUMBER_H
#define NUMBER_H

#include <stdint.h>

enum { LIMBS = BITS / 32 };
typedef uint32_t number[LIMBS];

#define EACH_LIMB _Pragma("GCC unroll 8") for (int i = 0; i < LIMBS; i++)

// Hides a mask from the compiler. RV32IM has no conditional move, so it would make a choice into a branch.
static inline uint32_t opaque(uint32_t mask) {
    __asm__("" : "+r"(mask));
    return mask;
}

static inline void copy(number out, const number a) { EACH_LIMB out[i] = a[i]; }

// out = a + b if `wanted` is 1, and a if it is 0.
static inline void add_if(number out, const number a, const number b, uint32_t wanted) {
    uint32_t mask = opaque(-wanted);
    uint64_t sum = 0;
    EACH_LIMB out[i] = (uint32_t)(sum = (sum >> 32) + a[i] + (b[i] & mask));
}

// out = a - b. Returns the borrow.
static inline uint32_t subtract(number out, const number a, const number b) {
    uint32_t borrow = 0;
    EACH_LIMB {
        uint64_t difference = (uint64_t)a[i] - b[i] - borrow;
        out[i] = (uint32_t)difference;
        borrow = opaque((uint32_t)(difference >> 63));
    }
    return borrow;
}

// out = a - b, plus m if that is negative.
static inline void subtract_mod(number out, const number a, const number b, const number m) {
    uint32_t borrow = subtract(out, a, b);
    add_if(out, out, m, borrow);
}

static inline uint32_t below(const number a, const number b) {
    number difference;
    return subtract(difference, a, b);
}

static inline uint32_t nonzero(const number a) {
    uint32_t any = 0;
    EACH_LIMB any |= a[i];
    return any != 0;
}

#endif
