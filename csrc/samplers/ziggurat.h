/* The normal, exponential and gamma of numpy.random.Generator, for one precision. The first two
 * are ziggurats (Marsaglia and Tsang, 2000). Rare cases call the platform's libm, as NumPy does.
 *
 * The including file defines `real` and `word`, how a word is read, the tables and NAMED. */
#include "samplers.h"

#define BLOCK_WORDS (8 * XT_BLOCK / sizeof(word))

/* Words drawn in bulk. A value that outruns them continues from the engine. */
typedef struct {
    xt_engine *engine;
    const word *next, *end;
} reader;

XT_INLINE reader read_ahead(xt_engine *engine, word *words, size_t certain) {
    size_t count = xt_min(certain, BLOCK_WORDS);
    fill_words(engine, words, count);
    return (reader){engine, words, words + count};
}

XT_COLD word word_past_end(xt_engine *engine) { return next_word(engine); }

XT_INLINE word read_word(reader *from) {
    return XT_UNLIKELY(from->next == from->end) ? word_past_end(from->engine) : *from->next++;
}

XT_INLINE real read_uniform(reader *from) { return uniform_of(from->engine, read_word(from)); }

/* A word picks a layer and a position along it. The normal's ninth bit is its sign, so two of its
 * tables hold each layer twice. */
XT_INLINE size_t layer_of(bool normal, word bits) {
    return normal ? bits & 511 : bits >> EXPONENTIAL_UNUSED_BITS & 255;
}

XT_INLINE word position_of(bool normal, word bits) {
    return normal ? bits >> 9 & (NORMAL_POSITIONS - 1) : bits >> (EXPONENTIAL_UNUSED_BITS + 8);
}

#define TABLE(name) (normal ? NORMAL_##name : EXPONENTIAL_##name)

/* Sets x, and says whether it is under the curve at any height of its layer. */
XT_INLINE bool inside(bool normal, word bits, real *x) {
    size_t layer = layer_of(normal, bits);
    word position = position_of(normal, bits);
    *x = (real)(signed_word)position * TABLE(WIDTH)[layer];
    return position < TABLE(INSIDE)[layer];
}

XT_INLINE real normal_tail(reader *from, bool negative) {
    for (;;) {
        real excess = -NORMAL_TAIL_INVERSE * real_log1p(-read_uniform(from));
        real height = -real_log1p(-read_uniform(from));
        if (height + height > excess * excess)
            return negative ? -(NORMAL_TAIL + excess) : NORMAL_TAIL + excess;
    }
}

/* For a word that was not inside. Layer 0 goes to the tail, and the others draw a height in the
 * wedge. Only a point close to the wedge's diagonal needs NumPy's comparison with the curve. */
XT_INLINE bool outside(bool normal, reader *from, word bits, real *x) {
    size_t layer = layer_of(normal, bits) & 255;
    if (XT_UNLIKELY(layer == 0)) {
        *x = normal ? normal_tail(from, bits >> 17 & 1)
                    : EXPONENTIAL_TAIL - real_log1p(-read_uniform(from));
        return true;
    }
    real u = read_uniform(from);
    real clearance = (real)(signed_word)(TABLE(POSITIONS) - position_of(normal, bits)) -
                     u * (real)(signed_word)(TABLE(POSITIONS) - TABLE(INSIDE)[layer]);
    if (!XT_UNLIKELY(fabs(clearance) < TABLE(SLACK)[layer]))
        return clearance > 0;
    const real *bottom = &TABLE(HEIGHT)[layer];
    real height = (bottom[-1] - bottom[0]) * u + bottom[0];
    return normal ? height < exp(-0.5 * *x * *x) : height < real_exp(-*x);
}

XT_INLINE real read_ziggurat(reader *from, bool normal) {
    for (;;) {
        real x;
        word bits = read_word(from);
        if (!XT_UNLIKELY(!inside(normal, bits, &x)) || outside(normal, from, bits, &x))
            return x;
    }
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

XT_INLINE size_t step_ziggurat(xt_engine *engine, bool normal, real *out, size_t wanted) {
    word words[BLOCK_WORDS];
    reader from = read_ahead(engine, words, wanted);
    size_t made = 0;
    while (from.next < from.end) {
        size_t run = inside_run(normal, from.next, (size_t)(from.end - from.next), out + made);
        from.next += run;
        made += run;
        if (from.next < from.end) {
            word bits = *from.next++;
            made += outside(normal, &from, bits, &out[made]);
        }
    }
    return made;
}

size_t NAMED(xt_step_ziggurat_normal)(xt_engine *engine, const xt_draw *draw, void *out,
                                      size_t wanted) {
    return step_ziggurat(engine, true, out, wanted);
}

size_t NAMED(xt_step_ziggurat_exponential)(xt_engine *engine, const xt_draw *draw, void *out,
                                           size_t wanted) {
    return step_ziggurat(engine, false, out, wanted);
}

/* One attempt for a shape below 1: rejection from a power law with an exponential tail. */
XT_INLINE bool small_gamma_attempt(reader *from, real shape, real *x) {
    real u = read_uniform(from), allowance = read_ziggurat(from, false), base = u;
    if (u > 1 - shape) {
        real excess = -real_log((1 - u) / shape);
        base = 1 - shape + shape * excess;
        allowance += excess;
    }
    *x = real_pow(base, 1 / shape);
    return *x <= allowance;
}

/* One attempt for a shape above 1 (Marsaglia and Tsang, 2000). */
XT_INLINE bool large_gamma_attempt(reader *from, real d, real c, real *x) {
    real g = read_ziggurat(from, true), t = 1 + c * g;
    if (t <= 0)
        return false;
    real v = t * t * t, u = read_uniform(from);
    *x = d * v;
    return u < 1 - (real)0.0331 * (g * g) * (g * g) ||
           real_log(u) < (real)0.5 * g * g + d * (1 - v + real_log(v));
}

size_t NAMED(xt_step_ziggurat_gamma)(xt_engine *engine, const xt_draw *draw, void *out,
                                     size_t wanted) {
    real shape = (real)draw->shape, *values = out;
    if (shape == 1)
        return NAMED(xt_step_ziggurat_exponential)(engine, draw, out, wanted);
    if (shape == 0) {
        size_t count = xt_min(wanted, 16 * XT_BLOCK);
        memset(out, 0, count * sizeof(real));
        return count;
    }
    word words[BLOCK_WORDS];
    reader from = read_ahead(engine, words, 2 * xt_min(wanted, BLOCK_WORDS));
    size_t made = 0;
    if (shape < 1) {
        while (from.next < from.end)
            made += small_gamma_attempt(&from, shape, &values[made]);
    } else {
        real d = shape - (real)1 / 3, c = 1 / real_sqrt(9 * d);
        while (from.next < from.end)
            made += large_gamma_attempt(&from, d, c, &values[made]);
    }
    return made;
}
