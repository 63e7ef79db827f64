/* Times calls for the profiles. Nothing here needs the GIL. */
#ifndef XT_STOPWATCH_H
#define XT_STOPWATCH_H
#include "ledger.h"

typedef struct {
    double start;  /* or 0 if it is not running */
    double worked; /* by the thread until then, in all */
    bool may_wait;
} Stopwatch;

/* If the call `may_wait` for another thread, as for the GIL, only its processor time counts. */
Stopwatch start_stopwatch(bool may_wait);

/* Counts a call that drew. */
void stop_stopwatch(const Stopwatch *stopwatch, const Label *label, xt_way way);

/* For work of ours, which the run's time leaves out. */
XT_INLINE void stop_own_work(const Stopwatch *stopwatch) {
    stop_stopwatch(stopwatch, NULL, XT_BY_BUILT_IN);
}

/* Counts one of something that has no time. */
void count_in_profiles(const char *title, const char *detail, const char *note);

/* Whether this is a child that has outlived all its parent's profiles. */
bool are_profiles_over(void);

void forget_running_stopwatches(void);

#endif
