#include "layout.h"

ClassLayout generator_layout, random_state_layout;
BitGeneratorLayout bit_generator_layouts[16];
PyTypeObject *numpy_lock_type;
LockKind numpy_lock_kind;

static PyObject *set_class_layout(PyObject *module, PyObject *args) {
    ClassLayout layout;
    int is_random_state;
    if (!PyArg_ParseTuple(args, "pnnnnn", &is_random_state, &layout.bit_generator,
                          &layout.callbacks, &layout.lock, &layout.spare, &layout.binomial_cache))
        return NULL;
    *(is_random_state ? &random_state_layout : &generator_layout) = layout;
    Py_RETURN_NONE;
}

static PyObject *add_layout(BitGeneratorLayout layout) {
    size_t i = 0;
    while (bit_generator_layouts[i].next_uint64)
        if (bit_generator_layouts[i++].next_uint64 == layout.next_uint64)
            Py_RETURN_NONE;
    if (i + 1 == XT_COUNT(bit_generator_layouts))
        return PyErr_Format(PyExc_RuntimeError, "too many kinds of bit generator");
    void *callback = layout.next_uint64;
    layout.next_uint64 = NULL; /* until the rest is in place */
    bit_generator_layouts[i] = layout;
    FINISH_STORES();
    bit_generator_layouts[i].next_uint64 = callback;
    Py_RETURN_NONE;
}

static PyObject *recognise_bit_generator(PyObject *module, PyObject *args) {
    PyObject *capsule;
    int kind, points_to_words;
    Py_ssize_t cursor_offset;
    if (!PyArg_ParseTuple(args, "Oipn", &capsule, &kind, &points_to_words, &cursor_offset))
        return NULL;
    bitgen_t *bitgen = PyCapsule_GetPointer(capsule, "BitGenerator");
    return bitgen
               ? add_layout((BitGeneratorLayout){(void *)bitgen->next_uint64, (xt_engine_kind)kind,
                                                 points_to_words, (size_t)cursor_offset})
               : NULL;
}

static PyObject *recognise_our_engines(PyObject *module, PyObject *unused) {
    PyObject *result = Py_NewRef(Py_None);
    for (const OurEngine *row = OUR_ENGINES; result && row->start; row++)
        Py_SETREF(result, add_layout((BitGeneratorLayout){(void *)row->next_uint64, row->kind,
                                                          false, row->cursor_offset}));
    return result;
}

static PyObject *set_lock_layout(PyObject *module, PyObject *args) {
    PyObject *type;
    Py_ssize_t busy_offset;
    int is_reentrant;
    if (!PyArg_ParseTuple(args, "O!npk", &PyType_Type, &type, &busy_offset, &is_reentrant,
                          &main_thread))
        return NULL;
    /* An object's type is never 0, so a lock without a known word always looks busy. */
    numpy_lock_kind = (LockKind){
        busy_offset ? busy_offset : (Py_ssize_t)offsetof(PyObject, ob_type), is_reentrant};
    FINISH_STORES();
    numpy_lock_type = (PyTypeObject *)Py_NewRef(type);
    Py_RETURN_NONE;
}

static PyObject *callbacks_address(PyObject *module, PyObject *capsule) {
    void *bitgen = PyCapsule_GetPointer(capsule, "BitGenerator");
    return bitgen ? PyLong_FromVoidPtr(bitgen) : NULL;
}

PyMethodDef layout_functions[] = {
    {"set_class_layout", set_class_layout, METH_VARARGS,
     "set_class_layout(is_random_state, bit_generator, callbacks, lock, spare, binomial_cache, "
     "/)\n--\n\n"},
    {"recognise_bit_generator", recognise_bit_generator, METH_VARARGS,
     "recognise_bit_generator(capsule, kind, points_to_words, cursor_offset, /)\n--\n\n"},
    {"recognise_our_engines", recognise_our_engines, METH_NOARGS,
     "recognise_our_engines()\n--\n\n"},
    {"set_lock_layout", set_lock_layout, METH_VARARGS,
     "set_lock_layout(cls, busy_offset, reentrant, main_thread, /)\n--\n\n"},
    {"callbacks_address", callbacks_address, METH_O,
     "callbacks_address(capsule, /)\n--\n\nWhere a bit generator's bitgen_t lies."},
    {0},
};
