/* The hypergeometric of either class. Small samples are drawn from the urn an item at a time. The
 * others are Stadlober's (1989) ratio of uniforms, HRUA, on the rarer colour and the smaller part.
 */
#ifndef XT_HYPERGEOMETRIC_H
#define XT_HYPERGEOMETRIC_H
#include "sampler.h"

#define XT_LARGEST_URN 999999999 /* of either colour, as in Generator */

/* One value of Generator's, with no words drawn ahead. */
int64_t xt_single_hypergeometric(xt_source *source, int64_t good, int64_t bad, int64_t sample);

#endif
