/* NumPy's float32 samplers, from 32-bit words. */
#include <math.h>
#include <stdint.h>

typedef float real;
typedef uint32_t word;
typedef int32_t signed_word;

#define NAMED(step) step##32
#define next_word xt_next_u32
#define fill_words xt_fill_u32
#define uniform_of(engine, bits) xt_top24(bits)
#define real_exp expf
#define real_log logf
#define real_log1p log1pf
#define real_pow powf
#define real_sqrt sqrtf

#define NORMAL_POSITIONS (UINT32_C(1) << 23)
#define EXPONENTIAL_POSITIONS (UINT32_C(1) << 23)
#define EXPONENTIAL_UNUSED_BITS 1

#include "ziggurat32_tables.h"

#include "ziggurat.h"
