/* What the methods of Streams share with those of its generator. */
#ifndef XT_PYTHON_STREAMS_H
#define XT_PYTHON_STREAMS_H
#include "python/call/deliver.h"

Entry streams_entry;

/* Gives an array with a row for each trial. Each parameter is a number, or one for each trial.
 * Without `rules`, the draw has them all already. */
PyObject *deliver_for_trials(Call *call, xt_draw *draw, const Target *target,
                             const ParameterRules *rules);

#endif
