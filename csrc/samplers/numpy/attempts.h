/* Attempts that are a normal and then a uniform. Their words do not depend on any verdict, so many
 * can be read before one is judged. */
#ifndef XT_ATTEMPTS_H
#define XT_ATTEMPTS_H
#include "standard.h"

/* Fewer do not repay the passes. */
#define XT_FEWEST_ATTEMPTS 48

/* For a step that takes `each` attempts for a value. Threads need its least number of bits. */
XT_INLINE void xt_use_attempts(xt_draw *draw, xt_step *step, size_t each) {
    xt_use_step(draw, step, 128 * each);
}

/* The words that `count` attempts are certain to use. RandomState's first normal may be the spare,
 * which takes none. */
XT_INLINE size_t xt_words_of_attempts(size_t count, xt_dialect dialect) {
    return 2 * xt_min(count, XT_BLOCK) - xt_is_legacy(dialect);
}

XT_INLINE size_t read_ziggurat_attempts(xt_reader *from, double *restrict normals,
                                        uint64_t *restrict words, double least,
                                        xt_dialect dialect) {
    const uint64_t *next = (const uint64_t *)from->next, *const end = (const uint64_t *)from->end;
    size_t count = 0;
    for (size_t last; (last = xt_min(count + (size_t)(end - next) / 2, XT_CHUNK)) > count;) {
        XT_UNROLL_BY(4)
        for (; count < last; count++, next += 2) {
            if (XT_UNLIKELY(!inside(true, next[0], &normals[count]) || normals[count] < least))
                break;
            words[count] = next[1];
        }
        /* A wedge takes one more word. The tail takes any number, so it is left to the caller. */
        if (count == last || end - next < 3 || layer_of(true, *next) % 256 == 0 ||
            normals[count] < least)
            break;
        from->next = (const char *)(next + 1);
        const bool accepted = outside(true, from, *next, &normals[count], dialect);
        words[count] = next[2];
        count += accepted;
        next += 2 + accepted;
    }
    from->next = (const char *)next;
    return count;
}

/* Reads up to XT_CHUNK attempts from the words drawn ahead, of which there must be some. `words`
 * gets the word of each uniform. It stops before a normal below `least`. It may stop sooner, and
 * even return 0. */
XT_INLINE size_t xt_read_attempts(xt_reader *from, double *normals, uint64_t *words, double least,
                                  xt_dialect dialect) {
    return xt_is_legacy(dialect) ? xt_read_polar_attempts(from, normals, words, least, dialect)
                                 : read_ziggurat_attempts(from, normals, words, least, dialect);
}

#endif
