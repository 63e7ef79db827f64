/* Many Poissons of one small rate. */
#include "poisson.h"

/* Says whether uniform i ends a value, and leaves the product that includes the next. */
XT_INLINE bool ends_value(double *product, double floor, const double *uniforms, size_t i) {
    const bool ends = *product <= floor;
    *product = xt_select(ends, uniforms[i + 1], *product * uniforms[i + 1]);
    return ends;
}

/* Marks the uniforms that end a value, without a branch, and returns the unfinished product.
 *
 * Each product waits for the one before. So several stretches run side by side, each on the guess
 * that a value starts with it. The true products then run on into each, until they end where its
 * own do. */
XT_NOINLINE static double mark_ends(const double *restrict uniforms, size_t count, double floor,
                                    bool *restrict ends) {
    enum { STRETCHES = 6 };
    const size_t length = count < 1024 ? 0 : count / STRETCHES;
    double products[STRETCHES];
    XT_UNROLL
    for (size_t k = 0; k < STRETCHES; k++)
        products[k] = uniforms[k * length];
    for (size_t i = 0; i < length; i++) {
        XT_UNROLL
        for (size_t k = 0; k < STRETCHES; k++)
            ends[k * length + i] = ends_value(&products[k], floor, uniforms, k * length + i);
    }
    double product = products[0];
    XT_UNROLL
    for (size_t k = 1; k < STRETCHES; k++)
        for (size_t i = k * length; i < (k + 1) * length; i++) {
            const bool guessed = ends[i],
                       found = ends[i] = ends_value(&product, floor, uniforms, i);
            if (guessed & found) {
                product = products[k];
                break;
            }
        }
    for (size_t i = STRETCHES * length; i < count; i++)
        ends[i] = ends_value(&product, floor, uniforms, i);
    return product;
}

static size_t step_products(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const double floor = ((const xt_poisson *)draw->constants)->floor;
    bool ends[XT_BLOCK];

    int64_t *values = out;
    xt_buffer buffer;
    const size_t count = xt_draw_ahead(source, &buffer, wanted, XT_UNIFORMS);
    double *uniforms = buffer.words;
    uniforms[count] = 1;
    double product = mark_ends(uniforms, count, floor, ends);
    uint16_t *lasts = buffer.words; /* the uniforms are done with */
    const size_t made = xt_list_places(ends, count, lasts + 1);
    lasts[0] = UINT16_MAX; /* one before the first */
    const uint16_t *next_lasts = lasts + 1;
    XT_KEEP(next_lasts); /* or Clang carries a lane from one vector to the next, which is slow */
    for (size_t i = 0; i < made; i++)
        values[i] = (uint16_t)(next_lasts[i] - lasts[i] - 1);
    const uint16_t unfinished = (uint16_t)(count - 1 - lasts[made]);
    xt_close_buffer(&buffer);
    if (ends[count - 1])
        return made;
    xt_reader from = xt_read_singly(source);
    for (values[made] = unfinished; (product *= xt_read_uniform(&from)) > floor;)
        values[made]++;
    return made + 1;
}

/* At a tiny rate most values are 0 at their first uniform, so this only looks for the others. */
static size_t step_mostly_zeros(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const xt_number floor = {((const xt_poisson *)draw->constants)->floor};
    int64_t *values = out;
    xt_buffer buffer;
    const size_t count = xt_draw_ahead(source, &buffer, wanted, XT_UNIFORMS);
    xt_number *restrict uniforms = buffer.words;
    uniforms[count].real = INFINITY; /* ends the search */
    memset(values, 0, count * sizeof *values);
    xt_reader beyond = xt_read_singly(source);
    for (size_t i = 0, extra = 0;;) { /* `extra` counts the uniforms after each value's first */
        XT_UNROLL_BY(4)
        while (!XT_UNLIKELY(uniforms[i].bits > floor.bits))
            i++;
        if (i == count) {
            xt_close_buffer(&buffer);
            return count - extra;
        }
        int64_t *value = &values[i - extra];
        for (double product = uniforms[i++].real; product > floor.real; ++*value)
            product *= i < count ? (extra++, uniforms[i++].real) : xt_read_uniform(&beyond);
    }
}

void xt_use_poisson_products(xt_draw *draw) {
    draw->step =
        ((const xt_poisson *)draw->constants)->rate < 0.1 ? step_mostly_zeros : step_products;
}
