/* normal_, by Box and Muller. In a group of 16 uniforms the first 8 give radii and the rest angles.
 * The cosines take the places of the radii, and the sines those of the angles. */
#include "draws.h"
#include "math/float32.h"
#include "math/libm/arrays.h"

enum { MEAN, DEVIATION };
enum { HALF = XT_NORMAL_GROUP / 2, GROUPS = 16, PAIRS = GROUPS * HALF };

/* Each stage has a loop of its own, so that all but the look-up are vectorised. */
XT_INLINE void find_logs(const uint32_t *restrict words, float *restrict logs, size_t groups,
                         int variant) {
    uint32_t places[PAIRS];
    xt_log_cell cells[PAIRS];
    const size_t count = groups * HALF;
    for (size_t group = 0; group < groups; group++)
        for (size_t k = 0; k < HALF; k++) {
            const float x = logs[group * HALF + k] = 1 - xt_low24(words[2 * group * HALF + k]);
            places[group * HALF + k] = xt_from_log_origin(x);
        }
    if (variant == XT_NORMAL_GLIBC) {
        XT_UNROLL_BY(8)
        for (size_t i = 0; i < count; i++)
            cells[i] = xt_log_cell_at(((const volatile uint32_t *)places)[i]);
    }
    for (size_t i = 0; i < count; i++)
        logs[i] = variant == XT_NORMAL_GLIBC ? xt_glibc_log(places[i], cells[i])
                  : variant == XT_NORMAL_LIBM
                      ? logf(logs[i])
                      : xt_cephes_log(logs[i], variant == XT_NORMAL_CEPHES_FUSED);
}

XT_INLINE xt_direction direction_of(uint32_t word, int variant) {
    if (variant == XT_NORMAL_LIBM)
        return (xt_direction){cosf(xt_angle_of(word)), sinf(xt_angle_of(word))};
    return variant == XT_NORMAL_GLIBC
               ? xt_glibc_direction(word)
               : xt_cephes_direction(xt_low24(word), variant == XT_NORMAL_CEPHES_FUSED);
}

XT_INLINE void make_floats(const uint32_t *restrict words, float *restrict out, size_t groups,
                           float mean, float deviation, int variant) {
    float logs[PAIRS];
    find_logs(words, logs, groups, variant);
    for (size_t group = 0; group < groups; group++, words += 2 * HALF, out += 2 * HALF) {
        XT_UNROLL_BY(1) /* or GCC unrolls it before it can vectorise it */
        for (size_t k = 0; k < HALF; k++) {
            const float radius = sqrtf(-2 * logs[group * HALF + k]);
            const xt_direction toward = direction_of(words[HALF + k], variant);
            out[k] = fmaf(radius * toward.cosine, deviation, mean);
            out[HALF + k] = fmaf(radius * toward.sine, deviation, mean);
        }
    }
}

XT_HOT_VOID(make_groups, (const xt_draw *draw, const uint32_t *words, float *out, size_t groups),
            (draw, words, out, groups)) {
    const float mean = (float)draw->parameters[MEAN].real;
    const float deviation = (float)draw->parameters[DEVIATION].real;
    if (xt_variant(draw->dialect) == XT_NORMAL_GLIBC)
        make_floats(words, out, groups, mean, deviation, XT_NORMAL_GLIBC);
    else if (xt_variant(draw->dialect) == XT_NORMAL_CEPHES_FUSED)
        make_floats(words, out, groups, mean, deviation, XT_NORMAL_CEPHES_FUSED);
    else if (xt_variant(draw->dialect) == XT_NORMAL_CEPHES_UNFUSED)
        make_floats(words, out, groups, mean, deviation, XT_NORMAL_CEPHES_UNFUSED);
    else
        make_floats(words, out, groups, mean, deviation, XT_NORMAL_LIBM);
}

