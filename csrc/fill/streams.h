/* A fill with a row for each of many streams. */
#ifndef XT_FILL_STREAMS_H
#define XT_FILL_STREAMS_H
#include "fill.h"

typedef struct {
    xt_fill fill;
    xt_xoshiro *streams;
    size_t row_length;
} xt_stream_fill;

void xt_start_stream_fill(xt_stream_fill *rows, const xt_draw *draw, void *out, xt_xoshiro *streams,
                          size_t count, size_t row_length, xt_workers workers);

#endif
