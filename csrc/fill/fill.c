#include "sharing.h"

XT_INLINE char *value_at(const xt_fill *fill, size_t index) {
    return fill->out + index * fill->draw->value_size;
}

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

void xt_columns_of_chunk(const xt_fill *fill, size_t first, size_t count,
                         xt_column columns[XT_MOST_PARAMETERS], xt_number room[][XT_CHUNK]) {
    const xt_draw *draw = fill->draw;
    const xt_distribution *row = draw->distribution;
    xt_columns_of(fill->parameters, first, count, columns, room);
    if (draw->step || row->each_is_safe)
        return;
    for (int i = 0; i < row->parameter_count; i++)
        if (xt_is_sampled(row, i) && fill->parameters[i].layout.axes && columns[i].at != room[i]) {
            memcpy(room[i], columns[i].at, (columns[i].stride ? count : 1) * sizeof(xt_number));
            columns[i].at = room[i];
        }
    if (XT_UNLIKELY(!xt_can_sample(row, columns, count)))
        for (int i = 0; i < row->parameter_count; i++)
            columns[i] = (xt_column){&draw->parameters[i], 0};
}

/* Not inlined, so that its room is not on the stack during a step. */
XT_NOINLINE void xt_fill_chunk(const xt_fill *fill, xt_source *source, size_t first, size_t count,
                               const void *constants) {
    const xt_draw *draw = fill->draw;
    xt_number room[XT_MOST_PARAMETERS][XT_CHUNK];
    xt_column columns[XT_MOST_PARAMETERS];
    xt_columns_of_chunk(fill, first, count, columns, room);
    if (!draw->step)
        draw->distribution->each->sample(source, draw, columns, constants, value_at(fill, first),
                                         count);
    if (draw->finish)
        draw->finish(columns, value_at(fill, first), count, draw->dialect);
}

void xt_finish_values(const xt_fill *fill, size_t first, size_t count) {
    const xt_draw *draw = fill->draw;
    if (!draw->finish || !count)
        return;
    if (!fill->parameters)
        draw->finish(XT_SCALAR_COLUMNS(draw->parameters), value_at(fill, first), count,
                     draw->dialect);
    else
        for (size_t done = 0; done < count; done += XT_CHUNK)
            xt_fill_chunk(fill, NULL, first + done, xt_min(count - done, XT_CHUNK), NULL);
}

size_t xt_fill_some(const xt_fill *fill, xt_source *source, size_t first, size_t wanted) {
    if (!fill->parameters)
        return xt_finished_step(source, fill->draw, value_at(fill, first), wanted);
    wanted = xt_min(wanted, XT_BLOCK);
    if (fill->draw->step) {
        const size_t made = xt_checked_step(source, fill->draw, value_at(fill, first), wanted);
        xt_finish_values(fill, first, made);
        return made;
    }
    for (size_t done = 0; done < wanted; done += XT_CHUNK)
        xt_fill_chunk(fill, source, first + done, xt_min(wanted - done, XT_CHUNK), NULL);
    return wanted;
}

static size_t advance_alone(xt_job *job, xt_source *source) {
    return xt_fill_some((xt_fill *)job, source, job->done, job->total - job->done);
}

static size_t share(xt_fill *fill, xt_source *source, xt_workers workers) {
    const xt_draw *draw = fill->draw;
    if (!draw->step)
        return xt_fill_prepared_ahead(fill, source, workers);
    if (!xt_type_of(&source->engine)->advance || (draw->fixed_width && !draw->least_bits)) {
        fill->workers = XT_ONE_WORKER;
        return 0;
    }
    return (draw->fixed_width ? xt_fill_in_parts : xt_fill_in_stretches)(fill, source, workers);
}

static size_t advance_with_helpers(xt_job *job, xt_source *source) {
    const double between_tries = 1e6; /* nanoseconds */
    xt_fill *fill = (xt_fill *)job;
    const double each = xt_nanoseconds_of(fill->draw);
    const xt_workers workers =
        xt_workers_for(fill->workers, each * (double)(job->total - job->done));
    if (workers.count < 2) {
        job->advance = advance_alone;
    } else if (job->done >= fill->alone_until) {
        const size_t made = share(fill, source, workers);
        if (made)
            return made;
        fill->alone_until = job->done + (size_t)(between_tries / each);
    }
    return advance_alone(job, source);
}

void xt_start_fill(xt_fill *fill, const xt_draw *draw, const xt_parameter_array *parameters,
                   void *out, size_t count, xt_workers workers) {
    fill->job = xt_new_job(workers.count > 1 ? advance_with_helpers : advance_alone, count,
                           draw->value_size);
    fill->job.brief &= workers.count == 1;
    fill->draw = draw;
    fill->out = out;
    fill->workers = workers;
    fill->parameters = parameters;
    fill->alone_until = 0;
}

void xt_prepare_broadcast(xt_draw *draw, const xt_parameter_array *parameters, size_t count) {
    bool sampler_varies = false;
    for (int i = 0; i < XT_MOST_PARAMETERS; i++)
        if (xt_is_sampled(draw->distribution, i) && parameters[i].layout.axes)
            sampler_varies = true;
    assert(!sampler_varies || draw->distribution->each->sample);
    draw->step = NULL;
    if (!sampler_varies)
        draw->distribution->prepare(draw, count);
}
