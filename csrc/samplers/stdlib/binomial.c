#include "binomial.h"
#include <math.h>

/* Devroye's (1980) geometric gaps between successes. */
static double read_small_binomial(xt_reader *from, double n, double p, int variant) {
    const double log_q = log2(1.0 - p);
    double successes = 0;
    for (double trials = 0; log_q != 0; successes++) {
        double u = xt_read_uniform(from);
        while (u == 0 && variant != XT_ALWAYS_RAISES)
            u = xt_read_uniform(from);
        if (u == 0)
            return XT_LOG2_OF_ZERO;
        if ((trials += floor(log2(u) / log_q) + 1) > n)
            break;
    }
    return successes;
}

static double log_ratio(xt_log_factorial *log_factorial, double n, double p, double k) {
    const double mode = floor((n + 1) * p);
    return (log_factorial(mode) + log_factorial(n - mode)) - log_factorial(k) -
           log_factorial(n - k) + (k - mode) * log(p / (1.0 - p));
}

static double libm_log_factorial(double k) { return lgamma(k + 1); }

/* Hormann's (1993) transformed rejection, BTRS. */
static double read_large_binomial(xt_reader *from, double n, double p, int variant,
                                  xt_log_factorial *exact) {
    const double deviation = sqrt(n * p * (1.0 - p)), b = 1.15 + 2.53 * deviation;
    const double a = -0.0873 + 0.0248 * b + 0.01 * p, centre = n * p + 0.5;
    for (;;) {
        double u = xt_read_uniform(from) - 0.5, edge = 0.5 - fabs(u);
        if (edge == 0 && variant == XT_ALWAYS_DRAWS_AGAIN)
            continue;
        if (edge == 0)
            return XT_DIVISION_BY_ZERO;
        double k = floor((2.0 * a / edge + b) * u + centre);
        if (k < 0 || k > n)
            continue;
        double v = xt_read_uniform(from);
        if (edge >= 0.07 && v <= 0.92 - 4.2 / b)
            return k;
        if (v == 0)
            return XT_LOG_OF_ZERO;
        double height = log(v * ((2.83 + 5.1 / b) * deviation / (a / (edge * edge) + b)));
        double allowed = log_ratio(libm_log_factorial, n, p, k);
        if (fabs(height - allowed) < (n + 100) * 0x1p-40 &&
            isnan(allowed = log_ratio(exact, n, p, k)))
            return XT_ALREADY_RAISED;
        if (height <= allowed)
            return k;
    }
}

double xt_stdlib_binomial(xt_reader *from, double n, double p, int variant,
                          xt_log_factorial *exact) {
    if (n * p < 10)
        return read_small_binomial(from, n, p, variant);
    return read_large_binomial(from, n, p, variant, exact);
}
