#include "number.h"

// out = y / x mod m, for an odd m, and x and y below it, in constant time. Returns 0 if gcd(x, m) is not 1.
uint32_t safegcd_divide(number out, const number y, const number x, const number m);
