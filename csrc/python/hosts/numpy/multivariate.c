/* dirichlet, multinomial and multivariate_hypergeometric. */
#include "methods.h"

#include "samplers/numpy/multivariate.h"

/* Whether the array's first `axes` axes are the shape's, or there are none. */
static bool is_single_or_shaped(PyArrayObject *array, int axes, const Shape *shape) {
    return axes == 0 ||
           (axes == shape->axes && PyArray_CompareLists(PyArray_DIMS(array), shape->lengths, axes));
}

/* Another thread may change the caller's weights, so those that all rows share are copied before
 * their check. Only multinomial has weights or trials for each row, and it is safe with any. */
static PyObject *fill_rows(Call *call, xt_rows_preparer *prepare, xt_rows rows,
                           PyArrayObject *out) {
    xt_number *shared = NULL;
    if (!rows.weights_stride) {
        if (!(shared = PyMem_Malloc(rows.width * sizeof *shared)))
            return decline(call, TOO_LARGE, NO_PLACE);
        rows.weights = memcpy(shared, rows.weights, rows.width * sizeof *shared);
    }
    xt_draw draw;
    PyObject *result = NULL;
    if (!prepare(&draw, &rows, dialect_of(call))) {
        xt_release(draw.table);
        result = decline(call, UNUSUAL_COMBINATION, NO_PLACE);
    } else if (run_draw(call, &draw, PyArray_DATA(out), rows.count, DEFAULT_WORKERS)) {
        result = Py_NewRef(out);
    }
    PyMem_Free(shared);
    return result;
}

/* The last axis of `weights` holds the weights of one row of the result. `weights` and `trials`
 * each have either one entry for all rows, or one for each. */
static PyObject *deliver_rows(Call *call, xt_rows_preparer *prepare, int type,
                              PyArrayObject *weights, PyArrayObject *trials, xt_number all_trials) {
    PyObject *size = given_as(call, XT_ROLE_SIZE);
    const int leading = PyArray_NDIM(weights) - 1;
    Shape shape;
    shape.axes = trials ? PyArray_NDIM(trials) : leading;
    if (PyArray_SIZE(weights) == 0 || leading < 0)
        return decline(call, UNUSUAL_SHAPES, NO_PLACE);
    for (int axis = 0; axis < shape.axes; axis++)
        shape.lengths[axis] = PyArray_DIM(trials ? trials : weights, axis);
    if (!expect_role(call, XT_ROLE_SIZE, absent(size) || read_shape(size, &shape)))
        return PASS;
    if (shape.axes >= MOST_ITERATED_AXES || !is_single_or_shaped(weights, leading, &shape) ||
        (trials && !is_single_or_shaped(trials, PyArray_NDIM(trials), &shape)))
        return decline(call, UNUSUAL_SHAPES, NO_PLACE);
    const size_t width = (size_t)PyArray_DIM(weights, leading);
    shape.lengths[shape.axes++] = (npy_intp)width;
    PyArrayObject *out = (PyArrayObject *)PyArray_SimpleNew(shape.axes, shape.lengths, type);
    if (!out) {
        clear_conversion_error();
        return decline(call, TOO_LARGE, NO_PLACE);
    }
    const bool trials_vary = trials && PyArray_NDIM(trials);
    if (trials && !trials_vary)
        all_trials = *(const xt_number *)PyArray_DATA(trials);
    const xt_rows rows = {
        .count = (size_t)PyArray_SIZE(out) / width,
        .width = width,
        .out = PyArray_DATA(out),
        .weights = PyArray_DATA(weights),
        .weights_stride = leading ? width : 0,
        .trials = {trials_vary ? PyArray_DATA(trials) : &all_trials, trials_vary ? 1 : 0},
    };
    PyObject *result = fill_rows(call, prepare, rows, out);
    Py_DECREF(out);
    return result;
}

static PyObject *dirichlet(Call *call) {
    PyArrayObject *alpha = contiguous_array_of(call, 0, NPY_DOUBLE);
    PyObject *result =
        alpha && expect_argument(call, 0, PyArray_NDIM(alpha) == 1)
            ? deliver_rows(call, xt_prepare_dirichlet, NPY_DOUBLE, alpha, NULL, (xt_number){0})
            : PASS;
    Py_XDECREF(alpha);
    return result;
}

