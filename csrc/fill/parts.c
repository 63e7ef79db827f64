/* A draw of fixed width is cut into parts, and a thread jumps to the first word of each that it
 * takes. The parts get shorter, so that the threads end together. */
#include "sharing.h"

typedef struct {
    xt_fill *fill;
    size_t threads, shortest, longest;
    double deadline;

    xt_mutex mutex; /* over the rest */
    size_t taken;   /* values, from the start of the fill */
    /* The engine moves to the end of the furthest part that is finished. A Twister walks instead of
     * jumping, so it pays to start from there. */
    xt_source *source;
    size_t reached;
} session;

static void skip_values(const xt_engine *engine, const xt_draw *draw, size_t count) {
    if (draw->half_words)
        xt_skip_u32(engine, count * draw->least_bits / 32);
    else
        xt_skip_u64(engine, count * draw->least_bits / 64);
}

/* Parts of 64 values start on a word, even if a value is one bit. Whole blocks suit the lanes. */
static size_t next_length(const session *shared) {
    const size_t left = shared->fill->job.total - shared->taken;
    const size_t even = xt_max(left / (2 * shared->threads), shared->shortest);
    const size_t length = xt_min(even, shared->longest), unit = length > XT_BLOCK ? XT_BLOCK : 64;
    return xt_min(xt_max(length / unit, 1) * unit, left);
}

static void take_parts(void *context, bool is_caller) {
    session *shared = context;
    const xt_fill *fill = shared->fill;
    xt_state_copy *room = xt_allocate(sizeof *room);
    xt_lock(&shared->mutex);
    while (room && shared->taken < fill->job.total && xt_seconds_now() < shared->deadline) {
        const size_t first = shared->taken, end = first + next_length(shared);
        shared->taken = end;
        const size_t behind = first - shared->reached;
        xt_source own = {.engine = xt_copy_engine(&shared->source->engine, room)};
        xt_unlock(&shared->mutex);

        skip_values(&own.engine, fill->draw, behind);
        for (size_t next = first; next < end;)
            next += xt_fill_some(fill, &own, next, end - next);

        xt_lock(&shared->mutex);
        if (end > shared->reached) {
            xt_assign_engine(&shared->source->engine, &own.engine);
            shared->reached = end;
        }
    }
    xt_unlock(&shared->mutex);
    xt_release(room);
}

size_t xt_fill_in_parts(xt_fill *fill, xt_source *source, xt_workers workers) {
    const double each = xt_nanoseconds_of(fill->draw), longest_nanoseconds = 2e6;
    session shared = {
        .fill = fill,
        .threads = workers.count,
        .shortest = (size_t)(4 * XT_PIECE_NANOSECONDS / each),
        .longest = xt_min((size_t)(longest_nanoseconds / each), xt_threading.longest_stretch),
        .deadline = xt_seconds_now() + XT_SESSION_SECONDS,
        .mutex = XT_NEW_MUTEX,
        .taken = fill->job.done,
        .source = source,
        .reached = fill->job.done,
    };
    xt_run_in_threads(take_parts, &shared, workers, XT_SHARED_EVENLY);
    xt_destroy_mutex(&shared.mutex);
    assert(shared.reached == shared.taken);
    return shared.reached - fill->job.done;
}
