/* Template: `step_in_stages`, for a sampler that can decide its attempts before it has their exact
 * values. One loop reads the parts of many values. Later passes, which wait for no verdict, call
 * libm and put the parts together.
 *
 * The including file has included scalar_parameters.h, and defines the number PARTS and
 *
 *     void read_parts(xt_reader *, const constants_type *, double parts[PARTS], xt_dialect);
 *     void join_parts(const constants_type *, double parts[PARTS][XT_CHUNK], value_type *out,
 *                     size_t count, xt_dialect); */

XT_INLINE size_t stages_in_dialect(xt_source *source, const xt_draw *draw, value_type *out,
                                   size_t wanted, xt_dialect dialect) {
    const constants_type constants = *(const constants_type *)draw->constants;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, wanted * draw->least_bits / 64, XT_WHOLE_WORDS);
    xt_polar_pairs pairs;
    if (xt_is_legacy(dialect))
        xt_look_ahead_for_pairs(&from, &pairs);
    size_t made = 0;
    for (size_t count; xt_words_ahead(&from); made += count) {
        double parts[PARTS][XT_CHUNK];
        for (count = 0; count < XT_CHUNK && xt_words_ahead(&from); count++) {
            double own[PARTS];
            read_parts(&from, &constants, own, dialect);
            XT_UNROLL
            for (int k = 0; k < PARTS; k++)
                parts[k][count] = own[k];
        }
        join_parts(&constants, parts, out + made, count, dialect);
    }
    xt_stop_reading(&from, &buffer);
    return made;
}

XT_HOT_STEP(stages_generator) {
    return stages_in_dialect(source, draw, out, wanted, xt_with_legacy(draw->dialect, false));
}

XT_HOT_STEP(stages_random_state) {
    return stages_in_dialect(source, draw, out, wanted, xt_with_legacy(draw->dialect, true));
}

static size_t step_in_stages(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    assert(draw->least_bits >= 64);
    return (xt_is_legacy(draw->dialect) ? stages_random_state : stages_generator)(
        source, draw, out, xt_min(wanted, 2 * XT_BLOCK));
}
