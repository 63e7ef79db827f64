/* The beta of either class. If neither parameter is above 1 it is Johnk's method (1964). Otherwise
 * it is made from two gammas. */
#ifndef XT_BETA_H
#define XT_BETA_H
#include "gamma.h"

/* Below this, Generator has a rule of its own, which is left to it. */
#define XT_SMALLEST_BETA 1e-100

typedef struct {
    xt_gamma a, b;
    bool johnk;
} xt_beta;

XT_INLINE size_t xt_prepare_beta(xt_beta *beta, const xt_number *given, xt_dialect dialect) {
    size_t words = xt_prepare_gamma(&beta->a, given[0].real, dialect) +
                   xt_prepare_gamma(&beta->b, given[1].real, dialect);
    beta->johnk = given[0].real <= 1 && given[1].real <= 1;
    return beta->johnk ? 2 : words;
}

/* x / (x + y) from their logarithms, where they underflow. NumPy 2.1 changed Generator's way. */
XT_COLD double xt_ratio_from_logs(double log_x, double log_y, bool older_way) {
    if (older_way) {
        double larger = log_x > log_y ? log_x : log_y;
        return exp((log_x - larger) - log(exp(log_x - larger) + exp(log_y - larger)));
    }
    double lead = log_x - log_y;
    return lead > 0 ? exp(-log1p(exp(-lead))) : exp(lead - log1p(exp(lead)));
}

/* x and y are the uniforms to the powers 1 / a and 1 / b. */
XT_INLINE bool xt_johnk_accepts(const xt_beta *beta, const double uniforms[2], double x, double y,
                                double *value, xt_dialect dialect) {
    const double a = beta->a.shape, b = beta->b.shape, u = uniforms[0], v = uniforms[1];
    *value = x / (x + y);
    if (XT_UNLIKELY(x == 0 || y == 0)) {
        bool older_way = xt_is_legacy(dialect) || xt_variant(dialect);
        if (!xt_is_legacy(dialect) && u + v == 0)
            return false;
        if (!older_way || x + y == 0)
            *value = xt_ratio_from_logs(log(u) / a, log(v) / b, older_way);
    }
    return x + y <= 1;
}

XT_INLINE double xt_read_beta(xt_reader *from, const xt_beta *beta, xt_dialect dialect) {
    if (!beta->johnk) {
        double x = xt_read_gamma(from, &beta->a, dialect);
        return x / (x + xt_read_gamma(from, &beta->b, dialect));
    }
    double uniforms[2], value;
    do
        xt_read_pair(from, uniforms);
    while (!xt_johnk_accepts(beta, uniforms, pow(uniforms[0], 1.0 / beta->a.shape),
                             pow(uniforms[1], 1.0 / beta->b.shape), &value, dialect));
    return value;
}

#endif
