#include "streams.h"

/* The values that a thread makes in one piece of the job. A multiple of 32, so that a piece of
 * bytes or of bits is whole words. */
#define PIECE (1 << 18)
/* Rows up to these lengths are drawn across the trials, and longer ones a row at a time. */
#define MOST_GATHERED_WORDS 16
#define MOST_PASSES 4
#define ROW_NANOSECONDS 3

typedef struct {
    xt_column at[XT_MOST_PARAMETERS];
} columns;

/* The parameters from this row on. With `one_row`, that row's serve every value. */
XT_INLINE columns parameters_from(const xt_stream_fill *fill, size_t row, bool one_row) {
    columns from;
    for (int i = 0; i < XT_MOST_PARAMETERS; i++) {
        const xt_column all = fill->parameters[i];
        from.at[i] = (xt_column){all.at + row * all.stride, one_row ? 0 : all.stride};
    }
    return from;
}

XT_INLINE char *row_at(const xt_stream_fill *fill, size_t row) {
    return fill->out + row * fill->row_length * fill->draw->value_size;
}

XT_INLINE bool has_any_array(const xt_stream_fill *fill) {
    return fill->parameters[0].stride | fill->parameters[1].stride | fill->parameters[2].stride;
}

static bool can_gather(const xt_stream_fill *fill) {
    const xt_draw *draw = fill->draw;
    return draw->step && draw->fixed_width && draw->least_bits >= 32 &&
           fill->row_length * draw->least_bits <= 64 * MOST_GATHERED_WORDS;
}

XT_INLINE void gather_words(xt_xoshiro *trials, size_t rows, size_t words_each, uint64_t *words) {
    for (size_t i = 0; i < rows; i++)
        xt_read_trial(&(xt_source){0}, &trials[i], words + i * words_each, words_each);
}

/* For values that use a fixed number of bits. It gathers the words of many rows into one buffer, so
 * that a single call of the usual step makes them all. */
static XT_NOINLINE size_t fill_from_gathered(const xt_stream_fill *fill, size_t first,
                                             size_t most) {
    const xt_draw *draw = fill->draw;
    const size_t length = fill->row_length, bits = length * draw->least_bits;
    const size_t rows = xt_min(xt_min(most, XT_CHUNK), 64 * XT_STACK_WORDS / bits);
    xt_xoshiro *trials = fill->trials + first;
    uint64_t words[XT_STACK_WORDS];
    if (draw->half_words)
        for (size_t i = 0, next = 0; i < rows; i++) {
            const xt_engine engine = xt_xoshiro_view(&trials[i]);
            for (size_t k = 0; k < bits / 32; k++)
                ((uint32_t *)words)[next++] = xt_next_u32(&engine);
        }
    else if (bits == 64) /* the commonest widths get loops of their own */
        gather_words(trials, rows, 1, words);
    else if (bits == 128)
        gather_words(trials, rows, 2, words);
    else
        gather_words(trials, rows, bits / 64, words);

    xt_source source = {.engine = xt_xoshiro_view(trials), .gathered = (const char *)words};
    char *out = row_at(fill, first);
    for (size_t made = 0; made < rows * length;)
        made += xt_checked_step(&source, draw, out + made * draw->value_size, rows * length - made);
    assert(source.bits_drawn == rows * bits);
    if (draw->finish && (length == 1 || !has_any_array(fill)))
        draw->finish(parameters_from(fill, first, false).at, out, rows * length, draw->dialect);
    else if (draw->finish)
        for (size_t row = first; row < first + rows; row++)
            draw->finish(parameters_from(fill, row, true).at, row_at(fill, row), length,
                         draw->dialect);
    return rows;
}

static xt_across *across_of(const xt_stream_fill *fill) {
    const xt_draw *draw = fill->draw;
    const xt_each *each = draw->distribution->each;
    /* Narrower values share words, and so cannot be made in passes. */
    if (fill->row_length > (draw->value_size < 4 ? 1 : MOST_PASSES))
        return NULL;
    return draw->across ? draw->across : each ? each->across : NULL;
}

/* A pass over the trials for each column. */
static XT_NOINLINE size_t fill_in_passes(const xt_stream_fill *fill, size_t first, size_t most) {
    const xt_draw *draw = fill->draw;
    const size_t rows = xt_min(most, XT_CHUNK), length = fill->row_length, size = draw->value_size;
    const columns parameters = parameters_from(fill, first, false);
    uint64_t room[XT_CHUNK];
    char *out = row_at(fill, first), *column = length == 1 ? out : (char *)room;
    assert(size <= 8);
    for (size_t k = 0; k < length; k++) {
        across_of(fill)(fill->trials + first, draw, parameters.at, column, rows);
        if (draw->finish)
            draw->finish(parameters.at, column, rows, draw->dialect);
        for (size_t i = 0; length > 1 && i < rows; i++)
            if (size == 8)
                ((uint64_t *)out)[i * length + k] = room[i];
            else
                ((uint32_t *)out)[i * length + k] = ((uint32_t *)room)[i];
    }
    return rows;
}

static bool prepare_numbers(xt_draw *own, xt_source *source, const xt_column *parameters,
                            size_t count) {
    for (int i = 0; i < XT_MOST_PARAMETERS; i++)
        own->parameters[i] = *parameters[i].at;
    own->distribution->prepare(own, count);
    return true;
}

/* Trials that share a draw share its scratch. If memory is lacking, it draws nothing and returns
 * false. */
