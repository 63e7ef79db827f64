#include "deliver.h"
#include "arguments.h"
#include <time.h>

/* Releasing the GIL costs more than making this much output. */
#define BRIEF_BYTES 8192
/* Well within a person's patience, yet long beside the 5 ms that retaking the GIL can cost. */
#define SIGNAL_INTERVAL 0.03

static double seconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Returns the new total of values made. */
static size_t fill_for_a_while(xt_engine *engine, const xt_draw *draw, char *out, size_t made,
                               size_t count) {
    double start = 0, now = 0;
    for (unsigned steps = 1; made < count && now >= start && now < start + SIGNAL_INTERVAL;
         steps++) {
        made += xt_step(engine, draw, out + made * draw->value_size, count - made);
        if (steps % 8 == 0) {
            now = seconds_now();
            start = start ? start : now;
        }
    }
    return made;
}

bool core_fill(Core *core, const xt_draw *draw, void *out, size_t count) {
    if (count <= BRIEF_BYTES && count * (draw->value_size + draw->item_size) <= BRIEF_BYTES) {
        if (!core_enter(core))
            return false;
        xt_fill(&core->engine, draw, out, count);
        core_leave(core);
        return true;
    }
    if (!core_acquire(core))
        return false;
    size_t made = 0;
    do {
        PyThreadState *thread = PyEval_SaveThread();
        made = fill_for_a_while(&core->engine, draw, out, made, count);
        PyEval_RestoreThread(thread);
    } while (made < count && PyErr_CheckSignals() == 0);
    core_release(core);
    return made == count;
}

static PyObject *deliver_number(Core *core, const xt_draw *draw, int type) {
    union {
        double parts[2];
        float single;
        int64_t integer;
    } value;
    if (!core_fill(core, draw, &value, 1))
        return NULL;
    switch (type) {
    case NPY_DOUBLE:
        return PyFloat_FromDouble(value.parts[0]);
    case NPY_FLOAT:
        return PyFloat_FromDouble(value.single);
    case NPY_CDOUBLE:
        return PyComplex_FromDoubles(value.parts[0], value.parts[1]);
    default:
        return PyLong_FromLongLong(value.integer);
    }
}

static bool fits(PyArrayObject *out, int type, int order) {
    return PyArray_TYPE(out) == type && PyArray_ISBEHAVED(out) && (PyArray_FLAGS(out) & order);
}

PyObject *deliver(Core *core, const xt_draw *draw, int type, PyObject *size, PyObject *out,
                  int order) {
    if (absent(size) && absent(out))
        return deliver_number(core, draw, type);
    npy_intp shape[NPY_MAXDIMS];
    int dimensions = absent(size) ? 0 : read_shape(size, shape);
    if (dimensions < 0)
        return PASS;
    PyArrayObject *array = (PyArrayObject *)out;
    if (absent(out)) {
        if (!(array = (PyArrayObject *)PyArray_SimpleNew(dimensions, shape, type)))
            return NULL;
    } else if (PyArray_Check(out) && fits(array, type, order) &&
               (absent(size) || (PyArray_NDIM(array) == dimensions &&
                                 PyArray_CompareLists(PyArray_DIMS(array), shape, dimensions)))) {
        Py_INCREF(out);
    } else {
        return PASS;
    }
    if (core_fill(core, draw, PyArray_DATA(array), (size_t)PyArray_SIZE(array)))
        return (PyObject *)array;
    Py_DECREF((PyObject *)array);
    return NULL;
}

PyObject *deliver_bytes(Core *core, Py_ssize_t length) {
    xt_draw draw = xt_plain_draw(XT_U32_BYTES, 1);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, length);
    if (bytes && !core_fill(core, &draw, PyBytes_AsString(bytes), (size_t)length))
        Py_CLEAR(bytes);
    return bytes;
}

XT_INLINE PyObject *list_item(PyObject *list, Py_ssize_t index) {
#ifdef Py_GIL_DISABLED
    return PyList_GetItemRef(list, index);
#else
    PyObject *item = PyList_GetItem(list, index);
    Py_XINCREF(item);
    return item;
#endif
}

/* Every access is checked: another thread or a signal handler may shrink the list. */
static bool swap_list_items(PyObject *list, Py_ssize_t i, Py_ssize_t j) {
    PyObject *a = list_item(list, i), *b = a ? list_item(list, j) : NULL;
    if (b && PyList_SetItem(list, i, b) == 0)
        return PyList_SetItem(list, j, a) == 0;
    Py_XDECREF(a);
    return false;
}

static bool shuffle_list(Core *core, xt_partner_rule rule, PyObject *list, Py_ssize_t length) {
    uint32_t partners[XT_MOST_PARTNERS];
    if (!core_acquire(core))
        return false;
    bool ok = true;
    for (Py_ssize_t last = length - 1; ok && last > 0;) {
        size_t count = xt_min((size_t)last, XT_MOST_PARTNERS);
        xt_pick_partners(&core->engine, rule, (uint32_t)last, partners, count);
        for (size_t i = 0; ok && i < count; i++)
            ok = swap_list_items(list, last--, partners[i]);
        ok = ok && (last == 0 || PyErr_CheckSignals() == 0);
    }
    core_release(core);
    return ok;
}

/* The bytes of array[0] if they are one unbroken run, else 0. */
static size_t unbroken_item_size(PyArrayObject *array) {
    npy_intp size = PyArray_ITEMSIZE(array);
    for (int axis = PyArray_NDIM(array) - 1; axis > 0; axis--) {
        if (PyArray_DIM(array, axis) > 1 && PyArray_STRIDE(array, axis) != size)
            return 0;
        size *= PyArray_DIM(array, axis);
    }
    return (size_t)size;
}

PyObject *deliver_shuffle(Core *core, xt_partner_rule rule, PyObject *items) {
    if (items && PyList_CheckExact(items)) {
        Py_ssize_t length = PyList_Size(items);
        if ((uint64_t)length > UINT32_MAX)
            return PASS;
        return shuffle_list(core, rule, items, length) ? Py_NewRef(Py_None) : NULL;
    }
    PyArrayObject *array = (PyArrayObject *)items;
    if (!items || rule == XT_PARTNER_TOP_BITS || !PyArray_CheckExact(items) ||
        PyArray_NDIM(array) == 0 || !PyArray_ISWRITEABLE(array) ||
        PyDataType_REFCHK(PyArray_DESCR(array)))
        return PASS;
    xt_draw draw = xt_plain_draw(rule == XT_PARTNER_BELOW ? XT_SHUFFLE : XT_MASKED_SHUFFLE, 0);
    draw.item_size = unbroken_item_size(array);
    draw.stride = PyArray_STRIDE(array, 0);
    size_t swaps = (size_t)PyArray_DIM(array, 0) - 1;
    if (!draw.item_size || PyArray_DIM(array, 0) == 0 || (uint64_t)swaps > UINT32_MAX)
        return PASS;
    return core_fill(core, &draw, PyArray_DATA(array), swaps) ? Py_NewRef(Py_None) : NULL;
}
