#include "host.h"

xt_numpy_build xt_numpy;

/* Hands out the given uniforms. If the sampler rejects those, arbitrary ones let it end. */
typedef struct {
    const double *uniforms;
    size_t count, used;
} script;

static uint64_t arbitrary_u64(void *state) { return xt_splitmix64(++((script *)state)->used); }
static uint32_t arbitrary_u32(void *state) { return (uint32_t)arbitrary_u64(state); }

static double scripted_uniform(void *state) {
    script *given = state;
    return given->used < given->count ? given->uniforms[given->used++]
                                      : xt_top53(arbitrary_u64(state));
}

/* NumPy's public bitgen_t, repeated here so that the core builds without NumPy's headers. */
typedef struct {
    void *state;
    uint64_t (*next_uint64)(void *);
    uint32_t (*next_uint32)(void *);
    double (*next_double)(void *);
    uint64_t (*next_raw)(void *);
} bit_generator;

static bit_generator reading(script *given) {
    return (bit_generator){given, arbitrary_u64, arbitrary_u32, scripted_uniform, arbitrary_u64};
}

bool xt_ask_numpy_poisson(double rate, const double uniforms[2], int64_t *value) {
    script given = {uniforms, 2, 0};
    bit_generator bits = reading(&given);
    *value = ((int64_t (*)(bit_generator *, double))xt_numpy.random_poisson)(&bits, rate);
    return given.used <= given.count;
}

bool xt_ask_numpy_binomial(int64_t n, double p, const double *uniforms, size_t count,
                           int64_t *value) {
    script given = {uniforms, count, 0};
    bit_generator bits = reading(&given);
    double cache[64] = {0}; /* an empty binomial_t, with room to grow */
    *value = ((int64_t (*)(bit_generator *, double, int64_t, void *))xt_numpy.random_binomial)(
        &bits, p, n, cache);
    return given.used <= given.count;
}
