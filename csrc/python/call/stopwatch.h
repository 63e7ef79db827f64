/* The profile's counts and times. They only grow, so a report is the difference of two readings. */
#ifndef XT_STOPWATCH_H
#define XT_STOPWATCH_H
#include "pass_on.h"

double profile_clock(void);

/* Around a call. */
double start_stopwatch(void);
void stop_stopwatch(Binding *binding, double start);

/* In the place of a binding, for calls that may lack the GIL. It counts those of one title that
 * were passed on for one reason, or for NULL those that were not. It must be static. */
typedef struct Meter {
    const char *title, *reason;
    Py_ssize_t calls;
    double seconds;
    struct Meter *next;
} Meter;

void stop_meter(Meter *meter, const char *title, const char *reason, double start);

/* Leaves our own work out of the run's time. Within a call, it is part of that call's time. */
void discount_seconds_since(double start);

bool prepare_stopwatch(void);
void forget_running_stopwatches(void);
extern PyMethodDef stopwatch_functions[];

#endif
