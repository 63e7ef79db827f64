#include "threads.h"
#include <time.h>

xt_thread_settings xt_threading = {
    .stretch_values = 1 << 17, .lead_in_values = 1024, .work_divisor = 1, .stack_bytes = 1 << 20};

typedef struct {
    void (*work)(void *context);
    void *context;
} task;

#ifdef _WIN32
typedef HANDLE thread;

static DWORD WINAPI run_task(void *argument) {
    ((task *)argument)->work(((task *)argument)->context);
    return 0;
}

static bool start(thread *started, task *shared) {
    return (*started = CreateThread(NULL, xt_threading.stack_bytes, run_task, shared, 0, NULL));
}

static void join(thread started) {
    WaitForSingleObject(started, INFINITE);
    CloseHandle(started);
}

static bool try_lock(xt_mutex *mutex) { return TryAcquireSRWLockExclusive(mutex); }

double xt_seconds_now(void) { return 1e-3 * (double)GetTickCount64(); }
#else
typedef pthread_t thread;

static void *run_task(void *argument) {
    ((task *)argument)->work(((task *)argument)->context);
    return NULL;
}

static bool start(thread *started, task *shared) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    bool ok = pthread_attr_setstacksize(&attributes, xt_threading.stack_bytes) == 0 &&
              pthread_create(started, &attributes, run_task, shared) == 0;
    pthread_attr_destroy(&attributes);
    return ok;
}

static void join(thread started) { pthread_join(started, NULL); }

static bool try_lock(xt_mutex *mutex) { return pthread_mutex_trylock(mutex) == 0; }

double xt_seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
#endif

void xt_run_in_threads(void (*work)(void *context), void *context, size_t threads) {
    threads = xt_min(threads, XT_MOST_THREADS);
    thread *others = threads > 1 ? malloc((threads - 1) * sizeof *others) : NULL;
    task shared = {work, context};
    size_t started = 0;
    while (others && started + 1 < threads && start(&others[started], &shared))
        started++;
    work(context);
    for (size_t i = 0; i < started; i++)
        join(others[i]);
    free(others);
    if (started)
        xt_add_to_thread_totals((xt_thread_totals){.started = started});
}

static xt_thread_totals totals;
/* Never waited for, since a fork could leave it locked. The totals may then miss something. */
static xt_mutex totals_mutex = XT_NEW_MUTEX;

void xt_add_to_thread_totals(xt_thread_totals more) {
    if (!try_lock(&totals_mutex))
        return;
    totals.started += more.started;
    totals.joins += more.joins;
    totals.failed_joins += more.failed_joins;
    totals.ordered_seconds += more.ordered_seconds;
    xt_unlock(&totals_mutex);
}

xt_thread_totals xt_threads_so_far(void) { return totals; }
