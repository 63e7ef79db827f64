/* random_: a word modulo the range. The quotient by a reciprocal is exact or one too small. */
#include "draws.h"

enum { LOW, RANGE, RECIPROCAL };

XT_INLINE uint32_t narrow_remainder(uint32_t word, uint32_t range, uint32_t reciprocal) {
    const uint32_t rest = word - (uint32_t)((uint64_t)word * reciprocal >> 32) * range;
    return rest - range < rest ? rest - range : rest;
}

XT_INLINE uint64_t wide_remainder(const uint32_t *words, uint64_t range, uint64_t reciprocal) {
    const uint64_t word = (uint64_t)words[0] << 32 | words[1];
    const uint64_t rest = word - xt_multiply_high(word, reciprocal) * range;
    return rest - range < rest ? rest - range : rest;
}

XT_INLINE void store(xt_dtype dtype, void *out, size_t i, uint64_t value) {
    if (dtype == XT_T_INT64)
        ((uint64_t *)out)[i] = value;
    else if (dtype == XT_T_FLOAT64)
        ((double *)out)[i] = (double)(int64_t)value;
    else if (dtype == XT_T_INT32)
        ((uint32_t *)out)[i] = (uint32_t)value;
    else if (dtype == XT_T_FLOAT32)
        ((float *)out)[i] = (float)(int32_t)value;
    else if (xt_is_half(dtype))
        ((uint16_t *)out)[i] = xt_to_half(dtype, (float)(int32_t)value);
    else if (dtype == XT_T_INT16)
        ((uint16_t *)out)[i] = (uint16_t)value;
    else
        ((uint8_t *)out)[i] = (uint8_t)value;
}

XT_INLINE void make_values(const xt_draw *draw, const uint32_t *restrict words, void *restrict out,
                           size_t count, xt_dtype dtype) {
    const uint64_t low = draw->parameters[LOW].bits, range = draw->parameters[RANGE].bits,
                   reciprocal = draw->parameters[RECIPROCAL].bits;
    /* Read afresh, or the compiler does not see that the products are of 32-bit numbers. */
    const volatile uint32_t narrow[] = {(uint32_t)range, (uint32_t)reciprocal};
    const uint32_t narrow_range = narrow[0], narrow_reciprocal = narrow[1];
    if (xt_size_of(dtype) >= 4 && draw->least_bits == 64)
        for (size_t i = 0; i < count; i++)
            store(dtype, out, i, low + wide_remainder(words + 2 * i, range, reciprocal));
    else
        for (size_t i = 0; i < count; i++)
            store(dtype, out, i, low + narrow_remainder(words[i], narrow_range, narrow_reciprocal));
}

/* Each dtype gets a loop of its own. Integers of one size share theirs. */
XT_HOT_STEP(step) {
    const xt_dtype dtype = xt_dtype_of(draw);
    xt_buffer buffer;
    const size_t count = xt_take_words_of(source, draw, &buffer, wanted);
    if (dtype == XT_T_FLOAT32)
        make_values(draw, buffer.words, out, count, XT_T_FLOAT32);
    else if (dtype == XT_T_FLOAT64)
        make_values(draw, buffer.words, out, count, XT_T_FLOAT64);
    else if (dtype == XT_T_BFLOAT16)
        make_values(draw, buffer.words, out, count, XT_T_BFLOAT16);
    else if (dtype == XT_T_FLOAT16)
        make_values(draw, buffer.words, out, count, XT_T_FLOAT16);
    else if (draw->value_size == 8)
        make_values(draw, buffer.words, out, count, XT_T_INT64);
    else if (draw->value_size == 4)
        make_values(draw, buffer.words, out, count, XT_T_INT32);
    else if (draw->value_size == 2)
        make_values(draw, buffer.words, out, count, XT_T_INT16);
    else
        make_values(draw, buffer.words, out, count, XT_T_INT8);
    xt_close_buffer(&buffer);
    return count;
}

void xt_prepare_torch_integers(xt_draw *draw, xt_dtype dtype, int64_t low, uint64_t range,
                               bool wide) {
    static const xt_distribution ROW = {.nanoseconds = 1};
    assert(range && (wide ? xt_size_of(dtype) >= 4 : range <= UINT32_MAX));
    xt_start_torch_draw(draw, &ROW, dtype, step, wide ? 2 : 1);
    draw->parameters[LOW].whole = low;
    draw->parameters[RANGE].bits = range;
    draw->parameters[RECIPROCAL].bits = (wide ? UINT64_MAX : UINT32_MAX) / range;
}
