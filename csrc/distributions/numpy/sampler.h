/* From a function that prepares constants and one that samples a value, to a distribution's row.
 *
 * Generator and RandomState often share a formula and differ in the draws that go into it. So both
 * functions are written once, over a dialect:
 *
 *     size_t prepare(type *constants, const xt_number *parameters, xt_dialect dialect);
 *     value sample(xt_reader *from, const type *constants, xt_dialect dialect);
 *
 * `prepare` returns how many words a value is certain to use. */
#ifndef XT_SAMPLER_H
#define XT_SAMPLER_H
#include "distributions/random_state/polar.h"
#include "distributions/table.h"
#include "host.h"

typedef struct {
    bool legacy; /* RandomState's */
    int variant;
} xt_dialect;

/* Defines name_prepare, for parameters that are single numbers. */
#define XT_SCALAR_SAMPLER(name, type, value_type, word_size, is_legacy, prepare, sample) \
    _Static_assert(sizeof(type) <= sizeof(((xt_draw *)0)->constants), "too many constants"); \
    XT_INLINE size_t name##_run(xt_source *source, int variant, const type *constants, \
                                size_t stride, size_t certain, value_type *out, size_t wanted) { \
        uint64_t words[XT_BLOCK]; \
        xt_reader from = xt_read_ahead(source, words, certain, word_size); \
        xt_polar_pairs pairs; \
        if (is_legacy) \
            xt_look_ahead_for_pairs(&from, &pairs); \
        size_t made = 0; \
        do \
            out[made] = \
                sample(&from, constants + made * stride, (xt_dialect){is_legacy, variant}); \
        while (++made < wanted && (xt_words_ahead(&from) || !certain)); \
        return made; \
    } \
    static size_t name##_step(xt_source *source, const xt_draw *draw, void *out, size_t wanted) { \
        const type constants = *(const type *)draw->constants; \
        wanted = xt_min(wanted, 2 * XT_BLOCK); \
        size_t certain = wanted * draw->least_bits / (8 * word_size); \
        return name##_run(source, draw->variant, &constants, 0, certain, out, wanted); \
    } \
    static void name##_prepare(xt_draw *draw, size_t count) { \
        xt_dialect dialect = {is_legacy, draw->variant}; \
        size_t least = prepare((type *)draw->constants, draw->parameters, dialect); \
        xt_use_step(draw, name##_step, 8 * word_size * least); \
        draw->half_words = word_size == 4; \
    }

/* After that, defines name_each. `complete(constants, count)` may finish what `prepare` began. */
#define XT_ARRAY_SAMPLER(name, type, value_type, is_legacy, prepare, complete) \
    static void name##_each(xt_source *source, const xt_draw *draw, const xt_column *parameters, \
                            void *out, size_t count) { \
        type constants[XT_CHUNK]; \
        size_t certain_before[XT_CHUNK + 1], certain = certain_before[0] = 0; \
        const xt_column a = parameters[0], b = parameters[1], c = parameters[2]; \
        const int variant = draw->variant; \
        for (size_t i = 0; i < count; i++) { \
            xt_number given[] = {a.at[i * a.stride], b.at[i * b.stride], c.at[i * c.stride]}; \
            certain += prepare(&constants[i], given, (xt_dialect){is_legacy, variant}); \
            certain_before[i + 1] = certain; \
        } \
        complete(constants, count); \
        for (size_t made = 0; made < count;) \
            made += \
                name##_run(source, variant, constants + made, 1, certain - certain_before[made], \
                           (value_type *)out + made, count - made); \
    }

#define XT_NOTHING_MORE(constants, count) (void)0

#define XT_SAMPLER(name, type, value_type, word_size, is_legacy, prepare, sample) \
    XT_SCALAR_SAMPLER(name, type, value_type, word_size, is_legacy, prepare, sample) \
    XT_ARRAY_SAMPLER(name, type, value_type, is_legacy, prepare, XT_NOTHING_MORE)

/* Defines generator_name_prepare, random_state_name_each and so on. */
#define XT_SAMPLERS(name, type, value_type, prepare, sample) \
    XT_SAMPLER(generator_##name, type, value_type, 8, false, prepare, sample) \
    XT_SAMPLER(random_state_##name, type, value_type, 8, true, prepare, sample)

/* The fields of a row that such a sampler gives. It reads every parameter. */
#define XT_SAMPLED_BY(name) .prepare = name##_prepare, .each = name##_each, .sampled = 7

/* Both rows of a distribution that XT_SAMPLERS made, from the fields that they share. */
#define XT_SAMPLED_ROWS(name, ...) \
    const xt_distribution xt_generator_##name = {__VA_ARGS__, XT_SAMPLED_BY(generator_##name)}; \
    const xt_distribution xt_random_state_##name = {__VA_ARGS__, XT_SAMPLED_BY(random_state_##name)}

/* Moves the 8-byte values that were accepted to the front, and says how many they are. */
size_t xt_keep_accepted(void *values, const bool *accepted, size_t count);

/* Lists the places that are marked, and says how many they are. `places` needs room for one more.
 */
size_t xt_list_places(const bool *marked, size_t count, uint16_t *places);

/* Defines a step for a sampler whose every attempt takes two uniforms:
 *
 *     bool attempt(const type *constants, const void *table, const double uniforms[2],
 *                  value *result, xt_dialect dialect);
 *
 * No attempt waits for the verdict on the one before, so the processor overlaps them. */
#define XT_PAIRED_STEP(name, type, value_type, is_legacy, attempt) \
    static size_t name(xt_source *source, const xt_draw *draw, void *out, size_t wanted) { \
        const type constants = *(const type *)draw->constants; \
        const xt_dialect dialect = {is_legacy, draw->variant}; \
        const void *table = draw->table; \
        double uniforms[XT_BLOCK]; \
        bool accepted[XT_BLOCK / 2]; \
        size_t count = xt_min(wanted, XT_BLOCK / 2); \
        xt_take_uniforms(source, uniforms, 2 * count); \
        for (size_t i = 0; i < count; i++) \
            accepted[i] = \
                attempt(&constants, table, uniforms + 2 * i, (value_type *)out + i, dialect); \
        return xt_keep_accepted(out, accepted, count); \
    }

XT_INLINE void xt_read_pair(xt_reader *from, double uniforms[2]) {
    uniforms[0] = xt_read_uniform(from);
    uniforms[1] = xt_read_uniform(from);
}

#endif
