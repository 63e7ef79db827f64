/* shuffle, permutation and permuted. */
#include "methods.h"
#include "python/call/shuffles.h"

/* A long shuffle is limited by cache misses. So this one moves 32-bit numbers, which take half the
 * room, and widens them afterwards. */
bool shuffle_indices(Call *call, xt_partner_rule rule, size_t length, size_t swaps, size_t first,
                     size_t count, int64_t *out) {
    /* If all are wanted they fit in the top half of `out`: widening overwrites only what it has
     * read. */
    uint32_t *indices =
        count == length ? (uint32_t *)out + length : PyMem_Malloc(length * sizeof *indices);
    if (!indices)
        return PyErr_NoMemory();
    for (uint32_t i = 0; i < length; i++)
        indices[i] = i;
    xt_shuffle shuffle = {
        .rule = rule, .items = (char *)indices, .length = length, .item_size = 4, .stride = 4};
    xt_shuffle_lanes_together(&shuffle, swaps);
    bool ok = run_job(&call->access, &shuffle.job, RELEASE_GIL);
    for (size_t i = 0; ok && i < count; i++)
        out[i] = indices[first + i];
    if (count != length)
        PyMem_Free(indices);
    return ok;
}

enum { X, AXIS, OUT };

static bool read_axis_of(Call *call, PyArrayObject *array, int *axis) {
    return expect_argument(call, X,
                           PyArray_NDIM(array) > 0 && PyArray_NDIM(array) <= MOST_ITERATED_AXES) &&
           expect_argument(call, AXIS, read_axis(call->arg[AXIS], array, axis));
}

static PyObject *shuffle(Call *call) {
    PyObject *items = call->arg[X], *axis_given = call->arg[AXIS];
    int64_t zero;
    int axis;
    if (items && PyArray_CheckExact(items))
        return read_axis_of(call, (PyArrayObject *)items, &axis)
                   ? shuffle_array(call, XT_PARTNER_LOW_BITS, items, axis, false)
                   : PASS;
    return expect_argument(call, AXIS, !axis_given || (read_int(axis_given, &zero) && zero == 0))
               ? shuffle_list(call, XT_PARTNER_LOW_BITS, KEEP_GIL)
               : PASS;
}

static PyObject *permuted_indices(Call *call, npy_intp length) {
    if (length < 1 || length > MOST_INDICES)
        return decline(call, length < 1 ? UNUSUAL_ARGUMENT : TOO_LARGE, X);
    PyObject *order = PyArray_SimpleNew(1, &length, NPY_INT64);
    if (order && !shuffle_indices(call, XT_PARTNER_LOW_BITS, (size_t)length, (size_t)length - 1, 0,
                                  (size_t)length, PyArray_DATA((PyArrayObject *)order)))
        Py_CLEAR(order);
    return order;
}

/* Gives up the array, or returns it if it was shuffled. */
static PyObject *shuffled(PyObject *array, PyObject *outcome) {
    if (outcome != Py_None) {
        Py_DECREF(array);
        return outcome;
    }
    Py_DECREF(outcome);
    return array;
}

static PyObject *permute_array(Call *call, PyArrayObject *array, int axis) {
    if (PyArray_NDIM(array) == 1) {
        PyObject *copy = PyArray_NewCopy(array, NPY_CORDER);
        return copy ? shuffled(copy, shuffle_array(call, XT_PARTNER_LOW_BITS, copy, 0, false))
                    : NULL;
    }
    PyObject *order = permuted_indices(call, PyArray_DIM(array, axis));
    if (!order || order == PASS)
        return order;
    /* NumPy uses fancy indexing, which decides the layout of the result. On the first axis of a
     * C-contiguous array, take gives the same. */
    PyObject *result = NULL;
    if (axis == 0 && PyArray_ISCARRAY_RO(array)) {
        result = PyArray_TakeFrom(array, order, 0, NULL, NPY_RAISE);
    } else {
        PyObject *all = PySlice_New(NULL, NULL, NULL), *index = all ? PyTuple_New(axis + 1) : NULL;
        for (int i = 0; index && i <= axis; i++)
            PyTuple_SET_ITEM(index, i, Py_NewRef(i == axis ? order : all));
        result = index ? PyObject_GetItem((PyObject *)array, index) : NULL;
        Py_XDECREF(all);
        Py_XDECREF(index);
    }
    Py_DECREF(order);
    return result;
}

