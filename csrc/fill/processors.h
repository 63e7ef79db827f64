/* The processors that a fill may use: those of the calling thread, unless OpenMP has pinned it. */
#ifndef XT_PROCESSORS_H
#define XT_PROCESSORS_H
#include "threads.h"

/* Like xt_usable_processors, but first finds out whether OpenMP has pinned this thread. It reads
 * the environment, and calls must not overlap. */
size_t xt_survey_processors(void);

/* A number that changes when that set of processors does. */
uint64_t xt_processors_digest(void);

/* A new thread inherits its creator's pinning. This gives it the whole set of processors. */
void xt_unpin_thread(xt_thread started);

#endif
