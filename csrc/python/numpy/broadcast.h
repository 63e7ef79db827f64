/* Draws whose parameters are arrays, broadcast as NumPy does. */
#ifndef XT_BROADCAST_H
#define XT_BROADCAST_H
#include "python/arrays/deliver.h"

/* Says why `count` sets of parameters are not all valid, or gives NO_REASON. Any thread may call
 * it. */
typedef Why Validator(const Binding *binding, const xt_column *parameters, size_t count,
                      const void *context);

/* `places` says where each parameter's argument is. Without one, the draw has its value already.
 * If all are single numbers, the reason for which the caller could not take them stands. */
PyObject *deliver_broadcast(Call *call, xt_draw *draw, const Target *target,
                            const uint8_t places[XT_MOST_PARAMETERS],
                            const bool whole[XT_MOST_PARAMETERS], Validator *valid,
                            const void *context);

#endif
