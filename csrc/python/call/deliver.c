#include "deliver.h"
#include "samplers/ours/table.h"

static bool takes_values(PyArrayObject *out, const Target *target) {
    return PyArray_TYPE(out) == target->type && PyArray_ISBEHAVED(out) &&
           (PyArray_FLAGS(out) & target->orders);
}

PyArrayObject *target_array(Call *call, const Target *target, npy_intp rows, const Shape *unsized) {
    Shape shape;
    shape.axes = 0;
    if (target->size && !read_shape(target->size, &shape)) {
        const int place = call->binding->place_of[XT_ROLE_SIZE]; /* rand has none */
        return (PyArrayObject *)decline(call, place == NO_PLACE ? UNUSUAL_SHAPES : UNUSUAL_ARGUMENT,
                                        place);
    }
    if (rows >= 0)
        prepend_axis(&shape, rows);
    if (!target->out) {
        const Shape *chosen = unsized && !target->size ? unsized : &shape;
        return (PyArrayObject *)PyArray_SimpleNew(chosen->axes, chosen->lengths, target->type);
    }
    PyArrayObject *out = (PyArrayObject *)target->out;
    bool fits = PyArray_Check(out) && takes_values(out, target) &&
                (target->size ? has_shape(out, &shape)
                              : rows < 0 || (PyArray_NDIM(out) && PyArray_DIM(out, 0) == rows));
    return (PyArrayObject *)(expect_role(call, XT_ROLE_OUT, fits) ? Py_NewRef(out) : PASS);
}

bool run_broadcast(Call *call, xt_draw *draw, const xt_parameter_array *parameters, void *out,
                   size_t count, int64_t asked) {
    enum { FEWEST_SHARED = 64 };
    xt_workers workers = XT_ONE_WORKER;
    bool ok = count < FEWEST_SHARED ||
              choose_workers(asked, (double)count * xt_nanoseconds_of(draw), &workers);
    xt_fill fill;
    xt_start_fill(&fill, draw, parameters, out, count, workers);
    ok = ok && run_job(&call->access, &fill.job, RELEASE_GIL);
    if (draw->table)
        xt_release(draw->table);
    if (call->access.source.scratch) {
        xt_release(call->access.source.scratch);
        call->access.source.scratch = NULL;
    }
    return ok;
}

bool run_draw(Call *call, xt_draw *draw, void *out, size_t count, int64_t workers) {
    return run_broadcast(call, draw, NULL, out, count, workers);
}

PyObject *deliver_array(Call *call, xt_draw *draw, const Target *target) {
    int64_t workers;
    if (!read_workers_of(call, &workers))
        return PASS;
    PyArrayObject *array = target_array(call, target, -1, NULL);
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
    xt_start_draw(&draw, &xt_u32_bytes, XT_NO_DIALECT);
    xt_u32_bytes.prepare(&draw, (size_t)length);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, length);
    if (bytes && !run_draw(call, &draw, PyBytes_AS_STRING(bytes), (size_t)length, DEFAULT_WORKERS))
        Py_CLEAR(bytes);
    return bytes;
}

Why within_limits(const Binding *binding, const xt_column *parameters, size_t count,
                  const void *context) {
    const xt_distribution *row = context;
    for (int i = 0; i < row->parameter_count; i++)
        if (!xt_all_within(&row->limits[i], parameters[i].at, parameters[i].stride ? count : 1))
            return (Why){UNUSUAL_VALUES, binding->parameter_at[i]};
    return (Why){!row->agree || row->agree(parameters, count) ? NO_REASON : UNUSUAL_COMBINATION,
                 NO_PLACE};
}

bool find_parameter_rules(Call *call, xt_draw *draw, ParameterRules *rules) {
    const Binding *binding = call->binding;
    *rules = (ParameterRules){binding->parameter_at, {false}, within_limits, draw->distribution};
    for (int i = 0; i < XT_MOST_PARAMETERS; i++) {
        rules->whole[i] = draw->distribution->limits[i].whole;
        draw->parameters[i] = binding->defaults[i];
        if (!expect(call, WRONG_ARGUMENTS, NO_PLACE,
                    !binding->required[i] || call->arg[binding->parameter_at[i]]))
            return false;
    }
    return true;
}
