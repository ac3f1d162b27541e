#include "elgamal.h"

static void order_of(number out, const group *group) {
    copy(out, group->p.m);
    out[0] -= 1;
}

// 0 < a < limit
static uint32_t within(const number a, const number limit) { return nonzero(a) & below(a, limit); }

static uint32_t is_element(const group *group, const number a) { return within(a, group->p.m); }

static uint32_t is_exponent(const group *group, const number a) {
    number order;
    order_of(order, group);
    return within(a, order);
}

// y = g^x
uint32_t elgamal_public_key(const group *group, number y, const number x) {
    if (!is_exponent(group, x)) return 0;
    mod_exp(y, group->g, x, &group->p);
    return 1;
}

// c1 = g^k, c2 = message * y^k
uint32_t elgamal_encrypt(
    const group *group, number c1, number c2, const number y, const number message, const number k) {
    if (!(is_element(group, y) & is_element(group, message) & is_exponent(group, k))) return 0;
    number shared;
    mod_exp(shared, y, k, &group->p);
    mod_exp(c1, group->g, k, &group->p);
    mod_mul(c2, message, shared, &group->p);
    return 1;
}

// message = c2 / c1^x
uint32_t elgamal_decrypt(const group *group, number message, const number x, const number c1, const number c2) {
    if (!(is_exponent(group, x) & is_element(group, c1) & is_element(group, c2))) return 0;
    number shared;
    if (may_use(DIVIDER)) {
        mod_exp(shared, c1, x, &group->p);
        return mod_div(message, c2, shared, &group->p);
    }
    number negated; // c1^(p - 1 - x) is the inverse, and costs far less than a division in C
    order_of(negated, group);
    subtract(negated, negated, x);
    mod_exp(shared, c1, negated, &group->p);
    mod_mul(message, c2, shared, &group->p);
    return 1;
}

// r = g^k, s = (digest - x * r) / k mod (p - 1)
uint32_t elgamal_sign(const group *group, number r, number s, const number x, const number digest, const number k) {
    number order, k_inverse, rest;
    order_of(order, group);
    if (!(within(x, order) & within(k, order) & below(digest, order))) return 0;
    if (!even_inverse(k_inverse, k, &group->q)) return 0;
    mod_exp(r, group->g, k, &group->p);
    even_mul(rest, x, r, &group->q);
    subtract_mod(rest, digest, rest, order);
    even_mul(s, rest, k_inverse, &group->q);
    return nonzero(s);
}

// g^digest = y^r * r^s
uint32_t elgamal_verify(const group *group, const number y, const number digest, const number r, const number s) {
    number order, left, right;
    order_of(order, group);
    if (!(is_element(group, y) & is_element(group, r) & within(s, order) & below(digest, order))) return 0;
    mod_exp(left, y, r, &group->p);
    mod_exp(right, r, s, &group->p);
    mod_mul(right, left, right, &group->p);
    mod_exp(left, group->g, digest, &group->p);
    subtract(left, left, right);
    return !nonzero(left);
}
