/* The loops behind the Gaussian and gamma draws. A single draw is a partly filled vector, so it
 * goes through the very instructions of a fill. */
#include "backends/kernels.h"
#include "math/elementary.h"

/* Runs `step` over `count` values: on `ways` vectors from value i on, of which only `left` lanes
 * may be used. */
#define IN_STEPS(step) \
    do { \
        size_t i = 0; \
        const size_t whole = count - count % (MOST_WAYS * LANES); \
        XT_UNROLL_BY(1) \
        for (const size_t ways = MOST_WAYS, left = LANES; i < whole; i += ways * LANES) \
            step; \
        XT_UNROLL_BY(1) \
        for (size_t ways = 1, left = count - i; i < count; i += LANES, left -= LANES) \
            step; \
    } while (0)

/* Reads the first `count` lanes, or all if there are enough; the others become 1/2. */
OP vf64 load_some(const double *from, size_t stride, size_t count) {
    vf64 x = splat(0.5);
    if (stride == 1 && count >= LANES) {
        memcpy(&x, from, sizeof x);
        return x;
    }
    XT_UNROLL
    for (size_t i = 0; i < LANES; i++)
        if (i < count)
            lane(x, i) = from[i * stride];
    return x;
}

OP void store_some(double *to, vf64 x, size_t count) {
    if (count >= LANES) {
        memcpy(to, &x, sizeof x);
        return;
    }
    XT_UNROLL
    for (size_t i = 0; i < LANES; i++)
        if (i < count)
            to[i] = lane(x, i);
}

OP void load_pairs(const double *from, size_t count, vf64 *first, vf64 *second) {
    if (count >= LANES) {
        vf64 low = load_some(from, 1, LANES), high = load_some(from + LANES, 1, LANES);
        *first = evens(low, high);
        *second = odds(low, high);
    } else {
        *first = load_some(from, 2, count);
        *second = load_some(from + 1, 2, count);
    }
}

/* Box and Muller (1958): a radius, and the uniform that gives the angle. */
OP void load_polar(int ways, const double *uniforms, size_t left, vf64 *radius, vf64 *turn) {
    EACH load_pairs(uniforms + 2 * LANES * w, left, &radius[w], &turn[w]);
    EACH radius[w] = 1.0 - radius[w];
    natural_log(ways, radius);
    EACH radius[w] = root(-2.0 * radius[w]);
}

OP void gaussian_step(int ways, const double *uniforms, double *out, size_t left) {
    vf64 radius[MOST_WAYS], turn[MOST_WAYS], cosine[MOST_WAYS];
    load_polar(ways, uniforms, left, radius, turn);
    shifted_sine(ways, turn, COSINE, cosine);
    EACH store_some(out + LANES * w, radius[w] * cosine[w], left);
}

XT_NOINLINE KERNEL void many_gaussians(const double *restrict uniforms, double *restrict out,
                                       size_t count) {
    IN_STEPS(gaussian_step(ways, uniforms + 2 * i, out + i, left));
}

/* Clang sets up the registers and constants of the long loop even for a single draw. */
KERNEL void gaussian(const double *restrict uniforms, double *restrict out, size_t count) {
    if (count == 1)
        gaussian_step(1, uniforms, out, 1);
    else
        many_gaussians(uniforms, out, count);
}

OP void complex_step(int ways, const double *uniforms, double *out, size_t left) {
    vf64 radius[MOST_WAYS], turn[MOST_WAYS], cosine[MOST_WAYS], sine[MOST_WAYS];
    load_polar(ways, uniforms, left, radius, turn);
    shifted_sine(ways, turn, COSINE, cosine);
    shifted_sine(ways, turn, SINE, sine);
    EACH {
        vf64 r = radius[w] * 0x1.6a09e667f3bcdp-1, real = r * cosine[w], imaginary = r * sine[w];
        double *to = out + 2 * LANES * w;
        store_some(to, zip_low(real, imaginary), 2 * left);
        if (2 * left > LANES)
            store_some(to + LANES, zip_high(real, imaginary), 2 * left - LANES);
    }
}

KERNEL void complex_gaussian(const double *restrict uniforms, double *restrict out, size_t count) {
    IN_STEPS(complex_step(ways, uniforms + 2 * i, out + 2 * i, left));
}

/* Marsaglia and Tsang (2000). */
OP void squeeze_step(int ways, const double *gaussians, const double *uniforms, double d, double c,
                     double *out, size_t left) {
    EACH {
        vf64 g = load_some(gaussians + LANES * w, 1, left), t = 1.0 + c * g;
        vf64 u = 1.0 - load_some(uniforms + LANES * w, 1, left);
        vf64 result =
            if_less(u, 1.0 - 0.0331 * g * g * g * g, d * (t * t * t), splat(XT_GAMMA_UNDECIDED));
        store_some(out + LANES * w, if_less(splat(0.0), t, result, splat(XT_GAMMA_ABANDONED)),
                   left);
    }
}

KERNEL void gamma_squeeze(const double *restrict gaussians, const double *restrict uniforms,
                          double d, double c, double *restrict out, size_t count) {
    IN_STEPS(squeeze_step(ways, gaussians + i, uniforms + i, d, c, out + i, left));
}

KERNEL void gamma_exact_test(const double *gaussians, const double *uniforms, double d, double c,
                             double *out, size_t count) {
    for (size_t i = 0; i < count; i += LANES) {
        vf64 g = load_some(gaussians + i, 1, count - i), t = 1.0 + c * g, v = t * t * t;
        vf64 logs[2] = {1.0 - load_some(uniforms + i, 1, count - i), v};
        natural_log(2, logs);
        vf64 bound = 0.5 * g * g + d * (1.0 - v + logs[1]);
        store_some(out + i, if_less(logs[0], bound, d * v, splat(XT_GAMMA_REJECTED)), count - i);
    }
}

OP void shrink_step(int ways, const double *uniforms, double exponent, double *values,
                    size_t left) {
    vf64 factor[MOST_WAYS];
    EACH factor[w] = 1.0 - load_some(uniforms + LANES * w, 1, left);
    power(ways, factor, exponent);
    EACH store_some(values + LANES * w, load_some(values + LANES * w, 1, left) * factor[w], left);
}

KERNEL void gamma_shrink(const double *restrict uniforms, double exponent, double *restrict values,
                         size_t count) {
    IN_STEPS(shrink_step(ways, uniforms + i, exponent, values + i, left));
}
