/* What the fast methods of Generator and RandomState have in common. */
#ifndef XT_NUMPY_SHARED_H
#define XT_NUMPY_SHARED_H
#include "arguments.h"
#include "deliver.h"
#include <math.h>

/* NumPy fills a Fortran-ordered `out` in memory order. */
#define EITHER_ORDER (NPY_ARRAY_C_CONTIGUOUS | NPY_ARRAY_F_CONTIGUOUS)

/* NumPy refuses -0.0 as well. NaN, which it lets through, is passed on. */
XT_INLINE bool read_non_negative(PyObject *arg, double *value) {
    return read_optional_real(arg, value) && *value >= 0 && !signbit(*value);
}

XT_INLINE bool read_uniform_bounds(PyObject *low, PyObject *high, xt_draw *draw) {
    double upper = 1;
    draw->shift = 0;
    if (!read_optional_real(low, &draw->shift) || !read_optional_real(high, &upper))
        return false;
    draw->scale = upper - draw->shift;
    return isfinite(draw->scale) && !signbit(draw->scale);
}

XT_INLINE bool read_normal_parameters(PyObject *loc, PyObject *scale, xt_draw *draw) {
    draw->shift = 0;
    return read_optional_real(loc, &draw->shift) && read_non_negative(scale, &draw->scale);
}

/* Where NumPy's method calls another through self, only our own class may skip that call. */
XT_INLINE bool is_exactly(PyObject *self, const Method *method) {
    return Py_IS_TYPE(self, method->owner);
}

PyObject *numpy_bytes(Core *core, PyObject *length);
PyObject *numpy_permutation(Core *core, PyObject *length);

/* arg holds low, high, size and dtype. */
PyObject *numpy_integers(Core *core, xt_sampler sampler, PyObject **arg, bool endpoint,
                         PyObject *out);

#endif
