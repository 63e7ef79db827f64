/* Template: all of scalar_parameters.h, and `EACH_SAMPLED`, which is a row's `each`. */
#include "scalar_parameters.h"

/* Inlined, these would compete for registers with the loops around them. */
XT_HOT(size_t, run_generator,
       (xt_source * source, const constants_type *constants, size_t certain, value_type *out,
        size_t wanted, xt_dialect dialect),
       (source, constants, certain, out, wanted, dialect)) {
    return sample_run(source, constants, 1, certain, out, wanted, xt_with_legacy(dialect, false));
}

XT_HOT(size_t, run_random_state,
       (xt_source * source, const constants_type *constants, size_t certain, value_type *out,
        size_t wanted, xt_dialect dialect),
       (source, constants, certain, out, wanted, dialect)) {
    return sample_run(source, constants, 1, certain, out, wanted, xt_with_legacy(dialect, true));
}

/* Entry i is the number of words that the first i values are certain to use. */
typedef uint16_t certain_words[XT_CHUNK + 1];

typedef struct {
    constants_type constants[XT_CHUNK];
    certain_words certain_before;
} prepared_chunk;

XT_HOT_VOID(prepare_run,
            (const xt_draw *draw, const xt_column *parameters, size_t first, size_t count,
             constants_type *restrict constants, uint16_t *certain_before),
            (draw, parameters, first, count, constants, certain_before)) {
    const xt_dialect dialect = draw->dialect;
    const xt_column a = parameters[0], b = parameters[1], c = parameters[2];
    size_t certain = certain_before[0] = 0;
    for (size_t i = 0, at = first; i < count; i++, at++) {
        xt_number given[] = {a.at[at * a.stride], b.at[at * b.stride], c.at[at * c.stride]};
        certain += prepare_constants(&constants[i], given, dialect);
        certain_before[i + 1] = (uint16_t)certain;
    }
}

static void prepare_each(const xt_draw *draw, const xt_column *parameters, void *room,
                         size_t count) {
    prepared_chunk *chunk = room;
    prepare_run(draw, parameters, 0, count, chunk->constants, chunk->certain_before);
}

XT_INLINE void sample_prepared(xt_source *source, const xt_draw *draw,
                               const constants_type *constants, const certain_words certain_before,
                               value_type *out, size_t count) {
    for (size_t made = 0; made < count;)
        made += (is_legacy_draw(draw) ? run_random_state : run_generator)(
            source, constants + made, (size_t)(certain_before[count] - certain_before[made]),
            out + made, count - made, draw->dialect);
}

static void sample_each(xt_source *source, const xt_draw *draw, const xt_column *parameters,
                        const void *prepared, void *out, size_t total) {
    enum { WORDS_EACH = (sizeof(constants_type) + 7) / 8 };
    const prepared_chunk *chunk = prepared;
    assert(total <= XT_CHUNK);
    if (chunk) {
        sample_prepared(source, draw, chunk->constants, chunk->certain_before, out, total);
        return;
    }
    xt_buffer room;
    const size_t most = xt_open_buffer(&room, total * WORDS_EACH) / WORDS_EACH;
    for (size_t first = 0, count; (count = xt_min(total - first, most)); first += count) {
        certain_words certain_before;
        prepare_run(draw, parameters, first, count, room.words, certain_before);
        sample_prepared(source, draw, room.words, certain_before, (value_type *)out + first, count);
    }
    xt_close_buffer(&room);
}

static void sample_across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *parameters,
                          void *out, size_t count) {
    enum { MOST_CERTAIN = 8 };
    const xt_dialect dialect = xt_with_legacy(draw->dialect, false);
    const xt_column a = parameters[0], b = parameters[1], c = parameters[2];
    xt_source source = {0};
    constants_type constants = {0};
    size_t certain = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t words[MOST_CERTAIN];
        if (i == 0 || (a.stride | b.stride | c.stride)) {
            const xt_number given[] = {a.at[i * a.stride], b.at[i * b.stride], c.at[i * c.stride]};
            certain = xt_min(prepare_constants(&constants, given, dialect), MOST_CERTAIN);
        }
        xt_reader from =
            xt_read_trial(&source, &trials[i], words, WORD_FORM == XT_WHOLE_WORDS ? certain : 0);
        ((value_type *)out)[i] = sample_value(&from, &constants, dialect);
        assert(!xt_words_ahead(&from));
    }
}

static const xt_each EACH_SAMPLED = {sample_each, prepare_each, sizeof(prepared_chunk),
                                     sample_across};
