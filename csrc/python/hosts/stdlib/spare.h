/* The spare Gaussian, gauss_next: a slot of our Random, and in the dict of CPython's. */
#ifndef XT_SPARE_H
#define XT_SPARE_H
#include "random_object.h"

/* Instances of random.Random share their dicts' keys, and each has an array of values. Two dict
 * calls would cost as much as the Gaussian, so gauss_next is reached in that array, as the
 * interpreter reaches it. This stays NULL until a spare has been seen there. */
extern PyDictKeysObject *keys_with_spare_first;

XT_INLINE PyObject **first_value(PyDictObject *attributes) {
    const size_t header_words = PY_VERSION_HEX >= 0x030D0000 ? 1 : 0;
    return (PyObject **)attributes->ma_values + header_words;
}

bool find_only_spare(PyObject *holder, PyDictObject *attributes);

/* Whether the dict holds only gauss_next, as that of a random.Random usually does. */
XT_INLINE bool holds_only_spare(PyObject *holder, PyDictObject *attributes) {
#ifndef Py_GIL_DISABLED /* without the GIL, reading the values needs the dict's lock */
    if (attributes->ma_keys == keys_with_spare_first && attributes->ma_used == 1 &&
        *first_value(attributes))
        return true;
#endif
    return find_only_spare(holder, attributes);
}

XT_INLINE bool is_plain_spare(PyObject *held) {
    return held == Py_None || (held && PyFloat_CheckExact(held));
}

XT_INLINE PyObject *exchange_at(PyObject **place, PyObject *value) {
    PyObject *held = *place;
    if (!is_plain_spare(held))
        return NULL;
#ifdef Py_GIL_DISABLED
    /* The interpreter reads it without a lock. */
    _Py_atomic_store_ptr_release(place, Py_NewRef(value));
#else
    *place = Py_NewRef(value);
#endif
    return held;
}

PyObject *exchange_by_name(PyObject *holder, PyDictObject *attributes, PyObject *value);

/* Puts `value` into gauss_next if that holds None or a float, and returns what it held. Otherwise
 * it returns NULL. */
XT_INLINE PyObject *exchange_spare(const Call *call, PyObject *value) {
    PyObject *holder = call->access.lock ? call->self : call->access.owner, *held;
    if (holder == call->self && call->binding->slot) {
#ifdef Py_GIL_DISABLED
        if (try_mutex_of(holder)) {
            held = exchange_at(field_at(holder, xt_random_layout.gauss_next), value);
            PyMutex_Unlock(&holder->ob_mutex);
            return held;
        }
#endif
        Py_BEGIN_CRITICAL_SECTION(holder);
        held = exchange_at(field_at(holder, xt_random_layout.gauss_next), value);
        Py_END_CRITICAL_SECTION();
        return held;
    }
    PyObject **found = _PyObject_GetDictPtr(holder);
    PyDictObject *attributes = found ? (PyDictObject *)*found : NULL;
    if (!attributes)
        return NULL;
    Py_BEGIN_CRITICAL_SECTION(attributes);
    held = attributes->ma_keys == keys_with_spare_first
               ? exchange_at(first_value(attributes), value)
               : exchange_by_name(holder, attributes, value);
    Py_END_CRITICAL_SECTION();
    return held;
}

#endif
