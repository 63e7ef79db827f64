/* Generator's float32 samplers, from 32-bit words. */
#include "float32.h"
#include "samplers/numpy/sampler.h"

typedef float real;
typedef uint32_t word;
typedef int32_t signed_word;

XT_INLINE float read_uniform(xt_reader *from) { return xt_top24(xt_read_u32(from)); }

XT_INLINE float real_mad(float a, float b, float c, xt_dialect dialect) {
    return XT_RARELY(xt_fuses(dialect)) ? fmaf(a, b, c) : a * b + c;
}

#define read_word xt_read_u32
#define real_exp expf
#define real_log1p log1pf

#define NORMAL_POSITIONS (UINT32_C(1) << 23)
#define EXPONENTIAL_POSITIONS (UINT32_C(1) << 23)
#define EXPONENTIAL_UNUSED_BITS 1

#include "ziggurat32_tables.h"

#include "ziggurat.h"

static size_t step_normal(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return step_ziggurat(source, true, out, wanted, draw->dialect);
}

static void normal_across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *unused,
                          void *out, size_t count) {
    ziggurat_across(trials, true, out, count, draw->dialect);
}

static void prepare_normal(xt_draw *draw, size_t count) {
    xt_use_step(draw, step_normal, 32);
    draw->across = normal_across;
    draw->half_words = true;
}

XT_ONE(one_standard_normal32, xt_standard_normal32, normal_across)

const xt_distribution xt_standard_normal32 = {.type = XT_FLOAT32,
                                              .nanoseconds = 1.4f,
                                              .prepare = prepare_normal,
                                              .one = one_standard_normal32};
const xt_distribution xt_normal32 = {
    .type = XT_FLOAT32,
    .parameter_count = 2,
    .limits = {XT_FINITE32, XT_NON_NEGATIVE32},
    .nanoseconds = 1.4f,
    .prepare = prepare_normal,
    .finish = xt_shift_and_scale32,
};

static size_t step_exponential(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return step_ziggurat(source, false, out, wanted, draw->dialect);
}

static void exponential_across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *unused,
                               void *out, size_t count) {
    ziggurat_across(trials, false, out, count, draw->dialect);
}

static void prepare_exponential(xt_draw *draw, size_t count) {
    xt_use_step(draw, step_exponential, 32);
    draw->across = exponential_across;
    draw->half_words = true;
}

XT_ONE(one_standard_exponential32, xt_standard_exponential32, exponential_across)

const xt_distribution xt_standard_exponential32 = {.type = XT_FLOAT32,
                                                   .nanoseconds = 1.4f,
                                                   .prepare = prepare_exponential,
                                                   .one = one_standard_exponential32};
const xt_distribution xt_exponential32 = {
    .type = XT_FLOAT32,
    .parameter_count = 1,
    .limits = {XT_NON_NEGATIVE32},
    .nanoseconds = 1.4f,
    .prepare = prepare_exponential,
    .finish = xt_scale32,
};

/* NumPy takes this logarithm in float64. */
static void invert(const xt_column *parameters, void *out, size_t count, xt_dialect dialect) {
    for (size_t first = 0; first < count; first += XT_CHUNK) {
        const size_t some = xt_min(count - first, XT_CHUNK);
        float *values = (float *)out + first;
        double logs[XT_CHUNK];
        for (size_t i = 0; i < some; i++)
            logs[i] = -(double)values[i];
        xt_apply(XT_LOG1P, logs, some);
        for (size_t i = 0; i < some; i++)
            values[i] = (float)-logs[i];
    }
}

const xt_distribution xt_inverse_exponential32 = {
    .type = XT_FLOAT32, .prepare = xt_prepare_uniform32, .finish = invert, .nanoseconds = 5};

/* The algorithms of numpy/gamma.h, with every operation in float32. */
typedef struct {
    float shape, d, c;
    float quartic, margin; /* as in xt_gamma, for roundings that are 2^29 times as large */
} gamma32;

XT_INLINE size_t prepare_constants(gamma32 *gamma, const xt_number *given, xt_dialect dialect) {
    float shape = (float)given[0].real, d = shape - 1.0f / 3.0f;
    const float c = shape > 1 ? 1.0f / sqrtf(9.0f * d) : 0;
    /* At a large shape that margin is wide, and NumPy's own squeeze decides more. */
    *gamma = d < 4000 ? (gamma32){shape, d, c, c * c * (1.0f / 12), (d + 100) * 0x1p-17f}
                      : (gamma32){shape, d, c, 0.0331f, 0x1p-20f};
    return shape == 0 ? 0 : shape == 1 ? 1 : 2;
}

