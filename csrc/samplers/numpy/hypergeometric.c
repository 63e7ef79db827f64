#include "hypergeometric.h"
#include "integers.h"
#include "samplers/numpy/generator/log_factorials.h"
#include "samplers/numpy/random_state/log_gamma.h"
#include "sampling/heights.h"

/* Rounded as Generator rounds it: from a table, and then by two terms of Stirling's series. */
XT_INLINE double log_factorial(int64_t whole, xt_dialect dialect) {
    if ((uint64_t)whole < XT_COUNT(LOG_FACTORIALS))
        return LOG_FACTORIALS[whole];
    const double k = (double)whole, log_root_two_pi = 0.9189385332046728;
    return xt_mad(k + 0.5, log(k), -k, dialect) +
           xt_mad(1 / k, 1.0 / 12 - 1 / (360 * k * k), log_root_two_pi, dialect);
}

/* Minus the logarithm of P(k), apart from a constant. */
XT_INLINE double log_weight(const xt_urn *urn, int64_t k, xt_dialect dialect) {
    const int64_t cells[] = {k, urn->rarer - k, urn->part - k, urn->commoner - urn->part + k};
    double sum = 0;
    for (size_t i = 0; i < XT_COUNT(cells); i++)
        sum += xt_is_legacy(dialect) ? xt_legacy_log_gamma((double)(cells[i] + 1), dialect)
               : urn->log_factorials ? urn->log_factorials[cells[i]]
                                     : log_factorial(cells[i], dialect);
    return sum;
}

XT_INLINE int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

/* Generator's urn takes half words and its HRUA whole ones, so it reads none ahead here. */
XT_INLINE size_t prepare_constants(xt_urn *urn, const xt_number *given, xt_dialect dialect) {
    const int64_t good = given[0].whole, bad = given[1].whole, sample = given[2].whole;
    const int64_t total = good + bad, rarer = smaller(good, bad),
                  part = smaller(sample, total - sample);
    *urn = (xt_urn){good,
                    bad,
                    sample,
                    rarer,
                    total - rarer,
                    part,
                    .from_urn = xt_is_legacy(dialect) ? sample <= 10 : part < 10};
    if (urn->from_urn)
        return xt_is_legacy(dialect) && rarer > 0;
    const double p = (double)rarer / (double)total;
    const double q = xt_is_legacy(dialect) ? 1.0 - p : (double)urn->commoner / (double)total;
    const double drawn = (double)(xt_is_legacy(dialect) ? sample : part);
    const double deviation =
        sqrt((double)(total - part) * drawn * p * q / (double)(total - 1) + 0.5);
    urn->centre =
        xt_is_legacy(dialect) ? xt_mad((double)part, p, 0.5, dialect) : (double)part * p + 0.5;
    urn->width = xt_mad(1.7155277699214135, deviation, 0.8989161620588988, dialect);
    urn->end = xt_lesser((double)smaller(part, rarer) + 1, floor(urn->centre + 16 * deviation));
    int64_t mode = (int64_t)((double)(part + 1) * (double)(rarer + 1) / (double)(total + 2));
    urn->log_weight_of_mode = log_weight(urn, mode, dialect);
    return xt_is_legacy(dialect) ? 2 : 0;
}

XT_INLINE int64_t good_among(const xt_urn *urn, int64_t rarer_in_part) {
    int64_t good_in_part = urn->good > urn->bad ? urn->part - rarer_in_part : rarer_in_part;
    return urn->part < urn->sample ? urn->good - good_in_part : good_in_part;
}

static bool accepts(const xt_urn *urn, int64_t k, double u, xt_dialect dialect) {
    double log_ratio = urn->log_weight_of_mode - log_weight(urn, k, dialect);
    return xt_mad(u, 4.0 - u, -3.0, dialect) <= log_ratio ||
           (u * (u - log_ratio) < 1 && 2.0 * log(u) <= log_ratio);
}

