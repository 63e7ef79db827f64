#include "choice.h"
#include "integers.h"
#include "sampling/guide.h"

bool xt_running_sums(const double *p, double *sums, size_t population) {
    bool valid = true;
    double sum = 0;
    for (size_t i = 0; i < population; i++) {
        valid &= p[i] >= 0;
        sums[i] = sum += p[i];
    }
    return valid;
}

/* NumPy divides the sums by the last, and counts those that are at most u. */
typedef struct {
    const double *sums;
    size_t population;
    double total;
} weights;

/* One step of a binary search. A branch would be mispredicted. */
XT_INLINE const double *past_half(const double *at, size_t half, double scaled) {
    return at + (half & -(size_t)(at[half - 1] <= scaled));
}

/* The answer lies among the `span` indices from `first`. Comparing with u times the total, which
 * needs no division, finds it or a neighbour. Whatever the sums are, it gives an index. */
XT_INLINE int64_t search(const weights *given, double u, size_t first, size_t span) {
    const double *sums = given->sums, scaled = u * given->total;
    const double *found = sums + first;
    for (size_t half; (half = span / 2); span -= half)
        found = past_half(found, half, scaled);
    size_t at = (size_t)(found - sums);
    /* At index 0, `before` is that same sum. A branch for it would be mispredicted. */
    const double doubt = scaled * 0x1p-50, before = sums[at - (at > 0)];
    if (XT_UNLIKELY(sums[at] <= scaled + doubt || fabs(scaled - before) <= doubt)) {
        while (at + 1 < given->population && sums[at] / given->total <= u)
            at++;
        while (at > 0 && sums[at - 1] / given->total > u)
            at--;
    }
    return (int64_t)at;
}

#define SIDE_BY_SIDE 8
#define MOST_IN_CACHE (1 << 18)

/* Each step of a search waits for a load, so several searches take their steps in turn. */
XT_INLINE void search_side_by_side(const weights *given, xt_number *values) {
    const double *found[SIDE_BY_SIDE];
    for (size_t k = 0; k < SIDE_BY_SIDE; k++)
        found[k] = given->sums;
    for (size_t span = given->population, half; (half = span / 2); span -= half) {
        XT_UNROLL
        for (size_t k = 0; k < SIDE_BY_SIDE; k++)
            found[k] = past_half(found[k], half, values[k].real * given->total);
    }
    for (size_t k = 0; k < SIDE_BY_SIDE; k++)
        values[k].whole = search(given, values[k].real, (size_t)(found[k] - given->sums), 1);
}

static size_t step_searching(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const weights given = *(const weights *)draw->constants;
    xt_number *values = out;
    size_t count = xt_min(wanted, XT_BLOCK);
    xt_take_uniforms(source, out, count);
    size_t i = 0;
    for (; i + SIDE_BY_SIDE <= count; i += SIDE_BY_SIDE)
        search_side_by_side(&given, values + i);
    for (; i < count; i++)
        values[i].whole = search(&given, values[i].real, 0, given.population);
    return count;
}

XT_INLINE bool attempt_in_cell(const xt_draw *draw, double u, const uint32_t *cell,
                               int64_t *value) {
    const weights *given = (const weights *)draw->constants;
    size_t first = cell[0] / 2, last = xt_min(cell[1] / 2, given->population - 1);
    *value = search(given, u, first, last - first + 1);
    return true;
}

XT_INLINE int64_t value_above(const weights *given, int64_t thresholds) { return thresholds; }

typedef weights constants_type;
#include "sampling/templates/guided_step.h"

void xt_prepare_weighted(xt_draw *draw, const double *sums, size_t population, size_t count) {
    static const xt_distribution indices = {.type = XT_INT64, .nanoseconds = 2};
    const double total = sums[population - 1];
    xt_start_draw(draw, &indices, XT_NO_DIALECT);
    *(weights *)draw->constants = (weights){sums, population, total};
    /* Searching is quick for as long as the sums fit the cache. */
    const size_t fewest_guided = population <= MOST_IN_CACHE ? 3 * population : 1;
    if (count >= fewest_guided && population <= INT32_MAX)
        draw->table = xt_make_guide(sums, total, population, 0x1p-50, count);
    xt_use_fixed_step(draw, draw->table ? step_guided : step_searching, 64);
}

/* A round draws as many as are missing, with replacement, and keeps those that are new. */
static size_t advance_weighted(xt_job *job, xt_source *source) {
    xt_distinct_picks *picks = (xt_distinct_picks *)job;
    if (picks->left_in_round == 0) {
        xt_running_sums(picks->p, picks->sums, picks->population);
        picks->left_in_round = job->total - job->done;
    }
    xt_draw draw;
    xt_prepare_weighted(&draw, picks->sums, picks->population, 0);
    int64_t *drawn = picks->picks + job->done;
    size_t count = draw.step(source, &draw, drawn, picks->left_in_round), kept = 0;
    picks->left_in_round -= count;
    for (size_t i = 0; i < count; i++) {
        int64_t pick = drawn[kept] = drawn[i];
        kept += picks->p[pick] > 0;
        picks->p[pick] = 0;
    }
    return kept;
}

void xt_start_weighted_picks(xt_distinct_picks *picks, size_t count) {
    picks->left_in_round = 0;
    picks->job = xt_new_job(advance_weighted, count, 8 + picks->population / count);
}

/* Floyd's algorithm (Bentley, 1987): pick i is at most first + i, and if it is taken it gives way
 * to that largest one. */
XT_INLINE void replace_repeats(xt_pick_set set, uint64_t first, uint64_t *picks, size_t count) {
    enum { AHEAD = 16 };
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count)
            xt_prefetch_pick(&set, picks[i + AHEAD]);
        if (!xt_add_pick(&set, picks[i]))
            xt_add_pick(&set, picks[i] = first + i);
    }
}

static size_t advance_floyd(xt_job *job, xt_source *source) {
    const xt_distinct_picks *picks = (xt_distinct_picks *)job;
    const size_t count = xt_min(job->total - job->done, XT_BLOCK);
    const uint64_t first = picks->population - job->total + job->done;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(
        source, &buffer, first + count > UINT32_MAX ? 0 : count - (first == 0), XT_HALF_WORDS);
    uint64_t *drawn = (uint64_t *)picks->picks + job->done;
    for (uint64_t i = 0; i < count; i++)
        drawn[i] = xt_read_bounded(&from, first + i, false);
    xt_stop_reading(&from, &buffer);
    const xt_pick_set set = picks->set;
    if (set.narrow) /* each width gets a loop of its own */
        replace_repeats((xt_pick_set){set.entries, set.bits, true}, first, drawn, count);
    else
        replace_repeats((xt_pick_set){set.entries, set.bits, false}, first, drawn, count);
    return count;
}

void xt_start_floyds_picks(xt_distinct_picks *picks, size_t count) {
    assert(count <= picks->population && count < (size_t)1 << picks->set.bits);
    picks->job = xt_new_job(advance_floyd, count, 16);
}
