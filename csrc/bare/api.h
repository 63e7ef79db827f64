/* The draws of NumPy's Generator on the bare state of an engine, with no Python object and no lock.
 * build.py gives this file to cffi.
 *
 * Kernels in numba's disk cache outlive an upgrade. So a change to xt_bare_draw, to the constants
 * or to a method's first field needs new names. */
#ifndef XT_BARE_API_H
#define XT_BARE_API_H
#include "common.h"

/* Kernels read a method's first field, a size_t. It is 0 until the method is enabled, and then one
 * of these two, for whether the installed NumPy fuses a * b + c. */
typedef struct xt_bare_method xt_bare_method;
#define XT_BARE_ROUNDS_ONCE 1
#define XT_BARE_ROUNDS_TWICE 2

/* Null for a name that Generator lacks. The method declines every draw until it is enabled. */
xt_bare_method *xt_bare_method_named(const char *name);
/* For a method that passed the self-check, with the variant that matches the installed NumPy. */
void xt_enable_bare_method(xt_bare_method *method, int variant);
int xt_is_bare_method_enabled(const xt_bare_method *method);

/* The flags of a draw's `form`. For `integers` the form is a value's size, or 0 for bools. */
#define XT_BARE_FLOAT32 1
#define XT_BARE_INVERSE 2

/* Writes `count` values and returns 1, or declines, draws nothing and returns 0. The parameters are
 * doubles or int64s, as the method's row says. Those of `integers` are its least and its greatest
 * value modulo 2^64, which the caller has checked. */
int xt_bare_draw(const xt_bare_method *method, xt_xoshiro *state, int form, const void *parameters,
                 void *out, size_t count);
int xt_bare_draw_on_twister(const xt_bare_method *method, xt_mt *state, int form,
                            const void *parameters, void *out, size_t count);

#endif
