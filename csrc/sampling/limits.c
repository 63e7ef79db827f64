#include "distribution.h"

/* The top 32 bits of the numbers decide nearly every array, and a vector holds twice as many of
 * those as of whole numbers. */
XT_HOT(bool, all_within, (const xt_limit *limit, const xt_number *numbers, size_t count),
       (limit, numbers, count)) {
    const uint32_t *halves = (const uint32_t *)numbers + !xt_big_endian(),
                   mask = UINT32_MAX >> limit->either_sign;
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t top = halves[2 * i] & mask;
        lowest = top < lowest ? top : lowest;
        highest = top > highest ? top : highest;
    }
    if ((uint64_t)lowest << 32 >= limit->low.bits &&
        ((uint64_t)highest << 32 | UINT32_MAX) <= limit->high.bits)
        return true;
    uint64_t outside = 0;
    for (size_t i = 0; i < count; i++)
        outside |= !xt_within(limit, numbers[i]);
    return !outside;
}

bool xt_all_within(const xt_limit *limit, const xt_number *numbers, size_t count) {
    return (limit->either_sign && limit->high.bits == INT64_MAX) ||
           all_within(limit, numbers, count);
}

bool xt_can_sample(const xt_distribution *row, const xt_column *parameters, size_t count) {
    for (int i = 0; i < row->parameter_count; i++) {
        const xt_column column = parameters[i];
        if (!xt_is_sampled(row, i))
            continue;
        const xt_limit *limit = &row->limits[i];
        if (column.stride ? !all_within(limit, column.at, count) : !xt_within(limit, *column.at))
            return false;
    }
    return !row->agree || row->agree(parameters, count);
}
