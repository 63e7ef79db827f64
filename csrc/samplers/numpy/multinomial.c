#include "binomial.h"
#include "multivariate.h"
#include "samplers/numpy/random_state/binomial_cache.h"

typedef struct {
    xt_slot_key key;
    const xt_guide *guide; /* once it has been used often enough */
    size_t uses;
    xt_binomial binomial;
} slot;

#define GUIDE_BITS 9
#define SLOTS_FOR_A_GUIDE 16 /* with the most slots, half a megabyte in all */
#define USES_BEFORE_A_GUIDE 16

/* The memory for guides, which follows the slots in the scratch block. */
typedef struct {
    size_t used;
    char room[];
} guides;

XT_INLINE size_t size_of_guides(const xt_rows *rows) {
    return sizeof(guides) + xt_slot_count(rows) / SLOTS_FOR_A_GUIDE * xt_guide_size(GUIDE_BITS);
}

static XT_NOINLINE void give_guide(slot *slots, const xt_rows *rows, slot *place) {
    guides *all = (guides *)(slots + xt_slot_count(rows));
    if (all->used == xt_slot_count(rows) / SLOTS_FOR_A_GUIDE ||
        place->binomial.regime != XT_INVERSION)
        return;
    xt_guide *guide = (xt_guide *)(all->room + all->used++ * xt_guide_size(GUIDE_BITS));
    xt_fill_inversion_guide(guide, GUIDE_BITS, &place->binomial);
    place->guide = guide;
}

XT_INLINE int64_t read_from_slot(xt_reader *from, slot *slots, const xt_rows *rows, slot *place,
                                 xt_dialect dialect) {
    if (place->guide && xt_words_ahead(from)) {
        const uint32_t cell =
            place->guide->cells[*(const uint64_t *)from->next >> (64 - GUIDE_BITS)];
        if (!XT_UNLIKELY(cell & 1)) {
            from->next += 8;
            return xt_successes(&place->binomial, cell >> 1);
        }
    } else if (XT_UNLIKELY(++place->uses == USES_BEFORE_A_GUIDE)) {
        give_guide(slots, rows, place);
    }
    return xt_read_binomial(from, &place->binomial, dialect);
}

XT_INLINE bool has_rows_of_parameters(const xt_rows *rows) {
    return rows->weights_stride || rows->trials.stride;
}

/* Until NumPy 2.5, RandomState took these binomials from Generator. */
XT_INLINE xt_dialect dialect_of_binomials(const xt_draw *draw) {
    return xt_with_legacy(draw->dialect,
                          xt_is_legacy(draw->dialect) && xt_variant(draw->dialect) == 0);
}

/* A multinomial is a binomial for each outcome, among the trials and the probability left. The
 * cache serves until one has other parameters, and the last one fills it again. */