XT_INLINE double point_of(const xt_urn *urn, const double uniforms[2]) {
    return urn->centre + urn->width * (uniforms[1] - 0.5) / uniforms[0];
}

/* Uniforms of 0 and 1/2 give NaN, which NumPy lets through and casts. On Arm that is a count of 0.
 * Elsewhere it is a negative one, which RandomState rejects, and with which Generator reads outside
 * its table. */
XT_INLINE bool is_out_of_range(const xt_urn *urn, double x) {
#if defined(__aarch64__) || defined(_M_ARM64)
    return (x < 0) | (x >= urn->end);
#else
    return !((x >= 0) & (x < urn->end));
#endif
}

/* x must not be beyond the range's end. NaN gives 0. */
XT_INLINE int64_t count_at(double x) { return (int64_t)xt_greater(x, 0); }

/* A rejected word leaves everything as it is, so one loop without a branch serves all items. */
XT_INLINE int64_t from_generator_urn(xt_reader *from, const xt_urn *urn) {
    int64_t total = urn->good + urn->bad, good = urn->good;
    const int64_t end = total - urn->part;
    while ((total > end) & (good > 0) & (total > good)) {
        int64_t pick = xt_read_u32(from) & (int64_t)xt_mask_for((uint64_t)total - 1);
        good -= pick < good;
        total -= pick < total;
    }
    good = total == good ? end : good;
    return urn->part < urn->sample ? good : urn->good - good;
}

XT_INLINE int64_t from_legacy_urn(xt_reader *from, const xt_urn *urn) {
    double rarer = (double)urn->rarer;
    for (int64_t total = urn->good + urn->bad, end = total - urn->sample; total > end && rarer > 0;
         total--)
        rarer -= floor(xt_read_uniform(from) + rarer / (double)total);
    int64_t drawn = urn->rarer - (int64_t)rarer;
    return urn->good > urn->bad ? urn->sample - drawn : drawn;
}

XT_INLINE int64_t sample_value(xt_reader *from, const xt_urn *urn, xt_dialect dialect) {
    if (urn->from_urn)
        return xt_is_legacy(dialect) ? from_legacy_urn(from, urn) : from_generator_urn(from, urn);
    for (double uniforms[2];;) {
        xt_read_pair(from, uniforms);
        double x = point_of(urn, uniforms);
        if (!is_out_of_range(urn, x) && accepts(urn, count_at(x), uniforms[0], dialect))
            return good_among(urn, count_at(x));
    }
}

void xt_prepare_urn(xt_urn *urn, int64_t good, int64_t bad, int64_t count,
                    const double *log_factorials, xt_dialect dialect) {
    prepare_constants(urn, (xt_number[]){{.whole = good}, {.whole = bad}, {.whole = count}},
                      xt_with_legacy(dialect, false));
    urn->log_factorials = log_factorials;
}

double *xt_new_log_factorials(size_t last, xt_dialect dialect) {
    double *table = xt_allocate((last + 1) * sizeof *table);
    for (size_t k = 0; table && k <= last; k++)
        table[k] = log_factorial((int64_t)k, dialect);
    return table;
}

int64_t xt_sample_urn(xt_source *source, const xt_urn *urn, xt_dialect dialect) {
    xt_reader from = xt_read_singly(source);
    return sample_value(&from, urn, xt_with_legacy(dialect, false));
}

/* An attempt's height is its first uniform, which must not exceed the root of P(k) / P(mode). */
static xt_heights *tabulate(const xt_urn *urn, size_t uses, xt_dialect dialect) {
    const double reach = 4 * urn->width + 2; /* nearly seven deviations */
    const size_t first = (size_t)xt_greater(urn->centre - reach, 0),
                 end = (size_t)xt_lesser(urn->centre + reach, urn->end);
    xt_heights *table = end - first > uses ? NULL : xt_new_heights(first, end - first);
    for (size_t k = first; table && k < end; k++) {
        double bound = exp((urn->log_weight_of_mode - log_weight(urn, (int64_t)k, dialect)) / 2);
        /* The weights are NumPy's to the bit. Its log and our exp err by less than 1e-13. */
        xt_set_heights(table, k, bound * (1 - 1e-9), bound * (1 + 1e-9));
    }
    return table;
}

