/* Reads and writes of a word that other threads use meanwhile. They order nothing else. */
#ifndef XT_SHARED_WORDS_H
#define XT_SHARED_WORDS_H
#include "common.h"

#ifdef XT_GNU_C
#define XT_PEEK(word) __atomic_load_n(&(word), __ATOMIC_RELAXED)
#define XT_PUBLISH(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELAXED)
#else
#define XT_PEEK(word) (*(volatile size_t *)&(word))
#define XT_PUBLISH(word, value) (*(volatile size_t *)&(word) = (value))
#endif

#endif
