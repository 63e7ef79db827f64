/* Draws whose parameters are arrays, broadcast as NumPy does. */
#ifndef XT_BROADCAST_H
#define XT_BROADCAST_H
#include "python/arrays/deliver.h"

/* Whether `count` sets of parameters are all valid. */
typedef bool Validator(const xt_column *parameters, size_t count, const void *context);

/* `given` holds each parameter's argument, or NULL where the draw already has its value. */
PyObject *deliver_broadcast(Call *call, xt_draw *draw, const Target *target,
                            PyObject *const given[XT_MOST_PARAMETERS],
                            const bool whole[XT_MOST_PARAMETERS], Validator *valid,
                            const void *context);

#endif
