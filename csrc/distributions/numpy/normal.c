/* standard_normal, and what is made from normals alone: normal, lognormal and standard_cauchy. */
#include "distributions/generator/float32.h"
#include "standard.h"

static size_t step_normal(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return step_ziggurat(source, true, out, wanted);
}

void xt_prepare_ziggurat_normal(xt_draw *draw, size_t count) { xt_use_step(draw, step_normal, 64); }
void xt_prepare_polar_normal(xt_draw *draw, size_t count) { xt_use_step(draw, xt_step_polar, 0); }

const xt_distribution xt_generator_standard_normal = {
    .name = "standard_normal",
    .signature = {XT_SIZE, XT_DTYPE, XT_OUT, XT_ADDED_WORKERS},
    .examples = "",
    .prepare = xt_prepare_ziggurat_normal,
    .float32 = &xt_standard_normal32,
};

const xt_distribution xt_random_state_standard_normal = {.name = "standard_normal",
                                                         .signature = {XT_SIZE},
                                                         .examples = "",
                                                         .prepare = xt_prepare_polar_normal};

#define NORMAL \
    .name = "normal", .parameter_count = 2, \
    .signature = {{"loc", XT_REAL(0.0)}, {"scale", XT_REAL(1.0)}, XT_SIZE, XT_ADDED_DTYPE, \
                  XT_ADDED_OUT,          XT_ADDED_WORKERS}, \
    .examples = "1.3, 3.1", .limits = {XT_ANY_REAL, XT_NON_NEGATIVE}, .finish = xt_shift_and_scale

const xt_distribution xt_generator_normal = {NORMAL, .prepare = xt_prepare_ziggurat_normal,
                                             .float32 = &xt_normal32};
const xt_distribution xt_random_state_normal = {NORMAL, .prepare = xt_prepare_polar_normal};

static void finish_lognormal(const xt_column *parameters, void *out, size_t count) {
    double *values = out;
    xt_shift_and_scale(parameters, values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = exp(values[i]);
}

#define LOGNORMAL \
    .name = "lognormal", .parameter_count = 2, \
    .signature = {{"mean", XT_REAL(0.0)}, {"sigma", XT_REAL(1.0)}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "0.3, 1.1", .limits = {XT_FINITE, XT_NON_NEGATIVE}, .finish = finish_lognormal

const xt_distribution xt_generator_lognormal = {LOGNORMAL, .prepare = xt_prepare_ziggurat_normal};
const xt_distribution xt_random_state_lognormal = {LOGNORMAL, .prepare = xt_prepare_polar_normal};

static void divide_pairs(const double *normals, double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = normals[2 * i] / normals[2 * i + 1];
}

static size_t step_cauchy(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    double normals[XT_BLOCK];
    size_t made = step_normal(source, draw, normals, 2 * xt_min(wanted, XT_BLOCK / 2));
    if (made % 2) {
        xt_reader from = xt_read_singly(source);
        normals[made++] = read_ziggurat(&from, true);
    }
    divide_pairs(normals, out, made / 2);
    return made / 2;
}

/* With a spare waiting, each value straddles two pairs, so the step goes on to the last one. */
static size_t step_legacy_cauchy(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    double normals[XT_BLOCK / 2];
    size_t count = xt_min(wanted, XT_COUNT(normals) / 2);
    for (size_t made = 0; made < 2 * count;) {
        size_t fresh = xt_step_polar(source, draw, normals + made, 2 * count - made);
        /* A state that rejects everything answers Ctrl-C only in a single draw. */
        made += fresh ? fresh : xt_step_polar(source, draw, normals + made, 1);
    }
    divide_pairs(normals, out, count);
    return count;
}

static void prepare_cauchy(xt_draw *draw, size_t count) { xt_use_step(draw, step_cauchy, 128); }
static void prepare_legacy_cauchy(xt_draw *draw, size_t count) {
    xt_use_step(draw, step_legacy_cauchy, 128);
}

#define CAUCHY .name = "standard_cauchy", .signature = {XT_SIZE, XT_ADDED_WORKERS}, .examples = ""

const xt_distribution xt_generator_standard_cauchy = {CAUCHY, .prepare = prepare_cauchy};
const xt_distribution xt_random_state_standard_cauchy = {CAUCHY, .prepare = prepare_legacy_cauchy};
