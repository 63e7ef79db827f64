/* multivariate_normal: our normals, times a remembered factor, by NumPy's own product. */
#include "covariance.h"

#include "samplers/numpy/table.h"

enum { MEAN, COV, SIZE, CHECK_VALID, TOL, METHOD };

/* Adding a moderate product to this cannot overflow, which NumPy would report. */
#define LARGEST_MEAN 1e300

typedef struct {
    Shape shape; /* of the result */
    npy_intp rows, dimensions;
    double *mean; /* a copy; a long one is on the heap, since BLAS needs most of our stack */
    double short_mean[FEW_DIMENSIONS], tol;
    Decomposition method;
    enum { WARN, RAISE, IGNORE } if_invalid;
} Request;

/* Returns the word's place among the three, which is 0 if it is missing and 3 if it is another. */
static int read_word(PyObject *arg, const char *const words[3]) {
    int place = 0;
    while (arg && place < 3 && !is_text(arg, words[place]))
        place++;
    return place;
}

static bool read_options(Call *call, Request *request) {
    PyObject *tol = call->arg[TOL], *size = call->arg[SIZE];
    request->method = read_word(call->arg[METHOD], DECOMPOSITION_NAMES);
    request->if_invalid =
        read_word(call->arg[CHECK_VALID], (const char *[]){"warn", "raise", "ignore"});
    request->tol = DEFAULT_TOL;
    if (tol)
        request->tol =
            PyFloat_CheckExact(tol) ? PyFloat_AS_DOUBLE(tol) : NAN; /* which is refused */
    request->shape.axes = 0;
    return expect_argument(call, METHOD, request->method < DECOMPOSITIONS) &&
           expect_argument(call, CHECK_VALID, request->if_invalid <= IGNORE) &&
           expect_argument(call, TOL,
                           request->tol >= SMALLEST_MODERATE && request->tol <= LARGEST_MODERATE) &&
           expect_argument(call, SIZE, absent(size) || read_shape(size, &request->shape)) &&
           expect(call, OVERRIDDEN, NO_PLACE, is_numpys_decomposition(request->method));
}

static bool read_mean(Call *call, Request *request) {
    PyArrayObject *mean = contiguous_array_of(call, MEAN, NPY_DOUBLE);
    bool plain =
        mean && expect(call, UNUSUAL_SHAPES, MEAN, PyArray_NDIM(mean) == 1 && PyArray_SIZE(mean)) &&
        expect(call, TOO_LARGE, MEAN, PyArray_SIZE(mean) <= most_dimensions());
    request->dimensions = plain ? PyArray_SIZE(mean) : 0;
    if (request->dimensions > FEW_DIMENSIONS) {
        request->mean = PyMem_New(double, request->dimensions);
        plain = expect(call, TOO_LARGE, MEAN, request->mean);
    }
    for (npy_intp i = 0; plain && i < request->dimensions; i++) {
        request->mean[i] = ((double *)PyArray_DATA(mean))[i];
        plain = expect(call, UNUSUAL_VALUES, MEAN, fabs(request->mean[i]) <= LARGEST_MEAN);
    }
    Py_XDECREF(mean);
    return plain;
}

static bool read_factor(Call *call, const Request *request, Factor *factor) {
    const npy_intp n = request->dimensions;
    PyArrayObject *cov = contiguous_array_of(call, COV, NPY_DOUBLE);
    const bool found =
        cov &&
        expect(call, UNUSUAL_SHAPES, COV,
               PyArray_NDIM(cov) == 2 && PyArray_DIM(cov, 0) == n && PyArray_DIM(cov, 1) == n) &&
        factor_of(cov, request->method, is_legacy(call), request->tol, factor);
    Py_XDECREF(cov);
    return found &&
           expect(call, UNUSUAL_VALUES, COV,
                  factor->matrix && (factor->is_semidefinite || request->if_invalid != RAISE)) &&
           expect(call, FLOATING_POINT_ERROR, COV,
                  !factor->may_underflow || underflow_is_ignored());
}

static bool draw_normals(Call *call, PyArrayObject *out) {
    xt_draw draw;
    xt_start_draw(
        &draw, is_legacy(call) ? &xt_random_state_standard_normal : &xt_generator_standard_normal,
        dialect_of(call));
    draw.distribution->prepare(&draw, (size_t)PyArray_SIZE(out));
    return run_draw(call, &draw, PyArray_DATA(out), (size_t)PyArray_SIZE(out), DEFAULT_WORKERS);
}

