/* Atomic reads and writes of a word. They are relaxed, except that XT_PUBLISH_LAST releases, and
 * XT_PEEK_FIRST and XT_EXCHANGE acquire. */
#ifndef XT_SHARED_WORDS_H
#define XT_SHARED_WORDS_H
#include "common.h"

#ifdef XT_GNU_C
#define XT_THREAD_LOCAL __thread
#define XT_PEEK(word) __atomic_load_n(&(word), __ATOMIC_RELAXED)
#define XT_PUBLISH(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELAXED)
#define XT_PEEK_FIRST(word) __atomic_load_n(&(word), __ATOMIC_ACQUIRE)
#define XT_PUBLISH_LAST(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELEASE)
#define XT_ADD_TO(word, amount) __atomic_fetch_add(&(word), amount, __ATOMIC_RELAXED)
#define XT_EXCHANGE(word, value) __atomic_exchange_n(&(word), value, __ATOMIC_ACQUIRE)
#else
#include <intrin.h>
#define XT_THREAD_LOCAL __declspec(thread)
#define XT_PEEK(word) (*(volatile size_t *)&(word))
#define XT_PUBLISH(word, value) (*(volatile size_t *)&(word) = (value))
#define XT_PEEK_FIRST(word) ((size_t)_InterlockedOr64((__int64 *)&(word), 0))
#define XT_PUBLISH_LAST(word, value) _InterlockedExchange64((__int64 *)&(word), (__int64)(value))
#define XT_ADD_TO(word, amount) _InterlockedExchangeAdd64((__int64 *)&(word), (__int64)(amount))
#define XT_EXCHANGE XT_PUBLISH_LAST
#endif

#endif
