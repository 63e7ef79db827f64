/* From a call's arguments to the fill driver, and back to a number or an array. Each function
 * returns PASS for arguments that it does not handle. */
#ifndef XT_DELIVER_H
#define XT_DELIVER_H
#include "arguments.h"
#include "fill/fill.h"

/* NumPy fills a Fortran-ordered `out` in memory order. */
#define EITHER_ORDER (NPY_ARRAY_C_CONTIGUOUS | NPY_ARRAY_F_CONTIGUOUS)

/* Where the values go: `out` if that is given, else a new array if `size` is, else one number. */
typedef struct {
    int type;
    PyObject *size, *out, *workers;
    int orders; /* the contiguity flags, of which `out` needs one */
} Target;

/* Takes size, out and workers from the call, wherever its signature has them. */
XT_INLINE Target target_of(const Call *call, int type, int orders) {
    const Binding *binding = call->binding;
    PyObject *size = call->arg[binding->size_at], *out = call->arg[binding->out_at];
    return (Target){type, absent(size) ? NULL : size, absent(out) ? NULL : out,
                    call->arg[binding->workers_at], orders};
}

/* A new reference to the target's array. With `rows` of at least 0, that is its first axis. Without
 * a size or an `out`, it has the shape `unsized`. */
PyArrayObject *target_array(const Target *target, npy_intp rows, const Shape *unsized);

/* Runs a prepared draw, and frees its table. False means that an exception is set. */
bool run_draw(Call *call, xt_draw *draw, void *out, size_t count, size_t workers);

/* The draw must have its parameters, and is prepared here. */
PyObject *deliver(Call *call, xt_draw *draw, const Target *target);

PyObject *deliver_bytes(Call *call, Py_ssize_t length);

/* Picks the row for the call's dtype and method, and starts its draw. Returns false to pass on. */
bool start_draw(const Call *call, bool is_engine, xt_draw *draw, Target *target);

/* Reads parameters that are all single numbers within their limits. */
bool read_scalar_parameters(const Call *call, xt_draw *draw);

#endif