XT_INLINE const xt_urn *urn_of(const xt_draw *draw) { return (const xt_urn *)draw->constants; }

XT_HOT_VOID(locate_points,
            (const xt_draw *draw, const double *restrict uniforms, int64_t *restrict values,
             xt_number *restrict heights, size_t count),
            (draw, uniforms, values, heights, count)) {
    const xt_urn urn = *urn_of(draw);
    for (size_t i = 0; i < count; i++) {
        const double x = point_of(&urn, uniforms + 2 * i);
        values[i] = xt_to_count(xt_lesser(xt_greater(x, 0), urn.end));
        heights[i] = xt_number_if(is_out_of_range(&urn, x), (xt_number){XT_SURELY_REJECTED},
                                  (xt_number){uniforms[2 * i]});
    }
}

static bool decide_close_attempt(const xt_draw *draw, const double uniforms[2], int64_t *value) {
    const xt_urn *urn = urn_of(draw);
    return accepts(urn, count_at(point_of(urn, uniforms)), uniforms[0], draw->dialect);
}

XT_HOT_STEP(step_tabulated) {
    const xt_urn urn = *urn_of(draw);
    int64_t *values = out;
    const size_t made =
        xt_step_by_heights(source, draw, values, wanted, locate_points, decide_close_attempt);
    for (size_t i = 0; i < made; i++)
        values[i] = good_among(&urn, values[i]);
    return made;
}

typedef xt_urn constants_type;
typedef int64_t value_type;
#include "sampling/templates/array_parameters.h"

static size_t step_generators_urn(xt_source *source, const xt_draw *draw, void *out,
                                  size_t wanted) {
    const xt_urn urn = *urn_of(draw);
    size_t made = 0;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, wanted, XT_HALF_WORDS);
    while (xt_words_ahead(&from))
        ((int64_t *)out)[made++] = from_generator_urn(&from, &urn);
    xt_stop_reading(&from, &buffer);
    return made;
}

/* Where neither colour can run out and every pick has the same mask, one loop without a branch
 * serves all the values. */
static size_t step_full_urn(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const xt_urn urn = *urn_of(draw);
    const int64_t all = urn.good + urn.bad, end = all - urn.part;
    const int64_t mask = (int64_t)xt_mask_for((uint64_t)all - 1);
    int64_t *values = out, total = all, good = urn.good;
    size_t made = 0;
    xt_buffer buffer;
    const size_t count =
        xt_draw_ahead(source, &buffer, xt_min(wanted, XT_BLOCK) * (size_t)urn.part, XT_HALF_WORDS);
    const uint32_t *words = buffer.words;
    for (size_t i = 0; i < count; i++) {
        const int64_t pick = words[i] & mask;
        values[made] = good -= pick < good;
        total -= pick < total;
        const bool ended = total == end;
        made += ended;
        total = xt_select_whole(ended, all, total);
        good = xt_select_whole(ended, urn.good, good);
    }
    xt_close_buffer(&buffer);
    if (total < all || !made) {
        for (; total > end && !source->stopped;) {
            const int64_t pick = xt_single_u32(source) & mask;
            good -= pick < good;
            total -= pick < total;
        }
        values[made++] = good;
    }
    for (size_t i = 0; urn.part == urn.sample && i < made; i++)
        values[i] = urn.good - values[i];
    return made;
}

