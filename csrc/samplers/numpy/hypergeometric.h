/* The hypergeometric of either class. Small samples are drawn from the urn an item at a time. The
 * others are Stadlober's (1989) ratio of uniforms, HRUA, on the rarer colour and the smaller part.
 */
#ifndef XT_HYPERGEOMETRIC_H
#define XT_HYPERGEOMETRIC_H
#include "sampler.h"

#define XT_LARGEST_URN 999999999 /* of either colour, as in Generator */

typedef struct {
    int64_t good, bad, sample;
    int64_t rarer, commoner, part; /* the smaller of the sample and the rest */
    bool from_urn;
    double centre, width, end, log_weight_of_mode;
    const double *log_factorials; /* up to the total, or NULL */
} xt_urn;

/* Generator's, with no words drawn ahead. */
void xt_prepare_urn(xt_urn *urn, int64_t good, int64_t bad, int64_t sample,
                    const double *log_factorials, xt_dialect dialect);
int64_t xt_sample_urn(xt_source *source, const xt_urn *urn, xt_dialect dialect);

/* Those of 0 to `last`, from malloc. */
double *xt_new_log_factorials(size_t last, xt_dialect dialect);

#endif
