/* Binomials with parameters of their own. An inversion takes one uniform, so only BTPE's attempts
 * must be decided in order. The inversions follow, in lanes. */
#include "binomial.h"

typedef struct {
    /* How many values draw at all, and how many by each method. Generator draws nothing where n or
     * p is 0. */
    size_t drawing, by_inversion, by_btpe;
    bool has_huge_inversion;
    uint16_t drawing_at[XT_CHUNK + 1]; /* indices in the chunk */
    /* These index the values that draw, as do `trials` and `chances`. */
    uint16_t by_inversion_at[XT_CHUNK + 1], by_btpe_at[XT_CHUNK + 1];
    double trials[XT_CHUNK], chances[XT_CHUNK];
    struct {
        double mode[XT_CHUNK], band[XT_CHUNK], left_rate[XT_CHUNK], right_rate[XT_CHUNK];
        double areas[4][XT_CHUNK], n[XT_CHUNK], chance[XT_CHUNK];
    } hats;
} binomials;

_Static_assert(sizeof(binomials) <= XT_PREPARED_BINOMIALS_SIZE, "too little room");

XT_INLINE void shape_hats(binomials *all, xt_dialect dialect) {
    for (size_t j = 0; j < all->by_btpe; j++) {
        xt_binomial one;
        one.n = all->hats.n[j];
        one.p = xt_rarer(all->hats.chance[j]);
        xt_shape_btpe_hat(&one, dialect);
        all->hats.mode[j] = one.mode;
        all->hats.band[j] = one.band;
        all->hats.left_rate[j] = one.left_rate;
        all->hats.right_rate[j] = one.right_rate;
        XT_UNROLL
        for (int k = 0; k < 4; k++)
            all->hats.areas[k][j] = one.areas[k];
    }
}

XT_INLINE xt_binomial hat_at(const binomials *all, size_t j) {
    xt_binomial one = {.n = all->hats.n[j],
                       .p = xt_rarer(all->hats.chance[j]),
                       .regime = XT_BTPE,
                       .flipped = all->hats.chance[j] > 0.5};
    one.mode = all->hats.mode[j];
    one.band = all->hats.band[j];
    one.left_rate = all->hats.left_rate[j];
    one.right_rate = all->hats.right_rate[j];
    XT_UNROLL
    for (int k = 0; k < 4; k++)
        one.areas[k] = all->hats.areas[k][j];
    return one;
}

/* Whether any has a mean of 0, needs BTPE, or has too many trials for lanes. */
typedef struct {
    bool zero, btpe, huge;
} kinds;

/* It clamps the parameters, since another thread may have changed them after their check. */
XT_INLINE kinds copy_parameters(xt_column n, xt_column p, double *restrict trials,
                                double *restrict chances, size_t count) {
    uint64_t zero = 0, btpe = 0, huge = 0; /* flags in sign bits, so that the loop is vectorised */
    for (size_t i = 0; i < count; i++) {
        trials[i] = xt_from_count(xt_safe_trials(xt_whole(n, i)));
        chances[i] = xt_safe_chance(xt_real(p, i));
        const double mean = trials[i] * xt_rarer(chances[i]);
        zero |= (xt_number){mean}.bits - 1;
        btpe |= (xt_number){XT_LARGEST_INVERTED_MEAN - mean}.bits;
        huge |= (xt_number){XT_MOST_TRIALS_IN_LANES - trials[i]}.bits;
    }
    return (kinds){zero >> 63, btpe >> 63, huge >> 63};
}

