/* One fill on several threads, with the values and the final state of the serial fill. */
#ifndef XT_PARALLEL_H
#define XT_PARALLEL_H
#include "distributions/distribution.h"

/* Makes values for about a tenth of a second, and says how many. The engine then stands after them.
 * None means that threads cannot pay for so few, or cannot serve this draw on this engine. */
size_t xt_fill_in_threads(xt_source *source, const xt_draw *draw, char *out, size_t wanted,
                          size_t workers);

/* How many of the workers would share such a fill. With one, it is not shared. */
size_t xt_threads_for_fill(const xt_engine_type *engine, const xt_draw *draw, size_t wanted,
                           size_t workers);

size_t xt_threads_worth_starting(const xt_draw *draw, size_t count, bool jumps_quickly);

/* Calls `work` for each part, on up to `threads` threads. */
void xt_share_parts(void (*work)(void *context, size_t part), void *context, size_t parts,
                    size_t threads);

#endif
