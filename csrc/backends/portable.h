/* The vector operations for a "vector" of one double. */
#include "common.h"
#include <math.h>

#define LANES 1
#define OP XT_INLINE
#define KERNEL static

typedef double vf64;
typedef uint64_t vu64;

OP vu64 bits_of(vf64 x) {
    vu64 bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

OP vf64 from_bits(vu64 bits) {
    vf64 x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

OP vf64 fused(vf64 a, vf64 b, vf64 c) { return fma(a, b, c); }
OP vf64 exponent_value(vu64 bits) { return (double)(int64_t)bits * 0x1p-52; }
OP vf64 root(vf64 x) { return sqrt(x); }
OP vf64 splat(double x) { return x; }
OP vf64 if_less(vf64 a, vf64 b, vf64 then, vf64 otherwise) { return a < b ? then : otherwise; }

#define lane(vector, i) (vector)
#define evens(a, b) (a)
#define odds(a, b) (b)
#define zip_low(a, b) (a)
#define zip_high(a, b) (b)
