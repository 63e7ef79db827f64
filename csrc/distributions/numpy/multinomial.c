#include "binomial.h"
#include "distributions/random_state/binomial_cache.h"
#include "multivariate.h"

typedef struct {
    xt_slot_key key;
    xt_binomial binomial;
} slot;

/* A multinomial is a binomial for each outcome, among the trials and the probability left. The
 * cache serves until one has other parameters, and the last one fills it again. */
XT_INLINE size_t draw_rows(const xt_multivariate *draw, xt_source *source,
                           xt_binomial_cache *cache) {
    const xt_job *job = &draw->job;
    xt_binomial last = {.regime = XT_NO_SUCCESS};
    const size_t width = draw->width, rows = xt_rows_for_a_while(draw);
    /* Until NumPy 2.5, RandomState took these binomials from Generator. */
    const xt_dialect dialect = {draw->dialect.legacy && draw->dialect.variant == 0, 0};
    xt_reader from = xt_read_singly(source);
    for (size_t row = job->done; row < job->done + rows; row++) {
        const xt_number *pvals = draw->weights + row * draw->weights_stride;
        xt_number *counts = draw->out + row * width;
        int64_t trials = xt_whole(draw->trials, row);
        double rest = 1;
        for (size_t i = 0; i + 1 < width; rest -= pvals[i++].real) {
            slot own;
            xt_slot_key *key = &own.key;
            if (xt_claim_slot(draw, &key, sizeof(slot), i, trials))
                xt_prepare_binomial(&((slot *)key)->binomial, trials, pvals[i].real / rest,
                                    dialect);
            const xt_binomial *binomial = &((slot *)key)->binomial;
            const bool uses_cache = cache && binomial->regime != XT_NO_SUCCESS;
            if (uses_cache && last.regime == XT_NO_SUCCESS && xt_is_cached(cache, binomial)) {
                counts[i].whole = xt_read_cached_binomial(&from, cache, *binomial);
            } else {
                counts[i].whole = xt_read_binomial(&from, binomial, dialect);
                if (uses_cache)
                    last.n = binomial->n, last.p = binomial->p, last.regime = binomial->regime;
            }
            if ((trials -= counts[i].whole) <= 0)
                break;
        }
        counts[width - 1].whole = trials;
    }
    if (last.regime == XT_INVERSION)
        last.none = exp(last.n * log1p(-last.p));
    if (last.regime != XT_NO_SUCCESS)
        xt_cache_binomial(cache, &last);
    return rows;
}

static size_t advance_multinomial(xt_job *job, xt_source *source) {
    xt_binomial_cache *cache = source->binomial_cache;
    return cache ? draw_rows((xt_multivariate *)job, source, cache)
                 : draw_rows((xt_multivariate *)job, source, NULL);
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

bool xt_start_multinomial(xt_multivariate *draw, size_t rows) {
    const size_t width = draw->width;
    for (size_t row = 0; row < (draw->weights_stride ? rows : 1); row++) {
        const xt_number *pvals = draw->weights + row * width;
        if (!xt_all_within(&(xt_limit)XT_REALS(0.0, 1), pvals, width) ||
            !leave_room_for_the_last(pvals, width))
            return false;
    }
    if (rows >= XT_ROWS_FOR_SLOTS && !draw->weights_stride && width <= 64)
        draw->constants = calloc(XT_SLOTS, sizeof(slot));
    draw->job = xt_new_job(advance_multinomial, rows, 64 * width);
    return xt_all_within(&(xt_limit)XT_WHOLES(0, XT_MOST_TRIALS), draw->trials.at,
                         draw->trials.stride ? rows : 1);
}
