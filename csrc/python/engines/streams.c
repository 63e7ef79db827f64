/* The fast methods of Streams: the engines' draws, with one row of the output for each trial. */
#include "streams.h"
#include "methods.h"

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
                BUSY_IN_OUR_LOCK);
    return true;
}

PyObject *streams_entry(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                        Binding *binding) {
    return run_body(locate, self, args, count, keywords, binding);
}

xt_stream_fill new_stream_fill(const Call *call, xt_draw *draw, const xt_number *parameters) {
    static const xt_number NONE[XT_MOST_PARAMETERS];
    const xt_number *all = parameters ? parameters : NONE;
    return (xt_stream_fill){.draw = draw,
                            .parameters = {{all, 0}, {all + 1, 0}, {all + 2, 0}},
                            .trials = states_of(call),
                            .trial_count = trials_of(call)};
}

bool run_stream_fill(Call *call, xt_stream_fill *fill, int64_t workers) {
    xt_start_stream_fill(fill);
    const bool ran = choose_workers(workers, xt_stream_fill_nanoseconds(fill), &fill->workers) &&
                     run_job(&call->access, &fill->job, RELEASE_GIL);
    xt_release(fill->draw->table);
    return ran && (!fill->lacked_memory || PyErr_NoMemory());
}

/* For a prepared draw without parameters. */
static bool fill_rows(Call *call, xt_draw *draw, void *out, size_t count, int64_t workers) {
    xt_stream_fill fill = new_stream_fill(call, draw, NULL);
    fill.out = out;
    fill.row_length = count / xt_max(fill.trial_count, 1);
    return run_stream_fill(call, &fill, workers);
}

/* An `out` may be the very array of a parameter. Also, another thread may change an array after its
 * check. That is harmless in a finish, and for one value per trial if the row has each_is_safe. */
static bool needs_copy(const xt_distribution *row, int parameter, const Target *target) {
    return target->out || (xt_is_sampled(row, parameter) && (target->size || !row->each_is_safe));
}

static bool read_parameters(Call *call, const ParameterRules *rules, const Target *target,
                            xt_number *numbers, PyArrayObject **arrays, xt_stream_fill *fill) {
    for (int i = 0; i < XT_MOST_PARAMETERS; i++) {
        const int place = rules->places[i];
        if (!call->arg[place] || read_parameter(call->arg[place], rules->whole[i], &numbers[i]))
            continue;
        arrays[i] = contiguous_array_of(call, place, rules->whole[i] ? NPY_INT64 : NPY_DOUBLE);
        if (!arrays[i] || !expect(call, UNUSUAL_SHAPES, place,
                                  PyArray_NDIM(arrays[i]) == 1 &&
                                      (size_t)PyArray_DIM(arrays[i], 0) == fill->trial_count &&
                                      fill->trial_count))
            return false;
        if (needs_copy(fill->draw->distribution, i, target))
            Py_SETREF(arrays[i], (PyArrayObject *)PyArray_NewCopy(arrays[i], NPY_CORDER));
        if (!arrays[i])
            return false;
        fill->parameters[i] = (xt_column){PyArray_DATA(arrays[i]), 1};
    }
    const Why why =
        rules->valid(call->binding, fill->parameters, xt_max(fill->trial_count, 1), rules->context);
    return expect(call, why.reason, why.place, !why.reason);
}

static PyObject *fill_target(Call *call, xt_draw *draw, const Target *target,
                             xt_stream_fill *fill) {
    int64_t workers;
    if (!read_workers_of(call, &workers))
        return PASS;
    PyArrayObject *array = target_array(call, target, (npy_intp)fill->trial_count, NULL);
    if (!array || (PyObject *)array == PASS)
        return (PyObject *)array;
    fill->out = PyArray_DATA(array);
    fill->row_length = (size_t)PyArray_SIZE(array) / xt_max(fill->trial_count, 1);
    xt_prepare_for_streams(draw, fill);
    if (!run_stream_fill(call, fill, workers))
        Py_CLEAR(array);
    return (PyObject *)array;
}

PyObject *deliver_for_trials(Call *call, xt_draw *draw, const Target *target,
                             const ParameterRules *rules) {
    xt_number numbers[XT_MOST_PARAMETERS];
    PyArrayObject *arrays[XT_MOST_PARAMETERS] = {NULL};
    memcpy(numbers, draw->parameters, sizeof numbers);
    xt_stream_fill fill = new_stream_fill(call, draw, numbers);
    PyObject *result = !rules || read_parameters(call, rules, target, numbers, arrays, &fill)
                           ? fill_target(call, draw, target, &fill)
                           : PASS;
    for (int i = 0; i < XT_MOST_PARAMETERS; i++)
        Py_XDECREF(arrays[i]);
    return result;
}

static PyObject *draw_distribution(Call *call) {
    xt_draw draw;
    Target target;
    ParameterRules rules;
    return start_draw(call, true, &draw, &target) && find_parameter_rules(call, &draw, &rules)
               ? deliver_for_trials(call, &draw, &target, &rules)
               : PASS;
}

static PyObject *fill_bytes(Call *call) {
    Py_buffer view;
    xt_draw draw;
    int64_t workers;
    if (!read_workers_of(call, &workers) || !view_plain_bytes(call, &view, &draw))
        return PASS;
    PyObject *result = NULL;
    if (!view.ndim || (size_t)view.shape[0] != trials_of(call))
        result = decline(call, UNUSUAL_SHAPES, 0);
    else if (fill_rows(call, &draw, view.buf, (size_t)view.len, workers))
        result = Py_NewRef(Py_None);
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
