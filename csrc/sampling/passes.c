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
