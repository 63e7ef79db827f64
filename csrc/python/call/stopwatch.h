/* The profile's counts and times. They only grow, so a report is the difference of two readings. */
#ifndef XT_STOPWATCH_H
#define XT_STOPWATCH_H
#include "pass_on.h"

double profile_clock(void);

/* Around a call. */
double start_stopwatch(void);
void stop_stopwatch(Binding *binding, double start);

/* Leaves our own work out of the run's time. Within a call, it is part of that call's time. */
void discount_seconds_since(double start);

bool prepare_stopwatch(void);
void forget_running_stopwatches(void);
extern PyMethodDef stopwatch_functions[];

#endif
