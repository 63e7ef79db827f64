/* Every draw of xotwist.h, by name. It is C and C++, and never calls xotwist_import itself. */
#include "probe.h"

#define DRAW(draw, type, arguments, fill_arguments) \
    if (strcmp(name, #draw) == 0) { \
        type *out = (type *)memory; \
        for (size_t i = 0; singly && i < count; i++) \
            out[i] = xotwist_##draw arguments; \
        return singly ? 0 : xotwist_fill_##draw fill_arguments; \
    }
#define OF_NONE(draw, type) DRAW(draw, type, (rng), (rng, out, count))
#define OF_ONE(draw, type, a) DRAW(draw, type, (rng, a), (rng, a, out, count))
#define OF_TWO(draw, type, a, b) DRAW(draw, type, (rng, a, b), (rng, a, b, out, count))

int draw_by_name(xotwist_rng *rng, const char *name, const void *parameters, int singly,
                 void *memory, size_t count) {
    double real[2];
    int64_t whole[2];
    memcpy(real, parameters, sizeof real);
    memcpy(whole, parameters, sizeof whole);
    // clang-format off
    OF_NONE(next_u64, uint64_t)
    OF_NONE(next_u32, uint32_t)
    OF_NONE(uniform, double)
    OF_NONE(bit, int64_t)
    OF_ONE(below, int64_t, whole[0])
    OF_NONE(phase, double)
    OF_NONE(gaussian, double)
    DRAW(complex_gaussian, xotwist_complex, (rng, real[0]), (rng, real[0], (double *)memory, count))
    OF_TWO(gamma, double, real[0], real[1])
    OF_TWO(integers, int64_t, whole[0], whole[1])
    OF_TWO(generator_uniform, double, real[0], real[1])
    OF_NONE(standard_normal, double)
    OF_TWO(normal, double, real[0], real[1])
    OF_TWO(lognormal, double, real[0], real[1])
    OF_NONE(standard_exponential, double)
    OF_ONE(exponential, double, real[0])
    OF_ONE(standard_gamma, double, real[0])
    OF_TWO(generator_gamma, double, real[0], real[1])
    OF_TWO(beta, double, real[0], real[1])
    OF_ONE(chisquare, double, real[0])
    OF_ONE(standard_t, double, real[0])
    OF_TWO(binomial, int64_t, whole[0], real[1])
    OF_ONE(poisson, int64_t, real[0])
    OF_ONE(geometric, int64_t, real[0])
    abort();
    // clang-format on
}
