/* The lean front end is SciPy's own rvs, with quicker forms of the four helpers that take most of
 * its time. So its checks, errors and warnings are SciPy's, from SciPy's lines. */
#include "methods.h"
#include "python/call/deliver.h"

#define MOST_PARAMETERS 12
/* NumPy's private flag of a broadcast array, writing to which is deprecated. */
#define WARNS_ON_WRITE INT_MIN
/* The variants, for what np.broadcast_arrays gives. NumPy 2.0 makes a view even of an array that
 * has the shape already. */
enum { WRITABLE_VIEWS, READ_ONLY_VIEWS, VIEWS_OF_ALL };

static PyObject *array_without_axes(int type, xt_number number) {
    PyObject *array = PyArray_SimpleNew(0, NULL, type);
    if (array)
        *(xt_number *)PyArray_DATA((PyArrayObject *)array) = number;
    return array;
}

static bool is_flat_list(PyObject *arg) {
    bool is_flat = PyList_CheckExact(arg) || PyTuple_CheckExact(arg);
    double unused;
    Py_BEGIN_CRITICAL_SECTION(arg);
    for (Py_ssize_t i = 0; is_flat && i < Py_SIZE(arg); i++)
        is_flat = read_real(PySequence_Fast_GET_ITEM(arg, i), &unused);
    Py_END_CRITICAL_SECTION();
    return is_flat;
}

PyObject *as_array(PyObject *arg) {
    xt_number number;
    if (PyFloat_CheckExact(arg))
        return array_without_axes(NPY_DOUBLE, (xt_number){.real = PyFloat_AS_DOUBLE(arg)});
    if (read_int(arg, &number.whole))
        return array_without_axes(NPY_INT64, number);
    if (PyArray_CheckExact(arg))
        return Py_NewRef(arg);
    return read_real(arg, &number.real) || is_flat_list(arg) ? PyArray_FROM_O(arg) : NULL;
}

/* Takes over the array, which has no axes or those of `like`. */
static PyObject *spread(PyObject *given, PyArrayObject *like, int variant) {
    static const npy_intp NO_STRIDES[NPY_MAXDIMS];
    PyArrayObject *array = (PyArrayObject *)given;
    const bool is_writable = variant != READ_ONLY_VIEWS && PyArray_ISWRITEABLE(array);
    PyObject *view = PyArray_NewFromDescr(
        &PyArray_Type, (PyArray_Descr *)Py_NewRef(PyArray_DESCR(array)), PyArray_NDIM(like),
        PyArray_DIMS(like), PyArray_NDIM(array) ? PyArray_STRIDES(array) : NO_STRIDES,
        PyArray_DATA(array), 0, NULL);
    if (!view) {
        Py_DECREF(given);
        return NULL;
    }
    if (is_writable)
        PyArray_ENABLEFLAGS((PyArrayObject *)view, NPY_ARRAY_WRITEABLE | WARNS_ON_WRITE);
    if (PyArray_SetBaseObject((PyArrayObject *)view, given) < 0)
        Py_CLEAR(view);
    return view;
}

/* A tuple of NumPy's int64, whose last axes must be those of the parameters. */
static PyObject *size_as_tuple(PyObject *size, PyArrayObject *like) {
    const int axes = like ? PyArray_NDIM(like) : 0;
    if (absent(size))
        return PyArray_IntTupleFromIntp(axes, like ? PyArray_DIMS(like) : NULL);
    const bool is_tuple = PyTuple_CheckExact(size);
    const Py_ssize_t count = is_tuple ? PyTuple_GET_SIZE(size) : 1;
    PyObject *lengths = count >= axes ? PyTuple_New(count) : NULL;
    for (Py_ssize_t i = 0; lengths && i < count; i++) {
        PyObject *given = is_tuple ? PyTuple_GET_ITEM(size, i) : size;
        const Py_ssize_t axis = i - (count - axes);
        int64_t length;
        const bool fits = (PyLong_CheckExact(given) || Py_IS_TYPE(given, &PyInt64ArrType_Type)) &&
                          read_integer(given, &length) &&
                          (axis < 0 || length == PyArray_DIM(like, (int)axis));
        PyTuple_SET_ITEM(lengths, i, fits ? new_int64(length) : NULL);
        if (!PyTuple_GET_ITEM(lengths, i))
            Py_CLEAR(lengths);
    }
    return lengths;
}

/* Sets `like` to one of those that have axes. They must have one shape, which SciPy would not
 * squeeze. */
static bool have_one_shape(PyObject *const *arrays, Py_ssize_t count, PyArrayObject **like) {
    for (Py_ssize_t i = 0; i < count; i++) {
        PyArrayObject *array = (PyArrayObject *)arrays[i];
        if (PyArray_NDIM(array) == 0)
            continue;
        if (PyArray_DIM(array, 0) == 1 || PyArray_SIZE(array) == 0 ||
            PyArray_NDIM(array) > MOST_ITERATED_AXES || (*like && !PyArray_SAMESHAPE(array, *like)))
            return false;
        *like = array;
    }
    return true;
}

