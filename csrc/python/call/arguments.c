#define XT_IMPORTS_NUMPY
#include "arguments.h"

static volatile bool has_numpy_api;

XT_INLINE bool is_builtin(PyObject *arg) {
    return !PyType_HasFeature(Py_TYPE(arg), Py_TPFLAGS_HEAPTYPE);
}

static bool load_numpy_api(void) { return has_numpy_api = _import_array() == 0; }

bool is_numpy_usable_for(PyObject *arg) {
    if (has_numpy_api)
        return true;
    /* A test may have hidden NumPy's module, which cannot be imported a second time. */
    if (is_builtin(arg) && strncmp(Py_TYPE(arg)->tp_name, "numpy.", 6) == 0 &&
        PyDict_GetItemString(PyImport_GetModuleDict(), "numpy._core._multiarray_umath") &&
        !load_numpy_api())
        clear_conversion_error();
    return has_numpy_api;
}

bool read_numpy_integer(PyObject *arg, int64_t *value) {
    if (Py_IS_TYPE(arg, &PyLongArrType_Type)) {
        *value = PyArrayScalar_VAL(arg, Long);
        return true;
    }
    if (!PyArray_IsScalar(arg, Integer) || PyArray_IsScalar(arg, Timedelta) || !is_builtin(arg) ||
        PyArray_IsScalar(arg, UInt64) ||
        PyArray_IsScalar(arg, ULongLong)) /* NumPy will not cast those */
        return false;
    PyObject *plain = PyNumber_Index(arg);
    bool ok = read_int(plain, value);
    Py_XDECREF(plain);
    clear_conversion_error();
    return ok;
}

/* NumPy reports the widening of a signalling NaN under np.errstate, so that is left to it. */
XT_INLINE bool is_signalling(float x) {
    const uint32_t size = (xt_single){x}.bits & 0x7FFFFFFF;
    return size > 0x7F800000 && size < 0x7FC00000;
}

bool read_numpy_real(PyObject *arg, double *value) {
    int64_t whole;
    if (Py_IS_TYPE(arg, &PyDoubleArrType_Type))
        *value = PyArrayScalar_VAL(arg, Double);
    else if (Py_IS_TYPE(arg, &PyFloatArrType_Type) && !is_signalling(PyArrayScalar_VAL(arg, Float)))
        *value = PyArrayScalar_VAL(arg, Float);
    else if (read_numpy_integer(arg, &whole))
        *value = (double)whole;
    else
        return false;
    return true;
}

bool read_array_without_axes(PyObject *arg, bool whole, xt_number *number) {
    PyArrayObject *array = (PyArrayObject *)arg;
    if (!arg || !PyArray_CheckExact(arg) || PyArray_NDIM(array) || !PyArray_ISNUMBER(array))
        return false;
    PyObject *item = PyArray_ToScalar(PyArray_DATA(array), array);
    const bool plain = item && (whole ? read_numpy_integer(item, &number->whole)
                                      : read_numpy_real(item, &number->real));
    Py_XDECREF(item);
    return plain;
}

static bool read_length(PyObject *arg, npy_intp *length) {
    int64_t value;
    if (!read_integer(arg, &value) || value < 0)
        return false;
    *length = (npy_intp)value;
    return true;
}

static bool read_array_of_lengths(PyArrayObject *size, Shape *shape) {
    if (PyArray_NDIM(size) != 1 || PyArray_TYPE(size) != NPY_INT64 || !PyArray_ISBEHAVED_RO(size) ||
        PyArray_DIM(size, 0) == 0 || PyArray_DIM(size, 0) >= NPY_MAXDIMS)
        return false;
    for (shape->axes = 0; shape->axes < PyArray_DIM(size, 0); shape->axes++)
        if ((shape->lengths[shape->axes] = *(int64_t *)PyArray_GETPTR1(size, shape->axes)) < 0)
            return false;
    return true;
}

bool read_shape(PyObject *size, Shape *shape) {
    if (PyArray_CheckExact(size))
        return read_array_of_lengths((PyArrayObject *)size, shape);
    if (!PyTuple_CheckExact(size) && !PyList_CheckExact(size)) {
        shape->axes = 1;
        return read_length(size, shape->lengths);
    }
    bool ok;
    Py_BEGIN_CRITICAL_SECTION(size);
    ok = Py_SIZE(size) < NPY_MAXDIMS; /* leaves room for an axis of our own */
    for (shape->axes = 0; ok && shape->axes < Py_SIZE(size); shape->axes++)
        ok = read_length(PySequence_Fast_GET_ITEM(size, shape->axes), &shape->lengths[shape->axes]);
    Py_END_CRITICAL_SECTION();
    return ok;
}

bool read_axis(PyObject *arg, PyArrayObject *array, int *axis) {
    int64_t given = 0, axes = PyArray_NDIM(array);
    if ((arg && !read_integer(arg, &given)) || given < -axes || given >= axes)
        return false;
    *axis = (int)(given < 0 ? given + axes : given);
    return true;
}

int read_dtype(PyObject *dtype, int missing) {
    if (!dtype)
        return missing;
    PyArray_Descr *descr;
    if (!PyType_CheckExact(dtype) && !PyUnicode_CheckExact(dtype) && !PyArray_DescrCheck(dtype))
        return NPY_NOTYPE;
    if (!PyArray_DescrConverter(dtype, &descr)) {
        clear_conversion_error();
        return NPY_NOTYPE;
    }
    bool plain = PyDataType_ISNOTSWAPPED(descr) && !PyDataType_HASFIELDS(descr);
    int type = plain ? descr->type_num : NPY_NOTYPE;
    Py_DECREF(descr);
    return type;
}

