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
bool dict_overrides(PyObject *attributes, unsigned hooks);

XT_INLINE bool overridden(PyObject *self, unsigned hooks) {
    uint32_t version = Py_TYPE(self)->tp_version_tag;
    uint64_t entry = examined_classes[version % REMEMBERED_CLASSES];
    if (XT_UNLIKELY(entry >> 32 != version || (entry & hooks) != hooks) &&
        class_overrides(Py_TYPE(self), hooks))
        return true;
    PyObject **attributes = _PyObject_GetDictPtr(self);
    return attributes && *attributes && PyDict_GET_SIZE(*attributes) &&
           dict_overrides(*attributes, hooks);
}

#endif
