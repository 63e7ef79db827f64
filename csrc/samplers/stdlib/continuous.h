/* The continuous distributions of CPython's random that take several uniforms. Each does CPython's
 * arithmetic in CPython's order, with the platform's libm. */
#ifndef XT_STDLIB_CONTINUOUS_H
#define XT_STDLIB_CONTINUOUS_H
#include "sampling/reader.h"
#include <math.h>

/* Box and Muller's pair. */
typedef struct {
    double cosine_part, sine_part;
} xt_gauss_pair;

XT_INLINE xt_gauss_pair xt_stdlib_gauss(double u1, double u2) {
    /* Volatile stops the compiler from calling sincos, which may round differently. */
    volatile double angle = u1 * (2 * XT_PI);
    const double radius = sqrt(-2.0 * log(1.0 - u2));
    return (xt_gauss_pair){cos(angle) * radius, sin(angle) * radius};
}

/* A normal z below is accepted only if z^2 / 4 <= 53 ln 2. */
#define XT_LARGEST_STDLIB_NORMAL 12.2

/* Kinderman and Monahan's ratio of uniforms (1977). */
XT_INLINE double xt_stdlib_normal(xt_reader *from) {
    const double width = 0x1.b72cd3f331398p+0; /* 4 exp(-1/2) / sqrt 2, as CPython rounds it */
    for (;;) {
        double u1 = xt_read_uniform(from), u2 = 1.0 - xt_read_uniform(from);
        double z = width * (u1 - 0.5) / u2;
        if (z * z / 4.0 <= -log(u2))
            return z;
    }
}

/* Returns the cosine of the angle from the mean, and which way it turns. */
double xt_stdlib_vonmises(xt_reader *from, double kappa, bool *forwards);
double xt_stdlib_gamma(xt_reader *from, double alpha);
double xt_stdlib_beta(xt_reader *from, double alpha, double beta);

#endif
