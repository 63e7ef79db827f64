/* Shortcuts: the fast methods that make a generator and move its state. The objects are NumPy's
 * own, and _hosts/numpy/shortcuts.py finds their layouts. */
#ifndef XT_SHORTCUTS_H
#define XT_SHORTCUTS_H
#include "methods.h"

extern const Family seed_sequence_family, twister_family;
extern const Method seed_sequence_methods[], twister_methods[];

/* The items of a flat, contiguous array of uint32, or NULL for anything else. */
XT_INLINE const uint32_t *words_of_array(PyObject *object) {
    PyArrayObject *array = (PyArrayObject *)object;
    return PyArray_CheckExact(object) && PyArray_TYPE(array) == NPY_UINT32 &&
                   PyArray_NDIM(array) == 1 && PyArray_ISCARRAY_RO(array)
               ? PyArray_DATA(array)
               : NULL;
}

XT_INLINE bool is_seed_sequence(PyObject *object) {
    return Py_IS_TYPE(object, xt_numpy_layouts.sequence.cls);
}

/* Returns false, and writes nothing, unless it is NumPy's own class with an ordinary pool. */
bool generate_words(PyObject *sequence, uint32_t *out, size_t count);

bool intern_twister_names(PyObject *module);

#endif
