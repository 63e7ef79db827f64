/* What kernels call for numba's own generators, by name. build.py gives this file to cffi.
 *
 * A kernel counts the words that it takes from the Twister in its `tally`, but only while
 * xt_numba_host.counts is set. */
#ifndef XT_NUMBA_HOST_API_H
#define XT_NUMBA_HOST_API_H
#include <stddef.h>
#include <stdint.h>

/* The layout of numba's rnd_state_t. */
typedef struct {
    uint32_t used, block[624];
    int32_t has_spare;
    double spare;
    int32_t is_seeded;
} xt_numba_twister;

typedef struct {
    int counts;
    /* numba's own look-ups of this thread's Twisters, which seed them if need be. */
    xt_numba_twister *(*find_np_twister)(void), *(*find_py_twister)(void);
} xt_numba_settings;

extern xt_numba_settings xt_numba_host;

/* These three stand in for functions of numba's. */
xt_numba_twister *xt_numba_np_twister(void);
xt_numba_twister *xt_numba_py_twister(void);
void xt_numba_twist(xt_numba_twister *twister);

void xt_numba_counted_twist(xt_numba_twister *twister, size_t *tally);
double xt_numba_uniform_across_blocks(xt_numba_twister *twister, size_t *tally);

typedef enum {
    XT_NUMBA_RANDOM,
    XT_NUMBA_UNIFORM,
    XT_NUMBA_STANDARD_NORMAL,
    XT_NUMBA_NORMAL,
    XT_NUMBA_EXPONENTIAL,
    XT_NUMBA_INT64,        /* takes low and high, which is excluded */
    XT_NUMBA_OFFSET_INT64, /* takes low and a range, and includes low + range */
    XT_NUMBA_OFFSET_INT32
} xt_numba_array;

/* Fills an array as numba's loop would, or returns 0 and draws nothing. The state is a bit
 * generator's, or without a next_uint64 an xt_numba_twister. */
int xt_numba_fill(xt_numba_array kind, void *state, void *next_uint64, const void *parameters,
                  void *out, size_t count, size_t *tally);

#endif
