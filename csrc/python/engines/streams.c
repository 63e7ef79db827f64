/* The fast methods of Streams: the engines' draws, with one row of the output for each trial. */
#include "streams.h"
#include "python/arrays/deliver.h"
#include "python/arrays/shuffles.h"

/* The slot holds a pair: the lock, and an array of xt_xoshiro. */
XT_INLINE bool locate(PyObject *self, const Binding *binding, Access *access) {
    PyObject *pair = *field_at(self, binding->offset);
    if (!pair || !PyTuple_CheckExact(pair) || PyTuple_GET_SIZE(pair) != 2)
        return false;
    PyObject *lock = PyTuple_GET_ITEM(pair, 0);
    PyArrayObject *states = (PyArrayObject *)PyTuple_GET_ITEM(pair, 1);
    if (!Py_IS_TYPE(lock, &lock_type) || !PyArray_CheckExact(states) || !PyArray_ISCARRAY(states) ||
        PyArray_ITEMSIZE(states) != sizeof(xt_xoshiro))
        return false;
    open_access(access, (xt_engine){XT_XOSHIRO256, NULL, NULL}, lock, (PyObject *)states);
    return true;
}

XT_INLINE size_t trials_of(const Call *call) {
    return (size_t)PyArray_SIZE((PyArrayObject *)call->access.owner);
}

static bool fill_rows(Call *call, const xt_draw *draw, void *out, size_t count, size_t workers) {
    xt_fill fill;
    xt_start_stream_fill(&fill, draw, out, PyArray_DATA((PyArrayObject *)call->access.owner),
                         trials_of(call), count / xt_max(trials_of(call), 1), workers);
    return run_job(&call->access, &fill.job, false);
}

static PyObject *distribution_body(Call *call) {
    xt_draw draw;
    Target target;
    size_t workers;
    if (!start_draw(call, true, &draw, &target) || !read_scalar_parameters(call, &draw) ||
        !read_workers(target.workers, &workers))
        return PASS;
    PyArrayObject *array = target_array(&target, (npy_intp)trials_of(call), NULL);
    if (!array || (PyObject *)array == PASS)
        return (PyObject *)array;
    draw.distribution->prepare(&draw, 0);
    if (!fill_rows(call, &draw, PyArray_DATA(array), (size_t)PyArray_SIZE(array), workers))
        Py_CLEAR(array);
    return (PyObject *)array;
}

ENTRY(distribution_entry, locate, distribution_body)

METHOD(fill_bytes, locate, "fill_bytes", .signature = {{"buffer", XT_REQUIRED}, XT_NAMED_WORKERS},
       .doc = "Fill each buffer[i] with raw bytes of trial i's stream.") {
    Py_buffer view;
    xt_draw draw;
    size_t workers;
    if (!read_workers(call->arg[1], &workers) || !view_plain_bytes(call->arg[0], &view, &draw))
        return PASS;
    PyObject *result = !view.ndim || (size_t)view.shape[0] != trials_of(call) ? PASS
                       : fill_rows(call, &draw, view.buf, (size_t)view.len, workers)
                           ? Py_NewRef(Py_None)
                           : NULL;
    PyBuffer_Release(&view);
    return result;
}

METHOD(shuffle, locate, "shuffle", .signature = {{"items", XT_REQUIRED}, XT_NAMED_WORKERS},
       .doc = "Shuffle each items[i] in place, along its first axis, with trial i's stream.") {
    PyArrayObject *items = (PyArrayObject *)call->arg[0];
    size_t workers;
    if (!items || !read_workers(call->arg[1], &workers) || !PyArray_CheckExact(items) ||
        PyArray_NDIM(items) != 2 || PyArray_TYPE(items) != NPY_INT64 || !PyArray_ISCARRAY(items) ||
        (size_t)PyArray_DIM(items, 0) != trials_of(call) ||
        PyArray_DIM(items, 1) > INT64_C(1) << 32)
        return PASS;
    xt_draw draw;
    xt_prepare_row_shuffle(&draw, PyArray_DATA(items), (size_t)PyArray_DIM(items, 1));
    return fill_rows(call, &draw, PyArray_DATA(items), (size_t)PyArray_SIZE(items), workers)
               ? Py_NewRef(Py_None)
               : NULL;
}

const Family streams_family = {"streams", (const Method *const[]){&shuffle, &fill_bytes, NULL},
                               our_distributions, distribution_entry, NULL};
