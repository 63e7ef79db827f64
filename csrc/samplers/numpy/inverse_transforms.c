/* Functions of one uniform, the same in both classes: laplace, gumbel, logistic and triangular. */
#include "sampler.h"

/* A uniform of 0 has no logarithm, and is drawn again. */
XT_HOT_STEP(step_nonzero) {
    double *values = out;
    size_t count = xt_min(wanted, XT_BLOCK), made = 0;
    xt_take_uniforms(source, values, count);
    uint64_t zeros = 0;
    for (size_t i = 0; i < count; i++)
        zeros += values[i] == 0;
    if (!zeros)
        return count;
    for (size_t i = 0; i < count; i++)
        if (values[i] != 0)
            values[made++] = values[i];
    return made;
}

static void nonzero_across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *unused,
                           void *out, size_t count) {
    double *values = out;
    for (size_t i = 0; i < count; i++)
        do
            values[i] = xt_top53(xt_xoshiro_next(trials[i].s));
        while (XT_UNLIKELY(values[i] == 0));
}

static void prepare_nonzero(xt_draw *draw, size_t count) {
    xt_use_step(draw, step_nonzero, 64);
    draw->across = nonzero_across;
}

XT_HOT_FINISH(laplace) {
    for (size_t first = 0; first < count; first += XT_CHUNK) {
        const size_t some = xt_min(count - first, XT_CHUNK);
        double *uniforms = (double *)out + first, logs[XT_CHUNK];
        for (size_t i = 0; i < some; i++)
            logs[i] = xt_lesser(uniforms[i] + uniforms[i], 2.0 - uniforms[i] - uniforms[i]);
        xt_apply(XT_LOG, logs, some);
        /* Negates the logarithm where the uniform is at least 1/2, without a branch. */
        for (size_t i = 0; i < some; i++) {
            const uint64_t sign_bit = ~(xt_number){uniforms[i] - 0.5}.bits >> 63 << 63;
            uniforms[i] = (xt_number){.bits = (xt_number){logs[i]}.bits ^ sign_bit}.real;
        }
    }
    xt_shift_and_scale(parameters, out, count, dialect);
}

XT_HOT_FINISH(gumbel) {
    xt_minus_log_of_rest(out, count);
    xt_apply(XT_LOG, out, count);
    xt_negate(out, count);
    xt_shift_and_scale(parameters, out, count, dialect);
}

XT_HOT_FINISH(logistic) {
    double *values = out;
    for (size_t i = 0; i < count; i++)
        values[i] /= 1.0 - values[i];
    xt_apply(XT_LOG, values, count);
    xt_shift_and_scale(parameters, values, count, dialect);
}

#define LOCATED \
    .parameter_count = 2, \
    .signature = {{"loc", XT_REAL(0.0)}, {"scale", XT_REAL(1.0)}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "1.3, 3.1; sweep(1e-30, 1e30) - 9, sweep(1e-30, 1e30)", .nanoseconds = 5, \
    .limits = {XT_FINITE, XT_NON_NEGATIVE}, .prepare = prepare_nonzero

XT_ONE(one_laplace, xt_numpy_laplace, nonzero_across)

const xt_distribution xt_numpy_laplace = {
    .name = "laplace", LOCATED, .finish = laplace, .one = one_laplace};

XT_ONE(one_gumbel, xt_numpy_gumbel, nonzero_across)

const xt_distribution xt_numpy_gumbel = {
    .name = "gumbel", LOCATED, .finish = gumbel, .one = one_gumbel};

XT_ONE(one_logistic, xt_numpy_logistic, nonzero_across)

const xt_distribution xt_numpy_logistic = {
    .name = "logistic", LOCATED, .finish = logistic, .one = one_logistic};

enum { LEFT, MODE, RIGHT };

static bool is_triangle(const xt_column *corners, size_t count) {
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        double left = xt_real(corners[LEFT], i), mode = xt_real(corners[MODE], i);
        double right = xt_real(corners[RIGHT], i);
        all &= (left <= mode) & (mode <= right) & (left < right);
    }
    return all;
}

/* Either side is as likely, so the formula's terms are looked up and not branched on. */
typedef struct {
    double share_of_left, corner[2], area[2];
} triangle;

XT_INLINE triangle triangle_at(const xt_column *corners, size_t i) {
    double left = xt_real(corners[LEFT], i), mode = xt_real(corners[MODE], i);
    double right = xt_real(corners[RIGHT], i), base = right - left;
    return (triangle){
        (mode - left) / base, {left, right}, {(mode - left) * base, (right - mode) * base}};
}

XT_INLINE double point_in(const triangle *shape, double u) {
    static const double FROM[] = {0, 1}, SIGN[] = {1, -1};
    size_t side = !(u <= shape->share_of_left);
    return shape->corner[side] + SIGN[side] * sqrt(fabs(FROM[side] - u) * shape->area[side]);
}

static void triangular(const xt_column *corners, void *out, size_t count, xt_dialect dialect) {
    double *values = out;
    bool varies = corners[LEFT].stride | corners[MODE].stride | corners[RIGHT].stride;
    triangle shape = triangle_at(corners, 0);
    for (size_t i = 0; i < count; i++) {
        if (varies)
            shape = triangle_at(corners, i);
        values[i] = point_in(&shape, values[i]);
    }
}

static void uniform_across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *unused,
                           void *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        ((double *)out)[i] = xt_top53(xt_xoshiro_next(trials[i].s));
}

XT_ONE(one_triangular, xt_numpy_triangular, uniform_across)

const xt_distribution xt_numpy_triangular = {
    .name = "triangular",
    .parameter_count = 3,
    .signature = {{"left", XT_REQUIRED},
                  {"mode", XT_REQUIRED},
                  {"right", XT_REQUIRED},
                  XT_SIZE,
                  XT_ADDED_WORKERS},
    .examples = "-1.3, 0.2, 3.1; 1, 1, 2; 1, 2, 2; "
                "-sweep(1e-30, 1e30), 0, sweep(1e-30, 1e30)",
    .limits = {XT_FINITE, XT_FINITE, XT_FINITE},
    .nanoseconds = 2.8f,
    .agree = is_triangle,
    .prepare = xt_prepare_uniform,
    .finish = triangular,
    .one = one_triangular,
};
