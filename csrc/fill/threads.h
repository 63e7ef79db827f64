/* The system's threads, locks, pages and clocks. */
#ifndef XT_THREADS_H
#define XT_THREADS_H
#include "common.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef HANDLE xt_thread;
typedef SRWLOCK xt_mutex;
typedef CONDITION_VARIABLE xt_condition;
#define XT_NEW_MUTEX SRWLOCK_INIT
#define XT_NEW_CONDITION CONDITION_VARIABLE_INIT
#define xt_try_lock TryAcquireSRWLockExclusive
#define xt_lock_or_sleep AcquireSRWLockExclusive
#define xt_unlock ReleaseSRWLockExclusive
#define xt_wait(condition, mutex) SleepConditionVariableSRW(condition, mutex, INFINITE, 0)
#define xt_wake_one WakeConditionVariable
#define xt_wake_all WakeAllConditionVariable
#define xt_destroy_mutex(mutex) ((void)0)
#define xt_destroy_condition(condition) ((void)0)
#else
#include <pthread.h>

typedef pthread_t xt_thread;
typedef pthread_mutex_t xt_mutex;
typedef pthread_cond_t xt_condition;
#define XT_NEW_MUTEX PTHREAD_MUTEX_INITIALIZER
#define XT_NEW_CONDITION PTHREAD_COND_INITIALIZER
#define xt_try_lock(mutex) (pthread_mutex_trylock(mutex) == 0)
#define xt_lock_or_sleep pthread_mutex_lock
#define xt_unlock pthread_mutex_unlock
#define xt_wait pthread_cond_wait
#define xt_wake_one pthread_cond_signal
#define xt_wake_all pthread_cond_broadcast
#define xt_destroy_mutex pthread_mutex_destroy
#define xt_destroy_condition pthread_cond_destroy
#endif

/* For a mutex that is held for less time than it takes to fall asleep. */
void xt_lock(xt_mutex *mutex);

/* A count that only rises, for which threads wait. The caller supplies its mutex. */
typedef struct {
    size_t value;
    xt_condition risen;
} xt_count;

#define XT_NEW_COUNT {0, XT_NEW_CONDITION}

/* Both are called with that mutex held. The wait lets go of it meanwhile. */
void xt_count_up(xt_count *count);
void xt_wait_for_count(xt_count *count, size_t least, xt_mutex *mutex);

/* The new thread takes no signals, so those still interrupt the program's own threads. */
bool xt_start_thread(xt_thread *started, void (*run)(void));
void xt_join_thread(xt_thread started);
size_t xt_id_of_thread(xt_thread started);

/* Long-lived memory, or NULL. A block from malloc could keep the heap from shrinking. */
void *xt_map_pages(size_t bytes);
void xt_unmap_pages(void *pages, size_t bytes);

double xt_seconds_now(void);
/* How long this thread has had a processor. Windows counts that too coarsely, so there
 * this is the wall clock. */
double xt_busy_seconds(void);

#endif