/* Only Generator takes arrays of n, or more than one row of pvals. */
static PyObject *multinomial(Call *call) {
    xt_number n = {0};
    PyArrayObject *trials = NULL, *pvals = NULL;
    bool plain = (expect_argument(call, 0, read_parameter(call->arg[0], true, &n)) ||
                  (!is_legacy(call) && (trials = contiguous_array_of(call, 0, NPY_INT64)))) &&
                 (pvals = contiguous_array_of(call, 1, NPY_DOUBLE)) &&
                 expect_argument(call, 1, !is_legacy(call) || PyArray_NDIM(pvals) == 1);
    PyObject *result =
        plain ? deliver_rows(call, xt_prepare_multinomial, NPY_INT64, pvals, trials, n) : PASS;
    Py_XDECREF(trials);
    Py_XDECREF(pvals);
    return as_counts(call, result);
}

static PyObject *multivariate_hypergeometric(Call *call) {
    PyObject *method = given_as(call, XT_ROLE_METHOD);
    const bool counts = method && is_text(method, "count");
    xt_number sample;
    if (!expect_argument(call, 1, read_parameter(call->arg[1], true, &sample)) ||
        !expect_role(call, XT_ROLE_METHOD, !method || counts || is_text(method, "marginals")))
        return PASS;
    PyArrayObject *given = array_of(call, 0, NPY_NOTYPE), *colors = NULL;
    if (given && expect_argument(call, 0,
                                 PyArray_NDIM(given) == 1 && PyArray_ISINTEGER(given) &&
                                     PyArray_CanCastSafely(PyArray_TYPE(given), NPY_INT64)))
        colors =
            (PyArrayObject *)PyArray_FROM_OTF((PyObject *)given, NPY_INT64, NPY_ARRAY_IN_ARRAY);
    PyObject *result = colors
                           ? deliver_rows(call, counts ? xt_prepare_counting : xt_prepare_marginals,
                                          NPY_INT64, colors, NULL, sample)
                           : PASS;
    Py_XDECREF(given);
    Py_XDECREF(colors);
    return result;
}

#define DIRICHLET "dirichlet", dirichlet, SIGNATURE({"alpha", XT_REQUIRED}, XT_SIZE)
#define DIRICHLETS \
    "[0.3, 0.3, 1, 2.3], 5 * many; [below(1), above(1)], many; " \
    "[0.001, 0.002, below(0.1)], many; [0.001, 0.002, 0.1], many; [1.3, 2, 7], many; " \
    "[0.09] * 30, 9; [1.1]; [0.05]; [0.09] * 4, many; [0.05] * 3, 2; [sweep(1e-6, 1e9), " \
    "sweep(1e-6, 1e9)], 9"
#define MULTINOMIAL \
    "multinomial", multinomial, SIGNATURE({"n", XT_REQUIRED}, {"pvals", XT_REQUIRED}, XT_SIZE)
#define MULTINOMIALS \
    "20, [0.3, 0, 0.2, 0.5], 5 * many; 1000, [0.6, 0.3, 0.1, 0], many; " \
    "0, [0.5, 0.5]; 64, [30 / 64, 34 / 64], many; " \
    "64, [above(30 / 64), 0.5], many; 9, [0.5, 0.5], 9; " \
    "9, [above(0.5), 0.4], 9; 9, [0, 1e-9, 0.5, 0.4]; " \
    "sweep(1, 10**7), [1 / (1 + sweep(1e-12, 1e12)), 0], 9"

const Method multivariate_methods[] = {
    {&generator_family, DIRICHLET, .builds_on = "standard_gamma beta", .later_variants = 1,
     .examples = DIRICHLETS "; [0, 0.05, 0.05, 0, 0], 20; [0, 2], 20"},
    {&random_state_family, DIRICHLET, .builds_on = "standard_gamma", .examples = DIRICHLETS},
    {&generator_family, MULTINOMIAL, .builds_on = "binomial",
     .examples = MULTINOMIALS "; [9, 900], [[0.3, 0.7], [0.6, 0.4]]; [9, 900], [0.3, 0.7]"},
    {&random_state_family, MULTINOMIAL, .builds_on = "binomial", .later_variants = 1,
     .examples = MULTINOMIALS},
    {&generator_family, "multivariate_hypergeometric", multivariate_hypergeometric,
     SIGNATURE({"colors", XT_REQUIRED}, {"nsample", XT_REQUIRED}, XT_SIZE,
               {"method", XT_TEXT("marginals"), .role = XT_ROLE_METHOD}),
     .builds_on = "hypergeometric shuffle",
     .examples =
         "[16, 0, 8, 4], 6, 5 * many; [160, 80, 40], 200, many; "
         "[16, 0, 8], 15, many, 'count'; [20, 30], 9, 9; [20, 30], 10, 9; "
         "[20, 30], 25, 9; [20, 30], 26, 9; [16, 8], 12, 9, 'count'; "
         "[16, 8], 13, 9, 'count'; [10**5, 10**5], 900; "
         "[(good := sweep(1, 10**8)), sweep(1, 10**8), 9], sweep(1, 10**8) % (good + 9), 9"},
    {0},
};