XT_HOT_VOID(prepare, (const xt_column *given, binomials *all, size_t count, xt_dialect dialect),
            (given, all, count, dialect)) {
    double *trials = all->trials, *chances = all->chances;
    bool marked[XT_CHUNK];
#define WITH_STRIDES(a, b) \
    copy_parameters((xt_column){given[0].at, a}, (xt_column){given[1].at, b}, trials, chances, \
                    count)
    const kinds any = !given[0].stride && given[1].stride ? WITH_STRIDES(0, 1)
                      : given[1].stride                   ? WITH_STRIDES(1, 1)
                                                          : WITH_STRIDES(given[0].stride, 0);
    if (any.zero && !xt_is_legacy(dialect)) {
        for (size_t i = 0; i < count; i++)
            marked[i] = trials[i] * chances[i] != 0;
        count = xt_list_places(marked, count, all->drawing_at);
        for (size_t i = 0; i < count; i++) {
            trials[i] = trials[all->drawing_at[i]];
            chances[i] = chances[all->drawing_at[i]];
        }
    }
    all->drawing = all->by_inversion = count;
    all->by_btpe = 0;
    all->has_huge_inversion = any.huge;
    if (!any.btpe)
        return;
    for (size_t i = 0; i < count; i++)
        marked[i] = trials[i] * xt_rarer(chances[i]) <= XT_LARGEST_INVERTED_MEAN;
    all->by_inversion = xt_list_places(marked, count, all->by_inversion_at);
    all->has_huge_inversion = false;
    for (size_t m = 0; any.huge && m < all->by_inversion; m++)
        all->has_huge_inversion |= trials[all->by_inversion_at[m]] > XT_MOST_TRIALS_IN_LANES;
    for (size_t i = 0; i < count; i++)
        ((uint8_t *)marked)[i] ^= 1;
    all->by_btpe = xt_list_places(marked, count, all->by_btpe_at);
    for (size_t j = 0; j < all->by_btpe; j++) {
        all->hats.n[j] = trials[all->by_btpe_at[j]];
        all->hats.chance[j] = chances[all->by_btpe_at[j]];
    }
    XT_BY_FUSING(dialect, shape_hats, all);
}

void xt_prepare_binomials(const xt_draw *draw, const xt_column *given, void *room, size_t count) {
    prepare(given, room, count, draw->dialect);
}

/* All the uniforms of a chunk so far. Only those that are certain to be used are drawn. */
typedef struct {
    size_t count;
    double at[4 * XT_CHUNK]; /* a value takes at most 1.7 attempts on average */
} drawn_uniforms;

/* False if there is no room, or an inversion might draw again after one of the new uniforms. */
XT_HOT(bool, draw_up_to, (xt_source * source, drawn_uniforms *drawn, size_t certain),
       (source, drawn, certain)) {
    if (certain > XT_COUNT(drawn->at))
        return false;
    uint64_t any_too_large = 0; /* in its sign bit */
    xt_take_uniforms(source, drawn->at + drawn->count, certain - drawn->count);
    for (size_t i = drawn->count; i < certain; i++)
        any_too_large |= (xt_number){XT_LARGEST_UNIFORM_IN_LANES - drawn->at[i]}.bits;
    drawn->count = certain;
    return !(any_too_large >> 63);
}

/* Not inlined, so that the usual attempts need no hat in memory. */
static XT_NOINLINE bool decide_slowly(const binomials *all, size_t j, const double *uniforms,
                                      int64_t *count, xt_dialect dialect) {
    const xt_binomial binomial = hat_at(all, j);
    return xt_btpe_attempt(&binomial, uniforms[0], uniforms[1], count, dialect);
}

/* Writes BTPE's counts of the rarer outcome. `used_before[j]` gets the number of uniforms that its
 * first j values took. False means that draw_up_to failed. */
XT_INLINE bool count_under_hats(xt_source *source, const binomials *all, drawn_uniforms *drawn,
                                uint16_t *used_before, int64_t *counts, xt_dialect dialect) {
    const size_t by_btpe = all->by_btpe;
    size_t used = used_before[0] = 0;
    for (size_t j = 0; j < by_btpe;) {
        const size_t at = all->by_btpe_at[j] - j + used;
        if (XT_UNLIKELY(at + 2 > drawn->count) &&
            !draw_up_to(source, drawn, all->by_inversion + used + 2 * (by_btpe - j)))
            return false;
        const double *uniforms = drawn->at + at;
        const xt_binomial binomial = hat_at(all, j);
        const xt_verdict verdict =
            xt_btpe_quick_verdict(&binomial, uniforms[0], uniforms[1], &counts[j], dialect);
        used += 2;
        used_before[j + 1] = (uint16_t)used;
        if (verdict == XT_ACCEPTED ||
            (verdict == XT_OPEN && decide_slowly(all, j, uniforms, &counts[j], dialect)))
            j++;
    }
    return draw_up_to(source, drawn, all->by_inversion + used);
}

