/* CPython's methods of Random call one another through self, so a subclass or a mock can step in.
 * A fast method may skip such a call only while nobody has. Looking the names up would take longer
 * than the draw, so a class is examined once for each of its versions, and an instance only after
 * something may have been put into its dict. */
#ifndef XT_STDLIB_OVERRIDES_H
#define XT_STDLIB_OVERRIDES_H
#include "deliver.h"

/* In the order of HOOKS in _stdlib_random.py. */
enum {
    CALLS_RANDOM = 1,
    CALLS_GETRANDBITS = 2,
    CALLS_RANDBELOW = 4 | CALLS_GETRANDBITS,
    CALLS_RANDRANGE = 8 | CALLS_RANDBELOW,
    CALLS_NEXT_SETATTR = 16
};

#define REMEMBERED_CLASSES 16

typedef struct {
    Py_ssize_t version_offset, watched_offset;
    /* A class's version in the top half, and the hooks that it leaves alone in the bottom. */
    uint64_t classes[REMEMBERED_CLASSES];
} override_cache;

extern override_cache overrides;
extern Py_ssize_t gauss_next_offset; /* of the slot in a Random */

bool look_for_overrides(PyObject *self, unsigned calls);
bool is_hook(PyObject *name);

/* CPython's tp_version_tag, which changes with the class or any base, and 0 if there is none. */
XT_INLINE uint32_t class_version(PyTypeObject *type) {
    return overrides.version_offset ? *(uint32_t *)((char *)type + overrides.version_offset) : 0;
}

XT_INLINE bool overridden(PyObject *self, unsigned calls) {
    uint32_t version = class_version(Py_TYPE(self));
    uint64_t known = overrides.classes[version % REMEMBERED_CLASSES];
    bool plain = known >> 32 == version && (known & calls) == calls &&
                 !*(PyObject **)((char *)self + overrides.watched_offset);
    return XT_UNLIKELY(!plain) && look_for_overrides(self, calls);
}

#endif
