/* bernoulli_: 1 where a uniform is below the chance. That has 53 bits if the chance is a number or
 * a float64 tensor, and otherwise 24. */
#include "draws.h"

XT_INLINE uint64_t bits_of_one(xt_dtype dtype) {
    static const uint64_t FLOATING[] = {0x3F800000, UINT64_C(0x3FF0000000000000), 0x3F80, 0x3C00};
    return xt_is_floating(dtype) ? FLOATING[dtype] : 1;
}

/* Each mask is all ones or 0. */
XT_INLINE void store_outcomes(xt_dtype dtype, const int32_t *restrict masks, void *restrict out,
                              size_t count) {
    const uint64_t one = bits_of_one(dtype);
    if (xt_size_of(dtype) == 1)
        for (size_t i = 0; i < count; i++)
            ((uint8_t *)out)[i] = (uint8_t)masks[i] & 1;
    else if (xt_size_of(dtype) == 2)
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)out)[i] = (uint16_t)masks[i] & (uint16_t)one;
    else if (xt_size_of(dtype) == 4)
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)out)[i] = (uint32_t)masks[i] & (uint32_t)one;
    else
        for (size_t i = 0; i < count; i++)
            ((uint64_t *)out)[i] = (uint64_t)(int64_t)masks[i] & one;
}

/* The number of 53-bit uniforms that are below the chance is split as they are, into two words. */
XT_INLINE void compare_with_number(const uint32_t *restrict words, uint64_t successes, uint32_t one,
                                   int32_t *restrict out, size_t count) {
    const uint32_t high = (uint32_t)(successes >> 32), low = (uint32_t)successes;
    XT_VECTOR_LOOP
    for (size_t i = 0; i < count; i++)
        out[i] = (words[2 * i] & 0x1FFFFF) < high + (words[2 * i + 1] < low) ? (int32_t)one : 0;
}

XT_HOT_STEP(step_number) {
    const xt_dtype dtype = xt_dtype_of(draw);
    const uint64_t successes = draw->parameters[0].bits;
    xt_buffer buffer;
    const size_t total = xt_take_words_of(source, draw, &buffer, wanted);
    const uint32_t *words = buffer.words;
    if (draw->value_size == 4)
        compare_with_number(words, successes, (uint32_t)bits_of_one(dtype), out, total);
    else
        for (size_t first = 0, count; (count = xt_min(total - first, XT_CHUNK)); first += count) {
            int32_t masks[XT_CHUNK];
            compare_with_number(words + 2 * first, successes, UINT32_MAX, masks, count);
            store_outcomes(dtype, masks, (char *)out + first * draw->value_size, count);
        }
    xt_close_buffer(&buffer);
    return total;
}

void xt_prepare_torch_bernoulli(xt_draw *draw, xt_dtype dtype, double p) {
    static const xt_distribution ROW = {.nanoseconds = 1.4f};
    xt_start_torch_draw(draw, &ROW, dtype, step_number, 2);
    draw->parameters[0].bits = (uint64_t)ceil(p * 0x1p53);
}

typedef struct {
    const char *out, *chances;
    xt_dtype dtype;
} tensor_of_chances;

XT_INLINE void compare_with_chances(const uint32_t *words, xt_dtype dtype, const void *chances,
                                    int32_t *restrict masks, size_t count) {
    for (size_t i = 0; i < count; i++)
        masks[i] = -(int32_t)(dtype == XT_T_FLOAT64
                                  ? xt_low53(words + 2 * i) < ((const double *)chances)[i]
                                  : xt_low24(words[i]) < xt_float_at(dtype, chances, i));
}

XT_HOT_STEP(step_tensor) {
    const tensor_of_chances given = *(const tensor_of_chances *)draw->constants;
    const size_t start = (size_t)((char *)out - given.out) / draw->value_size;
    xt_buffer buffer;
    const size_t total = xt_take_words_of(source, draw, &buffer, wanted);
    for (size_t first = 0, count; (count = xt_min(total - first, XT_CHUNK)); first += count) {
        const uint32_t *words = (const uint32_t *)buffer.words + first * draw->least_bits / 32;
        const void *chances = given.chances + (start + first) * xt_size_of(given.dtype);
        int32_t masks[XT_CHUNK];
        if (given.dtype == XT_T_FLOAT32)
            compare_with_chances(words, XT_T_FLOAT32, chances, masks, count);
        else if (given.dtype == XT_T_FLOAT64)
            compare_with_chances(words, XT_T_FLOAT64, chances, masks, count);
        else if (given.dtype == XT_T_BFLOAT16)
            compare_with_chances(words, XT_T_BFLOAT16, chances, masks, count);
        else
            compare_with_chances(words, XT_T_FLOAT16, chances, masks, count);
        store_outcomes(xt_dtype_of(draw), masks, (char *)out + first * draw->value_size, count);
    }
    xt_close_buffer(&buffer);
    return total;
}

void xt_prepare_torch_bernoullis(xt_draw *draw, xt_dtype dtype, const void *out,
                                 xt_dtype chances_dtype, const void *chances) {
    static const xt_distribution ROW = {.nanoseconds = 1};
    xt_start_torch_draw(draw, &ROW, dtype, step_tensor, chances_dtype == XT_T_FLOAT64 ? 2 : 1);
    *(tensor_of_chances *)draw->constants = (tensor_of_chances){out, chances, chances_dtype};
}

/* Floats from 0 to 1 order as their bits do, and all others have larger bits. So -0.0 does not
 * count as a chance here. */
bool xt_are_chances(xt_dtype dtype, const void *chances, size_t count) {
    uint32_t largest = 0;
    if (dtype == XT_T_FLOAT64)
        return xt_all_within(&(xt_limit)XT_REALS(0.0, 1), chances, count);
    if (dtype == XT_T_FLOAT32)
        for (const uint32_t *next = chances; count--; next++)
            largest = *next > largest ? *next : largest;
    else
        for (const uint16_t *next = chances; count--; next++)
            largest = *next > largest ? *next : largest;
    return largest <= bits_of_one(dtype);
}
