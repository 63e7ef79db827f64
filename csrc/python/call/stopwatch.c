#include "stopwatch.h"
#include "fill/threads.h"
#include "shared_words.h"
#include "timeline.h"

/* A thread's processor time is slow to read, so that is done at most this often. In a shorter time
 * the thread is taken not to have waited. */
#define MOMENT 50e-6

static struct {
    xt_ledger **ledgers;
    size_t count, process, threads;
    bool are_over;
} profiles;

/* Guards `profiles`. Its holder never waits for the GIL. */
static xt_mutex mutex = XT_NEW_MUTEX;

/* A thread's last reading of both clocks, and what it has done since. */
typedef struct {
    size_t thread;
    double time, worked;
    Effort effort;
} Reading;

static XT_THREAD_LOCAL Reading last_reading;

double xt_profile_clock(void) { return xt_seconds_now(); }

#ifdef _WIN32
#define PROCESSOR_TICK (1.0 / 64)

static double processor_seconds(void) {
    FILETIME unused, system, user;
    GetThreadTimes(GetCurrentThread(), &unused, &unused, &system, &user);
    const double high = (double)system.dwHighDateTime + user.dwHighDateTime;
    return 1e-7 * (0x1p32 * high + system.dwLowDateTime + user.dwLowDateTime);
}
#else
#define PROCESSOR_TICK 0
#define processor_seconds xt_busy_seconds
#endif

/* Puts all that the thread has done since its last reading on the timelines. */
static void take_reading(Reading *last, double now, double worked) {
    const double from = last->time ? last->time : now - worked;
    last->effort.working = worked - last->worked;
    for (size_t i = 0; i < profiles.count; i++)
        add_to_timeline(profiles.ledgers[i], from, now, &last->effort);
    *last = (Reading){.thread = last->thread, .time = now, .worked = worked};
}

Stopwatch start_stopwatch(bool may_wait) {
    Reading *last = &last_reading;
    double now = xt_profile_clock();
    if (now - last->time > MOMENT) {
        xt_lock(&mutex);
        take_reading(last, now, processor_seconds());
        xt_unlock(&mutex);
        now = xt_profile_clock();
    }
    return (Stopwatch){now, last->worked + (now - last->time), may_wait};
}

static void note_thread(xt_ledger *ledger, size_t thread) {
    if (XT_PEEK(ledger->has_several_threads) || XT_PEEK(ledger->last_thread) == thread)
        return;
    if (XT_EXCHANGE(ledger->last_thread, thread))
        XT_PUBLISH(ledger->has_several_threads, 1);
}

static void add_effort(Effort *effort, xt_use use, double timed, double on_processor) {
    effort->timed[use] += timed;
    effort->on_processor[use] += on_processor;
}

void stop_stopwatch(const Stopwatch *stopwatch, const Label *label, xt_way way) {
    if (!stopwatch->start)
        return;
    const double now = xt_profile_clock(), passed = now - stopwatch->start;
    const double worked = passed > MOMENT ? processor_seconds() : stopwatch->worked + passed;
    const double busy = fmax(0, fmin(passed, worked - stopwatch->worked + PROCESSOR_TICK));
    Reading *last = &last_reading;

    xt_lock(&mutex);
    const xt_cost cost = profiles.count ? profiles.ledgers[0]->costs[way] : (xt_cost){0, 0};
    const double seconds = (stopwatch->may_wait ? busy : passed) + cost.missed;
    const size_t own_work = nanoseconds_in(cost.added + (label ? 0 : seconds));
    if (!last->thread)
        last->thread = profiles.process << 32 | ++profiles.threads;
    bool are_over = profiles.count > 0;
    for (size_t i = 0; i < profiles.count; i++) {
        xt_ledger *ledger = profiles.ledgers[i];
        if (!XT_PEEK(ledger->is_over))
            are_over = false;
        note_thread(ledger, last->thread);
        XT_ADD_TO(ledger->observing[profiles.process % XT_LANES][0], own_work);
        if (label)
            add_to_ledger(ledger, profiles.process, label, seconds);
    }
    profiles.are_over = are_over;
    add_effort(&last->effort, label ? XT_DRAWING : XT_OBSERVING, seconds, busy + cost.missed);
    add_effort(&last->effort, XT_OBSERVING, cost.added, cost.added);
    if (passed > MOMENT)
        take_reading(last, now, worked);
    xt_unlock(&mutex);
}

void count_in_profiles(const char *title, const char *detail, const char *note) {
    const Label label = label_of(title, detail, note);
    xt_lock(&mutex);
    for (size_t i = 0; i < profiles.count; i++)
        add_to_ledger(profiles.ledgers[i], profiles.process, &label, 0);
    xt_unlock(&mutex);
}

bool are_profiles_over(void) { return profiles.are_over; }

void xt_set_profile_ledgers(xt_ledger **ledgers, size_t count, size_t process) {
    xt_lock(&mutex);
    take_reading(&last_reading, xt_profile_clock(), processor_seconds());
    profiles.ledgers = ledgers;
    profiles.count = count;
    profiles.process = process;
    profiles.are_over = false;
    xt_unlock(&mutex);
}

void forget_running_stopwatches(void) {
    last_reading = (Reading){0};
    mutex = (xt_mutex)XT_NEW_MUTEX;
}
