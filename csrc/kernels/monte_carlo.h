/* The loops behind the Gaussian and gamma draws. A single draw is a partly filled vector, so it
 * goes through the very instructions of a fill. */
#include "elementary.h"

/* Vectors a loop iteration: the chains are long, and one alone leaves the processor waiting. */
#define GROUP (8 * LANES)

/* Reads the first `count` lanes, or all if there are enough; the others become 1/2. */
OP vf64 load_some(const double *from, size_t stride, size_t count) {
    double padded[LANES];
    if (count >= LANES)
        return load_strided(from, stride);
    XT_UNROLL
    for (size_t i = 0; i < LANES; i++)
        padded[i] = i < count ? from[i * stride] : 0.5;
    return load_strided(padded, 1);
}

OP vf64 load_f64(const double *from) {
    vf64 x;
    memcpy(&x, from, sizeof x);
    return x;
}

OP void store_some(double *to, vf64 x, size_t count) {
    double lanes[LANES];
    memcpy(count >= LANES ? to : lanes, &x, sizeof x);
    for (size_t i = 0; count < LANES && i < count; i++)
        to[i] = lanes[i];
}

/* Box and Muller (1958). */
OP vf64 radius(vf64 u) { return root(-2.0 * natural_log(1.0 - u)); }

OP vf64 gaussian_of(vf64 u1, vf64 u2) { return radius(u1) * cosine_of_turn(u2); }

KERNEL void gaussian(const double *restrict uniforms, double *restrict out, size_t count) {
    size_t i = 0;
    for (; i + GROUP <= count; i += GROUP) {
        XT_UNROLL
        for (size_t k = i; k < i + GROUP; k += LANES) {
            vf64 a = load_f64(uniforms + 2 * k), b = load_f64(uniforms + 2 * k + LANES);
            store_some(out + k, gaussian_of(evens(a, b), odds(a, b)), LANES);
        }
    }
    for (; i < count; i += LANES) {
        vf64 u1 = load_some(uniforms + 2 * i, 2, count - i);
        vf64 u2 = load_some(uniforms + 2 * i + 1, 2, count - i);
        store_some(out + i, gaussian_of(u1, u2), count - i);
    }
}

KERNEL void complex_gaussian(const double *restrict uniforms, double *restrict out, size_t count) {
    for (size_t i = 0; i < count; i += LANES) {
        size_t left = count - i;
        vf64 r = radius(load_some(uniforms + 2 * i, 2, left)) * 0x1.6a09e667f3bcdp-1;
        vf64 u = load_some(uniforms + 2 * i + 1, 2, left);
        vf64 real = r * cosine_of_turn(u), imaginary = r * sine_of_turn(u);
        store_some(out + 2 * i, zip_low(real, imaginary), 2 * left);
        if (2 * left > LANES)
            store_some(out + 2 * i + LANES, zip_high(real, imaginary), 2 * left - LANES);
    }
}

/* Marsaglia and Tsang (2000). Both tests are always made: a branch would cost more. */
KERNEL void gamma_attempts(const double *restrict uniforms, size_t stride, double d, double c,
                           double *restrict out, size_t count) {
    for (size_t i = 0; i < count; i += LANES) {
        const double *at = uniforms + i * stride;
        size_t left = count - i;
        vf64 g = gaussian_of(load_some(at, stride, left), load_some(at + 1, stride, left));
        vf64 t = 1.0 + c * g, v = t * t * t, u = 1.0 - load_some(at + 2, stride, left);
        vf64 bound = 0.5 * g * g + d * (1.0 - v + natural_log(v));
        vf64 result = if_less(natural_log(u), bound, d * v, splat(XT_GAMMA_REJECTED));
        result = if_less(u, 1.0 - 0.0331 * g * g * g * g, d * v, result);
        store_some(out + i, if_less(splat(0.0), t, result, splat(XT_GAMMA_ABANDONED)), left);
    }
}

KERNEL void gamma_shrink(const double *restrict uniforms, double exponent, double *restrict values,
                         size_t count) {
    for (size_t i = 0; i < count; i += LANES) {
        vf64 factor = power(1.0 - load_some(uniforms + i, 1, count - i), exponent);
        store_some(values + i, load_some(values + i, 1, count - i) * factor, count - i);
    }
}

KERNEL void evaluate(xt_function function, const double *x, double y, double *out, size_t count) {
    for (size_t i = 0; i < count; i += LANES) {
        vf64 argument = load_some(x + i, 1, count - i);
        vf64 result = function == XT_LOG   ? natural_log(argument)
                      : function == XT_SIN ? sine_of_turn(argument)
                      : function == XT_COS ? cosine_of_turn(argument)
                                           : power(argument, y);
        store_some(out + i, result, count - i);
    }
}
