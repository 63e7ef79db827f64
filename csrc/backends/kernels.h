/* The loops that each backend compiles for its own processor. All give the same bits. */
#ifndef XT_KERNELS_H
#define XT_KERNELS_H
#include "common.h"

/* What the gamma tests write in place of a value. */
#define XT_GAMMA_REJECTED (-1.0)
#define XT_GAMMA_ABANDONED (-2.0) /* the attempt ended before its third uniform */
#define XT_GAMMA_UNDECIDED (-3.0) /* by the cheap test */

typedef void xt_gamma_test(const double *gaussians, const double *uniforms, double d, double c,
                           double *out, size_t count);

#define XT_LEMIRE_GROUP 64

/* libm's functions over arrays. XT_SQUARE and XT_ROOT are pow by 2 and by 1/2. */
typedef enum {
    XT_LOG,
    XT_EXP,
    XT_POW,
    XT_SQUARE,
    XT_ROOT,
    XT_LOG1P,
    XT_EXPM1,
    XT_COS,
    XT_SINCOS,
    XT_ACOS,
    XT_FUNCTIONS
} xt_function;

#define XT_LIBM_GROUP 8
#define XT_LIBM_BATCH 256

/* Takes whole groups, up to a batch. Lists the inputs that it leaves to libm, and counts them. */
typedef size_t xt_libm_kernel(const double *x, double *second, double *out, size_t count,
                              bool fuses, uint16_t *left);

typedef struct {
    const char *name;
    bool has_avx2; /* with FMA, BMI1 and BMI2; see hot_loop.h */

    /* Makes whole blocks of XT_BLOCK words or uniforms. NULL where there are no lanes. */
    void (*xoshiro_blocks)(uint64_t s[4], char *out, size_t blocks, bool uniform);
    size_t xoshiro_stretch;

    void (*mt_twist)(uint32_t *block);
    void (*mt_twist_and_temper)(uint32_t *block, char *out);
    void (*mt_temper)(const uint32_t *words, char *out, size_t count);
    /* Makes a 64-bit word or a uniform from each of `count` pairs of untempered words. */
    void (*mt_pairs)(const uint32_t *words, char *out, size_t count, bool uniform);

    void (*top24)(const uint32_t *words, float *out, size_t count);
    void (*affine)(double *values, size_t count, double shift, double scale);
    void (*affine32)(float *values, size_t count, float shift, float scale);
    /* Scales words into integers of 4 or 8 bytes, up to the first group of XT_LEMIRE_GROUP that
     * holds a rejection or is incomplete. Returns how many it made. */
    size_t (*lemire_groups)(const uint32_t *words, size_t count, uint32_t span, uint32_t threshold,
                            uint64_t low, void *out, size_t value_size);

    /* Each of `count` values takes two uniforms. */
    void (*gaussian)(const double *uniforms, double *out, size_t count);
    void (*complex_gaussian)(const double *uniforms, double *out, size_t count);
    xt_gamma_test *gamma_squeeze, *gamma_exact_test; /* the cheap test and the exact one */
    /* Multiplies each value by (1 - u)^exponent. */
    void (*gamma_shrink)(const double *uniforms, double exponent, double *values, size_t count);

    xt_libm_kernel *libm[XT_FUNCTIONS]; /* NULL where libm itself is called */
} xt_kernel_table;

/* The backend in use. */
extern xt_kernel_table xt_kernels;

#endif
