#define _GNU_SOURCE /* for MAP_ANON */
#include "threads.h"
#include "shared_words.h"

/* How long a thread spins before it sleeps, which is about what sleeping and being woken costs.
 * Only a thread in the middle of a fill spins. */
#define SPIN_SECONDS 30e-6

void xt_lock(xt_mutex *mutex) {
    for (int tries = 0; tries < 200; tries++)
        if (xt_try_lock(mutex))
            return;
    xt_lock_or_sleep(mutex);
}

void xt_count_up(xt_count *count) {
    XT_PUBLISH(count->value, count->value + 1);
    xt_wake_all(&count->risen);
}

void xt_wait_for_count(xt_count *count, size_t least, xt_mutex *mutex) {
    if (count->value >= least)
        return;
    xt_unlock(mutex);
    const double end = xt_seconds_now() + SPIN_SECONDS;
    while (XT_PEEK(count->value) < least && xt_seconds_now() < end)
        continue;
    xt_lock(mutex);
    while (count->value < least)
        xt_wait(&count->risen, mutex);
}

#ifdef _WIN32
static DWORD WINAPI enter_thread(void *run) {
    ((void (*)(void))run)();
    return 0;
}

bool xt_start_thread(xt_thread *started, void (*run)(void)) {
    return (*started = CreateThread(NULL, xt_threading.stack_bytes, enter_thread, (void *)run,
                                    STACK_SIZE_PARAM_IS_A_RESERVATION, NULL));
}

void xt_join_thread(xt_thread started) {
    WaitForSingleObject(started, INFINITE);
    CloseHandle(started);
}

size_t xt_id_of_thread(xt_thread started) { return GetThreadId(started); }

void *xt_map_pages(size_t bytes) {
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void xt_unmap_pages(void *pages, size_t bytes) { VirtualFree(pages, 0, MEM_RELEASE); }

double xt_seconds_now(void) {
    LARGE_INTEGER ticks, ticks_a_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_a_second);
    return (double)ticks.QuadPart / (double)ticks_a_second.QuadPart;
}

double xt_busy_seconds(void) { return xt_seconds_now(); }
#else
#include <signal.h>
#include <sys/mman.h>
#include <time.h>

static void *enter_thread(void *run) {
    ((void (*)(void))(uintptr_t)run)();
    return NULL;
}

bool xt_start_thread(xt_thread *started, void (*run)(void)) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV); /* faults stay with their thread */
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const bool ok = pthread_attr_setstacksize(&attributes, xt_threading.stack_bytes) == 0 &&
                    pthread_create(started, &attributes, enter_thread, (void *)(uintptr_t)run) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return ok;
}

void xt_join_thread(xt_thread started) { pthread_join(started, NULL); }

size_t xt_id_of_thread(xt_thread started) { return (size_t)started; }

void *xt_map_pages(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void xt_unmap_pages(void *pages, size_t bytes) { munmap(pages, bytes); }

static double seconds_by(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double xt_seconds_now(void) { return seconds_by(CLOCK_MONOTONIC); }
double xt_busy_seconds(void) { return seconds_by(CLOCK_THREAD_CPUTIME_ID); }
#endif
