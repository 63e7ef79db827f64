/* The x86 intrinsics. Before version 19, clang-cl leaves out those that the whole build may not
 * assume, even for functions that name their own target. */
#include <immintrin.h>
#ifdef _MSC_VER
// clang-format off
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
#include <avx512fintrin.h>
#include <avx512dqintrin.h>
// clang-format on
#endif

#define LOAD_TWO_PAIRS(low, high) \
    _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(low)), _mm_loadu_pd(high), 1)
