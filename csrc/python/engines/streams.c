/* The fast methods of Streams: the engines' draws, with one row of the output for each trial. */
#include "methods.h"

#include "fill/streams.h"

/* The slot holds a pair: the lock, and an array of xt_xoshiro. */
XT_INLINE bool locate(Call *call) {
    PyObject *pair = *field_at(call->self, call->binding->slot);
    if (!pair || !PyTuple_CheckExact(pair) || PyTuple_GET_SIZE(pair) != 2)
        return expect(call, UNKNOWN_STATE, NO_PLACE, false);
    PyObject *lock = PyTuple_GET_ITEM(pair, 0);
    PyArrayObject *states = (PyArrayObject *)PyTuple_GET_ITEM(pair, 1);
    if (!Py_IS_TYPE(lock, &lock_type) || !PyArray_CheckExact(states) || !PyArray_ISCARRAY(states) ||
        PyArray_ITEMSIZE(states) != sizeof(xt_xoshiro))
        return expect(call, UNKNOWN_STATE, NO_PLACE, false);
    open_access(&call->access, (xt_engine){XT_XOSHIRO256, NULL, NULL}, (PyObject *)states, lock,
                &our_lock_kind);
    return true;
}

static PyObject *streams_entry(PyObject *self, PyObject *const *args, Py_ssize_t count,
                               PyObject *keywords, Binding *binding) {
    return run_body(locate, self, args, count, keywords, binding);
}

XT_INLINE size_t trials_of(const Call *call) {
    return (size_t)PyArray_SIZE((PyArrayObject *)call->access.owner);
}

static bool fill_rows(Call *call, const xt_draw *draw, void *out, size_t count, int64_t workers) {
    xt_workers chosen;
    if (!choose_workers(workers, (double)count * xt_nanoseconds_of(draw), &chosen))
        return false;
    xt_stream_fill fill;
    xt_start_stream_fill(&fill, draw, out, PyArray_DATA((PyArrayObject *)call->access.owner),
                         trials_of(call), count / xt_max(trials_of(call), 1), chosen);
    return run_job(&call->access, &fill.fill.job, RELEASE_GIL);
}

static PyObject *draw_distribution(Call *call) {
    xt_draw draw;
    Target target;
    int64_t workers;
    if (!start_draw(call, true, &draw, &target) || !read_scalar_parameters(call, &draw) ||
        !read_workers_of(call, &workers))
        return PASS;
    PyArrayObject *array = target_array(call, &target, (npy_intp)trials_of(call), NULL);
    if (!array || (PyObject *)array == PASS)
        return (PyObject *)array;
    draw.distribution->prepare(&draw, 0);
    if (!fill_rows(call, &draw, PyArray_DATA(array), (size_t)PyArray_SIZE(array), workers))
        Py_CLEAR(array);
    return (PyObject *)array;
}

static PyObject *fill_bytes(Call *call) {
    Py_buffer view;
    xt_draw draw;
    int64_t workers;
    if (!read_workers_of(call, &workers) || !view_plain_bytes(call, &view, &draw))
        return PASS;
    PyObject *result =
        !view.ndim || (size_t)view.shape[0] != trials_of(call) ? decline(call, UNUSUAL_SHAPES, 0)
        : fill_rows(call, &draw, view.buf, (size_t)view.len, workers) ? Py_NewRef(Py_None)
                                                                      : NULL;
    PyBuffer_Release(&view);
    return result;
}

static PyObject *shuffle(Call *call) {
    PyArrayObject *items = (PyArrayObject *)call->arg[0];
    int64_t workers;
    if (!read_workers_of(call, &workers) ||
        !expect_argument(call, 0,
                         items && PyArray_CheckExact(items) && PyArray_NDIM(items) == 2 &&
                             PyArray_TYPE(items) == NPY_INT64 && PyArray_ISCARRAY(items) &&
                             (size_t)PyArray_DIM(items, 0) == trials_of(call) &&
                             PyArray_DIM(items, 1) <= INT64_C(1) << 32))
        return PASS;
    xt_draw draw;
    xt_prepare_row_shuffle(&draw, PyArray_DATA(items), (size_t)PyArray_DIM(items, 1));
    return fill_rows(call, &draw, PyArray_DATA(items), (size_t)PyArray_SIZE(items), workers)
               ? Py_NewRef(Py_None)
               : NULL;
}

const Family streams_family = {"streams", streams_entry, NULL, xt_our_distributions,
                               draw_distribution};

const Method streams_methods[] = {
    {&streams_family, "shuffle", shuffle, SIGNATURE({"items", XT_REQUIRED}, XT_NAMED_WORKERS),
     .doc = "Shuffle each items[i] in place, along its first axis, with trial i's stream."},
    {&streams_family, "fill_bytes", fill_bytes,
     SIGNATURE({"buffer", XT_REQUIRED}, XT_NAMED_WORKERS),
     .doc = "Fill each buffer[i] with raw bytes of trial i's stream."},
    {0},
};
