/* The one driver of all distributions: single values, arrays, array parameters and threads. */
#ifndef XT_FILL_H
#define XT_FILL_H
#include "layout.h"
#include "pool.h"
#include "sampling/allocator.h"
#include "sampling/distribution.h"
#include "sampling/job.h"

/* A parameter for each value of a fill. With no axes, it is the same for all. */
typedef struct {
    const char *data;
    xt_layout layout;
} xt_parameter_array;

/* The job counts values. */
typedef struct {
    xt_job job;
    const xt_draw *draw;
    char *out;
    xt_workers workers;
    const xt_parameter_array *parameters; /* if any is an array */
    size_t alone_until;                   /* the value at which it next asks for helpers */
} xt_fill;

/* Starts the job of a prepared draw. */
void xt_start_fill(xt_fill *fill, const xt_draw *draw, const xt_parameter_array *parameters,
                   void *out, size_t count, xt_workers workers);

/* Prepares a draw with array parameters. `draw->parameters` must hold the first number of each.
 * If a parameter of the sampler varies, the draw gets no step. */
void xt_prepare_broadcast(xt_draw *draw, const xt_parameter_array *parameters, size_t count);

/* The parameters of `count` values from `first`, at most XT_CHUNK. `room` holds scattered ones. */
void xt_columns_of(const xt_parameter_array *parameters, size_t first, size_t count,
                   xt_column columns[XT_MOST_PARAMETERS], xt_number room[][XT_CHUNK]);

/* Likewise for a fill. Another thread may have changed an array since its check, so a sampler gets
 * a copy that is checked again. If that fails, it gets the draw's own parameters. */
void xt_columns_of_chunk(const xt_fill *fill, size_t first, size_t count,
                         xt_column columns[XT_MOST_PARAMETERS], xt_number room[][XT_CHUNK]);

/* These work on the fill's values from `first` on. xt_fill_some returns how many it made.
 * xt_fill_chunk is for array parameters, and its `constants` are NULL unless they are prepared. */
size_t xt_fill_some(const xt_fill *fill, xt_source *source, size_t first, size_t wanted);
void xt_fill_chunk(const xt_fill *fill, xt_source *source, size_t first, size_t count,
                   const void *constants);
void xt_finish_values(const xt_fill *fill, size_t first, size_t count);

XT_INLINE size_t xt_checked_step(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    assert(wanted > 0);
    const uint64_t bits_before = source->bits_drawn;
    const size_t made = draw->step(source, draw, out, wanted);
    assert(made <= wanted);
    /* Threads find their places by `least_bits`. */
    assert(source->bits_drawn - bits_before >= made * draw->least_bits || source->spare ||
           source->stopped);
    (void)bits_before;
    return made;
}

/* One step of the draw, finished. */
XT_INLINE size_t xt_finished_step(xt_source *source, const xt_draw *draw, void *out,
                                  size_t wanted) {
    xt_finish *finish = draw->finish;
    if (!finish)
        return xt_checked_step(source, draw, out, wanted);
    /* Few enough values to be still in the cache for the second pass. */
    size_t made = xt_checked_step(source, draw, out, xt_min(wanted, 8 * XT_BLOCK));
    if (made)
        finish(XT_SCALAR_COLUMNS(draw->parameters), out, made, draw->dialect);
    return made;
}

/* For draws that cannot reject for ever, and for callers that cannot be interrupted anyway. */
XT_INLINE void xt_fill_all(xt_source *source, const xt_draw *draw, char *out, size_t count) {
    for (size_t made = 0; made < count;)
        made += xt_finished_step(source, draw, out + made * draw->value_size, count - made);
}

/* Likewise, for a draw that has only its parameters so far. */
XT_INLINE void xt_prepare_and_fill(xt_source *source, xt_draw *draw, void *out, size_t count) {
    draw->distribution->prepare(draw, count);
    xt_fill_all(source, draw, out, count);
    if (draw->table)
        xt_release(draw->table);
    if (source->scratch)
        xt_release(source->scratch);
}

#endif
