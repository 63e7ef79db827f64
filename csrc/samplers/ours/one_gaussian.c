/* A single Gaussian for compiled loops. It is one long chain of dependent operations, and the
 * fewer of them wait in the processor's queues, the more it overlaps the next draw. So this keeps
 * everything in registers, uses no vectors, and gives the integer units all that they can do. */
#include "backends/portable.h"
#include "math/elementary.h"
#include "table.h"

/* 1 - u, for the uniform of a word. The leading bit of `units` adds 1 to the exponent. */
XT_INLINE double complement_of(uint64_t word) {
    const uint64_t units = (UINT64_C(1) << 53) - (word >> 11);
    const int length = xt_bit_length(units);
    return from_bits((units << (64 - length) >> 11) + ((uint64_t)(1023 - 55 + length) << 52));
}

XT_HOT(double, draw, (xt_xoshiro * state), (state)) {
    uint64_t words[2];
    xt_read_trial(&(xt_source){0}, state, words, 2);
    double logarithm = complement_of(words[0]), turn = xt_top53(words[1]), cosine;
    natural_log(1, &logarithm);
    const double radius = root(-2.0 * logarithm);
    shifted_sine(1, &turn, COSINE, &cosine);
    return radius * cosine;
}

double xt_one_gaussian(xt_xoshiro *state) { return draw(state); }
