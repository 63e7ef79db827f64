/* R's default normals: the normal quantile of a uniform that is made from two words.
 * The quantile is PPND16 of M. J. Wichura, Algorithm AS 241, Applied Statistics 37 (1988). */
#include "common.h"
#include "samplers/r/api.h"
#include <math.h>

#define BATCH 512

/* Coefficients, from the highest power down. */
typedef struct {
    double numerator[8], denominator[8];
} rational;

static const rational CENTRE = {
    {2.5090809287301226727e+3, 3.3430575583588128105e+4, 6.7265770927008700853e+4,
     4.5921953931549871457e+4, 1.3731693765509461125e+4, 1.9715909503065514427e+3,
     1.3314166789178437745e+2, 3.3871328727963666080e+0},
    {5.2264952788528545610e+3, 2.8729085735721942674e+4, 3.9307895800092710610e+4,
     2.1213794301586595867e+4, 5.3941960214247511077e+3, 6.8718700749205790830e+2,
     4.2313330701600911252e+1, 1}};
static const rational NEAR_TAIL = {
    {7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1,
     1.27045825245236838258e+0, 3.64784832476320460504e+0, 5.76949722146069140550e+0,
     4.63033784615654529590e+0, 1.42343711074968357734e+0},
    {1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2,
     1.48103976427480074590e-1, 6.89767334985100004550e-1, 1.67638483018380384940e+0,
     2.05319162663775882187e+0, 1}};
static const rational FAR_TAIL = {
    {2.01033439929228813265e-7, 2.71155556874348757815e-5, 1.24266094738807843860e-3,
     2.65321895265761230930e-2, 2.96560571828504891230e-1, 1.78482653991729133580e+0,
     5.46378491116411436990e+0, 6.65790464350110377720e+0},
    {2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5,
     7.86869131145613259100e-4, 1.48753612908506148525e-2, 1.36929880922735805310e-1,
     5.99832206555887937690e-1, 1}};

XT_INLINE double polynomial(const double coefficients[8], double x) {
    double sum = coefficients[0];
    XT_UNROLL
    for (int i = 1; i < 8; i++)
        sum = sum * x + coefficients[i];
    return sum;
}

XT_INLINE double scaled_ratio(double scale, const rational *f, double x) {
    return scale * polynomial(f->numerator, x) / polynomial(f->denominator, x);
}

/* log(p) for 0 < p < 0.08, without libm, whose last bit depends on the platform.
 * With p = m 2**e and m within a factor sqrt(2) of 1, log(m) = 2 atanh((m - 1) / (m + 1)).
 * The terms left out of that series are below 1e-17, and |log(p)| is above 2.5. */
static double small_log(double p) {
    static const double series[8] = {2. / 19, 2. / 17, 2. / 15, 2. / 13,
                                     2. / 11, 2. / 9,  2. / 7,  2. / 5};
    const double ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;
    int exponent;
    frexp(p * 0x1.6a09e667f3bcdp-1, &exponent);
    double m = ldexp(p, -exponent), s = (m - 1) / (m + 1), square = s * s;
    double log_m = 2 * s + s * square * (2. / 3 + square * polynomial(series, square));
    return exponent * ln2_high + (exponent * ln2_low + log_m);
}

static double tail_quantile(double p) {
    if (p == 1) /* the largest words round up to it, in R too */
        return INFINITY;
    double r = sqrt(-small_log(p < 0.5 ? p : 1 - p)), sign = p < 0.5 ? -1 : 1;
    return r <= 5 ? scaled_ratio(sign, &NEAR_TAIL, r - 1.6) : scaled_ratio(sign, &FAR_TAIL, r - 5);
}

/* The first word gives the top 27 bits. The second is one of R's uniforms, which are never 0. */
XT_INLINE double probability(const uint32_t words[2]) {
    double fraction = words[1] ? words[1] * 0x1p-32 : 0x1.00000000fffffp-33;
    return ((words[0] >> 5) + fraction) * 0x1p-27;
}

void xt_r_normals(const uint32_t *words, size_t count, double *out) {
    for (size_t start = 0; start < count; start += BATCH) {
        size_t length = xt_min(BATCH, count - start), tail_count = 0;
        double p[BATCH];
        uint16_t tails[BATCH];
        /* 15% of the values are in the tails. They are listed here and corrected afterwards, so
         * that the main loop has no branch. */
        for (size_t i = 0; i < length; i++) {
            p[i] = probability(words + 2 * (start + i));
            tails[tail_count] = (uint16_t)i;
            tail_count += fabs(p[i] - 0.5) > 0.425;
        }
        for (size_t i = 0; i < length; i++) {
            double q = p[i] - 0.5;
            out[start + i] = scaled_ratio(q, &CENTRE, 0.180625 - q * q);
        }
        for (size_t i = 0; i < tail_count; i++)
            out[start + tails[i]] = tail_quantile(p[tails[i]]);
    }
}
