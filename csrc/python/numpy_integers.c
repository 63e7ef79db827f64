/* The arguments and results of NumPy's integers, randint, bytes and permutation. */
#include "numpy_shared.h"

PyObject *numpy_bytes(Core *core, PyObject *arg) {
    int64_t length;
    /* The host's error for a length that no memory holds. */
    if (!read_integer(arg, &length) || length <= 0 || length > INT64_C(1) << 48)
        return PASS;
    return deliver_bytes(core, (Py_ssize_t)length);
}

/* A long shuffle waits for the cache, so this one moves 32-bit numbers and widens them afterwards.
 * Longer ones are passed on, and come back as a shuffle that Ctrl-C can stop throughout. */
PyObject *numpy_permutation(Core *core, PyObject *arg) {
    int64_t length;
    if (sizeof(long) != 8 || !read_int(arg, &length) || length < 1 || length > 1 << 24)
        return PASS;
    PyObject *array = PyArray_SimpleNew(1, &(npy_intp){(npy_intp)length}, NPY_LONG);
    if (!array)
        return NULL;
    int64_t *wide = PyArray_DATA((PyArrayObject *)array);
    uint32_t *narrow = (uint32_t *)wide + length; /* widening overwrites only what it has read */
    for (uint32_t i = 0; i < length; i++)
        narrow[i] = i;
    xt_draw draw = xt_plain_draw(XT_MASKED_SHUFFLE, 0);
    draw.stride = draw.item_size = sizeof *narrow;
    if (!core_fill(core, &draw, narrow, (size_t)length - 1)) {
        Py_DECREF(array);
        return NULL;
    }
    for (int64_t i = 0; i < length; i++)
        wide[i] = narrow[i];
    return array;
}

/* The types that NumPy's results have. One of the C types long and long long is not among them. */
static const struct {
    int type;
    size_t size;
    int64_t smallest;
    uint64_t largest;
} TYPES[] = {
    {NPY_INT64, 8, INT64_MIN, INT64_MAX},
    {NPY_UINT64, 8, 0, UINT64_MAX},
    {NPY_INT32, 4, INT32_MIN, INT32_MAX},
    {NPY_UINT32, 4, 0, UINT32_MAX},
    {NPY_INT16, 2, INT16_MIN, INT16_MAX},
    {NPY_UINT16, 2, 0, UINT16_MAX},
    {NPY_INT8, 1, INT8_MIN, INT8_MAX},
    {NPY_UINT8, 1, 0, UINT8_MAX},
    {NPY_BOOL, 1, 0, 1},
};

/* An integer from -2^63 to 2^64 - 1. */
typedef struct {
    bool negative;
    uint64_t bits;
} bound;

static bool read_bound(PyObject *arg, bool less_one, bound *result) {
    int64_t value;
    if (read_integer(arg, &value)) {
        *result = (bound){value < less_one, (uint64_t)value - less_one};
        return value > INT64_MIN || !less_one;
    }
    if (!arg || !(PyLong_CheckExact(arg) || Py_IS_TYPE(arg, &PyUInt64ArrType_Type)))
        return false;
    PyObject *whole = PyNumber_Index(arg);
    PyObject *reduced = whole ? PyNumber_Subtract(whole, less_one ? Py_True : Py_False) : NULL;
    *result = (bound){false, reduced ? PyLong_AsUnsignedLongLong(reduced) : 0};
    bool fits = !PyErr_Occurred();
    PyErr_Clear();
    Py_XDECREF(whole);
    Py_XDECREF(reduced);
    return fits;
}

static bool in_order(bound a, bound b) {
    return a.negative == b.negative ? a.bits <= b.bits : a.negative;
}

/* NumPy returns its own scalar, unless the dtype was Python's int or bool. */
static PyObject *single_integer(Core *core, const xt_draw *draw, int type, bool python_type) {
    union {
        int64_t wide;
        int32_t narrow;
        npy_bool flag;
    } value;
    if (!core_fill(core, draw, &value, 1))
        return NULL;
    if (python_type && type == NPY_BOOL)
        return PyBool_FromLong(value.flag);
    if (python_type)
        return PyLong_FromLongLong(draw->value_size == 8 ? value.wide : value.narrow);
    PyArray_Descr *descr = PyArray_DescrFromType(type);
    PyObject *scalar = PyArray_Scalar(&value, descr, NULL);
    Py_DECREF((PyObject *)descr);
    return scalar;
}

PyObject *numpy_integers(Core *core, xt_sampler sampler, PyObject **arg, bool endpoint,
                         PyObject *out) {
    PyObject *size = arg[2], *dtype = arg[3];
    bool legacy = sampler == XT_MASKED_INTEGER;
    bool python_int = dtype == (PyObject *)&PyLong_Type || (legacy && !dtype);
    int type = legacy && python_int ? NPY_LONG : read_dtype(dtype, NPY_INT64);
    size_t row = 0;
    while (row < XT_COUNT(TYPES) && TYPES[row].type != type)
        row++;
    bound low = {false, 0}, high;
    if (row == XT_COUNT(TYPES) || !(absent(arg[1]) || read_bound(arg[0], false, &low)) ||
        !read_bound(absent(arg[1]) ? arg[0] : arg[1], !endpoint, &high) || !in_order(low, high) ||
        !in_order((bound){TYPES[row].smallest < 0, (uint64_t)TYPES[row].smallest}, low) ||
        !in_order(high, (bound){false, TYPES[row].largest}))
        return PASS;

    xt_draw draw = xt_plain_draw(type == NPY_BOOL ? XT_BOOL : sampler, TYPES[row].size);
    draw.low = low.bits;
    draw.range = high.bits - low.bits;
    if (absent(size) && absent(out))
        return single_integer(core, &draw, type, python_int || dtype == (PyObject *)&PyBool_Type);
    return deliver(core, &draw, type, size, out, EITHER_ORDER);
}
