/* What the table of patches shares with the ways of patching. */
#ifndef XT_PATCH_TABLE_H
#define XT_PATCH_TABLE_H
#include "patch.h"

typedef struct Patch Patch;

/* How one kind of target is patched. */
typedef struct {
    /* If the target is of this kind, this saves what the host has in it, and returns true. */
    bool (*claim)(Patch *patch);
    /* Puts our code into the target if the patch is in use, and otherwise the host's back. */
    void (*apply)(Patch *patch);
    vectorcallfunc call_host; /* it is given the patch */
} Way;

extern const Way by_prologue, by_vectorcall, by_constructor, by_property;

/* A target has one patch, for good. Nothing that it refers to is released, since another thread may
 * be in the middle of a call. As a Python object, it calls the host's own code. */
struct Patch {
    PyObject ob_base;
    PyObject *key;             /* the target, or the class of a constructor */
    Binding *binding;          /* NULL while it is not sped up */
    PyObject *code, *defaults; /* of a Python function, which its users can change */
    PyObject *target;
    Watcher *watcher;
    const Way *way;
    vectorcallfunc vectorcall;
    vectorcallfunc hosts_vectorcall;
    union {
        PyObject *code_with_prologue;
        initproc hosts_init;
        struct {
            PyGetSetDef *hosts, ours;
        } property;
    };
};

#define PATCH_BITS 9
extern Patch patches[1 << PATCH_BITS];

/* The patch with this key, or else the free one that it would get. */
XT_INLINE Patch *patch_with(PyObject *key) {
    size_t i = (uintptr_t)key * XT_GOLDEN_GAMMA >> (64 - PATCH_BITS);
    while (XT_UNLIKELY(patches[i].key != key) && patches[i].key)
        i = (i + 1) % XT_COUNT(patches);
    return &patches[i];
}

XT_INLINE bool is_in_use(const Patch *patch) { return patch->binding || patch->watcher; }

/* Calls the host's own code, and then the watcher. */
PyObject *call_unpatched(PyObject *patch, PyObject *const *args, size_t flagged_count,
                         PyObject *keywords);

/* For a host that takes self, a tuple and a dict. The count includes self. */
PyObject *call_with_tuple(ternaryfunc function, PyObject *const *args, Py_ssize_t count,
                          PyObject *keywords);

/* Makes a function's code with the prologue, if its way needs that. `add_prologue` is the function
 * in _accelerate/code_patch.py. False means that an exception is set. */
bool prepare_prologue(Patch *patch, Binding *binding, PyObject *add_prologue);

#endif
