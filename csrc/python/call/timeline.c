/* Eight workers that each draw for a second have taken one second of the run if they ran side by
 * side, and eight if they ran in turn. So the run is cut into slices. Drawing, or observing, gets
 * no larger a share of a slice than it had of the processor time in that slice. */
#include "timeline.h"
#include "shared_words.h"

/* Each slice is 1% longer than the last, so together they reach from 20 ms to over 100 days. */
#define FIRST_SLICE 0.02
#define GROWTH 0.01

static double start_of(size_t slice) {
    return slice < XT_SLICES ? FIRST_SLICE / GROWTH * expm1(GROWTH * (double)slice) : INFINITY;
}

static size_t slice_at(double time) {
    return (size_t)fmin(log1p(fmax(time, 0) * GROWTH / FIRST_SLICE) / GROWTH, XT_SLICES - 1);
}

void add_to_timeline(xt_ledger *ledger, double from, double to, const Effort *effort) {
    from -= ledger->start;
    to -= ledger->start;
    for (size_t i = slice_at(from); from < to && start_of(i) < to; i++) {
        xt_slice *slice = &ledger->timeline[i];
        const double part = (fmin(to, start_of(i + 1)) - fmax(from, start_of(i))) / (to - from);
        XT_ADD_TO(slice->working, nanoseconds_in(part * effort->working));
        for (int use = 0; use < XT_USES; use++) {
            XT_ADD_TO(slice->timed[use], nanoseconds_in(part * effort->timed[use]));
            XT_ADD_TO(slice->on_processor[use], nanoseconds_in(part * effort->on_processor[use]));
        }
    }
}

static double seconds_in(const size_t *nanoseconds) {
    return fmax(1e-9 * (double)(int64_t)XT_PEEK(*nanoseconds), 0);
}

double xt_seconds_of_run(const xt_ledger *ledger, xt_use use, double seconds, double end) {
    if (!XT_PEEK(ledger->has_several_threads))
        return seconds;
    double of_run = 0;
    end -= ledger->start;
    for (size_t i = 0; start_of(i) < end; i++) {
        const xt_slice *slice = &ledger->timeline[i];
        const double length = fmin(end, start_of(i + 1)) - start_of(i);
        const double used = seconds_in(&slice->on_processor[use]);
        const double working = seconds_in(&slice->working);
        const double part = used < working ? used / working : 1;
        of_run += fmin(seconds_in(&slice->timed[use]), part * length);
    }
    return of_run;
}
