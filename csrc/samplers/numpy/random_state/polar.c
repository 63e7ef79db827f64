#include "polar.h"

#define BATCH 384 /* attempts */

/* Whether 0 < square < 1. Its bits order as it does, and integer units are the idle ones here. */
XT_INLINE bool inside_circle(const double *square) {
    uint64_t bits;
    memcpy(&bits, square, sizeof bits);
    return bits - 1 < UINT64_C(0x3FF0000000000000) - 1;
}

/* Each stage has a loop of its own, so that those without a call or a rejection are vectorised. */
XT_INLINE size_t make_pairs(const double *restrict points, size_t attempts, double *restrict values,
                            xt_dialect dialect) {
    double squares[BATCH], factors[BATCH];
    uint16_t kept[BATCH];
    size_t pairs = 0;
    _Static_assert(BATCH % XT_READ_AHEAD == 0, "a batch is read ahead in whole groups");
    for (size_t i = 0; i < attempts; i++) {
        double x = 2.0 * points[2 * i] - 1.0, y = 2.0 * points[2 * i + 1] - 1.0;
        squares[i] = xt_polar_square(x, y, dialect);
    }
    for (size_t first = 0; first < attempts; first += XT_READ_AHEAD) {
        bool inside[XT_READ_AHEAD];
        XT_UNROLL
        for (size_t k = 0; k < XT_READ_AHEAD; k++)
            inside[k] = first + k < attempts && inside_circle(&squares[first + k]);
        XT_UNROLL
        for (size_t k = 0; k < XT_READ_AHEAD; k++) {
            kept[pairs] = (uint16_t)(first + k);
            pairs += inside[k];
        }
    }
    for (size_t i = 0; i < pairs; i++)
        factors[i] = log(squares[i] = squares[kept[i]]);
    for (size_t i = 0; i < pairs; i++)
        factors[i] = xt_polar_factor(squares[i], factors[i]);
    for (size_t i = 0; i < pairs; i++) {
        const double *point = points + 2 * kept[i];
        values[2 * i] = factors[i] * (2.0 * point[1] - 1.0);
        values[2 * i + 1] = factors[i] * (2.0 * point[0] - 1.0);
    }
    return 2 * pairs;
}

XT_HOT(size_t, step_many, (xt_source * source, double *values, size_t wanted, xt_dialect dialect),
       (source, values, wanted, dialect)) {
    xt_buffer buffer;
    const size_t attempts = xt_draw_uniform_pairs(source, &buffer, wanted / 2);
    const double *points = buffer.words;
    size_t made = 0;
    for (size_t first = 0; first < attempts; first += BATCH)
        made += XT_BY_FUSING(dialect, make_pairs, points + 2 * first,
                             xt_min(attempts - first, BATCH), values + made);
    xt_close_buffer(&buffer);
    return made;
}

/* Judges by the top 31 bits of both words. A point near the circle counts as inside. */
XT_INLINE bool may_be_inside(const char *words) {
    const int64_t x = (int64_t)(((const uint64_t *)words)[0] >> 33) - (1 << 30);
    const int64_t y = (int64_t)(((const uint64_t *)words)[1] >> 33) - (1 << 30);
    return x * x + y * y < (INT64_C(1) << 60) + (INT64_C(1) << 40);
}

/* Makes twice as many pairs as the last guess gave, so that a sampler with no pattern wastes
 * little. */
XT_HOT_VOID(foresee_pairs, (const xt_reader *from, xt_polar_pairs *ahead, xt_dialect dialect),
            (from, ahead, dialect)) {
    ahead->doubt += ahead->used < 3 ? 1 : ahead->used > 7 && ahead->doubt > 0 ? -1 : 0;
    if (ahead->used == 1 && ahead->count > 1)
        ahead->gap = (size_t)(from->next - ahead->pairs[0].end);
    const size_t most = xt_min(2 * ahead->used + 2, XT_MOST_PAIRS), gap = ahead->gap;
    const size_t bytes = (size_t)(from->end - from->next);
    size_t found[XT_MOST_PAIRS], count = 0;
    for (size_t at = 0; count < most && at + 16 <= bytes;) {
        const size_t inside = may_be_inside(from->next + at);
        found[count] = at;
        count += inside;
        at += 16 + (gap & -inside);
    }
    double squares[XT_MOST_PAIRS], factors[XT_MOST_PAIRS];
    for (size_t i = 0; i < count; i++) {
        const uint64_t *words = (const uint64_t *)(from->next + found[i]);
        const double x = 2.0 * xt_uniform_of(from, words[0]) - 1.0,
                     y = 2.0 * xt_uniform_of(from, words[1]) - 1.0;
        squares[i] = xt_polar_square(x, y, dialect);
        count = XT_UNLIKELY(!inside_circle(&squares[i])) ? i : count;
        ahead->pairs[i].start = i ? ahead->pairs[i - 1].end + gap : from->next;
        ahead->pairs[i].end = (const char *)(words + 2);
        ahead->pairs[i].first = y;
        ahead->pairs[i].second = x;
    }
    for (size_t i = 0; i < count; i++)
        factors[i] = log(squares[i]);
    for (size_t i = 0; i < count; i++) {
        const double factor = xt_polar_factor(squares[i], factors[i]);
        ahead->pairs[i].first *= factor;
        ahead->pairs[i].second *= factor;
    }
    ahead->pairs[count].start = NULL;
    ahead->used = 0;
    ahead->count = count;
}

double xt_read_unforeseen_pair(xt_reader *from, xt_dialect dialect) {
    enum { FEWEST_BYTES = 128, MOST_DOUBT = 8 };
    if (from->polar_pairs && from->polar_pairs->doubt < MOST_DOUBT &&
        from->end - from->next >= FEWEST_BYTES) {
        foresee_pairs(from, from->polar_pairs, dialect);
        if (from->polar_pairs->count)
            return xt_read_polar(from, dialect);
    }
    double x, y, square;
    do {
        x = 2.0 * xt_read_uniform(from) - 1.0;
        y = 2.0 * xt_read_uniform(from) - 1.0;
        square = xt_polar_square(x, y, dialect);
    } while (square >= 1 || square == 0);
    const double factor = xt_polar_factor(square, log(square));
    from->source->spare->waiting = 1;
    from->source->spare->value = factor * x;
    return factor * y;
}

size_t xt_step_polar(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const xt_dialect dialect = draw->dialect;
    enum { FEW = 12 };
    assert(source->spare);
    if (wanted > FEW && !source->spare->waiting) {
        source->spare->value = 0; /* as NumPy leaves it */
        return step_many(source, out, wanted, dialect);
    }
    xt_reader from = xt_read_singly(source);
    size_t count = wanted > FEW ? 1 : wanted;
    for (size_t i = 0; i < count; i++)
        ((double *)out)[i] = xt_read_polar(&from, dialect);
    return count;
}