/* The product is a new C-contiguous array of rows. It is used up, and may become the result. */
static PyObject *add_mean(PyObject *product, const Request *request, bool as_view) {
    PyObject *result =
        as_view || request->shape.axes == 2
            ? Py_NewRef(product)
            : PyArray_SimpleNew(request->shape.axes, request->shape.lengths, NPY_DOUBLE);
    const double *from = PyArray_DATA((PyArrayObject *)product);
    double *to = result ? PyArray_DATA((PyArrayObject *)result) : NULL;
    assert(PyArray_IS_C_CONTIGUOUS((PyArrayObject *)product));
    for (npy_intp row = 0; result && row < request->rows; row++)
        for (npy_intp i = 0; i < request->dimensions; i++)
            *to++ = *from++ + request->mean[i];
    if (as_view) {
        PyArray_Dims shape = {(npy_intp *)request->shape.lengths, request->shape.axes};
        Py_SETREF(result, PyArray_Newshape((PyArrayObject *)product, &shape, NPY_CORDER));
    }
    Py_DECREF(product);
    return result;
}

static PyObject *draw_rows(Call *call, Request *request, const Factor *factor) {
    Shape *shape = &request->shape;
    request->rows = PyArray_OverflowMultiplyList(shape->lengths, shape->axes);
    if (request->rows <= 0 || shape->axes >= MOST_ITERATED_AXES)
        return decline(call, UNUSUAL_SHAPES, SIZE);
    shape->lengths[shape->axes++] = request->dimensions;
    PyObject *normals =
        PyArray_SimpleNew(2, ((npy_intp[]){request->rows, request->dimensions}), NPY_DOUBLE);
    if (!normals) {
        clear_conversion_error();
        return decline(call, TOO_LARGE, NO_PLACE);
    }
    /* As in NumPy, the warning comes after the draw. */
    const bool ok = draw_normals(call, (PyArrayObject *)normals) &&
                    (factor->is_semidefinite || request->if_invalid == IGNORE ||
                     PyErr_WarnEx(PyExc_RuntimeWarning,
                                  "covariance is not symmetric positive-semidefinite.", 1) == 0);
    PyObject *product = !ok               ? NULL
                        : is_legacy(call) ? PyArray_MatrixProduct2(normals, factor->matrix, NULL)
                                          : PyNumber_MatrixMultiply(normals, factor->matrix);
    Py_DECREF(normals);
    return product ? add_mean(product, request, numpy_gives_a_view(is_legacy(call))) : NULL;
}

static PyObject *multivariate_normal(Call *call) {
    Request request;
    request.mean = request.short_mean;
    Factor factor = {0};
    PyObject *result = read_options(call, &request) && read_mean(call, &request) &&
                               read_factor(call, &request, &factor)
                           ? draw_rows(call, &request, &factor)
                           : PASS;
    if (request.mean != request.short_mean)
        PyMem_Free(request.mean);
    Py_XDECREF(factor.matrix);
    return result;
}

#define ARGUMENTS \
    {"mean", XT_REQUIRED}, {"cov", XT_REQUIRED}, XT_SIZE, {"check_valid", XT_TEXT("warn")}, { \
        "tol", XT_REAL(DEFAULT_TOL) \
    }
#define THREE "[1.1, -2, 0.3], [[2.1, 0.3, -0.7], [0.3, 1.3, 0.2], [-0.7, 0.2, 0.9]]"
#define EXAMPLES \
    "[0.3], [[1.7]]; " THREE "; " THREE ", (7, 9); [0, 0], [[1, 2], [2, 1]], 9, 'ignore'; " \
    "arange(9), 1 / (1 + abs(arange(9) - arange(9)[:, None]))"

const Method multivariate_normal_methods[] = {
    {&generator_family, "multivariate_normal", multivariate_normal,
     SIGNATURE(ARGUMENTS, {"method", XT_TEXT("svd"), .passing = XT_BY_NAME}),
     .examples = EXAMPLES "; " THREE ", 9, method='eigh'; " THREE ", 9, method='cholesky'; "
                          "[0, 0], [[1, 2], [2, 1]], 9, 'ignore', method='eigh'",
     .builds_on = "standard_normal", .calls = {"standard_normal"}},
    {&random_state_family, "multivariate_normal", multivariate_normal, SIGNATURE(ARGUMENTS),
     .examples = EXAMPLES, .builds_on = "standard_normal", .calls = {"standard_normal"}},
    {0},
};
