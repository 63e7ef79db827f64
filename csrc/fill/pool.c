#include "pool.h"
#include "processors.h"
#include "sampling/allocator.h"
#include <fenv.h>
#include <math.h>

xt_thread_settings xt_threading = {.least_nanoseconds = 22000,
                                   .longest_stretch = SIZE_MAX,
                                   .longest_lead_in = SIZE_MAX,
                                   .stack_bytes = 1 << 20,
                                   .system_root = ""};

/* One caller at a time holds this. It guards everything here but `task`. */
static xt_mutex pool_mutex = XT_NEW_MUTEX;
static struct {
    xt_thread thread;
    void *room;
} helpers[XT_MOST_THREADS];
static size_t helper_count;
static uint64_t helpers_affinity;
static xt_thread_totals totals;

static struct {
    xt_mutex mutex;
    xt_condition posted;
    void (*work)(void *context, bool is_caller);
    void *context;
    fenv_t floating_point_mode;
    size_t openings, entered;
    xt_count left;
    double busy_seconds;
    bool is_stopping;
} task = {.mutex = XT_NEW_MUTEX, .posted = XT_NEW_CONDITION, .left = XT_NEW_COUNT};

static void help(void) {
    xt_lock(&task.mutex);
    while (!task.is_stopping) {
        if (!task.openings) {
            xt_wait(&task.posted, &task.mutex);
            continue;
        }
        task.openings--;
        task.entered++;
        xt_unlock(&task.mutex);
        const double start = xt_busy_seconds();
        fesetenv(&task.floating_point_mode); /* flushing denormals changes small gammas */
        task.work(task.context, false);
        const double busy = xt_busy_seconds() - start;
        xt_lock(&task.mutex);
        task.busy_seconds += busy;
        xt_count_up(&task.left);
    }
    xt_unlock(&task.mutex);
}

static void stop_helpers(void) {
    xt_take_back_rooms();
    xt_lock(&task.mutex);
    task.is_stopping = true;
    xt_wake_all(&task.posted);
    xt_unlock(&task.mutex);
    for (size_t i = 0; i < helper_count; i++) {
        xt_join_thread(helpers[i].thread);
        xt_unmap_pages(helpers[i].room, XT_ROOM_BYTES);
    }
    helper_count = 0;
    task.is_stopping = false;
}

#ifndef _WIN32
/* A child would lack the helpers, and CPython warns of a fork in a process with threads. */
static void before_fork(void) {
    xt_lock_or_sleep(&pool_mutex);
    stop_helpers();
}

static void after_fork(void) { xt_unlock(&pool_mutex); }

static bool is_fork_safe;
static void watch_forks(void) {
    is_fork_safe = pthread_atfork(before_fork, after_fork, after_fork) == 0;
}
#endif

static bool take_pool(void) {
#ifndef _WIN32
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (pthread_once(&once, watch_forks) != 0 || !is_fork_safe)
        return false;
#endif
    return xt_try_lock(&pool_mutex);
}

static bool start_helper(void) {
    xt_thread thread;
    void *room = xt_map_pages(XT_ROOM_BYTES);
    if (!room)
        return false;
    if (!xt_start_thread(&thread, help)) {
        xt_unmap_pages(room, XT_ROOM_BYTES);
        return false;
    }
    xt_unpin_thread(thread);
    xt_give_room(xt_id_of_thread(thread), room);
    helpers[helper_count].thread = thread;
    helpers[helper_count].room = room;
    helper_count++;
    return true;
}

/* Returns how many helpers there are, up to the number wanted. */
static size_t start_helpers(size_t wanted) {
    const uint64_t affinity = xt_processors_digest();
    if (helper_count && affinity != helpers_affinity) /* new helpers inherit it */
        stop_helpers();
    helpers_affinity = affinity;
    while (helper_count < wanted && start_helper())
        totals.started++;
    return xt_min(helper_count, wanted);
}

/* On busy cores a helper only takes turns with someone else, and the caller waits for it. So the
 * pool sums the seconds that it gains, up to a cap. When the sum falls below zero, the pool backs
 * off for several times the loss, and for longer each time in a row. */
#define MOST_GAIN 0.004
#define LONGEST_BACKOFF 1.0
#define LEAST_BACKOFF_FACTOR 2
#define MOST_BACKOFF_FACTOR 64
static double recent_gain = MOST_GAIN, backoff_factor = LEAST_BACKOFF_FACTOR, backoff_until;

