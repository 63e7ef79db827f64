/* NumPy's float64 samplers, from 64-bit words. */
#include <math.h>
#include <stdint.h>

typedef double real;
typedef uint64_t word;
typedef int64_t signed_word;

#define NAMED(step) step
#define next_word xt_next_u64
#define fill_words xt_fill_u64
#define uniform_of xt_uniform_of
#define real_exp exp
#define real_log log
#define real_log1p log1p
#define real_pow pow
#define real_sqrt sqrt

#define NORMAL_POSITIONS (UINT64_C(1) << 52)
#define EXPONENTIAL_POSITIONS (UINT64_C(1) << 53)
#define EXPONENTIAL_UNUSED_BITS 3

#include "ziggurat64_tables.h"

#include "ziggurat.h"
