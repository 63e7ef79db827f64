/* Template: `step_in_pairs`, for a sampler whose every attempt takes two uniforms. No attempt waits
 * for the verdict on the one before, so the processor overlaps them.
 *
 * The including file defines `constants_type`, a `value_type` of 8 bytes, and
 *
 *     bool attempt_pair(const constants_type *, const void *table, const double uniforms[2],
 *                       value_type *, xt_dialect); */
#include "sampling/distribution.h"
#include "sampling/passes.h"

static size_t step_in_pairs(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const constants_type constants = *(const constants_type *)draw->constants;
    const xt_dialect dialect = draw->dialect;
    const void *table = draw->table;
    bool accepted[XT_BLOCK / 2];
    xt_buffer buffer;
    const size_t count = xt_draw_uniform_pairs(source, &buffer, wanted);
    const double *uniforms = buffer.words;
    for (size_t i = 0; i < count; i++)
        accepted[i] =
            attempt_pair(&constants, table, uniforms + 2 * i, (value_type *)out + i, dialect);
    xt_close_buffer(&buffer);
    return xt_keep_accepted(out, accepted, count);
}
