/* Stands in for Microsoft's header, with the parts that csrc/shared_words.h uses. */
#define __int64 long
#define _InterlockedOr64(word, bits) __atomic_fetch_or(word, bits, __ATOMIC_SEQ_CST)
#define _InterlockedExchange64(word, value) __atomic_exchange_n(word, value, __ATOMIC_SEQ_CST)
#define _InterlockedExchangeAdd64(word, amount) __atomic_fetch_add(word, amount, __ATOMIC_SEQ_CST)
