/* NumPy's private layouts. _hosts/numpy/layouts.py proves each, and then writes it here. Without
 * its proof, a class is not recognised, and its calls go to NumPy. */
#ifndef XT_PYTHON_NUMPY_API_H
#define XT_PYTHON_NUMPY_API_H
#include "common.h"

/* Offsets into the object, or all 0. Only RandomState has a spare, and may have a cache. */
typedef struct {
    ptrdiff_t bit_generator, callbacks, lock, spare, binomial_cache;
} xt_class_layout;

typedef struct {
    xt_class_layout generator, random_state;
    struct {
        struct _typeobject *cls; /* one of CPython's */
        ptrdiff_t busy;          /* see is_free */
    } lock;
    struct {
        struct _typeobject *cls;
        struct _object *names; /* the dict of its module */
        ptrdiff_t entropy, spawn_key, pool_size, pool;
    } sequence;
    struct {
        struct _typeobject *cls;
        struct _object *model; /* any instance */
        ptrdiff_t state;
    } twister;
    struct _object *global_generator; /* once its seeding is watched */
} xt_layouts;

extern xt_layouts xt_numpy_layouts;

#endif