XT_INLINE size_t draw_rows(xt_source *source, const xt_draw *draw, xt_number *counts, size_t wanted,
                           xt_binomial_cache *cache) {
    const xt_rows given = *xt_rows_of(draw);
    const size_t width = given.width;
    const size_t first = has_rows_of_parameters(&given) ? (size_t)(counts - given.out) / width : 0;
    const xt_dialect dialect = dialect_of_binomials(draw);
    slot *slots = xt_slots_of(source, &given, sizeof(slot), size_of_guides(&given));
    xt_binomial last = {.regime = XT_NO_SUCCESS};
    wanted = xt_rows_for_step(&given, wanted);
    const size_t certain = wanted * draw->least_bits / 64;
    size_t row = first;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, certain, XT_WHOLE_WORDS);
    for (; certain ? xt_words_ahead(&from) : row < first + wanted; row++, counts += width) {
        const xt_number *pvals = given.weights + row * given.weights_stride;
        /* Another thread may have changed a row's own parameters. The two clamps keep the sampler
         * safe. */
        int64_t trials = (int64_t)xt_min((size_t)xt_whole(given.trials, row), XT_MOST_TRIALS);
        double rest = 1;
        size_t i = 0;
        for (; i + 1 < width; rest -= pvals[i++].real) {
            slot own;
            xt_slot_key *key = &own.key;
            const bool is_new = xt_claim_slot(slots, &given, &key, sizeof(slot), i, trials);
            slot *place = (slot *)key;
            const xt_binomial *binomial = &place->binomial;
            if (is_new) {
                place->guide = NULL;
                place->uses = 0;
                xt_prepare_binomial(&place->binomial, trials, xt_greater(pvals[i].real / rest, 0),
                                    dialect);
            }
            const bool uses_cache = cache && binomial->regime != XT_NO_SUCCESS;
            if (uses_cache && last.regime == XT_NO_SUCCESS && xt_is_cached(cache, binomial)) {
                counts[i].whole = xt_read_cached_binomial(&from, cache, *binomial, dialect);
            } else {
                counts[i].whole = read_from_slot(&from, slots, xt_rows_of(draw), place, dialect);
                if (uses_cache) {
                    last.n = binomial->n;
                    last.p = binomial->p;
                    last.regime = binomial->regime;
                }
            }
            trials -= counts[i].whole;
            if (trials <= 0) {
                memset(counts + i + 1, 0, (width - i - 1) * sizeof *counts);
                break;
            }
        }
        counts[width - 1].whole = trials;
    }
    xt_stop_reading(&from, &buffer);
    if (last.regime == XT_INVERSION)
        last.none = exp(last.n * log1p(-last.p));
    if (last.regime != XT_NO_SUCCESS)
        xt_cache_binomial(cache, &last, dialect);
    return row - first;
}

static size_t step(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    xt_binomial_cache *cache = source->binomial_cache;
    return cache ? draw_rows(source, draw, out, wanted, cache)
                 : draw_rows(source, draw, out, wanted, NULL);
}

/* Helpers have no cache, which matters only while it holds the P(0) that `binomial` left. The
 * serial fill makes the last row, and so leaves the cache right. */
static bool adjust_sharing(const xt_draw *draw, const xt_source *source, xt_sharing *plan) {
    const xt_binomial_cache *cache = source->binomial_cache;
    plan->period = 12 * xt_max(xt_rows_of(draw)->width - 1, 1);
    return !cache || !cache->is_filled || cache->none == exp((double)cache->n * log1p(-cache->p));
}

/* With Kahan's compensation, as NumPy sums them. */
static bool leave_room_for_the_last(const xt_number *pvals, size_t width) {
    double sum = 0, lost = 0;
    for (size_t i = 0; i + 1 < width; i++) {
        double term = pvals[i].real - lost, before = sum;
        sum += term;
        lost = (sum - before) - term;
    }
    return sum <= 1.0 + 1e-12;
}

bool xt_prepare_multinomial(xt_draw *draw, const xt_rows *rows, xt_dialect dialect) {
    static const xt_distribution ROW = {
        .nanoseconds = 5, .lead_in = 512, .adjust_sharing = adjust_sharing};
    const size_t width = rows->width;
    xt_start_rows(draw, &ROW, rows, dialect);
    for (size_t row = 0; row < (rows->weights_stride ? rows->count : 1); row++) {
        const xt_number *pvals = rows->weights + row * width;
        if (!xt_all_within(&(xt_limit)XT_REALS(0.0, 1), pvals, width) ||
            !leave_room_for_the_last(pvals, width))
            return false;
    }
    bool always_draws = false;
    for (size_t i = 0; !has_rows_of_parameters(rows) && !always_draws && i + 1 < width; i++)
        always_draws = rows->weights[i].real > 0 && rows->trials.at->whole > 0;
    xt_use_step(draw, step, always_draws ? 64 : 0);
    const int64_t most = xt_is_legacy(dialect) && XT_NARROW_LONG
                             ? 4 * (int64_t)XT_MOST_NARROW_VARIANCE
                             : XT_MOST_TRIALS;
    return xt_all_within(&(xt_limit)XT_WHOLES(0, most), rows->trials.at,
                         rows->trials.stride ? rows->count : 1);
}
