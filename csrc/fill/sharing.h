/* The three ways in which threads share one fill. Each gives the values and the final state of the
 * serial fill.
 *
 * A call works for about XT_SESSION_SECONDS at most, and says how many values it made. The engine
 * then stands after them. If it made none, the caller goes on alone. */
#ifndef XT_SHARING_H
#define XT_SHARING_H
#include "fill.h"
#include "threads.h"

#define XT_SESSION_SECONDS 0.03

/* What it costs a thread to take a piece of a fill and to jump there. */
#define XT_PIECE_NANOSECONDS 2000.0

/* Where every value takes the same number of bits. */
size_t xt_fill_in_parts(xt_fill *fill, xt_source *source, xt_workers workers);

/* Where the number varies, but the sampler's parameters do not. */
size_t xt_fill_in_stretches(xt_fill *fill, xt_source *source, xt_workers workers);

/* Where each value has a sampler of its own. */
size_t xt_fill_prepared_ahead(xt_fill *fill, xt_source *source, xt_workers workers);

/* For a source's `carry_on`. A value that takes this long is left to the serial fill, which can
 * answer Ctrl-C. */
bool xt_give_up(xt_source *source);

#endif