static PyObject *permutation(Call *call) {
    PyObject *x = call->arg[X];
    int64_t length;
    int axis;
    if (x && (PyLong_CheckExact(x) || Py_IS_TYPE(x, &PyInt64ArrType_Type))) {
        PyObject *order = expect_argument(call, X, read_integer(x, &length))
                              ? permuted_indices(call, (npy_intp)length)
                              : PASS;
        return PyLong_CheckExact(x) ? as_counts(call, order) : order;
    }
    PyArrayObject *array = array_of(call, X, NPY_NOTYPE);
    PyObject *result =
        array && read_axis_of(call, array, &axis) ? permute_array(call, array, axis) : PASS;
    Py_XDECREF(array);
    return result;
}

/* Without an axis, NumPy shuffles the items in the order of memory. */
static PyObject *shuffle_flat(Call *call, PyArrayObject *array) {
    if (PyArray_NDIM(array) == 0 || (PyArray_NDIM(array) > 1 && !PyArray_ISONESEGMENT(array)))
        return decline(call, UNUSUAL_ARGUMENT, X);
    PyObject *flat =
        PyArray_NDIM(array) == 1 ? Py_NewRef(array) : PyArray_Ravel(array, NPY_ANYORDER);
    PyObject *outcome = flat ? shuffle_array(call, XT_PARTNER_LOW_BITS, flat, 0, false) : NULL;
    Py_XDECREF(flat);
    return outcome;
}

/* A new reference to `out` holding x, if NumPy would take it as it is. */
static PyObject *copied_into(Call *call, PyObject *out, PyArrayObject *x) {
    PyArrayObject *array = (PyArrayObject *)out;
    if (!PyArray_CheckExact(out) || !PyArray_ISWRITEABLE(array) || !PyArray_SAMESHAPE(array, x) ||
        !PyArray_EquivArrTypes(array, x) ||
        (array != x && !(PyArray_ISONESEGMENT(array) &&
                         PyArray_CHKFLAGS(array, NPY_ARRAY_OWNDATA) && PyArray_BASE(x) == NULL)))
        return decline(call, UNUSUAL_ARGUMENT, OUT);
    return PyArray_CopyInto(array, x) == 0 ? Py_NewRef(out) : NULL;
}

static PyObject *permuted(Call *call) {
    PyObject *axis_given = call->arg[AXIS], *out = call->arg[OUT], *result = PASS;
    PyArrayObject *x = array_of(call, X, NPY_NOTYPE);
    int axis = 0;
    if (x && (absent(axis_given) || read_axis_of(call, x, &axis)))
        result = absent(out) ? PyArray_NewCopy(x, NPY_KEEPORDER) : copied_into(call, out, x);
    Py_XDECREF(x);
    if (!result || result == PASS)
        return result;
    return shuffled(result, absent(axis_given)
                                ? shuffle_flat(call, (PyArrayObject *)result)
                                : shuffle_array(call, XT_PARTNER_LOW_BITS, result, axis, true));
}

#define EXAMPLES "list(range(70)); arange(700); arange(60).reshape(20, 3); arange(sweep(1, 30000))"
#define ALONG_AN_AXIS "; arange(60).reshape(3, 20), 1"
#define ITEMS {"x", XT_REQUIRED}

const Method permutation_methods[] = {
    {&generator_family, "shuffle", shuffle, SIGNATURE(ITEMS, {"axis", XT_WHOLE(0)}),
     .examples = EXAMPLES ALONG_AN_AXIS},
    {&random_state_family, "shuffle", shuffle, SIGNATURE(ITEMS), .examples = EXAMPLES},
    {&generator_family, "permutation", permutation, SIGNATURE(ITEMS, {"axis", XT_WHOLE(0)}),
     .examples = "70; sweep(1, 30000); " EXAMPLES ALONG_AN_AXIS, .builds_on = "shuffle",
     .calls = {"shuffle"}},
    {&random_state_family, "permutation", permutation, SIGNATURE(ITEMS),
     .examples = "70; sweep(1, 30000); " EXAMPLES, .builds_on = "shuffle", .calls = {"shuffle"}},
    {&generator_family, "permuted", permuted,
     SIGNATURE(ITEMS, {"axis", XT_NONE, .passing = XT_BY_NAME}, XT_NAMED_OUT),
     .examples = "arange(60).reshape(3, 20).T; arange(600).reshape(3, 200), axis=1; "
                 "arange(60).reshape(3, 4, 5), axis=1",
     .builds_on = "shuffle", .calls = {"shuffle"}},
    {0},
};