static XT_NOINLINE bool fill_row(const xt_stream_fill *fill, size_t row, size_t first, size_t count,
                                 void **scratch) {
    const columns parameters = parameters_from(fill, row, true);
    const xt_draw *draw = fill->draw;
    xt_source source = {.engine = xt_xoshiro_view(&fill->trials[row]), .scratch = *scratch};
    xt_draw own;
    bool is_prepared = true;
    if (!draw->step) {
        own = *draw;
        draw = &own;
        xt_trial_preparer *prepare = fill->prepare_trial ? fill->prepare_trial : prepare_numbers;
        is_prepared = prepare(&own, &source, parameters.at, count);
    }
    char *out = row_at(fill, row) + first * draw->value_size;
    while (is_prepared && count) {
        const size_t made = xt_checked_step(&source, draw, out, xt_min(count, 32 * XT_BLOCK));
        if (made && draw->finish)
            draw->finish(parameters.at, out, made, draw->dialect);
        count -= made;
        out += made * draw->value_size;
    }
    if (draw != &own) {
        *scratch = source.scratch;
    } else if (own.table || source.scratch) {
        xt_release(own.table);
        xt_release(source.scratch);
    }
    return is_prepared;
}

#define MOST_PARTS 256

/* Rows are shared out whole, or if they are longer than a piece, a piece of each. */
typedef struct {
    const xt_stream_fill *fill;
    size_t first_row, rows, first_value, values, parts;
    uint32_t rows_done[MOST_PARTS];
} piece;

XT_INLINE size_t start_of(const piece *some, size_t part) {
    return some->first_row + some->rows * part / some->parts;
}

XT_INLINE bool is_done(const piece *some, size_t part) {
    return start_of(some, part) + some->rows_done[part] == start_of(some, part + 1);
}

static void fill_part(void *context, size_t part) {
    piece *some = context;
    const xt_stream_fill *fill = some->fill;
    const size_t start = start_of(some, part), end = start_of(some, part + 1);
    size_t row = start + some->rows_done[part];
    void *scratch = NULL;
    while (row < end)
        if (can_gather(fill))
            row += fill_from_gathered(fill, row, end - row);
        else if (across_of(fill))
            row += fill_in_passes(fill, row, end - row);
        else if (fill_row(fill, row, some->first_value, some->values, &scratch))
            row++;
        else
            break;
    xt_release(scratch);
    some->rows_done[part] = (uint32_t)(row - start);
}

static double nanoseconds_of(const xt_stream_fill *fill, size_t rows, size_t values_each) {
    /* A vector of parameters takes about half a nanosecond for each of its numbers. */
    const size_t to_start = ROW_NANOSECONDS + fill->parameters[0].stride / 2;
    return (double)rows * ((double)to_start + (double)values_each * xt_nanoseconds_of(fill->draw));
}

double xt_stream_fill_nanoseconds(const xt_stream_fill *fill) {
    return nanoseconds_of(fill, fill->trial_count, fill->row_length);
}

/* The job goes through bands of rows, and through each band from left to right. */
static size_t advance(xt_job *job, xt_source *unused) {
    xt_stream_fill *fill = (xt_stream_fill *)job;
    const size_t length = fill->row_length, width = xt_max(1, fill->draw->value_size / 8);
    const size_t row_effort = length * width + 4 + fill->parameters[0].stride / 4;
    const size_t band = fill->workers.count * xt_max(1, PIECE / row_effort);
    piece some;
    some.fill = fill;
    some.first_row = job->done / (band * length) * band;
    some.rows = xt_min(band, fill->trial_count - some.first_row);
    some.first_value = (job->done - some.first_row * length) / some.rows;
    /* NumPy drops the rest of a word where a draw of narrow values ends, so those are not cut. */
    some.values = fill->draw->value_size < 4 && !fill->draw->fixed_width
                      ? length
                      : xt_min(length - some.first_value, xt_max(1, PIECE / width));
    const xt_workers workers =
        xt_workers_for(fill->workers, nanoseconds_of(fill, some.rows, some.values));
    some.parts = workers.count == 1 ? 1 : xt_min(xt_min(8 * workers.count, MOST_PARTS), some.rows);
    memset(some.rows_done, 0, some.parts * sizeof *some.rows_done);
    xt_share_parts(fill_part, &some, some.parts, workers);
    /* A helper's room may be too small for a long vector. This thread fills any rows left. */
    for (size_t part = 0; fill->prepare_trial && part < some.parts; part++) {
        fill_part(&some, part);
        fill->lacked_memory = !is_done(&some, part);
        if (fill->lacked_memory)
            return job->total - job->done;
    }
    return some.rows * some.values;
}

void xt_prepare_for_streams(xt_draw *draw, const xt_stream_fill *fill) {
    bool sampler_varies = false;
    for (int i = 0; i < XT_MOST_PARAMETERS; i++) {
        draw->parameters[i] = *fill->parameters[i].at;
        if (xt_is_sampled(draw->distribution, i) && fill->parameters[i].stride)
            sampler_varies = true;
    }
    draw->step = NULL;
    /* The steps with tables are made for many values at a time. */
    if (!sampler_varies)
        draw->distribution->prepare(draw, fill->row_length *
                                              (fill->row_length < 16 ? 1 : fill->trial_count));
}

void xt_start_stream_fill(xt_stream_fill *fill) {
    const size_t effort = xt_max(fill->draw->value_size, 2 * fill->parameters[0].stride);
    fill->job = xt_new_job(advance, fill->trial_count * fill->row_length, effort);
}
