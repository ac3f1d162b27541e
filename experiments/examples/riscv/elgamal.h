// Textbook ElGamal: no padding, no hash function and no random generator. It is an example, not for use.
// The caller gives every secret x and k, uniform from 1 to p - 2, and never uses a k twice.
// Each function returns 1, or 0 if it refuses its input. Only that answer steers a branch.

#include "arithmetic.h"

typedef struct {
    modulus p, q; // the prime p = 2q + 1, with q odd, as in any safe prime above 5
    number g;
} group;

uint32_t elgamal_public_key(const group *group, number y, const number x);
uint32_t elgamal_encrypt(
    const group *group, number c1, number c2, const number y, const number message, const number k);
uint32_t elgamal_decrypt(const group *group, number message, const number x, const number c1, const number c2);

// `digest` is below p - 1. About half of all k are refused, as they share a factor with p - 1: draw another.
uint32_t elgamal_sign(const group *group, number r, number s, const number x, const number digest, const number k);
uint32_t elgamal_verify(const group *group, const number y, const number digest, const number r, const number s);
