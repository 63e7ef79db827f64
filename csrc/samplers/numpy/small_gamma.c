/* Gammas of a shape below 1: singly, and many at a time by a table of their border. */
#include "gamma.h"

XT_INLINE double read_small(xt_reader *from, double shape, xt_dialect dialect) {
    if (shape == 0 || shape == 1)
        return shape == 0 ? 0 : xt_read_exponential(from, dialect);
    for (;;) {
        double base = xt_read_uniform(from), allowance = xt_read_exponential(from, dialect);
        if (base > 1.0 - shape)
            allowance += xt_gamma_tail(shape, &base, dialect);
        const double x = pow(base, 1.0 / shape);
        if (x <= allowance)
            return x;
    }
}

double xt_read_small_gamma(xt_reader *from, double shape, xt_dialect dialect) {
    return XT_BY_CLASS(dialect, read_small, from, shape);
}

bool xt_small_gamma_accepts(double shape, double base, double allowance, xt_dialect dialect) {
    allowance = xt_is_legacy(dialect) ? -log(1.0 - allowance) : allowance;
    if (base > 1.0 - shape)
        allowance += xt_gamma_tail(shape, &base, dialect);
    return pow(base, 1.0 / shape) <= allowance;
}

/* The least exponential that an attempt needs. It rises to the start of the tail, falls to 0 where
 * the excess is 1, and rises again. */
static double least_exponential(const void *gamma, double base, xt_dialect dialect) {
    const double shape = ((const xt_gamma *)gamma)->shape;
    if (base == 1)
        return INFINITY;
    const double excess = base > 1.0 - shape ? xt_gamma_tail(shape, &base, dialect) : 0;
    return pow(base, 1.0 / shape) - excess;
}

static double least_uniform(const void *gamma, double base, xt_dialect dialect) {
    return 1 - exp(-least_exponential(gamma, base, dialect));
}

/* The base errs by 2^-52, and so the power by 2^-52 / shape of itself, which is under 3e-12. */
void xt_trace_gamma_border(xt_gamma *gamma, xt_border *border, xt_dialect dialect) {
    const double turns[] = {1 - gamma->shape, 1 - gamma->shape * exp(-1.0)};
    xt_trace_border(border, xt_is_legacy(dialect) ? least_uniform : least_exponential, gamma, turns,
                    2, 1e-9, dialect);
    gamma->border = border;
}

bool xt_trace_gamma_borders(xt_draw *draw, xt_gamma *const gammas[]) {
    const xt_dialect dialect = draw->dialect;
    size_t small = 0;
    for (size_t i = 0; gammas[i]; i++)
        small += xt_gamma_takes_border(gammas[i]);
    xt_border *next = draw->table = small ? xt_allocate(small * sizeof *next) : NULL;
    for (size_t i = 0; next && gammas[i]; i++)
        if (xt_gamma_takes_border(gammas[i]))
            xt_trace_gamma_border(gammas[i], next++, dialect);
    return next;
}

void xt_raise_small_gammas(double shape, double *bases, double *allowances, size_t count,
                           xt_dialect dialect) {
    bool in_tail[XT_CHUNK];
    uint16_t tails[XT_CHUNK + 1];
    double logs[XT_CHUNK];
    assert(count <= XT_CHUNK);
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        in_tail[i] = bases[i] > 1.0 - shape;
    const size_t listed = xt_list_places(in_tail, count, tails);
    for (size_t k = 0; k < listed; k++)
        logs[k] = (1 - bases[tails[k]]) / shape;
    xt_apply(XT_LOG, logs, listed);
    for (size_t k = 0; k < listed; k++)
        bases[tails[k]] = xt_mad(shape, -logs[k], 1.0 - shape, dialect);
    for (size_t k = 0; allowances && k < listed; k++)
        allowances[tails[k]] -= logs[k];
    xt_raise(bases, 1.0 / shape, count);
}

void xt_complete_gammas(const xt_gamma *gamma, double *values, size_t stride, size_t total,
                        xt_dialect dialect) {
    double bases[XT_CHUNK + 1];
    uint8_t places[XT_CHUNK + 1];
    size_t count = 0;
    assert(total <= XT_CHUNK);
    if (!gamma->border)
        return;
    for (size_t i = 0; i < total; i++) {
        const xt_number started = {values[i * stride]};
        bases[count] = -started.real;
        places[count] = (uint8_t)i;
        count += started.bits >> 63;
    }
    xt_raise_small_gammas(gamma->shape, bases, NULL, count, dialect);
    for (size_t k = 0; k < count; k++)
        values[places[k] * stride] = bases[k];
}
