#include "polar.h"
#include "math/libm/arrays.h"

#define BATCH 320 /* attempts */

/* It compares bits, which order as the numbers do, since the integer units are idle here. */
XT_INLINE bool is_between_0_and(double limit, const double *square) {
    uint64_t bits;
    memcpy(&bits, square, sizeof bits);
    return bits - 1 < (xt_number){limit}.bits - 1;
}

/* Each stage has a loop of its own, so that those without a rejection are vectorised. `kept` gets
 * the indices of the accepted points. If `skips`, the two uniforms after each of those belong to
 * the caller, and are not tried as a point. */
XT_INLINE size_t make_pairs(const double *restrict points, size_t attempts, bool skips,
                            uint16_t kept[BATCH], double *restrict values, xt_dialect dialect) {
    double quarters[BATCH], logs[BATCH]; /* halving a point saves steps, and changes no rounding */
    size_t pairs = 0;
    bool was_kept = false;
    _Static_assert(BATCH % XT_READ_AHEAD == 0, "a batch is read ahead in whole groups");
    XT_VECTOR_LOOP
    for (size_t i = 0; i < attempts; i++)
        quarters[i] = xt_polar_square(points[2 * i] - 0.5, points[2 * i + 1] - 0.5, dialect);
    for (size_t i = attempts; i % XT_READ_AHEAD; i++)
        quarters[i] = 1;
    for (size_t first = 0; first < attempts; first += XT_READ_AHEAD) {
        bool inside[XT_READ_AHEAD];
        XT_UNROLL
        for (size_t k = 0; k < XT_READ_AHEAD; k++)
            inside[k] = is_between_0_and(0.25, &quarters[first + k]);
        XT_UNROLL
        for (size_t k = 0; k < XT_READ_AHEAD; k++) {
            kept[pairs] = (uint16_t)(first + k);
            was_kept = inside[k] & !(skips & was_kept);
            pairs += was_kept;
        }
    }
    XT_UNROLL_BY(4)
    for (size_t i = 0; i < pairs; i++)
        logs[i] = 4 * quarters[kept[i]];
    xt_apply(XT_LOG, logs, pairs);
    XT_UNROLL_BY(2)
    for (size_t i = 0; i < pairs; i++) {
        const double *point = points + 2 * kept[i];
        const double factor = xt_polar_factor(quarters[kept[i]], logs[i]);
        values[2 * i] = factor * (point[1] - 0.5);
        values[2 * i + 1] = factor * (point[0] - 0.5);
    }
    return 2 * pairs;
}

/* Two attempts are an accepted point, which gives both normals, and then their two uniforms. */
XT_HOT(size_t, read_attempts,
       (xt_reader * from, double *normals, uint64_t *words, size_t most, double least,
        xt_dialect dialect),
       (from, normals, words, most, least, dialect)) {
    const size_t cells = xt_min((size_t)(from->end - from->next) / 16, most);
    double points[2 * XT_CHUNK];
    uint16_t kept[BATCH];
    if (cells < 2)
        return 0;
    xt_uniforms_of(from, (const uint64_t *)from->next, points, 2 * cells);
    size_t count = XT_BY_FUSING(dialect, make_pairs, points, cells - 1, true, kept, normals);
    uint64_t too_low = 0;
    for (size_t i = 0; i < count; i++)
        too_low += normals[i] < least;
    for (size_t i = 0; too_low && i < count; i++)
        if (normals[i] < least)
            count = i - i % 2; /* stop before that pair */
    for (size_t i = 0; i < count / 2; i++)
        memcpy(words + 2 * i, from->next + 16 * (kept[i] + 1), 16);
    if (count)
        from->next += 16 * (kept[count / 2 - 1] + 2);
    return count;
}

size_t xt_read_polar_attempts(xt_reader *from, double *normals, uint64_t *words, double least,
                              xt_dialect dialect) {
    xt_spare *spare = from->source->spare;
    const size_t waiting = spare->waiting != 0;
    if (waiting) {
        if (spare->value < least)
            return 0;
        *normals = spare->value;
        *words = xt_read_u64(from);
    }
    *spare = (xt_spare){0}; /* as NumPy leaves it */
    if (!xt_words_ahead(from))
        return waiting;
    return waiting +
           read_attempts(from, normals + waiting, words + waiting, XT_CHUNK - 2, least, dialect);
}

XT_HOT(size_t, step_many, (xt_source * source, double *values, size_t wanted, xt_dialect dialect),
       (source, values, wanted, dialect)) {
    xt_buffer buffer;
    const size_t attempts = xt_draw_uniform_pairs(source, &buffer, wanted / 2);
    const double *points = buffer.words;
    uint16_t kept[BATCH];
    size_t made = 0;
    for (size_t first = 0; first < attempts; first += BATCH)
        made += XT_BY_FUSING(dialect, make_pairs, points + 2 * first,
                             xt_min(attempts - first, BATCH), false, kept, values + made);
    xt_close_buffer(&buffer);
    return made;
}

/* Judges by the top 31 bits of both words. A point near the circle counts as inside. */
XT_INLINE bool may_be_inside(const char *words) {
    const int64_t x = (int64_t)(((const uint64_t *)words)[0] >> 33) - (1 << 30);
    const int64_t y = (int64_t)(((const uint64_t *)words)[1] >> 33) - (1 << 30);
    return x * x + y * y < (INT64_C(1) << 60) + (INT64_C(1) << 40);
}

/* Makes about twice as many pairs as were used of the last batch, so that a sampler with no pattern
 * wastes little. */
XT_HOT_VOID(foresee_pairs, (const xt_reader *from, xt_polar_pairs *ahead, xt_dialect dialect),
            (from, ahead, dialect)) {
    if (ahead->used < 3)
        ahead->poor_guesses++;
    else if (ahead->used > 7 && ahead->poor_guesses > 0)
        ahead->poor_guesses--;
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
        const double x = 2.0 * xt_uniform_of(from, words[0]) - 1.0;
        const double y = 2.0 * xt_uniform_of(from, words[1]) - 1.0;
        factors[i] = squares[i] = xt_polar_square(x, y, dialect);
        if (XT_UNLIKELY(!is_between_0_and(1, &squares[i])))
            count = i;
        ahead->pairs[i].start = i ? ahead->pairs[i - 1].end + gap : from->next;
        ahead->pairs[i].end = (const char *)(words + 2);
        ahead->pairs[i].first = y;
        ahead->pairs[i].second = x;
    }
    xt_apply(XT_LOG, factors, count);
    for (size_t i = 0; i < count; i++)
        factors[i] = xt_polar_factor(squares[i], factors[i]);
    for (size_t i = 0; i < count; i++) {
        ahead->pairs[i].first *= factors[i];
        ahead->pairs[i].second *= factors[i];
    }
    ahead->pairs[count].start = NULL;
    ahead->used = 0;
    ahead->count = count;
}

double xt_read_unforeseen_pair(xt_reader *from, xt_dialect dialect) {
    enum { FEWEST_BYTES = 128, MOST_POOR_GUESSES = 8 };
    if (from->polar_pairs && from->polar_pairs->poor_guesses < MOST_POOR_GUESSES &&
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
