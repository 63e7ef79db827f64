/* The helper threads. They start at the first fill that repays them, and sleep between fills. */
#ifndef XT_POOL_H
#define XT_POOL_H
#include "common.h"

/* The threads that a fill may use, the caller's included. */
typedef struct {
    size_t count; /* at most XT_MOST_THREADS */
    bool insists; /* whether to use them even while the cores seem busy */
} xt_workers;

#define XT_ONE_WORKER ((xt_workers){1, false})

/* Whether work that would take one thread this long repays a second. */
XT_INLINE bool xt_is_worth_sharing(double nanoseconds) {
    return nanoseconds >= 2 * xt_threading.least_nanoseconds;
}

/* As many of the workers as such work repays. */
xt_workers xt_workers_for(xt_workers most, double nanoseconds);

/* Work that keeps fewer cores than this going, on average, shows that the others are busy. */
#define XT_SHARED_EVENLY 1.25
#define XT_MOSTLY_IN_ORDER 1.0

/* Calls `work` on this thread, and on each helper that wakes before that call returns. Then it
 * waits for those. It returns false and calls nothing if the pool is in use, is backing off, or has
 * no thread. `work` must not call Python, since a fork waits for it, nor malloc (see
 * sampling/allocator.h). */
bool xt_run_in_threads(void (*work)(void *context, bool is_caller), void *context,
                       xt_workers workers, double least_cores);

/* Calls `work` once for each part, with or without helpers. */
void xt_share_parts(void (*work)(void *context, size_t part), void *context, size_t parts,
                    xt_workers workers);

/* From within the caller's `work`. */
void xt_count_joins(size_t joins, size_t failed_joins);
void xt_count_seconds_in_order(double seconds);

#endif
