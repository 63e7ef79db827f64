/* The ziggurats in float64, from 64-bit words. */
#ifndef XT_ZIGGURAT64_H
#define XT_ZIGGURAT64_H
#include "samplers/numpy/host.h"

typedef double real;
typedef uint64_t word;
typedef int64_t signed_word;

#define read_word xt_read_u64
#define read_uniform xt_read_uniform
#define real_exp exp
#define real_log1p log1p
#define real_mad xt_mad

#define NORMAL_POSITIONS (UINT64_C(1) << 52)
#define EXPONENTIAL_POSITIONS (UINT64_C(1) << 53)
#define EXPONENTIAL_UNUSED_BITS 3

#include "ziggurat64_tables.h"

#include "ziggurat.h"

#endif