XT_HOT_STEP(step_floats) {
    xt_buffer buffer;
    const size_t count = xt_take_words_of(source, draw, &buffer, wanted);
    const xt_dtype dtype = xt_dtype_of(draw);
    for (size_t first = 0; first < count; first += GROUPS) {
        float values[2 * PAIRS];
        const size_t groups = xt_min(count - first, GROUPS);
        void *next = (char *)out + first * draw->value_size;
        make_groups(draw, (const uint32_t *)buffer.words + first * XT_NORMAL_GROUP,
                    xt_is_half(dtype) ? values : next, groups);
        if (xt_is_half(dtype))
            xt_store_floats(dtype, values, next, groups * XT_NORMAL_GROUP);
    }
    xt_close_buffer(&buffer);
    return count;
}

XT_INLINE void make_doubles(const uint32_t *restrict words, double *restrict out, size_t groups,
                            double mean, double deviation) {
    double logs[2 * PAIRS], sines[2 * PAIRS], cosines[2 * PAIRS];
    for (size_t group = 0; group < groups; group++, words += 2 * XT_NORMAL_GROUP)
        for (size_t k = 0; k < HALF; k++) {
            logs[group * HALF + k] = 1 - xt_low53(words + 2 * k);
            sines[group * HALF + k] = 2 * XT_PI * xt_low53(words + 2 * (HALF + k));
        }
    xt_apply_to_many(XT_LOG, logs, groups * HALF);
    xt_sines_and_cosines(sines, cosines, groups * HALF);
    for (size_t group = 0; group < groups; group++, out += XT_NORMAL_GROUP)
        for (size_t k = 0, i = group * HALF; k < HALF; k++, i++) {
            const double radius = sqrt(-2 * logs[i]);
            out[k] = fma(radius * cosines[i], deviation, mean);
            out[HALF + k] = fma(radius * sines[i], deviation, mean);
        }
}

XT_HOT_STEP(step_doubles) {
    xt_buffer buffer;
    const size_t count = xt_take_words_of(source, draw, &buffer, wanted);
    for (size_t first = 0; first < count; first += 2 * GROUPS)
        make_doubles((const uint32_t *)buffer.words + 2 * first * XT_NORMAL_GROUP,
                     (double *)out + first * XT_NORMAL_GROUP, xt_min(count - first, 2 * GROUPS),
                     draw->parameters[MEAN].real, draw->parameters[DEVIATION].real);
    xt_close_buffer(&buffer);
    return count;
}

static double single_normal(xt_source *source) {
    xt_spare *spare = source->spare;
    uint32_t words[4];
    spare->waiting = !spare->waiting;
    if (!spare->waiting)
        return spare->value;
    xt_take_u32(source, words, XT_COUNT(words));
    const double radius = sqrt(-2 * log1p(-xt_low53(words + 2)));
    double sine = 2 * XT_PI * xt_low53(words), cosine;
    xt_sines_and_cosines(&sine, &cosine, 1);
    spare->value = radius * sine;
    return radius * cosine;
}

void xt_torch_single_normals(xt_source *source, xt_dtype dtype, double mean, double deviation,
                             bool fuses, void *out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const double z = single_normal(source);
        const double value = fuses ? fma(z, deviation, mean) : z * deviation + mean;
        if (dtype == XT_T_FLOAT64)
            ((double *)out)[i] = value;
        else if (dtype == XT_T_FLOAT32)
            ((float *)out)[i] = (float)value;
        else
            ((uint16_t *)out)[i] = xt_to_half(dtype, xt_narrowed(dtype, value));
    }
}

void xt_prepare_torch_normal(xt_draw *draw, xt_dtype dtype, double mean, double deviation,
                             int variant) {
    static const xt_distribution FLOATS = {.nanoseconds = 5}, DOUBLES = {.nanoseconds = 9};
    if (dtype == XT_T_FLOAT64)
        xt_start_torch_draw(draw, &DOUBLES, dtype, step_doubles, 2 * XT_NORMAL_GROUP);
    else
        xt_start_torch_draw(draw, &FLOATS, dtype, step_floats, XT_NORMAL_GROUP);
#ifdef __x86_64__ /* where the vector form would emulate its fused operations */
    variant = variant == XT_NORMAL_GLIBC && !xt_kernels.has_avx2 ? XT_NORMAL_LIBM : variant;
#endif
    draw->value_size *= XT_NORMAL_GROUP;
    draw->dialect = xt_of_variant(variant);
    draw->parameters[MEAN].real = mean;
    draw->parameters[DEVIATION].real = deviation;
}
