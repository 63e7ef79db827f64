#include "guide.h"

#define FEWEST_BITS 7
#define MOST_BITS 17 /* half a megabyte */

void xt_fill_guide(xt_guide *guide, int bits, const double *thresholds, double total, size_t count,
                   double margin) {
    assert(count > 0 && count <= INT32_MAX && total > 0);
    const size_t size = (size_t)1 << bits;
    size_t cell = 0;
    guide->shift = 64 - bits;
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
}

xt_guide *xt_make_guide(const double *thresholds, double total, size_t count, double margin,
                        size_t uses) {
    if (uses < XT_FEWEST_GUIDED || uses < count / 8)
        return NULL;
    /* 256 cells a threshold leave few in doubt, but a cell should be used about twice. */
    const size_t wanted = xt_min((size_t)xt_bit_length(count) + 8, (size_t)xt_bit_length(uses) - 1);
    const int bits = (int)xt_min(xt_max(wanted, FEWEST_BITS), MOST_BITS);
    xt_guide *guide = xt_allocate(xt_guide_size(bits));
    if (guide)
        xt_fill_guide(guide, bits, thresholds, total, count, margin);
    return guide;
}
