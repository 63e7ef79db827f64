/* PyTorch's CPU samplers. Each value takes a fixed number of the Twister's 32-bit words. */
#ifndef XT_TORCH_DRAWS_H
#define XT_TORCH_DRAWS_H
#include "dtypes.h"

/* The ways in which builds of PyTorch differ. The self-check finds the installed one's. */
enum { XT_UNIFORM_FUSED, XT_UNIFORM_UNFUSED, XT_UNIFORM_VARIANTS };
enum {
    XT_NORMAL_GLIBC,        /* scalar code, with the logf and sincosf of glibc or musl */
    XT_NORMAL_CEPHES_FUSED, /* its AVX2 code, as GCC compiles it */
    XT_NORMAL_CEPHES_UNFUSED,
    XT_NORMAL_LIBM, /* scalar code, with any other library */
    XT_NORMAL_VARIANTS
};

void xt_prepare_torch_uniform(xt_draw *draw, xt_dtype dtype, double low, double high, int variant);
void xt_prepare_torch_exponential(xt_draw *draw, xt_dtype dtype, double rate);
void xt_prepare_torch_bernoulli(xt_draw *draw, xt_dtype dtype, double p);

/* A value of this draw is a group of normals. */
#define XT_NORMAL_GROUP 16
void xt_prepare_torch_normal(xt_draw *draw, xt_dtype dtype, double mean, double deviation,
                             int variant);

/* Fewer normals than a group have a formula of their own, which uses the source's spare. */
void xt_torch_single_normals(xt_source *source, xt_dtype dtype, double mean, double deviation,
                             bool fuses, void *out, size_t count);

/* `out` is where the first value goes. The chances are of a floating dtype. */
void xt_prepare_torch_bernoullis(xt_draw *draw, xt_dtype dtype, const void *out,
                                 xt_dtype chances_dtype, const void *chances);
bool xt_are_chances(xt_dtype dtype, const void *chances, size_t count);

/* low + a word modulo the range, where a wide word has 64 bits. Every value must fit the dtype. */
void xt_prepare_torch_integers(xt_draw *draw, xt_dtype dtype, int64_t low, uint64_t range,
                               bool wide);

/* For one row of weights, of a floating dtype. `sums` is room for a number for each category.
 * The caller releases the draw's table. */
void xt_prepare_torch_multinomial(xt_draw *draw, xt_dtype dtype, const void *weights,
                                  size_t categories, double *sums, size_t samples);
bool xt_are_weights(xt_dtype dtype, const void *weights, size_t rows, size_t categories);

/* What the samplers share. */

XT_INLINE void xt_start_torch_draw(xt_draw *draw, const xt_distribution *row, xt_dtype dtype,
                                   xt_step *step, size_t words_each) {
    xt_start_draw(draw, row, XT_NO_DIALECT);
    draw->value_size = xt_size_of(dtype);
    draw->half_words = true;
    draw->constants[XT_COUNT(draw->constants) - 1].whole = dtype;
    xt_use_fixed_step(draw, step, 32 * words_each);
}

XT_INLINE xt_dtype xt_dtype_of(const xt_draw *draw) {
    return (xt_dtype)draw->constants[XT_COUNT(draw->constants) - 1].whole;
}

/* Opens the buffer, fills it with the words of up to `wanted` values, and returns that count. */
XT_INLINE size_t xt_take_words_of(xt_source *source, const xt_draw *draw, xt_buffer *buffer,
                                  size_t wanted) {
    const size_t each = draw->least_bits / 32;
    const size_t count = xt_min(wanted, 2 * xt_open_buffer(buffer, wanted * each / 2 + 1) / each);
    xt_take_u32(source, buffer->words, count * each);
    return count;
}

/* PyTorch's uniforms come from the low bits: 24 of one word, or 53 of two. */
XT_INLINE float xt_low24(uint32_t word) { return (float)(int32_t)(word & 0xFFFFFF) * 0x1p-24f; }

XT_INLINE double xt_low53(const uint32_t *words) {
    /* Both halves go through int32, which every vector unit converts. The sum is exact. */
    return ((double)(int32_t)(words[0] & 0x1FFFFF) + 0.5) * 0x1p-21 +
           (double)(int32_t)(words[1] ^ 0x80000000) * 0x1p-53;
}

#endif
