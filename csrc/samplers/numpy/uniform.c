/* random and uniform. */
#include "sampler.h"
#include "samplers/numpy/generator/float32.h"

static int one_random32(xt_xoshiro *state, const xt_number *given, void *out, xt_dialect dialect) {
    const xt_engine engine = xt_xoshiro_view(state);
    *(float *)out = xt_top24(xt_next_u32(&engine));
    return 1;
}

const xt_distribution xt_generator_random = {
    .name = "random",
    .signature = {XT_SIZE, XT_DTYPE, XT_OUT, XT_ADDED_WORKERS},
    .examples = "",
    .prepare = xt_prepare_uniform,
    .float32 = &(const xt_distribution){.type = XT_FLOAT32,
                                        .prepare = xt_prepare_uniform32,
                                        .one = one_random32},
};

const xt_distribution xt_random_state_random = {
    .name = "random_sample",
    .signature = {XT_SIZE},
    .examples = "",
    .prepare = xt_prepare_uniform,
};

enum { LOW, HIGH };

XT_INLINE bool widths_within(const xt_column *bounds, size_t count, xt_limit limit) {
    bool within = true;
    for (size_t i = 0; i < count; i++)
        within &=
            xt_within(&limit, (xt_number){xt_real(bounds[HIGH], i) - xt_real(bounds[LOW], i)});
    return within;
}

static bool in_order(const xt_column *bounds, size_t count) {
    return widths_within(bounds, count, (xt_limit)XT_NON_NEGATIVE);
}

static bool in_order32(const xt_column *bounds, size_t count) {
    return widths_within(bounds, count, (xt_limit)XT_NON_NEGATIVE32);
}

/* RandomState takes its bounds in either order. */
static bool finitely_apart(const xt_column *bounds, size_t count) {
    return widths_within(bounds, count, (xt_limit)XT_FINITE);
}

XT_INLINE void scale_to_bounds(const xt_column *bounds, void *values, size_t count,
                               xt_finish *affine, xt_dialect dialect) {
    xt_number widths[XT_CHUNK];
    size_t stride = bounds[LOW].stride | bounds[HIGH].stride, i = 0;
    do
        widths[i].real = xt_real(bounds[HIGH], i) - xt_real(bounds[LOW], i);
    while (++i < count * stride);
    affine((xt_column[]){bounds[LOW], {widths, stride}}, values, count, dialect);
}

static void finish(const xt_column *bounds, void *values, size_t count, xt_dialect dialect) {
    scale_to_bounds(bounds, values, count, xt_shift_and_scale, dialect);
}

/* Rounding to float32 reaches `high` several times in a million. Those values step back. */
static void finish32(const xt_column *bounds, void *out, size_t count, xt_dialect dialect) {
    float *values = out;
    scale_to_bounds(bounds, values, count, xt_shift_and_scale32, dialect);
    size_t run = bounds[LOW].stride | bounds[HIGH].stride ? 1 : count;
    for (size_t first = 0; first < count; first += run) {
        float low = (float)xt_real(bounds[LOW], first), high = (float)xt_real(bounds[HIGH], first);
        int reached = 0;
        for (size_t i = first; i < first + run; i++)
            reached |= values[i] >= high;
        for (size_t i = first; reached && i < first + run; i++)
            if (values[i] >= high && low < high)
                values[i] = nextafterf(high, low);
    }
}

static const xt_distribution uniform32 = {
    .type = XT_FLOAT32,
    .parameter_count = 2,
    .limits = {XT_FINITE32, XT_FINITE32},
    .agree = in_order32,
    .prepare = xt_prepare_uniform32,
    .finish = finish32,
};

#define UNIFORM \
    .name = "uniform", .parameter_count = 2, \
    .signature = {{"low", XT_REAL(0.0)}, {"high", XT_REAL(1.0)}, XT_SIZE, \
                  XT_ADDED_DTYPE,        XT_ADDED_OUT,           XT_ADDED_WORKERS}, \
    .examples = "1.3, 4.1; -sweep(1e-30, 1e30), sweep(1e-30, 1e30)", .nanoseconds = 1.2f, \
    .limits = {XT_FINITE, XT_FINITE}, .prepare = xt_prepare_uniform, .finish = finish

const xt_distribution xt_generator_uniform = {UNIFORM, .agree = in_order, .float32 = &uniform32};
const xt_distribution xt_random_state_uniform = {UNIFORM, .agree = finitely_apart};
