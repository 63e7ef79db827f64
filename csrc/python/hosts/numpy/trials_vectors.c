/* The draws of trials.generator() that take a vector, which is shared or has a row for each trial.
 * They are a family of their own, since compiled code lacks them. */
#include "choice.h"

#include "python/engines/streams.h"
#include "samplers/numpy/beta.h"
#include "samplers/numpy/multivariate.h"

enum { WEIGHTS, TRIALS }; /* the fill's parameters */

/* `draw` has been started on rows of the right width. */
XT_INLINE bool prepare_vectors(xt_rows_preparer *prepare, xt_draw *draw, const xt_column *given,
                               size_t count) {
    const xt_rows rows = {.width = xt_rows_of(draw)->width,
                          .count = count,
                          .weights = given[WEIGHTS].at,
                          .trials = {given[TRIALS].at, 0}};
    return prepare(draw, &rows, draw->dialect);
}

static bool prepare_multinomial(xt_draw *own, xt_source *source, const xt_column *given,
                                size_t count) {
    return prepare_vectors(xt_prepare_multinomial, own, given, count);
}

static bool prepare_dirichlet(xt_draw *own, xt_source *source, const xt_column *given,
                              size_t count) {
    return prepare_vectors(xt_prepare_dirichlet, own, given, count);
}

/* No trial may move until the sampler has accepted the parameters of all. */
static bool accepts_every_trial(xt_draw *draw, const xt_stream_fill *fill) {
    const xt_column *all = fill->parameters;
    /* Preparing gammas is slow. If all of alpha is ordinary, checking one trial is enough. */
    const bool are_alike = fill->prepare_trial == prepare_dirichlet &&
                           xt_all_within(&(xt_limit)XT_REALS(XT_SMALLEST_BETA, DBL_MAX),
                                         all[WEIGHTS].at, fill->trial_count * all[WEIGHTS].stride);
    bool accepts = true;
    for (size_t i = 0; accepts && i < (are_alike ? 1 : fill->trial_count); i++) {
        const xt_column own[] = {{all[WEIGHTS].at + i * all[WEIGHTS].stride, 0},
                                 {all[TRIALS].at + i * all[TRIALS].stride, 0}};
        accepts = fill->prepare_trial(draw, NULL, own, 1);
        xt_release(draw->table);
    }
    draw->step = NULL; /* so that the fill prepares each trial itself */
    draw->table = NULL;
    return accepts;
}

static PyObject *fill_vectors(Call *call, xt_draw *draw, xt_stream_fill *fill, size_t width,
                              int type) {
    int64_t workers;
    PyObject *size = given_as(call, XT_ROLE_SIZE);
    Shape shape;
    shape.axes = 0;
    if (!read_workers_of(call, &workers) ||
        !expect_role(call, XT_ROLE_SIZE,
                     absent(size) ||
                         (read_shape(size, &shape) && shape.axes + 2 <= MOST_ITERATED_AXES)))
        return PASS;
    prepend_axis(&shape, (npy_intp)fill->trial_count);
    shape.lengths[shape.axes++] = (npy_intp)width;
    PyObject *out = PyArray_SimpleNew(shape.axes, shape.lengths, type);
    if (!out)
        return NULL;
    const size_t count = (size_t)PyArray_SIZE((PyArrayObject *)out) / width;
    fill->out = PyArray_DATA((PyArrayObject *)out);
    fill->row_length = count / fill->trial_count;
    draw->dialect = dialect_of(call);
    *(xt_rows *)draw->constants = (xt_rows){.width = width};
    const bool vary = fill->parameters[WEIGHTS].stride || fill->parameters[TRIALS].stride;
    PyObject *result = NULL;
    if (vary ? !accepts_every_trial(draw, fill)
             : !fill->prepare_trial(draw, NULL, fill->parameters, count)) {
        xt_release(draw->table);
        result = decline(call, UNUSUAL_COMBINATION, NO_PLACE);
    } else if (run_stream_fill(call, fill, workers)) {
        result = Py_NewRef(out);
    }
    Py_DECREF(out);
    return result;
}

