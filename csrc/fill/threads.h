/* The system's threads, locks and clock. */
#ifndef XT_THREADS_H
#define XT_THREADS_H
#include "common.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef SRWLOCK xt_mutex;
typedef CONDITION_VARIABLE xt_condition;
#define XT_NEW_MUTEX SRWLOCK_INIT
#define XT_NEW_CONDITION CONDITION_VARIABLE_INIT
#define xt_lock AcquireSRWLockExclusive
#define xt_unlock ReleaseSRWLockExclusive
#define xt_wait(condition, mutex) SleepConditionVariableSRW(condition, mutex, INFINITE, 0)
#define xt_wake WakeAllConditionVariable
#define xt_destroy_mutex(mutex) ((void)0)
#define xt_destroy_condition(condition) ((void)0)
#else
#include <pthread.h>

typedef pthread_mutex_t xt_mutex;
typedef pthread_cond_t xt_condition;
#define XT_NEW_MUTEX PTHREAD_MUTEX_INITIALIZER
#define XT_NEW_CONDITION PTHREAD_COND_INITIALIZER
#define xt_lock pthread_mutex_lock
#define xt_unlock pthread_mutex_unlock
#define xt_wait pthread_cond_wait
#define xt_wake pthread_cond_broadcast
#define xt_destroy_mutex pthread_mutex_destroy
#define xt_destroy_condition pthread_cond_destroy
#endif

#define XT_MOST_THREADS 256

/* Runs `work` on this thread and on as many others as will start, up to `threads` in all, and
 * waits for them. No thread outlives the call, so none is missed after a fork or at exit. */
void xt_run_in_threads(void (*work)(void *context), void *context, size_t threads);

void xt_add_to_thread_totals(xt_thread_totals more);

double xt_seconds_now(void);

#endif