/* Gives a list of the shape parameters, loc, scale and the size. */
PyObject *argcheck_rvs(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                       Binding *binding) {
    if (count < 2 || count > MOST_PARAMETERS || !keywords || PyTuple_GET_SIZE(keywords) != 1 ||
        !is_text(PyTuple_GET_ITEM(keywords, 0), "size"))
        return PASS_ON(WRONG_ARGUMENTS);
    PyObject *arrays[MOST_PARAMETERS], *size = NULL, *result = NULL;
    PyArrayObject *like = NULL;
    Py_ssize_t made = 0;
    while (made < count && (arrays[made] = as_array(args[made])))
        made++;
    bool is_plain = made == count && have_one_shape(arrays, count, &like) &&
                    (size = size_as_tuple(args[count], like));
    bool is_mixed = false;
    for (Py_ssize_t i = 0; is_plain && like && i < count; i++)
        is_mixed |= PyArray_NDIM((PyArrayObject *)arrays[i]) == 0;
    for (Py_ssize_t i = 0; is_plain && is_mixed && i < count; i++)
        if (PyArray_NDIM((PyArrayObject *)arrays[i]) == 0 || binding->variant == VIEWS_OF_ALL)
            is_plain = (arrays[i] = spread(arrays[i], like, binding->variant));
    PyObject *shapes = is_plain ? PyList_New(count - 2) : NULL;
    for (Py_ssize_t i = 0; shapes && i < count - 2; i++)
        PyList_SET_ITEM(shapes, i, Py_NewRef(arrays[i]));
    if (shapes)
        result = PyTuple_Pack(4, shapes, arrays[count - 2], arrays[count - 1], size);
    Py_XDECREF(shapes);
    Py_XDECREF(size);
    while (made--)
        Py_XDECREF(arrays[made]);
    return result ? result : PASS_ON(UNUSUAL_CALL);
}

/* The other three helpers are each bound to a tuple, which starts with the real function. */

static PyObject *call_real(PyObject *bound, PyObject *const *args, Py_ssize_t count,
                           PyObject *keywords) {
    return PyObject_Vectorcall(PyTuple_GET_ITEM(bound, 0), args, (size_t)count, keywords);
}

XT_INLINE bool is_numpys_bool(PyObject *value) { return Py_IS_TYPE(value, &PyBoolArrType_Type); }

static PyObject *all(PyObject *bound, PyObject *const *args, Py_ssize_t count, PyObject *keywords) {
    if (count != 1 || keywords)
        return call_real(bound, args, count, keywords);
    if (is_numpys_bool(args[0]))
        return Py_NewRef(args[0]);
    PyArrayObject *array = (PyArrayObject *)args[0];
    if (!PyArray_CheckExact(array) || PyArray_TYPE(array) != NPY_BOOL ||
        !PyArray_ISONESEGMENT(array))
        return call_real(bound, args, count, keywords);
    PyArrayScalar_RETURN_BOOL_FROM_LONG(
        !memchr(PyArray_DATA(array), 0, (size_t)PyArray_SIZE(array)));
}

static PyObject *logical_and(PyObject *bound, PyObject *const *args, Py_ssize_t count,
                             PyObject *keywords) {
    int64_t first;
    /* True and x is x. */
    const bool is_second = count == 2 && !keywords && is_numpys_bool(args[1]) &&
                           (args[0] == PyArrayScalar_True || args[0] == Py_True ||
                            (read_int(args[0], &first) && first));
    return is_second ? Py_NewRef(args[1]) : call_real(bound, args, count, keywords);
}

static PyObject *check_random_state(PyObject *bound, PyObject *const *args, Py_ssize_t count,
                                    PyObject *keywords) {
    for (Py_ssize_t i = 1; count == 1 && !keywords && i < PyTuple_GET_SIZE(bound); i++)
        if (PyObject_TypeCheck(args[0], (PyTypeObject *)PyTuple_GET_ITEM(bound, i)))
            return Py_NewRef(args[0]);
    return call_real(bound, args, count, keywords);
}

/* Defines lean_NAME, which binds the helper to its arguments once they have passed `format`. */
#define MAKER(name, format) \
    static PyObject *lean_##name(PyObject *module, PyObject *args) { \
        static PyMethodDef helper = {#name, AS_CFUNCTION(name), METH_FASTCALL | METH_KEYWORDS, \
                                     NULL}; \
        PyObject *unused; \
        return PyArg_ParseTuple(args, format, &unused, &PyType_Type, &unused, &PyType_Type, \
                                &unused) \
                   ? PyCFunction_New(&helper, args) \
                   : NULL; \
    }

MAKER(all, "O")
MAKER(logical_and, "O")
MAKER(check_random_state, "OO!O!")

PyMethodDef lean_functions[] = {
    {"lean_all", lean_all, METH_VARARGS, "lean_all(real, /)\n--\n\n"},
    {"lean_logical_and", lean_logical_and, METH_VARARGS, "lean_logical_and(real, /)\n--\n\n"},
    {"lean_check_random_state", lean_check_random_state, METH_VARARGS,
     "lean_check_random_state(real, generator, random_state, /)\n--\n\n"},
    {0},
};
