/* How samplers get their words.
 *
 * A sampler draws words in bulk, but only as many as the values still wanted are certain to need.
 * A value that outruns them goes on with single words. So between steps the engine stands exactly
 * after the last word used, and no buffer outlives a step. */
#ifndef XT_READER_H
#define XT_READER_H
#include "engines/engine.h"

/* RandomState makes normals in pairs and keeps the second. This is NumPy's own layout. */
typedef struct {
    int32_t waiting;
    double value;
} xt_spare;

/* An engine for the length of one call. */
typedef struct xt_source {
    xt_engine engine;
    xt_spare *spare;
    uint64_t bits_drawn;
    uint32_t units; /* the rest of a word that NumPy hands out in 1, 8 or 16 bits */
    int unit_bits;
    /* A zeroed state, or absurd parameters, can make a sampler reject for ever. So after many
     * single words `carry_on` is asked. If it says no, the source is `stopped`: the values no
     * longer count, and stand-in words let the sampler end. */
    bool (*carry_on)(struct xt_source *source);
    uint32_t single_words;
    bool stopped;
} xt_source;

uint64_t xt_single_u64(xt_source *source);
uint32_t xt_single_u32(xt_source *source);

XT_INLINE void xt_take_u32(xt_source *source, void *out, size_t count) {
    source->bits_drawn += 32 * count;
    xt_fill_u32(&source->engine, out, count);
}

XT_INLINE void xt_take_u64(xt_source *source, void *out, size_t count) {
    source->bits_drawn += 64 * count;
    xt_fill_u64(&source->engine, out, count);
}

XT_INLINE void xt_take_uniforms(xt_source *source, double *out, size_t count) {
    source->bits_drawn += 64 * count;
    xt_fill_uniform(&source->engine, out, count);
}

/* Words drawn ahead, all of one width. It stays in registers only while its address goes to no
 * function that is not inlined, so such a function gets a copy. */
typedef struct {
    xt_source *source;
    const char *next, *end;
    int uniform_tail_at;                /* from the engine's row */
    struct xt_polar_pairs *polar_pairs; /* see random_state/polar.h */
} xt_reader;

/* A reader with nothing drawn ahead, from which words of both widths may be read. */
XT_INLINE xt_reader xt_read_singly(xt_source *source) {
    return (xt_reader){source, NULL, NULL, xt_type_of(&source->engine)->uniform_tail_at, NULL};
}

XT_INLINE xt_reader xt_read_ahead(xt_source *source, uint64_t buffer[XT_BLOCK], size_t certain,
                                  size_t word_size) {
    size_t count = xt_min(certain, 8 * XT_BLOCK / word_size);
    if (word_size == 4)
        xt_take_u32(source, buffer, count);
    else
        xt_take_u64(source, buffer, count);
    xt_reader from = xt_read_singly(source);
    from.next = (const char *)buffer;
    from.end = from.next + count * word_size;
    return from;
}

/* Runs a statement that reads from `copy` in the place of `from`. */
#define XT_ON_A_COPY(from, statement) \
    do { \
        xt_reader copy = *(from); \
        statement; \
        (from)->next = copy.next; \
    } while (0)

XT_INLINE bool xt_words_ahead(const xt_reader *from) { return from->next != from->end; }

XT_INLINE uint64_t xt_read_u64(xt_reader *from) {
    if (XT_UNLIKELY(!xt_words_ahead(from)))
        return xt_single_u64(from->source);
    from->next += 8;
    return ((const uint64_t *)from->next)[-1];
}

XT_INLINE uint32_t xt_read_u32(xt_reader *from) {
    if (XT_UNLIKELY(!xt_words_ahead(from)))
        return xt_single_u32(from->source);
    from->next += 4;
    return ((const uint32_t *)from->next)[-1];
}

/* The uniform that the engine would have given in place of a 64-bit word. */
XT_INLINE double xt_uniform_of(const xt_reader *from, uint64_t word) {
    const uint64_t low26 = (1 << 26) - 1;
    return (double)(int64_t)((word >> 11 & ~low26) | (word >> from->uniform_tail_at & low26)) *
           0x1p-53;
}

XT_INLINE double xt_read_uniform(xt_reader *from) { return xt_uniform_of(from, xt_read_u64(from)); }

#endif
