/* The methods that are a distribution's row, or little more. */
#include "methods.h"

#include "broadcast.h"
#include "samplers/numpy/table.h"

static XT_NOINLINE PyObject *with_array_parameters(Call *call, xt_draw *draw,
                                                   const Target *target) {
    ParameterRules rules;
    return find_parameter_rules(call, draw, &rules) ? deliver_broadcast(call, draw, target, &rules)
                                                    : PASS;
}

PyObject *draw_numpy_distribution(Call *call) {
    xt_draw draw;
    Target target;
    if (!start_draw(call, false, &draw, &target))
        return PASS;
    PyObject *result = read_scalar_parameters(call, &draw)
                           ? deliver(call, &draw, &target)
                           : with_array_parameters(call, &draw, &target);
    return target.type == NPY_INT64 ? as_counts(call, result) : result;
}

static PyObject *bytes(Call *call) {
    int64_t length;
    /* The host has the error for a length that no memory holds. */
    if (!expect_argument(call, 0,
                         read_integer(call->arg[0], &length) && length > 0 &&
                             length <= INT64_C(1) << 48))
        return PASS;
    return deliver_bytes(call, (Py_ssize_t)length);
}

static PyObject *with_size(Call *call, const xt_distribution *row, PyObject *size) {
    xt_draw draw;
    xt_start_draw(&draw, row, dialect_of(call));
    return deliver(call, &draw, &(Target){.type = NPY_DOUBLE, .size = size});
}

/* Each argument is the length of an axis. */
static PyObject *with_lengths(Call *call, const xt_distribution *row) {
    PyObject **lengths = call->arg;
    if (!lengths[0] || (!lengths[1] && PyLong_CheckExact(lengths[0])))
        return with_size(call, row, lengths[0]);
    Py_ssize_t axes = 1;
    while (lengths[axes])
        axes++;
    PyObject *size = PyTuple_New(axes);
    for (Py_ssize_t axis = 0; size && axis < axes; axis++)
        PyTuple_SET_ITEM(size, axis, Py_NewRef(lengths[axis]));
    PyObject *result = size ? with_size(call, row, size) : NULL;
    Py_XDECREF(size);
    return result;
}

static PyObject *random_by_size(Call *call) {
    return absent(call->arg[0]) ? single_uniform(call)
                                : with_size(call, &xt_random_state_random, call->arg[0]);
}

static PyObject *random_by_lengths(Call *call) {
    return call->arg[0] ? with_lengths(call, &xt_random_state_random) : single_uniform(call);
}

static PyObject *normal_by_lengths(Call *call) {
    return with_lengths(call, &xt_random_state_standard_normal);
}

#define BYTES "bytes", bytes, SIGNATURE({"length", XT_REQUIRED}), .examples = "9; 3000"
#define LENGTHS SIGNATURE({"args", .passing = XT_ANY_NUMBER})

const Method plain_methods[] = {
    {&generator_family, BYTES, .builds_on = "integers", .calls = {"integers"}},
    {&random_state_family, BYTES, .builds_on = "randint", .calls = {"randint"}},
    {&random_state_family, "random", random_by_size, SIGNATURE(XT_SIZE), .is_uniform = true,
     .examples = "; 700", .builds_on = "random_sample", .calls = {"random_sample"}},
    {&random_state_family, "rand", random_by_lengths, LENGTHS, .is_uniform = true,
     .examples = "; 7, 100", .builds_on = "random_sample", .calls = {"random_sample"}},
    {&random_state_family, "randn", normal_by_lengths, LENGTHS, .examples = "; 7, 101; 3",
     .builds_on = "standard_normal", .calls = {"standard_normal"}},
    {0},
};
