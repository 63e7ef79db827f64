/* Other programs' draws, made from buffers of MT19937 words. build.py gives this file to cffi. */
#ifndef XT_COMPAT_API_H
#define XT_COMPAT_API_H
#include <stddef.h>
#include <stdint.h>

/* R's rnorm. Each of the `count` values takes two words. */
void xt_r_normals(const uint32_t *words, size_t count, double *out);

/* R's sample, in progress. At most one of `pool` and `seen` is set, and starts as zeros. With
 * neither, values are drawn with replacement. */
typedef struct {
    int64_t *out;
    size_t done;         /* values written to out */
    uint32_t population; /* to choose from next; at least 1 */
    uint32_t *pool;      /* one slot for each of the population */
    uint32_t *seen;      /* the 2**seen_bits entries of a pick set, which must never fill */
    uint32_t seen_bits;
    uint32_t repeats; /* how many values in a row were found in `seen` */
    uint32_t rounds;  /* nonzero for sample.kind = "Rounding" */
} xt_r_sample;

/* A number of words that `values` more values are sure to use, so that none is drawn in vain. */
size_t xt_r_sample_demand(const xt_r_sample *sample, size_t values);

/* Uses all the words, whose count must come from xt_r_sample_demand. */
void xt_r_sample_feed(xt_r_sample *sample, const uint32_t *words, size_t count);

#endif
