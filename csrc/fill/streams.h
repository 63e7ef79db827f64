/* A fill with a row for each of many trials, from that trial's own stream. */
#ifndef XT_FILL_STREAMS_H
#define XT_FILL_STREAMS_H
#include "fill.h"

/* The job counts values. No sampler here may reject for ever. */
typedef struct {
    xt_job job;
    const xt_draw *draw;
    xt_column parameters[XT_MOST_PARAMETERS]; /* one for all trials, or one for each */
    xt_xoshiro *trials;
    size_t trial_count, row_length;
    char *out;
    xt_workers workers;
} xt_stream_fill;

/* Prepares the draw for a fill of these sizes and parameters. If the sampler's own parameters vary,
 * the draw gets no step. */
void xt_prepare_for_streams(xt_draw *draw, const xt_stream_fill *fill);

double xt_stream_fill_nanoseconds(const xt_stream_fill *fill);

/* Everything but the job must be set. */
void xt_start_stream_fill(xt_stream_fill *fill);

#endif
