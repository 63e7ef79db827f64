/* How many threads a call may use. docs/threads.md has the rules. */
#ifndef XT_WORKERS_H
#define XT_WORKERS_H
#include "native.h"

#include "fill/pool.h"

/* A call's `workers`: a count, or one of these. */
enum { EVERY_PROCESSOR = -1, DEFAULT_WORKERS = 0 };

/* For choose_workers, which has set `workers` to one. */
bool count_workers(int64_t asked, xt_workers *workers);

/* For work that would take one thread this long. It may run Python code, and false means that an
 * exception is set. */
XT_INLINE bool choose_workers(int64_t asked, double nanoseconds, xt_workers *workers) {
    *workers = XT_ONE_WORKER;
    return asked == 1 || !xt_is_worth_sharing(nanoseconds) || count_workers(asked, workers);
}

/* The default count, for a thread that may not call Python. */
size_t count_workers_without_gil(void);

void forget_parents_workers(void); /* after a fork */
extern PyMethodDef worker_functions[];

#endif
