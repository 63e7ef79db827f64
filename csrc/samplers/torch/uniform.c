/* uniform_. A value that rounds to the upper bound becomes the lower one. Older releases,
 * which have the variants from XT_UNIFORM_VARIANTS on, kept it. */
#include "draws.h"

enum { LOW, HIGH, END }; /* a value that equals END becomes LOW */

XT_INLINE void scale_doubles(const uint32_t *restrict words, double *restrict out, size_t count,
                             double low, double high, double end, bool fuses) {
    for (size_t i = 0; i < count; i++) {
        const double u = xt_low53(words + 2 * i);
        const double value = fuses ? fma(u, high - low, low) : u * (high - low) + low;
        out[i] = value == end ? low : value;
    }
}

XT_INLINE float scaled(uint32_t word, float low, float high, bool fuses) {
    const float u = xt_low24(word);
    return fuses ? fmaf(u, high - low, low) : u * (high - low) + low;
}

XT_INLINE void scale_floats(const uint32_t *restrict words, float *restrict out, size_t count,
                            float low, float high, float end, bool fuses) {
    XT_VECTOR_LOOP
    for (size_t i = 0; i < count; i++) {
        const float value = scaled(words[i], low, high, fuses);
        out[i] = value == end ? low : value;
    }
}

XT_INLINE void scale_halves(const uint32_t *restrict words, uint16_t *restrict out, size_t count,
                            double low, double high, bool fuses, xt_dtype dtype) {
    const uint16_t first = xt_to_half(dtype, xt_narrowed(dtype, low));
    const uint16_t end = xt_to_half(dtype, xt_narrowed(dtype, high));
    const uint16_t compared = end & 0x7FFF ? 0xFFFF : 0x7FFF; /* the two zeros are equal */
    for (size_t i = 0; i < count; i++) {
        const uint16_t value = xt_to_half(dtype, scaled(words[i], (float)low, (float)high, fuses));
        out[i] = (value ^ end) & compared ? value : first;
    }
}

XT_INLINE void scale(const xt_draw *draw, const uint32_t *words, void *out, size_t count,
                     bool fuses) {
    const double low = draw->parameters[LOW].real, high = draw->parameters[HIGH].real,
                 end = draw->parameters[END].real;
    if (xt_dtype_of(draw) == XT_T_FLOAT32)
        scale_floats(words, out, count, (float)low, (float)high, (float)end, fuses);
    else if (xt_dtype_of(draw) == XT_T_FLOAT64)
        scale_doubles(words, out, count, low, high, end, fuses);
    else if (xt_dtype_of(draw) == XT_T_BFLOAT16)
        scale_halves(words, out, count, low, high, fuses, XT_T_BFLOAT16);
    else
        scale_halves(words, out, count, low, high, fuses, XT_T_FLOAT16);
}

XT_HOT_STEP(step) {
    xt_buffer buffer;
    const size_t count = xt_take_words_of(source, draw, &buffer, wanted);
    if (xt_variant(draw->dialect) == XT_UNIFORM_FUSED)
        scale(draw, buffer.words, out, count, true);
    else
        scale(draw, buffer.words, out, count, false);
    xt_close_buffer(&buffer);
    return count;
}

void xt_prepare_torch_uniform(xt_draw *draw, xt_dtype dtype, double low, double high, int variant) {
    static const xt_distribution ROW = {.nanoseconds = 0.8f};
    xt_start_torch_draw(draw, &ROW, dtype, step, dtype == XT_T_FLOAT64 ? 2 : 1);
    draw->parameters[LOW].real = low;
    draw->parameters[HIGH].real = high;
    draw->dialect = xt_of_variant(variant % XT_UNIFORM_VARIANTS);
    draw->parameters[END].real = variant < XT_UNIFORM_VARIANTS ? high : NAN;
}