/* Returns a copy, which no other thread can change after its check. Its last axis is the vector,
 * or without `is_vector` there is none. An axis before that is the trials'. */
static PyArrayObject *read_column(Call *call, int place, int type, bool is_vector,
                                  xt_column *column) {
    PyArrayObject *array = array_of(call, place, type);
    if (array)
        Py_SETREF(array, (PyArrayObject *)PyArray_NewCopy(array, NPY_CORDER));
    if (!array)
        return NULL;
    const size_t trials = trials_of(call), size = (size_t)PyArray_SIZE(array);
    const int leading = PyArray_NDIM(array) - (is_vector ? 1 : 0);
    const bool has_rows = leading == 1 && (size_t)PyArray_DIM(array, 0) == trials;
    if (expect(call, UNUSUAL_SHAPES, place, size && trials && (leading == 0 || has_rows)))
        *column = (xt_column){PyArray_DATA(array), has_rows ? size / trials : 0};
    else
        Py_CLEAR(array);
    return array;
}

XT_INLINE size_t width_of(PyArrayObject *weights) {
    return (size_t)PyArray_DIM(weights, PyArray_NDIM(weights) - 1);
}

static PyObject *dirichlet(Call *call) {
    xt_draw draw;
    xt_stream_fill fill = new_stream_fill(call, &draw, NULL);
    fill.prepare_trial = prepare_dirichlet;
    PyArrayObject *alpha = read_column(call, 0, NPY_DOUBLE, true, &fill.parameters[WEIGHTS]);
    PyObject *result = alpha ? fill_vectors(call, &draw, &fill, width_of(alpha), NPY_DOUBLE) : PASS;
    Py_XDECREF(alpha);
    return result;
}

/* A rate such as x (x - 1) is -0.0 at x = 0. NumPy takes that for 0, and the sampler refuses it. */
static void drop_signs_of_zeros(PyArrayObject *pvals) {
    double *all = PyArray_DATA(pvals);
    for (npy_intp i = 0, count = PyArray_SIZE(pvals); i < count; i++)
        all[i] += 0.0;
}

static PyObject *multinomial(Call *call) {
    xt_draw draw;
    xt_number n[XT_MOST_PARAMETERS] = {0};
    xt_stream_fill fill = new_stream_fill(call, &draw, n);
    fill.prepare_trial = prepare_multinomial;
    PyArrayObject *trials = NULL, *pvals = NULL;
    PyObject *result = PASS;
    if (((call->arg[0] && read_parameter(call->arg[0], true, &n[TRIALS])) ||
         (trials = read_column(call, 0, NPY_INT64, false, &fill.parameters[TRIALS]))) &&
        (pvals = read_column(call, 1, NPY_DOUBLE, true, &fill.parameters[WEIGHTS]))) {
        drop_signs_of_zeros(pvals);
        result = fill_vectors(call, &draw, &fill, width_of(pvals), NPY_INT64);
    }
    Py_XDECREF(trials);
    Py_XDECREF(pvals);
    return result;
}

const Family trials_vectors_family = {"trials_vectors", .entry = streams_entry};

const Method trials_vector_methods[] = {
    {&trials_vectors_family, "choice", choice_for_trials,
     SIGNATURE(GENERATORS_CHOICE_ARGUMENTS, XT_ADDED_WORKERS),
     .doc = "`a` is shared. `p` is one vector, or has a row for each trial."},
    {&trials_vectors_family, "multinomial", multinomial,
     SIGNATURE({"n", XT_REQUIRED}, {"pvals", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS),
     .doc = "`n` is one number or one for each trial, and `pvals` one vector or a row for each."},
    {&trials_vectors_family, "dirichlet", dirichlet,
     SIGNATURE({"alpha", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS),
     .doc = "`alpha` is one vector, or has a row for each trial."},
    {0},
};
