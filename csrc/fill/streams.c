#include "streams.h"

/* The values that a thread makes in one piece of the job. A multiple of 8, so that a piece of bytes
 * is whole words. */
#define STREAM_PIECE (1 << 21)

/* Rows are shared out whole, or if they are longer than a piece, a piece of each. */
typedef struct {
    const xt_stream_fill *fill;
    size_t first_row, rows, first_value, values, parts;
} stream_piece;

static void fill_rows(void *context, size_t part) {
    const stream_piece *piece = context;
    const xt_stream_fill *fill = piece->fill;
    const size_t end = piece->first_row + piece->rows * (part + 1) / piece->parts;
    for (size_t row = piece->first_row + piece->rows * part / piece->parts; row < end; row++) {
        xt_source source = {.engine = xt_xoshiro_view(&fill->streams[row])};
        size_t first = row * fill->row_length + piece->first_value;
        xt_fill_all(&source, fill->fill.draw, fill->fill.out + first * fill->fill.draw->value_size,
                    piece->values);
    }
}

/* The job goes through bands of rows, and through each band from left to right. */
static size_t advance_streams(xt_job *job, xt_source *unused) {
    const xt_stream_fill *fill = (xt_stream_fill *)job;
    const size_t length = fill->row_length, all_rows = job->total / length;
    const size_t band = fill->fill.workers.count * xt_max(1, STREAM_PIECE / (length + 8));
    stream_piece piece = {.fill = fill, .first_row = job->done / (band * length) * band};
    piece.rows = xt_min(band, all_rows - piece.first_row);
    piece.first_value = (job->done - piece.first_row * length) / piece.rows;
    piece.values = xt_min(length - piece.first_value, STREAM_PIECE);
    const xt_workers workers =
        xt_workers_for(fill->fill.workers,
                       (double)(piece.rows * piece.values) * xt_nanoseconds_of(fill->fill.draw));
    piece.parts = xt_min(4 * workers.count, piece.rows);
    xt_share_parts(fill_rows, &piece, piece.parts, workers);
    return piece.rows * piece.values;
}

void xt_start_stream_fill(xt_stream_fill *rows, const xt_draw *draw, void *out, xt_xoshiro *streams,
                          size_t count, size_t row_length, xt_workers workers) {
    xt_start_fill(&rows->fill, draw, NULL, out, count * row_length, workers);
    rows->fill.job.advance = advance_streams;
    rows->streams = streams, rows->row_length = row_length;
}
