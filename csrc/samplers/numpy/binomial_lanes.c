/* The binomial's inversion for many parameters at once, in float32. A search that comes close to
 * one of its sums is repeated by the exact code.
 *
 * In roundings of 2^-24: ln P(0) is above -42 and errs by under 7 times its size, and the
 * exponential adds 50, so P(0) errs by under 350. Each term adds at most 6 and each sum 1. After 64
 * terms that makes under 800, or 4.8e-5. NumPy's own sums err by under 5e-7. */
#include "binomial.h"
#include "math/rough.h"

#define MARGIN 6e-5f
#define MOST_TERMS 64 /* a mean of 30 exceeds it less often than once in 10^7 */
#define BLOCK 64      /* searches that run together until the last has ended */

XT_INLINE float cubic(float x, float a, float b, float c, float d) {
    return xt_rough_mad(x, xt_rough_mad(x, xt_rough_mad(x, d, c), b), a);
}

/* n log2(1 - p), for p up to 1/2. The logarithm is -2 atanh(s) with s up to 1/3. This series and
 * the next are cut off below 2^-25, and are in two halves that the processor overlaps. */
XT_INLINE float log2_of_none(float n, float p) {
    const float s = p / (2 - p), z = s * s, z2 = z * z;
    const float even = cubic(z2, 1, 1.f / 5, 1.f / 9, 1.f / 13);
    const float odd = xt_rough_mad(z2, xt_rough_mad(z2, 1.f / 11, 1.f / 7), 1.f / 3);
    return n * -2.88539008f * s * xt_rough_mad(z, odd, even); /* 2 / ln 2 */
}

XT_INLINE float power_of_two(float octaves) {
    const xt_single rounded = {octaves + 0x1.8p23f};
    const float r = (octaves - (rounded.real - 0x1.8p23f)) * 0.693147181f, z = r * r;
    const float even = cubic(z, 1, 1.f / 2, 1.f / 24, 1.f / 720);
    const float odd = cubic(z, 1, 1.f / 6, 1.f / 120, 1.f / 5040);
    xt_single power = {xt_rough_mad(r, odd, even)};
    power.bits += rounded.bits << 23; /* adds the whole part to the exponent */
    return power.real;
}

typedef struct {
    float term[XT_CHUNK], top[XT_CHUNK], odds[XT_CHUNK]; /* P(k) / P(k - 1) is top / k - odds */
    float rest[XT_CHUNK];        /* the uniform plus the margin, minus the terms so far */
    uint32_t least[XT_CHUNK];    /* bits of the last rest that was positive */
    uint32_t negative[XT_CHUNK]; /* how many rests have been negative */
} searches;

/* Takes terms k to k + 3 from the rests, and says whether any is still positive. */
XT_INLINE bool search_on(searches *all, size_t first, size_t count, int k) {
#define FOUR_FROM(k) 1.f / (k), 1.f / (k + 1), 1.f / (k + 2), 1.f / (k + 3)
#define SIXTEEN_FROM(k) FOUR_FROM(k), FOUR_FROM(k + 4), FOUR_FROM(k + 8), FOUR_FROM(k + 12)
    static const float INVERSES[MOST_TERMS] = {SIXTEEN_FROM(1), SIXTEEN_FROM(17), SIXTEEN_FROM(33),
                                               SIXTEEN_FROM(49)};
    uint32_t all_negative = UINT32_MAX;
    for (size_t i = first; i < first + count; i++) {
        float term = all->term[i];
        xt_single rest = {all->rest[i]};
        uint32_t least = all->least[i], negative = all->negative[i];
        XT_UNROLL
        for (int step = 0; step < 4; step++) {
            rest.real -= term;
            term *= all->top[i] * INVERSES[k + step] - all->odds[i];
            least = rest.bits < least ? rest.bits : least;
            negative += rest.bits >> 31;
        }
#ifndef __aarch64__ /* the terms of a search that has ended would become subnormal, and slow */
        term = (xt_single){.bits = (xt_single){term}.bits & ((rest.bits >> 31) - 1)}.real;
#endif
        all->term[i] = term;
        all->rest[i] = rest.real;
        all->least[i] = least;
        all->negative[i] = negative;
        all_negative &= rest.bits;
    }
    return !(all_negative >> 31);
}

XT_HOT_VOID(invert,
            (const double *trials, const double *chances, const double *uniforms,
             int64_t *restrict out, size_t count, bool *restrict is_open),
            (trials, chances, uniforms, out, count, is_open)) {
    searches all;
    int32_t if_flipped[XT_CHUNK]; /* n + 1 where p is above 1/2, or else 0 */
    for (size_t i = 0; i < count; i++) {
        all.top[i] = (float)trials[i];
        all.odds[i] = (float)xt_rarer(chances[i]);
        /* Adding 2^52 leaves an integer in the low bits. */
        if_flipped[i] =
            (int32_t)((xt_number){trials[i] + (0x1p52 + 1)}.whole & xt_mask_if_flipped(chances[i]));
    }
    for (size_t i = 0; i < count; i++) {
        const float n = all.top[i], p = all.odds[i];
        all.term[i] = log2_of_none(n, p);
        all.odds[i] = p / (1 - p);
        all.top[i] = (n + 1) * all.odds[i];
    }
    for (size_t i = 0; i < count; i++) {
        all.rest[i] = (float)uniforms[i] + MARGIN;
        all.least[i] = UINT32_MAX;
        all.term[i] = power_of_two(all.term[i]);
        all.negative[i] = 0;
    }
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t some = xt_min(count - first, BLOCK);
        int terms = 4;
        while (search_on(&all, first, some, terms - 4) && terms < MOST_TERMS)
            terms += 4;
        for (size_t i = first; i < first + some; i++) /* as in xt_flip_count */
            out[i] = if_flipped[i] +
                     ((terms - (int32_t)all.negative[i]) ^ -(int32_t)(if_flipped[i] != 0));
    }
    /* A small positive rest means that the uniform is within the margin of a sum. */
    const uint32_t near = (xt_single){2 * MARGIN}.bits;
    for (size_t i = 0; i < count; i++)
        is_open[i] = all.least[i] <= near;
}

void xt_invert_in_lanes(const double *trials, const double *chances, const double *uniforms,
                        int64_t *out, size_t count, xt_dialect dialect) {
    bool is_open[XT_CHUNK];
    assert(count <= XT_CHUNK);
    invert(trials, chances, uniforms, out, count, is_open);
    for (size_t i = 0; (i = xt_next_marked(is_open, i, count)) < count; i++) {
        xt_binomial binomial;
        xt_prepare_binomial(&binomial, (int64_t)trials[i], chances[i], dialect);
        xt_inversion_attempt(&binomial, uniforms[i], &out[i], dialect);
        out[i] = xt_successes(&binomial, out[i]);
    }
}
