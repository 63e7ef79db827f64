/* dirichlet, multinomial and multivariate_hypergeometric. */
#include "methods.h"

#include "distributions/numpy/multivariate.h"

/* Whether the array's first `axes` axes are the shape's, or there are none. */
static bool is_single_or_shaped(PyArrayObject *array, int axes, const Shape *shape) {
    return axes == 0 ||
           (axes == shape->axes && PyArray_CompareLists(PyArray_DIMS(array), shape->lengths, axes));
}

/* The last axis of `weights` is a row. It, and `trials`, hold one row's parameters or every row's.
 */
static PyObject *deliver_rows(Call *call, bool (*start)(xt_multivariate *, size_t), int type,
                              PyArrayObject *weights, PyArrayObject *trials, xt_number all_trials,
                              PyObject *size) {
    const int leading = PyArray_NDIM(weights) - 1;
    Shape shape;
    shape.axes = trials ? PyArray_NDIM(trials) : leading;
    if (PyArray_SIZE(weights) == 0 || leading < 0 || shape.axes >= NPY_MAXDIMS)
        return PASS;
    for (int axis = 0; axis < shape.axes; axis++)
        shape.lengths[axis] = PyArray_DIM(trials ? trials : weights, axis);
    if ((!absent(size) && !read_shape(size, &shape)) ||
        !is_single_or_shaped(weights, leading, &shape) ||
        (trials && !is_single_or_shaped(trials, PyArray_NDIM(trials), &shape)))
        return PASS;
    const size_t width = (size_t)(shape.lengths[shape.axes++] = PyArray_DIM(weights, leading));
    PyArrayObject *out = (PyArrayObject *)PyArray_ZEROS(shape.axes, shape.lengths, type, false);
    if (!out)
        return PyErr_Clear(), PASS;
    xt_multivariate draw = {
        .dialect = {is_legacy(call), call->binding->variant},
        .width = width,
        .out = PyArray_DATA(out),
        .weights = PyArray_DATA(weights),
        .weights_stride = leading ? width : 0,
        .trials = {trials ? PyArray_DATA(trials) : &all_trials, trials && PyArray_NDIM(trials)},
    };
    PyObject *result = !start(&draw, (size_t)PyArray_SIZE(out) / width) ? PASS
                       : run_job(&call->access, &draw.job, false)       ? Py_NewRef(out)
                                                                        : NULL;
    free(draw.constants);
    Py_DECREF(out);
    return result;
}

static PyObject *dirichlet_body(Call *call) {
    PyArrayObject *alpha = contiguous_array_of(call->arg[0], NPY_DOUBLE);
    PyObject *result = alpha && PyArray_NDIM(alpha) == 1
                           ? deliver_rows(call, xt_start_dirichlet, NPY_DOUBLE, alpha, NULL,
                                          (xt_number){0}, call->arg[1])
                           : PASS;
    Py_XDECREF(alpha);
    return result;
}

#define DIRICHLETS "[0.3, 1, 2.3], 200; [0.09, 0.001, 0.002], 200; [1.1]"

NUMPY_METHOD(generator, dirichlet, dirichlet_body, .signature = {{"alpha", XT_REQUIRED}, XT_SIZE},
             .later_variants = 1, .examples = DIRICHLETS "; [0, 0.05, 0.05, 0, 0], 20; [0, 2], 20");
NUMPY_METHOD(random_state, dirichlet, dirichlet_body,
             .signature = {{"alpha", XT_REQUIRED}, XT_SIZE}, .examples = DIRICHLETS);

/* Only Generator takes arrays of n, or more than one row of pvals. */
static PyObject *multinomial_body(Call *call) {
    xt_number n = {0};
    PyArrayObject *trials = NULL, *pvals = NULL;
    bool plain = counts_in_int64(call) &&
                 (read_integer(call->arg[0], &n.whole) ||
                  (!is_legacy(call) && (trials = contiguous_array_of(call->arg[0], NPY_INT64)))) &&
                 (pvals = contiguous_array_of(call->arg[1], NPY_DOUBLE)) &&
                 (!is_legacy(call) || PyArray_NDIM(pvals) == 1);
    PyObject *result =
        plain ? deliver_rows(call, xt_start_multinomial, NPY_INT64, pvals, trials, n, call->arg[2])
              : PASS;
    Py_XDECREF(trials);
    Py_XDECREF(pvals);
    return result;
}

#define MULTINOMIALS "20, [0.3, 0, 0.2, 0.5], 100; 1000, [0.6, 0.3, 0.1, 0], 100; 0, [0.5, 0.5]"

NUMPY_METHOD(generator, multinomial, multinomial_body,
             .signature = {{"n", XT_REQUIRED}, {"pvals", XT_REQUIRED}, XT_SIZE},
             .examples = MULTINOMIALS "; [9, 900], [[0.3, 0.7], [0.6, 0.4]]");
NUMPY_METHOD(random_state, multinomial, multinomial_body,
             .signature = {{"n", XT_REQUIRED}, {"pvals", XT_REQUIRED}, XT_SIZE},
             .examples = MULTINOMIALS, .later_variants = 1);

static bool is_named(PyObject *method, const char *name) {
    return PyUnicode_CheckExact(method) && PyUnicode_CompareWithASCIIString(method, name) == 0;
}

static PyObject *multivariate_hypergeometric_body(Call *call) {
    PyObject *method = call->arg[3];
    const bool counts = method && is_named(method, "count");
    xt_number sample;
    if (!read_integer(call->arg[1], &sample.whole) ||
        (method && !counts && !is_named(method, "marginals")))
        return PASS;
    PyArrayObject *given = array_of(call->arg[0], NPY_NOTYPE);
    PyArrayObject *colors = given && PyArray_ISINTEGER(given)
                                ? contiguous_array_of((PyObject *)given, NPY_INT64)
                                : NULL;
    PyObject *result = colors && PyArray_NDIM(colors) == 1
                           ? deliver_rows(call, counts ? xt_start_counting : xt_start_marginals,
                                          NPY_INT64, colors, NULL, sample, call->arg[2])
                           : PASS;
    Py_XDECREF(given);
    Py_XDECREF(colors);
    return result;
}

NUMPY_METHOD(
    generator, multivariate_hypergeometric, multivariate_hypergeometric_body,
    .signature = {{"colors", XT_REQUIRED},
                  {"nsample", XT_REQUIRED},
                  XT_SIZE,
                  {"method", XT_TEXT("marginals"), .role = XT_ROLE_METHOD}},
    .examples = "[16, 0, 8, 4], 6, 50; [160, 80, 40], 200, 50; [16, 0, 8], 15, 50, 'count'");
