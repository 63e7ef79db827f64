/* The standard normal and exponential of either class, from which most other draws are made. */
#ifndef XT_STANDARD_H
#define XT_STANDARD_H
#include "sampler.h"
#include "samplers/numpy/generator/ziggurat64.h"

XT_INLINE double xt_read_normal(xt_reader *from, xt_dialect dialect) {
    return xt_is_legacy(dialect) ? xt_read_polar(from, dialect)
                                 : read_ziggurat(from, true, dialect);
}

/* The words that one is certain to use. RandomState's may be the spare. */
XT_INLINE size_t xt_normal_words(xt_dialect dialect) { return !xt_is_legacy(dialect); }

XT_INLINE double xt_read_exponential(xt_reader *from, xt_dialect dialect) {
    return xt_is_legacy(dialect) ? -log(1.0 - xt_read_uniform(from))
                                 : read_ziggurat(from, false, dialect);
}

/* The same in bulk, for distributions that only finish them. */
void xt_prepare_normal(xt_draw *draw, size_t count);
void xt_prepare_exponential(xt_draw *draw, size_t count);

#endif
