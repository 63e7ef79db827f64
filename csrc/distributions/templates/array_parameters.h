/* Template: all of scalar_parameters.h, and `sample_each`, which is a row's `each`.
 *
 * A file whose constants are quicker to prepare in several passes defines PREPARES_IN_PASSES, and
 *
 *     size_t start_constants(constants_type *, const xt_number *parameters, xt_dialect);
 *     void complete_constants(constants_type *, size_t count); */
#include "scalar_parameters.h"

#ifndef PREPARES_IN_PASSES
#define start_constants prepare_constants
XT_INLINE void complete_constants(constants_type *constants, size_t count) {}
#endif

/* Inlined, these would compete for registers with the loops around them. */
static XT_NOINLINE size_t run_generator(xt_source *source, const constants_type *constants,
                                        size_t certain, value_type *out, size_t wanted,
                                        int variant) {
    return sample_run(source, constants, 1, certain, out, wanted, (xt_dialect){false, variant});
}

static XT_NOINLINE size_t run_random_state(xt_source *source, const constants_type *constants,
                                           size_t certain, value_type *out, size_t wanted,
                                           int variant) {
    return sample_run(source, constants, 1, certain, out, wanted, (xt_dialect){true, variant});
}

static void sample_each(xt_source *source, const xt_draw *draw, const xt_column *parameters,
                        void *out, size_t total) {
    const xt_dialect dialect = {is_random_states(draw), draw->variant};
    enum { WORDS_EACH = (sizeof(constants_type) + 7) / 8 };
    xt_buffer room;
    const size_t most = xt_open_buffer(&room, total * WORDS_EACH) / WORDS_EACH;
    constants_type *restrict constants = room.words;
    const xt_column a = parameters[0], b = parameters[1], c = parameters[2];
    assert(total <= XT_CHUNK);
    for (size_t first = 0, count; (count = xt_min(total - first, most)); first += count) {
        uint16_t certain_before[XT_CHUNK + 1];
        size_t certain = certain_before[0] = 0;
        for (size_t i = 0, at = first; i < count; i++, at++) {
            xt_number given[] = {a.at[at * a.stride], b.at[at * b.stride], c.at[at * c.stride]};
            certain += start_constants(&constants[i], given, dialect);
            certain_before[i + 1] = (uint16_t)certain;
        }
        complete_constants(constants, count);
        for (size_t made = 0; made < count;)
            made += (dialect.legacy ? run_random_state : run_generator)(
                source, constants + made, certain - certain_before[made],
                (value_type *)out + first + made, count - made, dialect.variant);
    }
    xt_close_buffer(&room);
}
