/* How samplers get their words.
 *
 * A sampler draws words in bulk, but only as many as the values still wanted are certain to need.
 * A value that outruns them goes on with single words. So between steps the engine stands exactly
 * after the last word used, and no buffer outlives a step. */
#ifndef XT_READER_H
#define XT_READER_H
#include "buffer.h"
#include "engines/engine.h"
#include "math/numbers.h"

/* RandomState makes normals in pairs and keeps the second. This is NumPy's own layout. */
typedef struct {
    int32_t waiting;
    double value;
} xt_spare;

typedef struct xt_binomial_cache xt_binomial_cache; /* see random_state/binomial_cache.h */

/* An engine for the length of one call. */
typedef struct xt_source {
    xt_engine engine;
    xt_spare *spare;
    xt_binomial_cache *binomial_cache; /* where it matters */
    void *scratch; /* from xt_allocate, for a sampler to keep between steps; the owner frees it */
    /* If this is set, bulk draws take these words of xoshiro's in place of the engine's. */
    const char *gathered;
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

typedef enum { XT_HALF_WORDS, XT_WHOLE_WORDS, XT_UNIFORMS } xt_word_form;

void xt_take_gathered(xt_source *source, void *out, size_t count, xt_word_form form);

uint64_t xt_single_u64(xt_source *source);
uint32_t xt_single_u32(xt_source *source);

XT_INLINE void xt_take_u32(xt_source *source, void *out, size_t count) {
    source->bits_drawn += 32 * count;
    if (XT_UNLIKELY(source->gathered))
        xt_take_gathered(source, out, count, XT_HALF_WORDS);
    else
        xt_fill_u32(&source->engine, out, count);
}

XT_INLINE void xt_take_u64(xt_source *source, void *out, size_t count) {
    source->bits_drawn += 64 * count;
    if (XT_UNLIKELY(source->gathered))
        xt_take_gathered(source, out, count, XT_WHOLE_WORDS);
    else
        xt_fill_u64(&source->engine, out, count);
}

XT_INLINE void xt_take_uniforms(xt_source *source, double *out, size_t count) {
    source->bits_drawn += 64 * count;
    if (XT_UNLIKELY(source->gathered))
        xt_take_gathered(source, out, count, XT_UNIFORMS);
    else
        xt_fill_uniform(&source->engine, out, count);
}

XT_INLINE size_t xt_word_size(xt_word_form form) { return form == XT_HALF_WORDS ? 4 : 8; }

/* Opens the buffer, fills it with up to `certain` words, and says how many. */
XT_INLINE size_t xt_fill_buffer(xt_source *source, xt_buffer *buffer, size_t certain,
                                xt_word_form form) {
    const size_t per_word = 8 / xt_word_size(form);
    const size_t most = per_word * xt_open_buffer(buffer, (certain + per_word - 1) / per_word);
    size_t count = certain;
    /* With the half that waits on top, the engine still makes a whole block. */
    if (XT_UNLIKELY(certain > most))
        count = most + (form == XT_HALF_WORDS ? xt_halves_waiting(&source->engine) : 0);
    if (form == XT_HALF_WORDS)
        xt_take_u32(source, buffer->words, count);
    else if (form == XT_WHOLE_WORDS)
        xt_take_u64(source, buffer->words, count);
    else
        xt_take_uniforms(source, buffer->words, count);
    return count;
}

/* How many words to draw for a step that can end after any of them. Up to twice what fits on the
 * stack, a second short step costs less than malloc. */
XT_INLINE size_t xt_words_for_step(size_t certain, xt_word_form form) {
    const size_t on_stack = 8 * XT_STACK_WORDS / xt_word_size(form);
    return XT_UNLIKELY(certain > on_stack) && certain <= 2 * on_stack ? on_stack : certain;
}

/* xt_fill_buffer, for such a step. */
XT_INLINE size_t xt_draw_ahead(xt_source *source, xt_buffer *buffer, size_t certain,
                               xt_word_form form) {
    return xt_fill_buffer(source, buffer, xt_words_for_step(certain, form), form);
}

/* Likewise, counted in pairs. They are at most XT_BLOCK / 2. */
XT_INLINE size_t xt_draw_uniform_pairs(xt_source *source, xt_buffer *buffer, size_t certain) {
    return xt_draw_ahead(source, buffer, 2 * xt_min(certain, XT_BLOCK / 2), XT_UNIFORMS) / 2;
}

/* Words drawn ahead, all of one form. It stays in registers only while its address goes to no
 * function that is not inlined, so such a function gets a copy. */
typedef struct {
    xt_source *source;
    const char *next, *end;
    int uniform_tail_at;                /* from the engine's row */
    struct xt_polar_pairs *polar_pairs; /* see polar_pairs.h */
} xt_reader;

/* A reader with nothing drawn ahead, from which words of both widths may be read. */
XT_INLINE xt_reader xt_read_singly(xt_source *source) {
    return (xt_reader){source, NULL, NULL, xt_type_of(&source->engine)->uniform_tail_at, NULL};
}

/* Points the source at one trial's stream, and draws a few words ahead into `words`. */
XT_INLINE xt_reader xt_read_trial(xt_source *source, xt_xoshiro *trial, uint64_t *words,
                                  size_t certain) {
    source->engine = xt_xoshiro_view(trial);
    xt_lane lane = xt_lane_from(trial->s);
    for (size_t i = 0; i < certain; i++)
        words[i] = xt_lane_next(&lane);
    xt_lane_save(&lane, trial->s);
    return (xt_reader){source, (const char *)words,
                       certain ? (const char *)(words + certain) : (const char *)words, 11, NULL};
}

/* Opens the buffer, which xt_stop_reading closes. */
XT_INLINE xt_reader xt_read_ahead(xt_source *source, xt_buffer *buffer, size_t certain,
                                  xt_word_form form) {
    const size_t count = xt_fill_buffer(source, buffer, certain, form);
    xt_reader from = xt_read_singly(source);
    from.next = buffer->words;
    from.end = from.next + count * xt_word_size(form);
    return from;
}

XT_INLINE void xt_stop_reading(const xt_reader *from, xt_buffer *buffer) {
    assert(from->next == from->end || from->source->stopped); /* or words would be lost */
    xt_close_buffer(buffer);
}

/* Runs a statement that reads from `copy` in the place of `from`. */
#define XT_ON_A_COPY(from, statement) \
    do { \
        xt_reader copy = *(from); \
        statement; \
        (from)->next = copy.next; \
    } while (0)

XT_INLINE bool xt_words_ahead(const xt_reader *from) { return from->next != from->end; }

/* For a sampler that looks at its uniforms in bulk, and not through the functions further down. */
XT_INLINE size_t xt_uniforms_ahead(const xt_reader *from) {
    return (size_t)(from->end - from->next) / sizeof(double);
}

/* Moves the uniforms that are left to the front of the open buffer, and draws more behind them. */
XT_INLINE void xt_draw_more_uniforms(xt_reader *from, xt_buffer *buffer, size_t count) {
    double *uniforms = buffer->words;
    const size_t left = xt_words_ahead(from) ? xt_uniforms_ahead(from) : 0;
    assert(left + count <=
           (buffer->words == buffer->on_stack ? XT_STACK_WORDS : XT_BLOCK) + XT_SPARE_WORDS);
    if (left)
        memmove(uniforms, from->next, left * sizeof(double));
    xt_take_uniforms(from->source, uniforms + left, count);
    from->next = (const char *)uniforms;
    from->end = (const char *)(uniforms + left + count);
}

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

/* A reader that starts with uniforms that were already drawn. They become words, in place. */
XT_INLINE xt_reader xt_read_uniforms_again(xt_source *source, double *uniforms, size_t count) {
    xt_reader from = xt_read_singly(source);
    for (xt_number *each = (xt_number *)uniforms; each < (xt_number *)uniforms + count; each++) {
        const uint64_t bits = (uint64_t)(each->real * 0x1p53);
        each->bits = bits >> 26 << 37 | (bits & ((1 << 26) - 1)) << from.uniform_tail_at;
    }
    from.next = (const char *)uniforms;
    from.end = (const char *)(uniforms + count);
    return from;
}

/* As xt_uniform_of, for many. This form is vectorised on every processor. */
XT_INLINE void xt_uniforms_of(const xt_reader *from, const uint64_t *words, double *uniforms,
                              size_t count) {
    const uint64_t low26 = (1 << 26) - 1;
    const int tail_at = from->uniform_tail_at;
    for (size_t i = 0; i < count; i++) {
#ifdef __aarch64__
        const uint64_t bits = (words[i] >> 11 & ~low26) | (words[i] >> tail_at & low26);
        uniforms[i] = (double)(int64_t)bits * 0x1p-53;
#else
        uniforms[i] = xt_from_count((int64_t)(words[i] >> 37)) * 0x1p-27 +
                      xt_from_count((int64_t)(words[i] >> tail_at & low26)) * 0x1p-53;
#endif
    }
}

XT_INLINE double xt_read_uniform(xt_reader *from) { return xt_uniform_of(from, xt_read_u64(from)); }

#endif
