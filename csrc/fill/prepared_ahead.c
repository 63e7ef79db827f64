/* Where each value has parameters of its own, a guess at a later word says nothing of which value
 * it belongs to. So the caller makes every attempt, in order, and a helper works ahead of it to
 * turn the parameters into constants. */
#include "sharing.h"

#define BLOCK_CHUNKS 2
#define BLOCK (BLOCK_CHUNKS * XT_CHUNK)
#define RING 32 /* blocks. The helper sleeps until half of them are free. */
#define FEWEST_BLOCKS 8

typedef struct {
    xt_fill *fill;
    xt_source *source;
    size_t chunk_bytes, blocks;
    char *ring;
    xt_state_copy *saved; /* the engine at the start of the chunk */
    size_t made;

    xt_mutex mutex; /* over the rest */
    xt_condition has_room;
    size_t claimed, used; /* blocks */
    size_t helpers_block; /* the one that the helper is at, or else SIZE_MAX */
    xt_count prepared;    /* by the helper */
    bool is_over;
} session;

XT_INLINE char *constants_of(const session *shared, size_t value) {
    return shared->ring + value / XT_CHUNK % (RING * BLOCK_CHUNKS) * shared->chunk_bytes;
}

XT_INLINE size_t end_of_block(const session *shared, size_t block) {
    return xt_min((block + 1) * BLOCK, shared->fill->job.total - shared->fill->job.done);
}

static XT_NOINLINE void prepare_block(const session *shared, size_t block) {
    const xt_fill *fill = shared->fill;
    for (size_t at = block * BLOCK, end = end_of_block(shared, block); at < end; at += XT_CHUNK) {
        xt_number room[XT_MOST_PARAMETERS][XT_CHUNK];
        xt_column columns[XT_MOST_PARAMETERS];
        const size_t count = xt_min(end - at, XT_CHUNK);
        xt_columns_of_chunk(fill, fill->job.done + at, count, columns, room);
        fill->draw->distribution->each->prepare(fill->draw, columns, constants_of(shared, at),
                                                count);
    }
}

/* A chunk that does not end is undone, and left to the serial fill. */
static bool sample_chunk(session *shared, size_t count) {
    xt_source *source = shared->source, own = *source;
    const xt_engine before = xt_copy_engine(&source->engine, shared->saved);
    const xt_spare spare = source->spare ? *source->spare : (xt_spare){0};
    own.carry_on = xt_give_up;
    own.single_words = 0;
    xt_fill_chunk(shared->fill, &own, shared->fill->job.done + shared->made, count,
                  constants_of(shared, shared->made));
    if (!own.stopped) {
        shared->made += count;
        return true;
    }
    xt_assign_engine(&source->engine, &before);
    if (source->spare)
        *source->spare = spare;
    shared->fill->workers = XT_ONE_WORKER;
    return false;
}

static void sample_in_order(session *shared) {
    const double deadline = xt_seconds_now() + XT_SESSION_SECONDS;
    xt_lock(&shared->mutex);
    for (size_t block = 0; !shared->is_over; block++) {
        const bool is_unclaimed = shared->claimed == block;
        if (is_unclaimed)
            shared->claimed++;
        if (shared->helpers_block == block)
            xt_wait_for_count(&shared->prepared, shared->prepared.value + 1, &shared->mutex);
        xt_unlock(&shared->mutex);

        if (is_unclaimed)
            prepare_block(shared, block);
        const size_t end = end_of_block(shared, block);
        const double start = xt_seconds_now();
        while (shared->made < end && sample_chunk(shared, xt_min(end - shared->made, XT_CHUNK)))
            continue;
        const double now = xt_seconds_now();
        xt_count_seconds_in_order(now - start);

        xt_lock(&shared->mutex);
        shared->is_over = shared->made < end || ++shared->used == shared->blocks || now > deadline;
        if (shared->is_over || shared->claimed - shared->used == RING / 2)
            xt_wake_one(&shared->has_room);
    }
    xt_unlock(&shared->mutex);
}

static void prepare_ahead(session *shared) {
    xt_lock(&shared->mutex);
    while (!shared->is_over && shared->claimed < shared->blocks) {
        if (shared->claimed - shared->used == RING) {
            xt_wait(&shared->has_room, &shared->mutex);
            continue;
        }
        const size_t block = shared->helpers_block = shared->claimed++;
        xt_unlock(&shared->mutex);
        prepare_block(shared, block);
        xt_lock(&shared->mutex);
        shared->helpers_block = SIZE_MAX;
        xt_count_up(&shared->prepared);
    }
    xt_unlock(&shared->mutex);
}

static void work(void *context, bool is_caller) {
    (is_caller ? sample_in_order : prepare_ahead)(context);
}

size_t xt_fill_prepared_ahead(xt_fill *fill, xt_source *source, xt_workers workers) {
    const xt_each *each = fill->draw->distribution->each;
    session shared = {.fill = fill,
                      .source = source,
                      .chunk_bytes = each->constants_size,
                      .blocks = (fill->job.total - fill->job.done + BLOCK - 1) / BLOCK,
                      .mutex = XT_NEW_MUTEX,
                      .has_room = XT_NEW_CONDITION,
                      .helpers_block = SIZE_MAX,
                      .prepared = XT_NEW_COUNT};
    if (!each->prepare || shared.blocks < FEWEST_BLOCKS) {
        fill->workers = XT_ONE_WORKER;
        return 0;
    }
    workers.count = 2;
    if ((shared.saved =
             xt_allocate(sizeof *shared.saved +
                         xt_min(shared.blocks, RING) * BLOCK_CHUNKS * shared.chunk_bytes))) {
        shared.ring = (char *)(shared.saved + 1);
        xt_run_in_threads(work, &shared, workers, XT_MOSTLY_IN_ORDER);
    }
    xt_release(shared.saved);
    xt_destroy_condition(&shared.has_room);
    xt_destroy_condition(&shared.prepared.risen);
    xt_destroy_mutex(&shared.mutex);
    return shared.made;
}
