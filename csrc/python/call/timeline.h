/* When the threads that draw had a processor, and what for. */
#ifndef XT_TIMELINE_H
#define XT_TIMELINE_H
#include "ledger.h"

/* As xt_slice, in seconds. */
typedef struct {
    double timed[XT_USES], on_processor[XT_USES], working;
} Effort;

/* Spreads it evenly over the time between two readings of the clock. */
void add_to_timeline(xt_ledger *ledger, double from, double to, const Effort *effort);

#endif
