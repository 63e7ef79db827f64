/* What Python tells the fast methods of Random, through cffi. */
#ifndef XT_PYTHON_STDLIB_API_H
#define XT_PYTHON_STDLIB_API_H
#include <stddef.h>

typedef struct {
    struct _typeobject *cls, *deque; /* CPython's */
    struct _object *math;            /* the module */
    ptrdiff_t gauss_next;            /* the offset of that slot in our Random */
} xt_random_classes;

extern xt_random_classes xt_random_layout;

#endif
