/* standard_normal, and what is made from normals alone: normal, lognormal and standard_cauchy. */
#include "samplers/numpy/generator/float32.h"
#include "standard.h"

static size_t step_normal(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return step_ziggurat(source, true, out, wanted, draw->dialect);
}

static void normal_across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *unused,
                          void *out, size_t count) {
    ziggurat_across(trials, true, out, count, draw->dialect);
}

void xt_prepare_normal(xt_draw *draw, size_t count) {
    if (xt_is_legacy(draw->dialect)) {
        xt_use_step(draw, xt_step_polar, 64); /* but for the spare */
    } else {
        xt_use_step(draw, step_normal, 64);
        draw->across = normal_across;
    }
}

XT_ONE(one_standard_normal, xt_generator_standard_normal, normal_across)

const xt_distribution xt_generator_standard_normal = {
    .name = "standard_normal",
    .signature = {XT_SIZE, XT_DTYPE, XT_OUT, XT_ADDED_WORKERS},
    .examples = "",
    .nanoseconds = 2,
    .prepare = xt_prepare_normal,
    .float32 = &xt_standard_normal32,
    .one = one_standard_normal,
};

const xt_distribution xt_random_state_standard_normal = {
    .name = "standard_normal",
    .signature = {XT_SIZE},
    .examples = "",
    .nanoseconds = 5,
    .prepare = xt_prepare_normal,
};

#define NORMAL \
    .name = "normal", .builds_on = "standard_normal", .parameter_count = 2, \
    .signature = {{"loc", XT_REAL(0.0)}, {"scale", XT_REAL(1.0)}, XT_SIZE, XT_ADDED_DTYPE, \
                  XT_ADDED_OUT,          XT_ADDED_WORKERS}, \
    .examples = "1.3, 3.1; 1.3, 0; sweep(1e-30, 1e30) - 9, sweep(1e-30, 1e30)", \
    .limits = {XT_ANY_REAL, XT_NON_NEGATIVE}, .prepare = xt_prepare_normal, \
    .finish = xt_shift_and_scale

XT_ONE(one_normal, xt_generator_normal, normal_across)

const xt_distribution xt_generator_normal = {NORMAL, .nanoseconds = 2.2f, .float32 = &xt_normal32,
                                             .one = one_normal};
const xt_distribution xt_random_state_normal = {NORMAL, .nanoseconds = 5};

XT_HOT_FINISH(finish_lognormal) {
    double *values = out;
    xt_shift_and_scale(parameters, values, count, dialect);
    xt_apply(XT_EXP, values, count);
}

XT_ONE(one_lognormal, xt_numpy_lognormal, normal_across)

const xt_distribution xt_numpy_lognormal = {
    .name = "lognormal",
    .builds_on = "standard_normal",
    .parameter_count = 2,
    .signature = {{"mean", XT_REAL(0.0)}, {"sigma", XT_REAL(1.0)}, XT_SIZE, XT_ADDED_WORKERS},
    .examples = "0.3, 1.1; sweep(1e-9, 1e3) - 9, sweep(1e-9, 1e9)",
    .nanoseconds = 5,
    .limits = {XT_FINITE, XT_NON_NEGATIVE},
    .prepare = xt_prepare_normal,
    .finish = finish_lognormal,
    .one = one_lognormal,
};

static void divide_pairs(const double *normals, double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = normals[2 * i] / normals[2 * i + 1];
}

/* Opens a buffer for two normals a value, and returns how many of the values fit. */
XT_INLINE size_t open_room_for_pairs(xt_buffer *room, size_t wanted) {
    return xt_min(wanted, xt_open_buffer(room, 2 * wanted) / 2);
}

static size_t step_cauchy(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    xt_buffer room;
    const size_t count = open_room_for_pairs(&room, wanted);
    double *normals = room.words;
    size_t made = step_normal(source, draw, normals, 2 * count);
    if (made % 2) {
        xt_reader from = xt_read_singly(source);
        normals[made++] = read_ziggurat(&from, true, draw->dialect);
    }
    divide_pairs(normals, out, made / 2);
    xt_close_buffer(&room);
    return made / 2;
}

/* With a spare waiting, each value straddles two pairs, so the step goes on to the last one. */
static size_t step_legacy_cauchy(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    xt_buffer room;
    const size_t count = open_room_for_pairs(&room, wanted);
    double *normals = room.words;
    for (size_t made = 0; made < 2 * count;) {
        size_t fresh = xt_step_polar(source, draw, normals + made, 2 * count - made);
        /* A state that rejects everything answers Ctrl-C only in a single draw. */
        made += fresh ? fresh : xt_step_polar(source, draw, normals + made, 1);
    }
    divide_pairs(normals, out, count);
    xt_close_buffer(&room);
    return count;
}

static void cauchy_across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *unused,
                          void *out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double normals[2];
        ziggurat_across(&trials[i], true, &normals[0], 1, draw->dialect);
        ziggurat_across(&trials[i], true, &normals[1], 1, draw->dialect);
        divide_pairs(normals, (double *)out + i, 1);
    }
}

static void prepare_cauchy(xt_draw *draw, size_t count) {
    xt_use_step(draw, xt_is_legacy(draw->dialect) ? step_legacy_cauchy : step_cauchy, 128);
}

static void combine_pairs(const xt_draw *draw, const void *normals, void *out, size_t count) {
    divide_pairs(normals, out, count);
}

static bool share_as_normals(const xt_draw *draw, const xt_source *source, xt_sharing *plan) {
    xt_prepare_normal(&plan->unit, 0);
    plan->units = 2;
    plan->combine = combine_pairs;
    return true;
}

XT_ONE(one_standard_cauchy, xt_numpy_standard_cauchy, cauchy_across)

const xt_distribution xt_numpy_standard_cauchy = {
    .name = "standard_cauchy",
    .builds_on = "standard_normal",
    .signature = {XT_SIZE, XT_ADDED_WORKERS},
    .examples = "",
    .prepare = prepare_cauchy,
    .nanoseconds = 4.5f,
    .adjust_sharing = share_as_normals,
    .one = one_standard_cauchy,
};
