/* Template: from a sampler of one value to `prepare_sampler`, which is a row's `prepare`.
 *
 * The including file defines `constants_type`, `value_type`, and
 *
 *     size_t prepare_constants(constants_type *, const xt_number *parameters, xt_dialect);
 *     value_type sample_value(xt_reader *, const constants_type *, xt_dialect);
 *
 * The first returns how many words a value is certain to use. They are of 64 bits, unless the file
 * defines WORD_FORM. */
#include "sampling/distribution.h"
#include "sampling/polar_pairs.h"

#ifndef WORD_FORM
#define WORD_FORM XT_WHOLE_WORDS
#endif

_Static_assert(sizeof(constants_type) <= sizeof(((xt_draw *)0)->constants), "too many constants");

/* No sampler of RandomState's takes half words, so such a file gets no code for that dialect. */
XT_INLINE bool is_legacy_draw(const xt_draw *draw) {
    return WORD_FORM == XT_WHOLE_WORDS && xt_is_legacy(draw->dialect);
}

/* Samples until the words that are certain run out. `stride` is 0 if all values share constants. */
XT_INLINE size_t sample_run(xt_source *source, const constants_type *constants, size_t stride,
                            size_t certain, value_type *out, size_t wanted, xt_dialect dialect) {
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, certain, WORD_FORM);
    xt_polar_pairs pairs;
    if (xt_is_legacy(dialect))
        xt_look_ahead_for_pairs(&from, &pairs);
    size_t made = 0;
    do
        out[made] = sample_value(&from, constants + made * stride, dialect);
    while (++made < wanted && (xt_words_ahead(&from) || !certain));
    xt_stop_reading(&from, &buffer);
    return made;
}

XT_INLINE size_t step_in_dialect(xt_source *source, const xt_draw *draw, value_type *out,
                                 size_t wanted, xt_dialect dialect) {
    const constants_type constants = *(const constants_type *)draw->constants;
    wanted = xt_min(wanted, 2 * XT_BLOCK);
    const size_t certain = wanted * draw->least_bits / (8 * xt_word_size(WORD_FORM));
    return sample_run(source, &constants, 0, certain, out, wanted, dialect);
}

XT_HOT_STEP(step_generator) {
    return step_in_dialect(source, draw, out, wanted, xt_with_legacy(draw->dialect, false));
}

XT_HOT_STEP(step_random_state) {
    return step_in_dialect(source, draw, out, wanted, xt_with_legacy(draw->dialect, true));
}

static void prepare_sampler(xt_draw *draw, size_t count) {
    const size_t words =
        prepare_constants((constants_type *)draw->constants, draw->parameters, draw->dialect);
    xt_use_step(draw, is_legacy_draw(draw) ? step_random_state : step_generator,
                8 * xt_word_size(WORD_FORM) * words);
    draw->half_words = WORD_FORM == XT_HALF_WORDS;
}
