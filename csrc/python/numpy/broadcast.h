/* Draws whose parameters are arrays, broadcast as NumPy does. */
#ifndef XT_BROADCAST_H
#define XT_BROADCAST_H
#include "python/arrays/deliver.h"

/* If all parameters are single numbers, the reason for which the caller could not take them stands.
 */
PyObject *deliver_broadcast(Call *call, xt_draw *draw, const Target *target,
                            const ParameterRules *rules);

#endif
