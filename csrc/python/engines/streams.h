/* What the methods of Streams share with those of its generator. */
#ifndef XT_PYTHON_STREAMS_H
#define XT_PYTHON_STREAMS_H
#include "python/call/deliver.h"

#include "fill/streams.h"

Entry streams_entry;

XT_INLINE size_t trials_of(const Call *call) {
    return (size_t)PyArray_SIZE((PyArrayObject *)call->access.owner);
}

XT_INLINE xt_xoshiro *states_of(const Call *call) {
    return PyArray_DATA((PyArrayObject *)call->access.owner);
}

/* The parameters start as these for all trials, or as zeros if they are NULL. */
xt_stream_fill new_stream_fill(const Call *call, xt_draw *draw, const xt_number *parameters);

/* Runs it, and frees its draw's table. False means that an exception is set. */
bool run_stream_fill(Call *call, xt_stream_fill *fill, int64_t workers);

/* Gives an array with a row for each trial. Each parameter is a number, or one for each trial.
 * Without `rules`, the draw has them all already. */
PyObject *deliver_for_trials(Call *call, xt_draw *draw, const Target *target,
                             const ParameterRules *rules);

#endif
