/* What numba's compiled code calls, by name. build.py gives this file to cffi.
 *
 * Kernels in numba's disk cache outlive an upgrade. So a change to a signature here, or to the
 * struct, needs new names. */
#ifndef XT_NUMBA_API_H
#define XT_NUMBA_API_H
#include <stddef.h>
#include <stdint.h>

/* A Xoshiro256 in compiled code. While Python has it too, both draw from the object's state. */
typedef struct {
    void *owner; /* the Python object, or NULL */
    void *state; /* an xt_xoshiro: the owner's, or the one in `room` */
    uint64_t seed;
    uint64_t room[5];
} xt_numba_engine;

void xt_numba_seed(xt_numba_engine *engine, uint64_t seed);
uint64_t xt_numba_stream_seed(uint64_t base, uint64_t name_hash, uint64_t condition,
                              uint64_t trial);
uint64_t xt_numba_member_seed(uint64_t seed, uint64_t index);

/* Names are `length` bytes, or code points of `width` bytes each. Surrogates have no UTF-8. */
uint64_t xt_numba_hash_bytes(const void *bytes, size_t length);
uint64_t xt_numba_hash_text(const void *text, size_t length, size_t width);
int xt_numba_has_surrogate(const void *text, size_t length, size_t width);

uint32_t xt_numba_next_u32(xt_numba_engine *engine);
float xt_numba_uniform32(xt_numba_engine *engine);
double xt_numba_phase(xt_numba_engine *engine);
double xt_numba_gaussian(xt_numba_engine *engine);

/* These write a value and return 0, or draw nothing and return the place of a bad parameter,
 * counted from 1. The checks are here because a kernel's fastmath would drop those for NaN. */
int xt_numba_below(xt_numba_engine *engine, void *out, int64_t n);
int xt_numba_complex_gaussian(xt_numba_engine *engine, void *out, double variance);
int xt_numba_gamma(xt_numba_engine *engine, void *out, double shape, double scale);

/* The tables of Generator's two ziggurats, by layer: 512 for the normal, 256 for the other. */
extern const uint64_t *xt_numba_normal_edges, *xt_numba_exponential_edges;
extern const double *xt_numba_normal_widths, *xt_numba_exponential_widths;
/* a * b + c, rounded once. Under fastmath, LLVM may split or regroup an fma that it can see. */
double xt_numba_fused(double a, double b, double c);

#endif
