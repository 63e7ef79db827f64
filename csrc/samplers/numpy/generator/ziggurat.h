/* The normal and exponential of numpy.random.Generator, for one precision. Both are ziggurats
 * (Marsaglia and Tsang, 2000). Rare cases call the platform's libm, as NumPy does.
 *
 * The including file defines `real` and `word`, how they are read, and the tables. */

/* A word picks a layer and a position along it. The normal's ninth bit is its sign, so two of its
 * tables hold each layer twice. */
XT_INLINE size_t layer_of(bool normal, word bits) {
    return normal ? bits & 511 : bits >> EXPONENTIAL_UNUSED_BITS & 255;
}

XT_INLINE word position_of(bool normal, word bits) {
    return normal ? bits >> 9 & (NORMAL_POSITIONS - 1) : bits >> (EXPONENTIAL_UNUSED_BITS + 8);
}

/* The first position of a layer that may be outside the curve. */
XT_INLINE word inner_edge(bool normal, size_t layer) {
    return (normal ? NORMAL_INSIDE : EXPONENTIAL_INSIDE)[layer];
}

/* Sets x, and says whether it is under the curve at any height of its layer. */
XT_INLINE bool inside(bool normal, word bits, real *x) {
    size_t layer = layer_of(normal, bits);
    word position = position_of(normal, bits);
    *x = (real)(signed_word)position * (normal ? NORMAL_WIDTH : EXPONENTIAL_WIDTH)[layer];
    return position < inner_edge(normal, layer);
}

XT_INLINE real normal_tail(xt_reader *from, bool negative) {
    for (;;) {
        real excess = -NORMAL_TAIL_INVERSE * real_log1p(-read_uniform(from));
        real height = -real_log1p(-read_uniform(from));
        if (height + height > excess * excess)
            return negative ? -(NORMAL_TAIL + excess) : NORMAL_TAIL + excess;
    }
}

/* For a word that was not inside. Layer 0 goes to the tail, and the others draw a height in the
 * wedge. Only a point close to the wedge's diagonal needs NumPy's comparison with the curve. */
XT_INLINE bool outside(bool normal, xt_reader *from, word bits, real *x, xt_dialect dialect) {
    size_t layer = layer_of(normal, bits) & 255;
    if (XT_UNLIKELY(layer == 0)) {
        *x = normal ? normal_tail(from, bits >> 17 & 1)
                    : EXPONENTIAL_TAIL - real_log1p(-read_uniform(from));
        return true;
    }
    const word positions = normal ? NORMAL_POSITIONS : EXPONENTIAL_POSITIONS;
    real u = read_uniform(from);
    real clearance = (real)(signed_word)(positions - position_of(normal, bits)) -
                     u * (real)(signed_word)(positions - inner_edge(normal, layer));
    if (!XT_UNLIKELY(fabs(clearance) < (normal ? NORMAL_SLACK : EXPONENTIAL_SLACK)[layer]))
        return clearance > 0;
    const real *bottom = &(normal ? NORMAL_HEIGHT : EXPONENTIAL_HEIGHT)[layer];
    real height = real_mad(bottom[-1] - bottom[0], u, bottom[0], dialect);
    return normal ? height < exp(-0.5 * *x * *x) : height < real_exp(-*x);
}

XT_COLD real after_outside(xt_reader *from, bool normal, word bits, real x, xt_dialect dialect) {
    while (!outside(normal, from, bits, &x, dialect) && !inside(normal, bits = read_word(from), &x))
        continue;
    return x;
}

XT_INLINE real read_ziggurat(xt_reader *from, bool normal, xt_dialect dialect) {
    real x;
    word bits = read_word(from);
    if (XT_UNLIKELY(!inside(normal, bits, &x)))
        XT_ON_A_COPY(from, x = after_outside(&copy, normal, bits, x, dialect));
    return x;
}

/* Converts words up to the first that is not inside, and returns their number. */
XT_INLINE size_t inside_run(bool normal, const word *words, size_t count, real *out) {
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        word group[8];
        XT_UNROLL
        for (size_t k = 0; k < 8; k++)
            group[k] = words[i + k];
        XT_UNROLL
        for (size_t k = 0; k < 8; k++)
            if (XT_UNLIKELY(!inside(normal, group[k], &out[i + k])))
                return i + k;
    }
    while (i < count && inside(normal, words[i], &out[i]))
        i++;
    return i;
}

XT_INLINE size_t step_ziggurat(xt_source *source, bool normal, real *out, size_t wanted,
                               xt_dialect dialect) {
    if (wanted == 1) {
        xt_reader singly = xt_read_singly(source);
        const word bits = read_word(&singly);
        return inside(normal, bits, out) || outside(normal, &singly, bits, out, dialect);
    }
    xt_buffer buffer;
    const xt_word_form form = sizeof(word) == 4 ? XT_HALF_WORDS : XT_WHOLE_WORDS;
    xt_reader from = xt_read_ahead(source, &buffer, xt_words_for_step(wanted, form), form);
    size_t made = 0;
    while (xt_words_ahead(&from)) {
        size_t ahead = (size_t)(from.end - from.next) / sizeof(word);
        size_t run = inside_run(normal, (const word *)from.next, ahead, out + made);
        from.next += run * sizeof(word);
        made += run;
        if (xt_words_ahead(&from))
            made += outside(normal, &from, read_word(&from), &out[made], dialect);
    }
    xt_stop_reading(&from, &buffer);
    return made;
}

XT_INLINE void ziggurat_across(xt_xoshiro *trials, bool normal, real *out, size_t count,
                               xt_dialect dialect) {
    for (size_t i = 0; i < count; i++) {
        const xt_engine engine = xt_xoshiro_view(&trials[i]);
        const word bits =
            sizeof(word) == 4 ? xt_next_u32(&engine) : (word)xt_xoshiro_next(trials[i].s);
        if (XT_UNLIKELY(!inside(normal, bits, &out[i]))) {
            xt_source source = {0};
            xt_reader from = xt_read_trial(&source, &trials[i], NULL, 0);
            out[i] = after_outside(&from, normal, bits, out[i], dialect);
        }
    }
}