bool read_workers(PyObject *arg, int64_t *workers) {
    *workers = DEFAULT_WORKERS;
    return absent(arg) ||
           (read_integer(arg, workers) && (*workers > 0 || *workers == EVERY_PROCESSOR));
}

/* NumPy takes several times as long to convert a flat list. */
static PyArrayObject *array_of_numbers(PyObject *items, int type) {
    npy_intp length = Py_SIZE(items);
    PyArrayObject *array = (PyArrayObject *)PyArray_SimpleNew(1, &length, type);
    if (!array)
        return NULL;
    xt_number *numbers = PyArray_DATA(array);
    bool ok;
    Py_BEGIN_CRITICAL_SECTION(items);
    ok = length == Py_SIZE(items);
    for (npy_intp i = 0; ok && i < length; i++) {
        PyObject *item = PySequence_Fast_GET_ITEM(items, i);
        ok = type == NPY_DOUBLE ? read_real(item, &numbers[i].real)
                                : read_int(item, &numbers[i].whole);
    }
    Py_END_CRITICAL_SECTION();
    if (!ok)
        Py_CLEAR(array);
    return array;
}

static bool is_pandas_series(PyObject *arg) {
    PyTypeObject *type = Py_TYPE(arg);
    if (is_builtin(arg) || strcmp(type->tp_name, "Series") != 0)
        return false;
    PyObject *module = PyDict_GetItemString(type->tp_dict, "__module__");
    return module && (is_text(module, "pandas") || is_text(module, "pandas.core.series"));
}

/* From float32 to float64. Returns NULL without an exception for a signalling NaN. */
static PyObject *widened(PyObject *array) {
    PyArrayObject *flat = (PyArrayObject *)PyArray_FROM_OTF(array, NPY_FLOAT, NPY_ARRAY_IN_ARRAY);
    if (!flat)
        return NULL;
    PyObject *wide = PyArray_SimpleNew(PyArray_NDIM(flat), PyArray_DIMS(flat), NPY_DOUBLE);
    if (wide) {
        const size_t count = (size_t)PyArray_SIZE(flat);
        const float *from = PyArray_DATA(flat);
        double *to = PyArray_DATA((PyArrayObject *)wide);
        uint32_t signalling = 0;
        for (size_t i = 0; i < count; i++) {
            signalling |= is_signalling(from[i]);
            to[i] = from[i];
        }
        if (signalling)
            Py_CLEAR(wide);
    }
    Py_DECREF(flat);
    return wide;
}

static PyObject *convert(PyObject *arg, int type, int flags) {
    if (PyArray_CheckExact(arg) && PyArray_CHKFLAGS((PyArrayObject *)arg, flags) &&
        (type == NPY_NOTYPE || (PyArray_TYPE((PyArrayObject *)arg) == type &&
                                PyArray_ISNOTSWAPPED((PyArrayObject *)arg))))
        return Py_NewRef(arg);
    if (PyList_CheckExact(arg) || PyTuple_CheckExact(arg)) {
        PyArrayObject *flat = type == NPY_NOTYPE && !Py_SIZE(arg)
                                  ? NULL
                                  : array_of_numbers(arg, type == NPY_NOTYPE ? NPY_INT64 : type);
        if (flat || PyErr_Occurred())
            return (PyObject *)flat;
    }
    /* NumPy would first ask a Series for two attributes that it lacks, and so take five times as
     * long to convert it. */
    PyObject *array =
        is_pandas_series(arg) ? PyObject_CallMethod(arg, "__array__", NULL) : PyArray_FROM_O(arg);
    if (array && (!PyArray_CheckExact(array) ||
                  (type != NPY_NOTYPE &&
                   !PyArray_CanCastSafely(PyArray_TYPE((PyArrayObject *)array), type))))
        Py_CLEAR(array);
    if (array && type == NPY_DOUBLE && PyArray_TYPE((PyArrayObject *)array) == NPY_FLOAT)
        Py_SETREF(array, widened(array));
    else if (array && type != NPY_NOTYPE)
        Py_SETREF(array, PyArray_FROM_OTF(array, type, flags));
    return array;
}

static PyArrayObject *convert_argument(Call *call, int place, int type, int flags) {
    PyObject *arg = call->arg[place];
    PyArrayObject *array = arg ? (PyArrayObject *)convert(arg, type, flags) : NULL;
    if (!array)
        clear_conversion_error();
    const bool is_container =
        arg && (PyArray_CheckExact(arg) || PyList_CheckExact(arg) || PyTuple_CheckExact(arg));
    if (expect(call, is_container ? UNUSUAL_VALUES : UNUSUAL_ARGUMENT, place, array) &&
        !expect(call, UNUSUAL_SHAPES, place, PyArray_NDIM(array) <= MOST_ITERATED_AXES))
        Py_CLEAR(array);
    return array;
}

PyArrayObject *array_of(Call *call, int place, int type) {
    return convert_argument(call, place, type, NPY_ARRAY_ALIGNED);
}

PyArrayObject *contiguous_array_of(Call *call, int place, int type) {
    return convert_argument(call, place, type, NPY_ARRAY_ALIGNED | NPY_ARRAY_C_CONTIGUOUS);
}

static PyObject *import_numpy(PyObject *module, PyObject *unused) {
    return load_numpy_api() ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef argument_functions[] = {
    {"import_numpy", import_numpy, METH_NOARGS,
     "import_numpy()\n--\n\nMust come before any use of arrays."},
    {0},
};
