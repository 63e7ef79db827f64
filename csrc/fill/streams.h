/* A fill with a row for each of many trials, from that trial's own stream. */
#ifndef XT_FILL_STREAMS_H
#define XT_FILL_STREAMS_H
#include "fill.h"

/* Prepares a copy of the fill's draw for `count` values of one trial, whose parameters it is given.
 * It may use the source's scratch. False means a lack of memory. */
typedef bool xt_trial_preparer(xt_draw *own, xt_source *source, const xt_column *parameters,
                               size_t count);

/* The job counts values. No sampler here may reject for ever. */
typedef struct {
    xt_job job;
    const xt_draw *draw;
    /* Each has one number for all trials, or one for each. The first may instead have a vector for
     * each trial, and its stride is then the vector's length. */
    xt_column parameters[XT_MOST_PARAMETERS];
    xt_trial_preparer *prepare_trial; /* for vectors, if the draw has no step */
    xt_xoshiro *trials;
    size_t trial_count, row_length;
    char *out;
    xt_workers workers;
    bool lacked_memory; /* then the job has ended early */
} xt_stream_fill;

/* Prepares the draw for a fill of these sizes and parameters. If the sampler's own parameters vary,
 * the draw gets no step. */
void xt_prepare_for_streams(xt_draw *draw, const xt_stream_fill *fill);

double xt_stream_fill_nanoseconds(const xt_stream_fill *fill);

/* Everything but the job must be set. */
void xt_start_stream_fill(xt_stream_fill *fill);

#endif