/* Where the rarer colour cannot run out, each value takes one uniform for each item. */
XT_HOT_STEP(step_full_legacy_urn) {
    const xt_urn urn = *urn_of(draw);
    const size_t items = (size_t)urn.sample, count = xt_min(wanted, XT_STACK_WORDS / items);
    enum { MOST_ITEMS = 10 };
    double uniforms[XT_STACK_WORDS], shares[MOST_ITEMS][MOST_ITEMS];
    int64_t *drawn = out;
    xt_take_uniforms(source, uniforms, count * items);
    for (int64_t k = 0; k < urn.sample; k++)
        for (int64_t gone = 0; gone <= k; gone++)
            shares[k][gone] = (double)(urn.rarer - gone) / (double)(urn.good + urn.bad - k);
    memset(drawn, 0, count * sizeof *drawn);
    for (size_t k = 0; k < items; k++) {
        XT_UNROLL_BY(4)
        for (size_t i = 0; i < count; i++) /* the sum is below 2, so this takes its floor */
            drawn[i] += uniforms[i * items + k] + shares[k][drawn[i]] >= 1;
    }
    for (size_t i = 0; urn.good > urn.bad && i < count; i++)
        drawn[i] = urn.sample - drawn[i];
    return count;
}

XT_INLINE bool has_one_mask(const xt_urn *urn) {
    const uint64_t total = (uint64_t)(urn->good + urn->bad);
    return xt_mask_for(total - 1) == xt_mask_for(total - (uint64_t)urn->part);
}

static void prepare(xt_draw *draw, size_t count) {
    prepare_sampler(draw, count);
    const xt_urn *urn = urn_of(draw);
    if (!urn->from_urn) {
        draw->table = tabulate(urn, count, draw->dialect);
        xt_use_step(draw, draw->table ? step_tabulated : draw->step, 128);
    } else if (xt_is_legacy(draw->dialect)) {
        if (count > 4 && urn->sample <= urn->rarer)
            xt_use_fixed_step(draw, step_full_legacy_urn, 64 * (size_t)urn->sample);
    } else if (urn->part > 0 && urn->rarer > 0) {
        if (count > 4 && urn->part <= urn->rarer && has_one_mask(urn))
            xt_use_step(draw, step_full_urn, 32 * (size_t)urn->part);
        else
            xt_use_step(draw, step_generators_urn, 32);
        draw->half_words = true;
    }
}

static bool urn_holds_sample(const xt_column *given, size_t count) {
    bool all = true;
    for (size_t i = 0; i < count; i++)
        all &= xt_whole(given[0], i) + xt_whole(given[1], i) >= xt_whole(given[2], i);
    return all;
}

#define HYPERGEOMETRIC(smallest_sample) \
    .name = "hypergeometric", .parameter_count = 3, \
    .signature = {{"ngood", XT_REQUIRED}, \
                  {"nbad", XT_REQUIRED}, \
                  {"nsample", XT_REQUIRED}, \
                  XT_SIZE, \
                  XT_ADDED_WORKERS}, \
    .type = XT_INT64, .nanoseconds = 9, .lead_in = 256, \
    .examples = \
        "7, 3, 4; 30, 9, 33; 0, 5, 2; 5, 5, 10; 20, 15, 9; 20, 30, 9; 20, 30, 10; 30, 20, 11; " \
        "20, 30, 40; 30, 20, 41; 250, 250, 250; 10**8, 10**7, 10**6; 9, 8, 1; " \
        "(good := sweep(1, 9 * 10**8)), (bad := sweep(1, 9 * 10**8)), 1 + sweep(1, " \
        "10**9) % (good + bad)", \
    .limits = {XT_WHOLES(0, XT_LARGEST_URN), XT_WHOLES(0, XT_LARGEST_URN), \
               XT_WHOLES(smallest_sample, 2 * XT_LARGEST_URN)}, \
    .agree = urn_holds_sample, .prepare = prepare, .each = &EACH_SAMPLED, \
    .sampled = XT_EVERY_PARAMETER

XT_ONE(one_hypergeometric, xt_generator_hypergeometric, sample_across)

/* Generator picks from a small urn as its shuffle picks a partner. */
const xt_distribution xt_generator_hypergeometric = {HYPERGEOMETRIC(0), .builds_on = "shuffle",
                                                     .one = one_hypergeometric};
const xt_distribution xt_random_state_hypergeometric = {HYPERGEOMETRIC(1)};
