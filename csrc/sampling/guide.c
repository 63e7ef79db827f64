#include "guide.h"

#define MOST_BITS 17 /* half a megabyte */

xt_guide *xt_make_guide(const double *thresholds, double total, size_t count, double margin,
                        size_t uses) {
    assert(count > 0 && count <= INT32_MAX && total > 0);
    if (uses < XT_FEWEST_GUIDED || uses < count / 8)
        return NULL;
    /* 256 cells a threshold leave few in doubt, but a cell should be used about twice. */
    size_t bits = xt_min((size_t)xt_bit_length(count) + 8, (size_t)xt_bit_length(uses) - 1);
    size_t size = (size_t)1 << xt_min(bits, MOST_BITS), cell = 0;
    xt_guide *guide = xt_allocate(sizeof *guide + (size + 1) * sizeof(uint32_t));
    if (!guide)
        return NULL;
    guide->shift = 65 - xt_bit_length(size);
    for (uint32_t i = 0; i < count; i++) {
        double share = thresholds[i] / total, first = xt_greater(share - margin, 0),
               last = share + margin;
        for (size_t end = xt_min((size_t)(first * (double)size), size); cell < end; cell++)
            guide->cells[cell] = 2 * i;
        for (size_t end = xt_min((size_t)(last * (double)size) + 1, size); cell < end; cell++)
            guide->cells[cell] = 2 * i + 1;
    }
    for (; cell <= size; cell++)
        guide->cells[cell] = 2 * (uint32_t)count + 1;
    return guide;
}
