/* The routines that software.py times, behind one signature, and the stopwatch. */

#include <gmp.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

typedef void routine(uint64_t limbs, uint64_t *z, const uint64_t *x, const uint64_t *m);

void bignum_inv_p256(uint64_t *z, const uint64_t *x);
void bignum_modinv(uint64_t limbs, uint64_t *z, const uint64_t *x, const uint64_t *m, uint64_t *scratch);

static uint64_t copy[32], scratch[4 * 32]; /* for up to 2048 bits */

void gmp(uint64_t limbs, uint64_t *z, const uint64_t *x, const uint64_t *m) {
    memcpy(copy, x, 8 * limbs); /* it destroys its operand */
    mpn_sec_invert(z, copy, m, limbs, 2 * 64 * limbs, scratch);
}

void s2n_p256(uint64_t limbs, uint64_t *z, const uint64_t *x, const uint64_t *m) { bignum_inv_p256(z, x); }

void s2n_any(uint64_t limbs, uint64_t *z, const uint64_t *x, const uint64_t *m) {
    bignum_modinv(limbs, z, x, m, scratch);
}

/* 1,000 additions for each of `limbs`, each waiting for the last, and so one cycle each. */
void additions(uint64_t limbs, uint64_t *z, const uint64_t *x, const uint64_t *m) {
    for (uint64_t i = 0, sum = 1; i < 10 * limbs; i++)
        __asm__ volatile(".rept 100\n add %0, %0\n .endr" : "+r"(sum) : : "cc");
}

/* Nanoseconds for one call, from so many in a row. */
double stopwatch(routine *run, uint64_t calls, uint64_t limbs, uint64_t *z, const uint64_t *x, const uint64_t *m) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (uint64_t i = 0; i < calls; i++)
        run(limbs, z, x, m);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / calls;
}
