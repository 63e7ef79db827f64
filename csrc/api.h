/* Everything that Python may call. build.py gives this file to cffi, less its other # lines,
 * so it holds only plain declarations and integer constants. */
#ifndef XT_API_H
#define XT_API_H
#include <stddef.h>
#include <stdint.h>

/* Engines */

#define XT_MT_WORDS 624
#define XT_MT_DEGREE 19937
#define XT_MT_POLYNOMIAL_LIMBS 312

typedef struct {
    uint64_t s[4];
    uint32_t half; /* the high half of a word whose low half next_u32 gave; 0 unless has_half */
    uint32_t has_half;
} xt_xoshiro;

typedef struct {
    /* 624 words in standard order, then room for a copy of the first 16, which lets the
     * vector twist read past the end instead of wrapping. */
    uint32_t block[640];
    uint32_t pos; /* words already used */
} xt_mt;

/* An MT19937 if mt is set, else a xoshiro256**. */
typedef struct {
    xt_mt *mt;
    xt_xoshiro xoshiro;
} xt_engine;

void xt_xoshiro_seed(xt_xoshiro *state, uint64_t seed);
/* steps is a 256-bit little-endian number. */
void xt_xoshiro_advance(xt_xoshiro *state, const uint8_t steps[32]);

void xt_mt_seed_2002(xt_mt *state, uint32_t seed);
void xt_mt_seed_1998(xt_mt *state, uint32_t seed);
void xt_mt_seed_by_array(xt_mt *state, const uint32_t *key, size_t length);
/* Twists the block `times` times and leaves pos at 0. */
void xt_mt_refresh(xt_mt *state, size_t times);
/* Turns x^e into x^(256 e + digit), modulo the characteristic polynomial. */
void xt_mt_extend_power(uint64_t power[XT_MT_POLYNOMIAL_LIMBS], uint8_t digit);
/* Given x^e, moves the block on by e words. Only a refresh makes the low bits of word 0 right. */
void xt_mt_apply_power(xt_mt *state, const uint64_t power[XT_MT_POLYNOMIAL_LIMBS]);

/* Draws. Each float32 sampler directly follows its float64 one. */

typedef enum {
    XT_U32,
    XT_U64,
    XT_BYTES,
    XT_UNIFORM,
    XT_UNIFORM32,
    XT_GAUSSIAN,
    XT_COMPLEX_GAUSSIAN,
    XT_GAMMA,
    XT_BELOW,
    XT_BIT,
    XT_SHUFFLE,
    /* NumPy's algorithms */
    XT_U32_BYTES,
    XT_ZIGGURAT_NORMAL,
    XT_ZIGGURAT_NORMAL32,
    XT_ZIGGURAT_EXPONENTIAL,
    XT_ZIGGURAT_EXPONENTIAL32,
    XT_ZIGGURAT_GAMMA,
    XT_ZIGGURAT_GAMMA32,
    XT_POLAR_NORMAL,
    XT_LEMIRE_INTEGER,
    XT_MASKED_INTEGER,
    XT_BOOL,
    XT_MASKED_SHUFFLE
} xt_sampler;

/* A sampler with its parameters. Each sampler reads only the fields that it needs. */
typedef struct {
    xt_sampler sampler;
    size_t value_size; /* bytes of output a value; 0 for a shuffle, whose values are swaps */
    /* A floating-point value x becomes shift + scale x. Only a shift of -0.0 changes nothing. */
    double shift, scale;
    double shape;
    uint64_t low, range; /* integers run from low to low + range, modulo 2^64 */
    /* A shuffle moves items of item_size bytes that lie stride bytes apart, and leaves its last
     * `postponed` swaps to a later call. */
    size_t item_size;
    ptrdiff_t stride;
    size_t postponed;
} xt_draw;

/* Gives engines[i] `count` values to write at out + i row_stride. */
void xt_fill_rows(xt_engine *engines, size_t rows, const xt_draw *draw, char *out,
                  size_t row_stride, size_t count);

/* Streams */

uint64_t xt_fnv1a64(const uint8_t *bytes, size_t length);
void xt_seed_streams(xt_engine *engines, uint64_t base, uint64_t name_hash, uint64_t condition,
                     const uint64_t *trials, size_t count);

/* Backends */

/* The backends that this processor runs, slowest first; NULL after the last. */
const char *xt_usable_backend(size_t index);
/* Must come before any draw or jump, and not during one. Returns 0 for an unusable name. */
int xt_use_backend(const char *name);
const char *xt_current_backend(void);

/* For tests and benchmarks */

typedef enum { XT_LOG, XT_SIN, XT_COS, XT_POW } xt_function;

/* The backend's ln x, sin or cos of the double nearest 2 pi x, or x^y. */
void xt_evaluate(xt_function function, const double *x, double y, double *out, size_t count);
/* A plain store loop: the machine's limit for any fill. */
void xt_store_loop(double *out, size_t count);

/* Adds the functions and the type of python/ to xotwist._native. Returns 0 on failure. */
int xt_register(void);

#endif