XT_INLINE float gamma_tail(float shape, float *base, xt_dialect dialect) {
    const float excess = -logf((1.0f - *base) / shape);
    *base = real_mad(shape, excess, 1.0f - shape, dialect);
    return excess;
}

XT_INLINE float sample_value(xt_reader *from, const gamma32 *gamma, xt_dialect dialect) {
    const float shape = gamma->shape, d = gamma->d;
    while (shape > 1) {
        float x = read_ziggurat(from, true, dialect), t = real_mad(gamma->c, x, 1.0f, dialect);
        if (t <= 0)
            continue;
        float cube = t * t * t, u = read_uniform(from);
        const float needed = gamma->quartic * (x * x) * (x * x) + gamma->margin;
        if (XT_LIKELY((1.0f - u > needed) & ((1.0f - u) * t > needed)) ||
            u < real_mad(-0.0331f * (x * x), x * x, 1.0f, dialect) ||
            logf(u) < real_mad(0.5f * x, x, d * (1.0f - cube + logf(cube)), dialect))
            return d * cube;
    }
    if (shape == 0 || shape == 1)
        return shape == 0 ? 0 : read_ziggurat(from, false, dialect);
    for (;;) {
        float base = read_uniform(from), allowance = read_ziggurat(from, false, dialect);
        if (base > 1.0f - shape)
            allowance += gamma_tail(shape, &base, dialect);
        float x = powf(base, 1.0f / shape);
        if (x <= allowance)
            return x;
    }
}

typedef gamma32 constants_type;
typedef float value_type;
#define WORD_FORM XT_HALF_WORDS
#include "sampling/templates/array_parameters.h"

/* The words of an attempt do not depend on the verdicts, so each stage has a pass of its own. */
static size_t step_small_gamma(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const xt_dialect dialect = draw->dialect;
    enum { MOST = 512 };
    const float shape = ((const gamma32 *)draw->constants)->shape, exponent = 1.0f / shape;
    float bases[MOST], allowances[MOST], *values = out;
    uint16_t tails[MOST + 1];
    size_t attempts = 0, tail_count = 0, made = 0;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, 2 * xt_min(wanted, MOST), XT_HALF_WORDS);
    for (; xt_words_ahead(&from); attempts++) {
        const float base = bases[attempts] = read_uniform(&from);
        allowances[attempts] = read_ziggurat(&from, false, dialect);
        tails[tail_count] = (uint16_t)attempts;
        tail_count += base > 1.0f - shape;
    }
    xt_stop_reading(&from, &buffer);
    for (size_t k = 0; k < tail_count; k++)
        allowances[tails[k]] += gamma_tail(shape, &bases[tails[k]], dialect);
    for (size_t i = 0; i < attempts; i++)
        bases[i] = powf(bases[i], exponent);
    for (size_t i = 0; i < attempts; i++) {
        values[made] = bases[i];
        made += bases[i] <= allowances[i];
    }
    return made;
}

static void prepare_gamma(xt_draw *draw, size_t count) {
    const gamma32 *gamma = (const gamma32 *)draw->constants;
    prepare_sampler(draw, count);
    if (count > 8 && gamma->shape > 0 && gamma->shape < 1)
        draw->step = step_small_gamma;
}

static void scale_gamma(const xt_column *parameters, void *values, size_t count,
                        xt_dialect dialect) {
    xt_scale32(parameters + 1, values, count, dialect);
}

#define GAMMA32 \
    .type = XT_FLOAT32, .prepare = prepare_gamma, .nanoseconds = 6, .lead_in = 256, \
    .each = &EACH_SAMPLED, .sampled = XT_FIRST_PARAMETER

/* NumPy casts the shapes to float32, and np.errstate may report that a tiny one underflows. */
static bool casts_quietly(const xt_column *shapes, size_t count) {
    if (!shapes->stride)
        count = xt_min(count, 1);
    else if (xt_all_within(&(xt_limit)XT_REALS(FLT_MIN, FLT_MAX), shapes->at, count))
        return true;
    for (size_t i = 0; i < count; i++)
        if (xt_real(*shapes, i) > 0 && xt_real(*shapes, i) < FLT_MIN)
            return false;
    return true;
}

XT_ONE(one_standard_gamma32, xt_standard_gamma32, sample_across)

/* Above 2^53, an integer that NumPy rounds once would be rounded twice on its way to us. */
const xt_distribution xt_standard_gamma32 = {GAMMA32, .parameter_count = 1,
                                             .limits = {XT_REALS(0.0, 0x1p53)},
                                             .agree = casts_quietly, .one = one_standard_gamma32};
const xt_distribution xt_gamma32 = {GAMMA32, .parameter_count = 2,
                                    .limits = {XT_NON_NEGATIVE32, XT_NON_NEGATIVE32},
                                    .finish = scale_gamma};
