#include "fill.h"
#include "parallel.h"

XT_INLINE char *next_value(const xt_fill *fill) {
    return fill->out + fill->job.done * fill->draw->value_size;
}

static size_t advance(xt_job *job, xt_source *source) {
    const xt_fill *fill = (xt_fill *)job;
    return xt_finished_step(source, fill->draw, next_value(fill), job->total - job->done);
}

static size_t advance_in_threads(xt_job *job, xt_source *source) {
    xt_fill *fill = (xt_fill *)job;
    size_t made = xt_fill_in_threads(source, fill->draw, next_value(fill), job->total - job->done,
                                     fill->workers);
    if (made == 0) /* what is left is too little to share */
        job->advance = advance;
    return made;
}

void xt_start_fill(xt_fill *fill, const xt_draw *draw, void *out, size_t count, size_t workers) {
    fill->job = xt_new_job(workers > 1 ? advance_in_threads : advance, count, draw->value_size);
    fill->draw = draw, fill->out = out, fill->workers = workers;
}

/* Streams */

/* The values that a thread makes in one piece of the job. A multiple of 8, so that a piece of bytes
 * is whole words. */
#define STREAM_PIECE (1 << 21)

/* Rows are shared out whole, or if they are longer than a piece, a piece of each. */
typedef struct {
    const xt_fill *fill;
    size_t first_row, rows, first_value, values, parts;
} stream_piece;

static void fill_rows(void *context, size_t part) {
    const stream_piece *piece = context;
    const xt_fill *fill = piece->fill;
    const size_t end = piece->first_row + piece->rows * (part + 1) / piece->parts;
    for (size_t row = piece->first_row + piece->rows * part / piece->parts; row < end; row++) {
        xt_source source = {.engine = xt_xoshiro_view(&fill->streams[row])};
        size_t first = row * fill->row_length + piece->first_value;
        xt_fill_all(&source, fill->draw, fill->out + first * fill->draw->value_size, piece->values);
    }
}

/* The job goes through bands of rows, and through each band from left to right. */
static size_t advance_streams(xt_job *job, xt_source *unused) {
    const xt_fill *fill = (xt_fill *)job;
    const size_t length = fill->row_length, all_rows = job->total / length;
    const size_t band = fill->workers * xt_max(1, STREAM_PIECE / (length + 8));
    stream_piece piece = {.fill = fill, .first_row = job->done / (band * length) * band};
    piece.rows = xt_min(band, all_rows - piece.first_row);
    piece.first_value = (job->done - piece.first_row * length) / piece.rows;
    piece.values = xt_min(length - piece.first_value, STREAM_PIECE);
    size_t worthwhile = xt_threads_worth_starting(fill->draw, piece.rows * piece.values, true);
    piece.parts = xt_max(1, xt_min(xt_min(fill->workers, piece.rows), worthwhile));
    xt_share_parts(fill_rows, &piece, piece.parts, piece.parts);
    return piece.rows * piece.values;
}

void xt_start_stream_fill(xt_fill *fill, const xt_draw *draw, void *out, xt_xoshiro *streams,
                          size_t rows, size_t row_length, size_t workers) {
    xt_start_fill(fill, draw, out, rows * row_length, workers);
    fill->job.advance = advance_streams;
    fill->streams = streams, fill->row_length = row_length;
}

/* Array parameters */

static xt_column column_of(const xt_parameter_array *array, size_t first, size_t count,
                           xt_number *room) {
    const xt_layout *layout = &array->layout;
    if (layout->axes == 0)
        return (xt_column){(const xt_number *)array->data, 0};
    const size_t length = layout->lengths[layout->axes - 1];
    const ptrdiff_t stride = layout->strides[layout->axes - 1];
    for (size_t done = 0, left = length - first % length; done < count; left = length) {
        const char *run = array->data + xt_offset_of(layout, first + done);
        if (done == 0 && left >= count && (stride == 0 || stride == sizeof *room))
            return (xt_column){(const xt_number *)run, stride != 0};
        for (size_t end = xt_min(done + left, count); done < end; run += stride)
            room[done++] = *(const xt_number *)run;
    }
    return (xt_column){room, 1};
}

void xt_columns_of(const xt_parameter_array *parameters, size_t first, size_t count,
                   xt_column columns[XT_MOST_PARAMETERS], xt_number room[][XT_CHUNK]) {
    assert(count <= XT_CHUNK);
    for (size_t i = 0; i < XT_MOST_PARAMETERS; i++)
        columns[i] = column_of(&parameters[i], first, count, room[i]);
}

/* Not inlined, so that its room is not on the stack during a step. */
static XT_NOINLINE void use_parameters(const xt_fill *fill, xt_source *source, size_t total) {
    const xt_draw *draw = fill->draw;
    const xt_distribution *distribution = draw->distribution;
    for (size_t first = 0; first < total; first += XT_CHUNK) {
        xt_number room[XT_MOST_PARAMETERS][XT_CHUNK];
        xt_column columns[XT_MOST_PARAMETERS];
        size_t count = xt_min(total - first, XT_CHUNK);
        char *values = next_value(fill) + first * draw->value_size;
        xt_columns_of(fill->parameters, fill->job.done + first, count, columns, room);
        if (!draw->step)
            distribution->each(source, draw, columns, values, count);
        if (distribution->finish)
            distribution->finish(columns, values, count);
    }
}

static size_t advance_broadcast(xt_job *job, xt_source *source) {
    const xt_fill *fill = (xt_fill *)job;
    size_t made = xt_min(job->total - job->done, XT_BLOCK);
    if (fill->draw->step)
        made = xt_checked_step(source, fill->draw, next_value(fill), made);
    use_parameters(fill, source, made);
    return made;
}

void xt_start_broadcast_fill(xt_fill *fill, xt_draw *draw, const xt_parameter_array *parameters,
                             void *out, size_t count) {
    bool sampler_varies = false;
    for (int i = 0; i < XT_MOST_PARAMETERS; i++) {
        draw->parameters[i] = *(const xt_number *)parameters[i].data;
        sampler_varies |= (draw->distribution->sampled >> i & 1) && parameters[i].layout.axes;
    }
    assert(!sampler_varies || draw->distribution->each);
    draw->step = NULL;
    if (!sampler_varies)
        draw->distribution->prepare(draw, count);
    xt_start_fill(fill, draw, out, count, 1);
    fill->job.advance = advance_broadcast;
    fill->parameters = parameters;
}