XT_HOT(bool, decide_hats,
       (xt_source * source, const binomials *all, drawn_uniforms *drawn, uint16_t *used_before,
        int64_t *restrict out, xt_dialect dialect),
       (source, all, drawn, used_before, out, dialect)) {
    if (!XT_BY_FUSING(dialect, count_under_hats, source, all, drawn, used_before, out))
        return false;
    for (size_t j = 0; j < all->by_btpe; j++)
        out[j] = xt_flip_count(out[j], xt_to_count(all->hats.n[j]),
                               xt_mask_if_flipped(all->hats.chance[j]));
    /* If there are inversions too, each value moves to its place among them. */
    for (size_t j = all->by_inversion ? all->by_btpe : 0; j--;)
        out[all->by_btpe_at[j]] = out[j];
    return true;
}

/* Gathers the inversions' uniforms at the front of `uniforms`, and their parameters behind them. */
static XT_NOINLINE void invert_the_rest(const binomials *all, double *uniforms,
                                        const uint16_t *used_before, int64_t *out,
                                        xt_dialect dialect) {
    const size_t count = all->by_inversion;
    for (size_t m = 0; m < count; m++)
        uniforms[m] = uniforms[m + used_before[all->by_inversion_at[m] - m]];
    double *trials = uniforms + XT_CHUNK, *chances = trials + XT_CHUNK;
    int64_t values[XT_CHUNK];
    for (size_t m = 0; m < count; m++) {
        trials[m] = all->trials[all->by_inversion_at[m]];
        chances[m] = all->chances[all->by_inversion_at[m]];
    }
    xt_invert_in_lanes(trials, chances, uniforms, values, count, dialect);
    for (size_t m = 0; m < count; m++)
        out[all->by_inversion_at[m]] = values[m];
}

/* The fallback: one value at a time, starting with the uniforms that are already drawn. */
static XT_NOINLINE void start_again_in_order(xt_source *source, const binomials *all,
                                             drawn_uniforms *drawn, int64_t *out,
                                             xt_dialect dialect) {
    xt_reader from = xt_read_uniforms_again(source, drawn->at, drawn->count);
    for (size_t i = 0; i < all->drawing; i++) {
        xt_binomial binomial;
        xt_prepare_binomial(&binomial, (int64_t)all->trials[i], all->chances[i], dialect);
        out[i] = xt_read_binomial(&from, &binomial, dialect);
    }
    assert(!xt_words_ahead(&from));
}

void xt_sample_binomials(xt_source *source, const xt_draw *draw, const void *prepared, int64_t *out,
                         size_t count) {
    const xt_dialect dialect = draw->dialect;
    const binomials *all = prepared;
    drawn_uniforms drawn;
    uint16_t used_before[XT_CHUNK + 1];
    drawn.count = 0;
    if (all->has_huge_inversion || !decide_hats(source, all, &drawn, used_before, out, dialect))
        start_again_in_order(source, all, &drawn, out, dialect);
    else if (all->by_btpe)
        invert_the_rest(all, drawn.at, used_before, out, dialect);
    else
        xt_invert_in_lanes(all->trials, all->chances, drawn.at, out, all->drawing, dialect);
    if (all->drawing == count)
        return;
    /* The values move to their places, and those that drew nothing are 0. */
    memset(out + all->drawing, 0, (count - all->drawing) * sizeof *out);
    for (size_t i = all->drawing; i--;) {
        const int64_t value = out[i];
        out[i] = 0;
        out[all->drawing_at[i]] = value;
    }
}
