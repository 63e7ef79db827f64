/* A RandomState keeps the constants of its last binomial. In NumPy 2.4 `binomial` and `multinomial`
 * share them but round P(0) differently, so a draw depends on which of the two came first. There we
 * read and write the same cache. */
#ifndef XT_BINOMIAL_CACHE_H
#define XT_BINOMIAL_CACHE_H
#include "samplers/numpy/binomial.h"

/* The start of NumPy's binomial_t, by what inversion keeps in it. */
struct xt_binomial_cache {
    int32_t is_filled;
    double p;
    long n;
    double none, q, unused;
    long bound;
    double also_unused[4], mean;
};

XT_INLINE bool xt_is_cached(const xt_binomial_cache *cache, const xt_binomial *binomial) {
    return cache->is_filled && (double)cache->n == binomial->n && cache->p == binomial->p &&
           binomial->regime == XT_INVERSION;
}

/* BTPE's constants are the same for both methods, so for them it is enough to empty the cache. */
XT_INLINE void xt_cache_binomial(xt_binomial_cache *cache, const xt_binomial *binomial,
                                 xt_dialect dialect) {
    if (!(cache->is_filled = binomial->regime == XT_INVERSION && binomial->p > 0))
        return;
    cache->n = (long)binomial->n;
    cache->p = binomial->p;
    cache->none = binomial->none;
    cache->q = 1.0 - binomial->p;
    cache->mean = binomial->n * binomial->p;
    cache->bound = (long)xt_inversion_bound(binomial, dialect);
}

XT_INLINE int64_t xt_read_cached_binomial(xt_reader *from, const xt_binomial_cache *cache,
                                          xt_binomial binomial, xt_dialect dialect) {
    binomial.none = cache->none;
    return xt_read_binomial(from, &binomial, xt_with_legacy(dialect, true));
}

#endif
