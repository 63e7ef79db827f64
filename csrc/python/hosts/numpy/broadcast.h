/* Draws whose parameters are arrays, broadcast as NumPy does. */
#ifndef XT_BROADCAST_H
#define XT_BROADCAST_H
#include "python/call/deliver.h"

/* For a call that the path for single numbers has declined. If no parameter turns out to be an
 * array, it is passed on for the reason that was already given. */
PyObject *deliver_broadcast(Call *call, xt_draw *draw, const Target *target,
                            const ParameterRules *rules);

#endif