static void update_backoff(double gain, double now) {
    recent_gain = fmin(recent_gain + gain, MOST_GAIN);
    if (recent_gain == MOST_GAIN)
        backoff_factor = fmax(backoff_factor / 2, LEAST_BACKOFF_FACTOR);
    if (recent_gain < 0) {
        backoff_until = now + fmin(backoff_factor * (MOST_GAIN / 4 - recent_gain), LONGEST_BACKOFF);
        recent_gain = MOST_GAIN / 4;
        backoff_factor = fmin(2 * backoff_factor, MOST_BACKOFF_FACTOR);
    }
}

static void post(void (*work)(void *, bool), void *context, size_t openings) {
    xt_lock(&task.mutex);
    task.work = work;
    task.context = context;
    task.openings = openings;
    task.busy_seconds = 0;
    fegetenv(&task.floating_point_mode);
    xt_unlock(&task.mutex);
    if (openings == helper_count)
        xt_wake_all(&task.posted);
    else
        while (openings--)
            xt_wake_one(&task.posted);
}

bool xt_run_in_threads(void (*work)(void *context, bool is_caller), void *context,
                       xt_workers workers, double least_cores) {
    assert(workers.count <= XT_MOST_THREADS);
    if (workers.count < 2 || !take_pool())
        return false;
    const double start = xt_seconds_now();
    const size_t openings =
        workers.insists || start >= backoff_until ? start_helpers(workers.count - 1) : 0;
    if (openings) {
        const double busy_before = xt_busy_seconds();
        post(work, context, openings);
        work(context, true);
        const double busy = xt_busy_seconds() - busy_before;
        xt_lock(&task.mutex);
        task.openings = 0;
        xt_wait_for_count(&task.left, task.entered, &task.mutex);
        xt_unlock(&task.mutex);
        const double end = xt_seconds_now();
        update_backoff(busy + task.busy_seconds - least_cores * (end - start), end);
        totals.shared_fills++;
        totals.shared_seconds += end - start;
    }
    xt_unlock(&pool_mutex);
    return openings;
}

xt_workers xt_workers_for(xt_workers most, double nanoseconds) {
    const double repaid = fmin(nanoseconds / xt_threading.least_nanoseconds, (double)most.count);
    return (xt_workers){xt_max(1, (size_t)repaid), most.insists};
}

typedef struct {
    void (*work)(void *context, size_t part);
    void *context;
    size_t parts, taken;
    xt_mutex mutex;
} shared_parts;

static void take_parts(void *context, bool is_caller) {
    for (shared_parts *shared = context;;) {
        xt_lock(&shared->mutex);
        const size_t part = shared->taken++;
        xt_unlock(&shared->mutex);
        if (part >= shared->parts)
            return;
        shared->work(shared->context, part);
    }
}

void xt_share_parts(void (*work)(void *context, size_t part), void *context, size_t parts,
                    xt_workers workers) {
    shared_parts shared = {work, context, parts, 0, XT_NEW_MUTEX};
    workers.count = xt_min(workers.count, parts);
    if (!xt_run_in_threads(take_parts, &shared, workers, XT_SHARED_EVENLY))
        for (size_t part = 0; part < parts; part++)
            work(context, part);
    xt_destroy_mutex(&shared.mutex);
}

void xt_count_joins(size_t joins, size_t failed_joins) {
    totals.joins += joins;
    totals.failed_joins += failed_joins;
}

void xt_count_seconds_in_order(double seconds) { totals.ordered_seconds += seconds; }

xt_thread_totals xt_threads_so_far(void) {
    xt_lock_or_sleep(&pool_mutex);
    const xt_thread_totals copy = totals;
    xt_unlock(&pool_mutex);
    return copy;
}

void xt_forget_busy_cores(void) {
    xt_lock_or_sleep(&pool_mutex);
    recent_gain = MOST_GAIN;
    backoff_factor = LEAST_BACKOFF_FACTOR;
    backoff_until = 0;
    xt_unlock(&pool_mutex);
}

void xt_empty_pool(void) {
    xt_lock_or_sleep(&pool_mutex);
    stop_helpers();
    xt_unlock(&pool_mutex);
    xt_forget_busy_cores();
}
