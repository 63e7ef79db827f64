/* The fast methods of the engines and of mtwist.State. */
#include "arguments.h"
#include "deliver.h"
#include <math.h>

#define PI 0x1.921fb54442d18p+1

static PyObject *draw_into(Core *core, xt_draw draw, int type, PyObject *size, PyObject *out,
                           PyObject *workers) {
    return one_worker(workers) ? deliver(core, &draw, type, size, out, NPY_ARRAY_C_CONTIGUOUS)
                               : PASS;
}

XT_INLINE PyObject *single_word(Core *core, bool wide) {
    uint64_t word;
    return core_next_word(core, wide, &word) ? PyLong_FromUnsignedLongLong(word) : NULL;
}

METHOD(next_u32, "size=None, *, out=None, workers=1") {
    if (absent(arg[0]) && absent(arg[1]))
        return one_worker(arg[2]) ? single_word(core, false) : PASS;
    return draw_into(core, xt_plain_draw(XT_U32, 4), NPY_UINT32, arg[0], arg[1], arg[2]);
}

METHOD(next_u64, "size=None, *, out=None, workers=1") {
    if (absent(arg[0]) && absent(arg[1]))
        return one_worker(arg[2]) ? single_word(core, true) : PASS;
    return draw_into(core, xt_plain_draw(XT_U64, 8), NPY_UINT64, arg[0], arg[1], arg[2]);
}

METHOD(uniform, "size=None, dtype=None, *, out=None, workers=1") {
    PyObject *size = arg[0], *dtype = absent(arg[1]) ? NULL : arg[1], *out = arg[2];
    if (!size && !dtype && !out && !arg[3])
        return deliver_uniform(core);
    int type = read_dtype(dtype, out && PyArray_Check(out) ? PyArray_TYPE((PyArrayObject *)out)
                                                           : NPY_DOUBLE);
    if (type != NPY_DOUBLE && type != NPY_FLOAT)
        return PASS;
    xt_draw draw =
        type == NPY_FLOAT ? xt_plain_draw(XT_UNIFORM32, 4) : xt_plain_draw(XT_UNIFORM, 8);
    return draw_into(core, draw, type, size, out, arg[3]);
}

METHOD(gaussian, "size=None, *, out=None, workers=1") {
    return draw_into(core, xt_plain_draw(XT_GAUSSIAN, 8), NPY_DOUBLE, arg[0], arg[1], arg[2]);
}

METHOD(complex_gaussian, "size=None, *, variance=1.0, out=None, workers=1") {
    xt_draw draw = xt_plain_draw(XT_COMPLEX_GAUSSIAN, 16);
    double variance = 1;
    if (!read_optional_real(arg[1], &variance) || !(variance >= 0 && isfinite(variance)))
        return PASS;
    draw.scale = sqrt(variance);
    return draw_into(core, draw, NPY_CDOUBLE, arg[0], arg[2], arg[3]);
}

METHOD(phase, "size=None, *, out=None, workers=1") {
    xt_draw draw = xt_plain_draw(XT_UNIFORM, 8);
    draw.shift = -PI;
    draw.scale = 2 * PI;
    return draw_into(core, draw, NPY_DOUBLE, arg[0], arg[1], arg[2]);
}

METHOD(gamma, "shape, scale=1.0, size=None, *, out=None") {
    xt_draw draw = xt_plain_draw(XT_GAMMA, 8);
    if (!read_optional_real(arg[0], &draw.shape) || !(draw.shape > 0 && isfinite(draw.shape)) ||
        !read_optional_real(arg[1], &draw.scale) || !(draw.scale >= 0 && isfinite(draw.scale)))
        return PASS;
    return draw_into(core, draw, NPY_DOUBLE, arg[2], arg[3], NULL);
}

METHOD(below, "n, *, size=None, out=None, workers=1") {
    xt_draw draw = xt_plain_draw(XT_BELOW, 8);
    int64_t n;
    if (!read_integer(arg[0], &n) || n < 1 || n > INT64_C(1) << 32)
        return PASS;
    draw.range = (uint64_t)n - 1;
    return draw_into(core, draw, NPY_INT64, arg[1], arg[2], arg[3]);
}

METHOD(bit, "size=None, *, out=None, workers=1") {
    return draw_into(core, xt_plain_draw(XT_BIT, 8), NPY_INT64, arg[0], arg[1], arg[2]);
}

METHOD(shuffle, "items") { return deliver_shuffle(core, XT_PARTNER_BELOW, arg[0]); }

METHOD(fill_bytes, "buffer, *, workers=1") {
    PyObject *buffer = arg[0];
    Py_buffer view;
    if (!buffer || !one_worker(arg[1]) ||
        !(PyByteArray_CheckExact(buffer) ||
          (PyArray_CheckExact(buffer) && PyArray_ISINTEGER((PyArrayObject *)buffer))))
        return PASS;
    if (PyObject_GetBuffer(buffer, &view, PyBUF_WRITABLE | PyBUF_C_CONTIGUOUS) < 0) {
        PyErr_Clear();
        return PASS;
    }
    xt_draw draw = xt_plain_draw(XT_BYTES, 1);
    bool filled = core_fill(core, &draw, view.buf, (size_t)view.len);
    PyBuffer_Release(&view);
    return filled ? Py_NewRef(Py_None) : NULL;
}

Method *engine_methods[] = {
    &next_u32_method,
    &next_u64_method,
    &uniform_method,
    &gaussian_method,
    &phase_method,
    &gamma_method,
    &below_method,
    &bit_method,
    &shuffle_method,
    &fill_bytes_method,
    &complex_gaussian_method,
    NULL,
};

METHOD(lrand, "") { return single_word(core, false); }

METHOD(llrand, "") { return single_word(core, true); }

METHOD(drand, "") {
    uint64_t word;
    return core_next_word(core, false, &word) ? PyFloat_FromDouble((double)word * 0x1p-32) : NULL;
}

METHOD(ldrand, "") {
    uint64_t word;
    if (!core_next_word(core, true, &word))
        return NULL;
    double value = (double)word * 0x1p-64;
    return PyFloat_FromDouble(value < 1 ? value : 1 - 0x1p-53);
}

Method *mtwist_methods[] = {&lrand_method, &llrand_method, &drand_method, &ldrand_method, NULL};
