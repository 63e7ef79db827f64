/* What Python may call through cffi. build.py gives cffi this file less its other # lines, so it
 * holds only plain declarations and integer constants. */
#ifndef XT_API_H
#define XT_API_H
#include <stddef.h>
#include <stdint.h>

/* Engines */

typedef enum {
    XT_XOSHIRO256,
    XT_MT19937,
    XT_PCG64,
    XT_PCG64DXSM,
    XT_SFC64,
    XT_PHILOX,
    XT_ENGINE_KINDS
} xt_engine_kind;

/* The high half of a 64-bit word whose low half was drawn. `value` goes stale, as in NumPy. */
typedef struct {
    int32_t waiting;
    uint32_t value;
} xt_half;

/* The state of a Philox, as NumPy lays it out. */
typedef struct {
    uint64_t *counter, *key; /* four words, the lowest first, and two */
    int32_t used;            /* of the latest block */
    uint64_t block[4];
    xt_half half;
} xt_philox;

/* A view of a state, which may be ours or lie inside an object of NumPy or CPython. */
typedef struct {
    xt_engine_kind kind;
    void *words;
    void *cursor; /* the Twister's uint32_t count of used words, or else an xt_half */
} xt_engine;

typedef struct {
    uint64_t s[4];
    xt_half half;
} xt_xoshiro;

#define XT_MT_WORDS 624
#define XT_MT_DEGREE 19937
#define XT_MT_POLYNOMIAL_LIMBS 312
/* Up to here, twisting block after block is quicker than a jump. */
#define XT_MT_MOST_TWISTS 4000

typedef struct {
    uint32_t block[624];
    uint32_t pos;
} xt_mt;

/* These take memory of any alignment. */
void xt_fill_u32(const xt_engine *engine, void *out, size_t count);
void xt_fill_u64(const xt_engine *engine, void *out, size_t count);

void xt_xoshiro_seed(xt_xoshiro *state, uint64_t seed);
/* steps is a 256-bit little-endian number. */
void xt_xoshiro_advance(uint64_t s[4], const uint8_t steps[32]);

void xt_mt_seed_2002(xt_mt *state, uint32_t seed);
void xt_mt_seed_1998(xt_mt *state, uint32_t seed);
void xt_mt_seed_by_array(xt_mt *state, const uint32_t *key, size_t length);
void xt_mt_twist(uint32_t *block, size_t times);
/* Turns x^e into x^(256 e + digit), modulo the characteristic polynomial. */
void xt_mt_extend_power(uint64_t power[XT_MT_POLYNOMIAL_LIMBS], uint8_t digit);
/* Given x^e, moves the block on by e words. Only a twist makes the low bits of word 0 right. */
void xt_mt_apply_power(uint32_t *block, const uint64_t power[XT_MT_POLYNOMIAL_LIMBS]);

/* Whether PCG's 128-bit numbers have their high word first. It depends on NumPy's compiler. */
extern int xt_pcg_high_first;

/* Streams */

uint64_t xt_fnv1a64(const uint8_t *bytes, size_t length);
void xt_seed_streams(xt_xoshiro *states, uint64_t base, uint64_t name_hash, uint64_t condition,
                     const uint64_t *trials, size_t count);

/* The installed NumPy */

/* A bit generator is known by its next_uint64. The offset is from the `state` of its bitgen_t. */
typedef struct {
    xt_engine_kind kind;
    int points_to_words; /* rather than starts with them */
    size_t cursor_offset;
    void *next_uint64;
} xt_state_layout;

typedef struct {
    xt_state_layout bit_generators[8]; /* those that were proved; the last is empty */
    int fuses; /* whether its compiler fused multiplications with additions */
    /* Its own samplers, by the names under which it exports them. They decide close cases. */
    void *random_poisson, *random_binomial;
} xt_numpy_build;

extern xt_numpy_build xt_numpy;

/* Tests set this, and long steps then go on as if memory had run out. */
extern int xt_refuses_large_buffers;

/* Threads. Tests shrink the settings, to reach the joins with small fills. */

#define XT_MOST_THREADS 256

typedef struct {
    double least_nanoseconds;                /* of work, for each thread that shares it */
    size_t longest_stretch, longest_lead_in; /* in values */
    size_t stack_bytes;
    const char *system_root; /* goes before the paths of /proc and /sys */
} xt_thread_settings;

/* Totals for the process. */
typedef struct {
    size_t started, shared_fills, joins, failed_joins;
    double shared_seconds;  /* from the call for helpers to the end of their work */
    double ordered_seconds; /* the part of those in which work had to be done in order */
} xt_thread_totals;

extern xt_thread_settings xt_threading;
xt_thread_totals xt_threads_so_far(void);
void xt_forget_busy_cores(void);
void xt_empty_pool(void); /* ends the helper threads, and forgets the busy cores too */
size_t xt_usable_processors(void);
size_t xt_cpu_quota(void); /* in processors, rounded up, or SIZE_MAX */

/* Backends */

/* The backends that this processor runs, slowest first; NULL after the last. */
const char *xt_usable_backend(size_t index);
/* Must come before any draw or jump, and not during one. Returns 0 for an unusable name. */
int xt_use_backend(const char *name);
const char *xt_current_backend(void);

/* Switches off each of the backend's vector functions that may not give this libm's bits. */
void xt_check_libm(void);
/* The names of the vector functions that are still on; NULL after the last. */
const char *xt_vector_function(size_t index);

#endif
