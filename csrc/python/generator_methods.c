/* The fast methods of xotwist.random.Generator. */
#include "numpy_shared.h"
#include <float.h>

static PyObject *draw_reals(Core *core, xt_draw draw, PyObject *size, PyObject *dtype,
                            PyObject *out) {
    int type, order = draw.sampler == XT_ZIGGURAT_GAMMA ? NPY_ARRAY_C_CONTIGUOUS : EITHER_ORDER;
    if (!read_precision(dtype, &type))
        return PASS;
    if (type == NPY_FLOAT) {
        /* Parameters that float32 cannot hold get the general method's error. */
        if (!(fabs(draw.shift) + draw.scale + draw.shape <= FLT_MAX))
            return PASS;
        draw.sampler = (xt_sampler)(draw.sampler + 1);
        draw.value_size = sizeof(float);
    }
    return deliver(core, &draw, type, size, out, order);
}

METHOD(random, "size=None, dtype='float64', out=None, *, workers=1") {
    if (!one_worker(arg[3]))
        return PASS;
    if (absent(arg[0]) && !arg[1] && absent(arg[2]))
        return deliver_uniform(core);
    return draw_reals(core, xt_plain_draw(XT_UNIFORM, 8), arg[0], arg[1], arg[2]);
}

METHOD(uniform, "low=0.0, high=1.0, size=None, *, dtype='float64', out=None, workers=1") {
    xt_draw draw = xt_plain_draw(XT_UNIFORM, 8);
    if (!one_worker(arg[5]) || !read_uniform_bounds(arg[0], arg[1], &draw))
        return PASS;
    return draw_reals(core, draw, arg[2], arg[3], arg[4]);
}

METHOD(standard_normal, "size=None, dtype='float64', out=None") {
    return draw_reals(core, xt_plain_draw(XT_ZIGGURAT_NORMAL, 8), arg[0], arg[1], arg[2]);
}

METHOD(normal, "loc=0.0, scale=1.0, size=None, *, dtype='float64', out=None") {
    xt_draw draw = xt_plain_draw(XT_ZIGGURAT_NORMAL, 8);
    if (!read_normal_parameters(arg[0], arg[1], &draw))
        return PASS;
    return draw_reals(core, draw, arg[2], arg[3], arg[4]);
}

METHOD(standard_exponential, "size=None, dtype='float64', method='zig', out=None") {
    PyObject *method = arg[2];
    if (method &&
        !(PyUnicode_CheckExact(method) && !PyUnicode_CompareWithASCIIString(method, "zig")))
        return PASS;
    return draw_reals(core, xt_plain_draw(XT_ZIGGURAT_EXPONENTIAL, 8), arg[0], arg[1], arg[3]);
}

METHOD(exponential, "scale=1.0, size=None, *, dtype='float64', out=None") {
    xt_draw draw = xt_plain_draw(XT_ZIGGURAT_EXPONENTIAL, 8);
    if (!read_non_negative(arg[0], &draw.scale))
        return PASS;
    return draw_reals(core, draw, arg[1], arg[2], arg[3]);
}

/* arg holds size, dtype and out. */
static PyObject *draw_gamma(Core *core, PyObject *shape, PyObject *scale, PyObject **arg) {
    xt_draw draw = xt_plain_draw(XT_ZIGGURAT_GAMMA, 8);
    if (!shape || !read_non_negative(shape, &draw.shape) || !isfinite(draw.shape) ||
        !read_non_negative(scale, &draw.scale))
        return PASS;
    return draw_reals(core, draw, arg[0], arg[1], arg[2]);
}

METHOD(standard_gamma, "shape, size=None, dtype='float64', out=None") {
    return draw_gamma(core, arg[0], NULL, arg + 1);
}

METHOD(gamma, "shape, scale=1.0, size=None, *, dtype='float64', out=None") {
    return draw_gamma(core, arg[0], arg[1], arg + 2);
}

METHOD(integers, "low, high=None, size=None, dtype='int64', endpoint=False, *, out=None") {
    if (arg[4] && !PyBool_Check(arg[4]))
        return PASS;
    return numpy_integers(core, XT_LEMIRE_INTEGER, arg, arg[4] == Py_True, arg[5]);
}

METHOD(bytes, "length") {
    return is_exactly(self, &bytes_method) ? numpy_bytes(core, arg[0]) : PASS;
}

METHOD(permutation, "x, axis=0") {
    return !arg[1] && is_exactly(self, &permutation_method) ? numpy_permutation(core, arg[0])
                                                            : PASS;
}

METHOD(shuffle, "x, axis=0") {
    int64_t axis;
    if (arg[1] && !(read_int(arg[1], &axis) && axis == 0))
        return PASS;
    return deliver_shuffle(core, XT_PARTNER_LOW_BITS, arg[0]);
}

Method *generator_methods[] = {
    &random_method,
    &uniform_method,
    &standard_normal_method,
    &normal_method,
    &exponential_method,
    &standard_exponential_method,
    &standard_gamma_method,
    &gamma_method,
    &integers_method,
    &bytes_method,
    &permutation_method,
    &shuffle_method,
    NULL,
};
