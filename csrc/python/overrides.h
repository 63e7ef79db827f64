/* A host's methods call one another through self, so a subclass or a mock can step in. A fast
 * method may skip such a call only while nobody has. Looking the names up would take longer than
 * the draw, so a class is examined once for each of its versions. */
#ifndef XT_OVERRIDES_H
#define XT_OVERRIDES_H
#include "native.h"

// clang-format off
#define HOOKS(HOOK) \
    HOOK(random) HOOK(getrandbits) HOOK(_randbelow) HOOK(randrange) HOOK(normalvariate) \
    HOOK(gammavariate) HOOK(binomialvariate) HOOK(random_sample) HOOK(rand) HOOK(randint) \
    HOOK(integers) HOOK(standard_normal) HOOK(shuffle) HOOK(permutation)
// clang-format on

#define HOOK_NUMBER(name) HOOK_##name,
enum { HOOKS(HOOK_NUMBER) HOOK_COUNT };
#define CALLS(name) (1u << HOOK_##name)

/* Our Random may draw from an engine, which a method bound to CPython's class would not find. So
 * those methods also require this, which our Random and its subclasses lack. */
#define KEEPS_STATE_INSIDE (1u << HOOK_COUNT)

/* Whether gauss_next is where the class that we bound to keeps it, and not a property, say. */
#define KEEPS_GAUSS_NEXT (2u << HOOK_COUNT)

#define REMEMBERED_CLASSES 32

/* A class's version in the top half, and the hooks that it leaves alone in the bottom. */
extern uint64_t examined_classes[REMEMBERED_CLASSES];
extern PyObject *gauss_next_name;

bool prepare_hooks(void);
bool class_overrides(PyTypeObject *type, unsigned hooks);
bool dict_overrides(PyObject *self, PyObject *attributes, unsigned hooks);

/* Instances of random.Random share their dicts' keys, and each has an array of values. Two dict
 * calls would cost as much as the Gaussian, so gauss_next is reached in that array, as the
 * interpreter reaches it. This stays NULL until a spare has been seen there. */
extern PyDictKeysObject *keys_with_spare_first;

XT_INLINE PyObject **first_value(PyDictObject *attributes) {
    return (PyObject **)attributes->ma_values + (PY_VERSION_HEX >= 0x030D0000); /* after a header */
}

/* Takes the value of gauss_next, and sets those keys if it proves the place. */
void look_for_spare(PyObject *holder, PyDictObject *attributes, PyObject *spare);

XT_INLINE bool holds_only_spare(PyDictObject *attributes) {
#ifdef Py_GIL_DISABLED
    return false; /* the values may be read only under the dict's lock */
#else
    return attributes->ma_keys == keys_with_spare_first && attributes->ma_used == 1 &&
           *first_value(attributes);
#endif
}

XT_INLINE bool overridden(PyObject *self, unsigned hooks) {
    uint32_t version = Py_TYPE(self)->tp_version_tag;
    uint64_t entry = examined_classes[version % REMEMBERED_CLASSES];
    if (XT_UNLIKELY(entry >> 32 != version || (entry & hooks) != hooks) &&
        class_overrides(Py_TYPE(self), hooks))
        return true;
    PyObject **attributes = _PyObject_GetDictPtr(self);
    return attributes && *attributes && PyDict_GET_SIZE(*attributes) &&
           !holds_only_spare((PyDictObject *)*attributes) &&
           dict_overrides(self, *attributes, hooks);
}

#endif
