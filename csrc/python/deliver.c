#include "deliver.h"
#include "distributions/table.h"

static bool takes_values(PyArrayObject *out, const Target *target) {
    return PyArray_TYPE(out) == target->type && PyArray_ISBEHAVED(out) &&
           (PyArray_FLAGS(out) & target->orders);
}

PyArrayObject *target_array(const Target *target, npy_intp rows, const Shape *unsized) {
    Shape shape;
    shape.axes = 0;
    if (target->size && !read_shape(target->size, &shape))
        return (PyArrayObject *)PASS;
    if (rows >= 0) {
        memmove(shape.lengths + 1, shape.lengths, (size_t)shape.axes++ * sizeof(npy_intp));
        shape.lengths[0] = rows;
    }
    if (!target->out) {
        const Shape *chosen = unsized && !target->size ? unsized : &shape;
        return (PyArrayObject *)PyArray_SimpleNew(chosen->axes, chosen->lengths, target->type);
    }
    PyArrayObject *out = (PyArrayObject *)target->out;
    bool fits = PyArray_Check(out) && takes_values(out, target) &&
                (target->size ? has_shape(out, &shape)
                              : rows < 0 || (PyArray_NDIM(out) && PyArray_DIM(out, 0) == rows));
    return (PyArrayObject *)(fits ? Py_NewRef(out) : PASS);
}

bool run_draw(Call *call, xt_draw *draw, void *out, size_t count, size_t workers) {
    xt_fill fill;
    xt_start_fill(&fill, draw, out, count, workers);
    bool ok = run_job(&call->access, &fill.job, false);
    if (draw->table)
        free(draw->table);
    return ok;
}

static PyObject *deliver_number(Call *call, xt_draw *draw) {
    union {
        double parts[2];
        float single;
        uint32_t half;
        xt_number number;
    } value;
    draw->distribution->prepare(draw, 1);
    /* Nearly always, one step makes the value. */
    if (!enter(&call->access))
        return NULL;
    size_t made = xt_finished_step(&call->access.source, draw, &value, 1);
    leave(&call->access);
    if (call->access.source.stopped ||
        ((!made || draw->table) && !run_draw(call, draw, &value, 1 - made, 1)))
        return NULL;
    switch (draw->distribution->type) {
    case XT_FLOAT64:
        return PyFloat_FromDouble(value.number.real);
    case XT_FLOAT32:
        return PyFloat_FromDouble(value.single);
    case XT_COMPLEX128:
        return PyComplex_FromDoubles(value.parts[0], value.parts[1]);
    case XT_INT64:
        return PyLong_FromLongLong(value.number.whole);
    default:
        return PyLong_FromUnsignedLongLong(draw->value_size == 8 ? value.number.bits : value.half);
    }
}

PyObject *deliver(Call *call, xt_draw *draw, const Target *target) {
    size_t workers = 1;
    if (target->workers && !read_workers(target->workers, &workers))
        return PASS;
    if (!target->size && !target->out)
        return deliver_number(call, draw);
    PyArrayObject *array = target_array(target, -1, NULL);
    if (!array || (PyObject *)array == PASS)
        return (PyObject *)array;
    const size_t count = (size_t)PyArray_SIZE(array);
    draw->distribution->prepare(draw, count);
    if (!run_draw(call, draw, PyArray_DATA(array), count, workers))
        Py_CLEAR(array);
    return (PyObject *)array;
}

PyObject *deliver_bytes(Call *call, Py_ssize_t length) {
    xt_draw draw;
    xt_start_draw(&draw, &xt_u32_bytes, 0);
    xt_u32_bytes.prepare(&draw, (size_t)length);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, length);
    if (bytes && !run_draw(call, &draw, PyBytes_AS_STRING(bytes), (size_t)length, 1))
        Py_CLEAR(bytes);
    return bytes;
}

XT_INLINE bool is_text(PyObject *arg, const char *text) {
    return PyUnicode_CheckExact(arg) && PyUnicode_CompareWithASCIIString(arg, text) == 0;
}

bool start_draw(const Call *call, bool is_engine, xt_draw *draw, Target *target) {
    static const int TYPES[] = {NPY_DOUBLE, NPY_FLOAT,  NPY_CDOUBLE,
                                NPY_INT64,  NPY_UINT64, NPY_UINT32};
    const Binding *binding = call->binding;
    const xt_distribution *row = binding->method.distribution;
    PyObject *dtype = call->arg[binding->dtype_at], *method = call->arg[binding->method_at];
    /* NumPy refuses a Fortran-ordered `out` where the sampler itself has parameters. */
    *target = target_of(call, 0, is_engine || row->sampled ? NPY_ARRAY_C_CONTIGUOUS : EITHER_ORDER);
    if (method && !is_text(method, "zig") && !(is_text(method, "inv") && (row = row->inverse)))
        return false;
    int precision = NPY_DOUBLE;
    if (dtype && !(is_engine && dtype == Py_None))
        precision = read_dtype(dtype, NPY_DOUBLE);
    else if (is_engine && row->float32 && target->out && PyArray_Check(target->out))
        precision = PyArray_TYPE((PyArrayObject *)target->out);
    if (precision != NPY_DOUBLE && !(precision == NPY_FLOAT && (row = row->float32)))
        return false;
    xt_start_draw(draw, row, binding->variant);
    target->type = TYPES[row->type];
    return true;
}

bool read_scalar_parameters(const Call *call, xt_draw *draw) {
    const Binding *binding = call->binding;
    const xt_distribution *row = draw->distribution;
    xt_number *given = draw->parameters;
    for (int i = 0; i < row->parameter_count; i++) {
        PyObject *arg = call->arg[binding->parameter_at[i]];
        given[i] = binding->defaults[i];
        bool plain = !arg                   ? !binding->required[i]
                     : row->limits[i].whole ? read_integer(arg, &given[i].whole)
                                            : read_real(arg, &given[i].real);
        if (!plain || !xt_within(&row->limits[i], given[i]))
            return false;
    }
    return !row->agree || row->agree((xt_column[]){{given, 0}, {given + 1, 0}, {given + 2, 0}}, 1);
}
