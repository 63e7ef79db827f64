/* Template: `step_guided`, for a draw whose table is a guide. The including file defines
 * `constants_type`, the value of a cell with so many thresholds below it, and the attempt that
 * decides a cell in doubt:
 *
 *     int64_t value_above(const constants_type *, int64_t thresholds);
 *     bool attempt_in_cell(const xt_draw *, double uniform, const uint32_t *cell, int64_t *value);
 */
#include "sampling/guide.h"

XT_HOT_STEP(step_guided) {
    const constants_type constants = *(const constants_type *)draw->constants;
    const xt_guide *guide = draw->table;
    const int shift = guide->shift;
    const xt_reader from = xt_read_singly(source);
    xt_buffer buffer;
    const size_t count = xt_draw_ahead(source, &buffer, wanted, XT_WHOLE_WORDS);
    const uint64_t *words = buffer.words;
    int64_t *next = out;
    XT_UNROLL_BY(4)
    for (size_t i = 0; i < count; i++) {
        const uint32_t *cell = &guide->cells[words[i] >> shift];
        const int64_t entry = *cell;
        if (!XT_UNLIKELY(entry & 1))
            *next++ = value_above(&constants, entry >> 1);
        else if (attempt_in_cell(draw, xt_uniform_of(&from, words[i]), cell, next))
            next++;
    }
    xt_close_buffer(&buffer);
    return (size_t)(next - (int64_t *)out);
}
