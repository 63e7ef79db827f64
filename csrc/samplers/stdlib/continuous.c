#include "continuous.h"

#define E 0x1.5bf0a8b145769p+1

/* Best and Fisher (1979). The result never rounds to beyond 1 or -1: |q + z| <= 1 + q z holds
 * after rounding too, since |z| <= 1, q < 1 and rounding keeps order. */
double xt_stdlib_vonmises(xt_reader *from, double kappa, bool *forwards) {
    const double s = 0.5 / kappa, r = s + sqrt(1.0 + s * s), q = 1.0 / r;
    for (;;) {
        double z = cos(XT_PI * xt_read_uniform(from)), d = z / (r + z), u = xt_read_uniform(from);
        if (u < 1.0 - d * d || u <= (1.0 - d) * exp(d)) {
            *forwards = xt_read_uniform(from) > 0.5;
            return (q + z) / (1.0 + q * z);
        }
    }
}

/* Cheng (1977). */
static double read_large_gamma(xt_reader *from, double alpha) {
    const double log_4 = 0x1.62e42fefa39efp+0, squeeze = 1.0 + log(4.5);
    const double root = sqrt(2.0 * alpha - 1.0);
    for (;;) {
        double u1 = xt_read_uniform(from);
        if (!(u1 > 1e-7 && u1 < 0.9999999))
            continue;
        double z = u1 * u1 * (1.0 - xt_read_uniform(from)), v = log(u1 / (1.0 - u1)) / root;
        double x = alpha * exp(v);
        double r = (alpha - log_4) + (alpha + root) * v - x;
        if (r + squeeze - 4.5 * z >= 0 || r >= log(z))
            return x;
    }
}

/* Below a shape of 1 it is Ahrens and Dieter's GS (1974). */
double xt_stdlib_gamma(xt_reader *from, double alpha) {
    if (alpha >= 1)
        return alpha > 1 ? read_large_gamma(from, alpha) : -log(1.0 - xt_read_uniform(from));
    for (const double b = (E + alpha) / E;;) {
        double p = b * xt_read_uniform(from);
        double x = p <= 1 ? pow(p, 1.0 / alpha) : -log((b - p) / alpha);
        if (xt_read_uniform(from) <= (p <= 1 ? exp(-x) : pow(x, alpha - 1.0)))
            return x;
    }
}

double xt_stdlib_beta(xt_reader *from, double alpha, double beta) {
    double y = xt_stdlib_gamma(from, alpha);
    return y ? y / (y + xt_stdlib_gamma(from, beta)) : 0.0;
}
