/* exponential_. PyTorch computes (-1 / rate) log1p(-u) in double precision, whatever the dtype. */
#include "draws.h"
#include "math/libm/arrays.h"
#include "math/near_log.h"

XT_HOT_STEP(step_doubles) {
    const double factor = draw->parameters[0].real;
    double *values = out;
    xt_buffer buffer;
    const size_t count = xt_take_words_of(source, draw, &buffer, wanted);
    for (size_t i = 0; i < count; i++)
        values[i] = -xt_low53((const uint32_t *)buffer.words + 2 * i);
    xt_close_buffer(&buffer);
    xt_apply(XT_LOG1P, values, count);
    for (size_t i = 0; i < count; i++)
        values[i] *= factor;
    return count;
}

/* Over ten times the error of xt_near_log, of libm's log1p and of the products together. */
#define MARGIN 1e-12

/* A narrower dtype needs libm only for the few values that lie close to a rounding boundary. */
XT_HOT_STEP(step_floats) {
    const double factor = draw->parameters[0].real;
    const xt_dtype dtype = xt_dtype_of(draw);
    /* A float that ends in 12 zero bits may be a tie between two float16. */
    const uint32_t never_a_tie = dtype != XT_T_FLOAT16;
    xt_buffer buffer;
    const size_t total = xt_take_words_of(source, draw, &buffer, wanted);
    for (size_t first = 0, count; (count = xt_min(total - first, XT_CHUNK)); first += count) {
        const uint32_t *words = (const uint32_t *)buffer.words + 2 * first;
        float values[XT_CHUNK];
        uint32_t is_close[XT_CHUNK], any_is_close = 0;
        double logs[XT_CHUNK];
        for (size_t i = 0; i < count; i++)
            logs[i] = 1 - xt_low53(words + 2 * i);
        for (size_t i = 0; i < count; i++)
            logs[i] = xt_near_log(logs[i]);
        for (size_t i = 0; i < count; i++) {
            const double near = factor * logs[i];
            const xt_single low = {(float)(near * (1 - MARGIN))};
            values[i] = low.real;
            is_close[i] = (low.real != (float)(near * (1 + MARGIN))) | (low.real == 0) |
                          (((low.bits | never_a_tie) & 0xFFF) == 0);
            any_is_close |= is_close[i];
        }
        for (size_t i = 0; any_is_close && i < count; i++)
            if (is_close[i])
                values[i] = xt_narrowed(dtype, factor * log1p(-xt_low53(words + 2 * i)));
        xt_store_floats(dtype, values, (char *)out + first * draw->value_size, count);
    }
    xt_close_buffer(&buffer);
    return total;
}

void xt_prepare_torch_exponential(xt_draw *draw, xt_dtype dtype, double rate) {
    static const xt_distribution ROW = {.nanoseconds = 5};
    xt_start_torch_draw(draw, &ROW, dtype, dtype == XT_T_FLOAT64 ? step_doubles : step_floats, 2);
    draw->parameters[0].real = -1 / rate;
}
