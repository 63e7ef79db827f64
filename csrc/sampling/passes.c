#include "passes.h"

size_t xt_keep_accepted(void *values, const bool *accepted, size_t count) {
    uint64_t *kept = values;
    size_t made = 0, i = 0;
    for (; i + XT_READ_AHEAD <= count; i += XT_READ_AHEAD) {
        uint64_t ahead[XT_READ_AHEAD];
        size_t verdicts[XT_READ_AHEAD];
        XT_UNROLL
        for (size_t k = 0; k < XT_READ_AHEAD; k++) {
            ahead[k] = kept[i + k];
            verdicts[k] = accepted[i + k];
        }
        XT_UNROLL
        for (size_t k = 0; k < XT_READ_AHEAD; k++) {
            kept[made] = ahead[k];
            made += verdicts[k];
        }
    }
    for (; i < count; i++) {
        kept[made] = kept[i];
        made += accepted[i];
    }
    return made;
}

size_t xt_list_places(const bool *marked, size_t count, uint16_t *places) {
    size_t listed = 0, i = 0;
    for (; i + XT_READ_AHEAD <= count; i += XT_READ_AHEAD) {
        size_t ahead[XT_READ_AHEAD];
        XT_UNROLL
        for (size_t k = 0; k < XT_READ_AHEAD; k++)
            ahead[k] = marked[i + k];
        XT_UNROLL
        for (size_t k = 0; k < XT_READ_AHEAD; k++) {
            places[listed] = (uint16_t)(i + k);
            listed += ahead[k];
        }
    }
    for (; i < count; i++) {
        places[listed] = (uint16_t)i;
        listed += marked[i];
    }
    return listed;
}

void xt_apply_in_order(double (*function)(double), double *values, size_t total, double low,
                       double high) {
    enum { BINS = 32, MOST = 1024, FEW = 100 };
    const double scale = BINS / (high - low);
    for (size_t count; (count = xt_min(total, MOST)) > FEW; total -= count, values += count) {
        uint8_t bins[MOST];
        uint16_t order[MOST], starts[BINS] = {0};
        for (size_t i = 0; i < count; i++)
            bins[i] =
                (uint8_t)(int32_t)xt_lesser(xt_greater((values[i] - low) * scale, 0), BINS - 1);
        for (size_t i = 0; i < count; i++)
            starts[bins[i]]++;
        for (size_t bin = 1; bin < BINS; bin++)
            starts[bin] += starts[bin - 1];
        for (size_t i = 0; i < count; i++)
            order[--starts[bins[i]]] = (uint16_t)i;
        for (size_t k = 0; k < count; k++)
            values[order[k]] = function(values[order[k]]);
    }
    for (size_t i = 0; i < total; i++)
        values[i] = function(values[i]);
}
