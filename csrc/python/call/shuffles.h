/* Shuffles of lists and arrays. Each returns None, or PASS for what it does not handle. */
#ifndef XT_SHUFFLES_H
#define XT_SHUFFLES_H
#include "native.h"

#include "fill/shuffle.h"
#include "method.h"

/* Of the call's first argument. */
PyObject *shuffle_list(Call *call, xt_partner_rule rule, GilUse gil_use);

/* Moves whole slices along the axis, or if `apart` gives each lane along it an order of its own. */
PyObject *shuffle_array(Call *call, xt_partner_rule rule, PyObject *array, int axis, bool apart);

#endif
