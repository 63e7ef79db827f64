/* A draw of fixed width is cut into parts, and each thread jumps to the first word of its own.
 *
 * With rejection, nobody knows at which word a value starts. But a sampler started at any word soon
 * falls into step with the serial one. So the words are cut into stretches. A thread starts a
 * little before its stretch, drops those values, and keeps the rest in a buffer. If it entered the
 * stretch at the word where the one before left off, its values are the serial ones, and they are
 * copied into place. If not, it samples the stretch again from that word. Only the check is done in
 * order. */
#include "parallel.h"
#include "fill.h"
#include "threads.h"

#define SESSION_SECONDS 0.1
#define TURNS 16

/* An engine of one's own, `bits` further along the stream than `start`. */
static xt_source source_at(const xt_engine *start, const xt_draw *draw, uint64_t bits,
                           xt_state_copy *state) {
    xt_source source = {.engine = state ? xt_copy_engine(start, state) : *start,
                        .bits_drawn = bits};
    if (draw->half_words)
        xt_skip_u32(&source.engine, bits / 32);
    else
        xt_skip_u64(&source.engine, bits / 64);
    return source;
}

static void move_on(xt_source *source, const xt_draw *draw, uint64_t bits) {
    source_at(&source->engine, draw, bits, NULL);
    source->bits_drawn += bits;
}

/* Roughly the bits of raw output that could be made in the time of one value. */
static size_t effort_of(const xt_draw *draw) {
    return draw->fixed_width && draw->least_bits <= 64 ? xt_max(draw->least_bits, 8) : 512;
}

size_t xt_threads_worth_starting(const xt_draw *draw, size_t count, bool jumps_quickly) {
    size_t least_work = ((size_t)1 << (jumps_quickly ? 25 : 28)) / xt_threading.work_divisor;
    return count / xt_max(least_work / effort_of(draw), 1);
}

typedef struct {
    void (*work)(void *context, size_t part);
    void *context;
    size_t parts, taken;
    xt_mutex mutex;
} shared_parts;

static void take_parts(void *context) {
    for (shared_parts *shared = context;;) {
        xt_lock(&shared->mutex);
        size_t part = shared->taken++;
        xt_unlock(&shared->mutex);
        if (part >= shared->parts)
            return;
        shared->work(shared->context, part);
    }
}

void xt_share_parts(void (*work)(void *context, size_t part), void *context, size_t parts,
                    size_t threads) {
    shared_parts shared = {work, context, parts, 0, XT_NEW_MUTEX};
    xt_run_in_threads(take_parts, &shared, threads);
    xt_destroy_mutex(&shared.mutex);
}

/* Fixed width */

typedef struct {
    const xt_engine *start;
    const xt_draw *draw;
    char *out;
    size_t part_length;
} fixed_fill;

static void fill_part(void *context, size_t part) {
    const fixed_fill *fill = context;
    const size_t first = part * fill->part_length;
    xt_state_copy state;
    xt_source source = source_at(fill->start, fill->draw, first * fill->draw->least_bits, &state);
    xt_fill_all(&source, fill->draw, fill->out + first * fill->draw->value_size, fill->part_length);
    assert(source.bits_drawn == (first + fill->part_length) * fill->draw->least_bits);
}

static size_t fill_in_parts(xt_source *source, const xt_draw *draw, char *out, size_t wanted,
                            size_t threads) {
    const size_t most_work = (size_t)1 << 31;
    /* Parts of 64 values start on a word, even if a value is one bit. */
    size_t length = xt_min(wanted / threads, most_work / effort_of(draw)) / 64 * 64;
    /* Shorter parts let the other threads make up for one that starts late or is held up. */
    size_t cuts =
        xt_type_of(&source->engine)->jumps_quickly ? xt_max(1, length / (64 * XT_BLOCK)) : 1;
    fixed_fill fill = {&source->engine, draw, out, length / cuts / 64 * 64};
    if (length == 0)
        return 0;
    xt_share_parts(fill_part, &fill, cuts * threads, threads);
    size_t made = cuts * threads * fill.part_length;
    move_on(source, draw, made * draw->least_bits);
    return made;
}

/* Rejection. Positions are in bits from the start of the session. */

typedef struct {
    const xt_engine *start;
    const xt_draw *draw;
    char *out;
    size_t wanted, stretch_values;
    double deadline;

    xt_mutex mutex;       /* over the rest */
    size_t taken, joined; /* stretches */
    size_t made;          /* by those joined */
    uint64_t position;    /* where they end */
    bool over;
    xt_thread_totals totals;
    xt_condition turns[TURNS]; /* stretch k waits on k modulo TURNS */
} session;

typedef struct {
    xt_source source;
    xt_state_copy *state;
    session *shared;
    char *buffer;
    size_t made;
} worker;

/* A value that takes this long is left to the serial fill, which can answer Ctrl-C. */
static bool give_up(xt_source *source) { return false; }

static void start_at(worker *me, uint64_t position) {
    me->source = source_at(me->shared->start, me->shared->draw, position, me->state);
    me->source.carry_on = give_up;
}

/* Fills the buffer up to the first place at or after `mark` where a step can end. No step is given
 * words beyond the mark, so two threads in step end at the same place. */
static void sample_up_to(worker *me, uint64_t mark) {
    const xt_draw *draw = me->shared->draw;
    for (me->made = 0; me->source.bits_drawn < mark && !me->source.stopped;) {
        size_t wanted = xt_max((mark - me->source.bits_drawn) / draw->least_bits, 1);
        assert(me->made + wanted <= me->shared->stretch_values + 128);
        me->source.single_words = 0;
        me->made +=
            xt_finished_step(&me->source, draw, me->buffer + me->made * draw->value_size, wanted);
    }
}

/* Samples the stretch on the guess that the lead-in brings it into step, and returns where it
 * began. Attempts of two, three or four words keep their phase, so it is taken from the last join.
 */
static uint64_t guess_stretch(worker *me, uint64_t mark, uint64_t next_mark, uint64_t last_join) {
    enum { PERIOD = 12 * 64 };
    const size_t lead_in = xt_min(xt_threading.lead_in_values, me->shared->stretch_values / 4);
    uint64_t from = mark - xt_min(mark, lead_in * me->shared->draw->least_bits);
    start_at(me, from <= last_join ? last_join : from - (from - last_join) % PERIOD);
    sample_up_to(me, mark);
    uint64_t began = me->source.bits_drawn;
    sample_up_to(me, next_mark);
    return began;
}

/* Runs in order, with the mutex held. Returns where the values go, or NULL to drop them. */
static char *join(worker *me, uint64_t began, uint64_t next_mark) {
    session *shared = me->shared;
    shared->totals.joins++;
    if (began != shared->position) {
        shared->totals.failed_joins++;
        xt_unlock(&shared->mutex);
        start_at(me, shared->position);
        sample_up_to(me, next_mark);
        xt_lock(&shared->mutex);
    }
    /* Only the serial fill can stop at the very word of the last value. */
    shared->over = me->source.stopped || me->made >= shared->wanted - shared->made;
    if (shared->over)
        return NULL;
    char *place = shared->out + shared->made * shared->draw->value_size;
    shared->made += me->made;
    shared->position = me->source.bits_drawn;
    return place;
}

static void take_stretches(void *context) {
    session *shared = context;
    const size_t value_size = shared->draw->value_size;
    const uint64_t length = shared->stretch_values * shared->draw->least_bits;
    /* The lead-in, with its shift of phase, is shorter than a stretch. */
    xt_state_copy *memory = malloc(sizeof *memory + (shared->stretch_values + 128) * value_size);
    if (!memory)
        return;
    worker me = {.state = memory, .shared = shared, .buffer = (char *)(memory + 1)};
    xt_lock(&shared->mutex);
    while (!shared->over && (!shared->taken || xt_seconds_now() < shared->deadline)) {
        const size_t stretch = shared->taken++;
        const uint64_t last_join = shared->position;
        xt_unlock(&shared->mutex);
        uint64_t began = guess_stretch(&me, stretch * length, (stretch + 1) * length, last_join);

        xt_lock(&shared->mutex);
        while (shared->joined != stretch)
            xt_wait(&shared->turns[stretch % TURNS], &shared->mutex);
        const double turn_began = xt_seconds_now();
        char *place = shared->over ? NULL : join(&me, began, (stretch + 1) * length);
        xt_wake(&shared->turns[++shared->joined % TURNS]);
        shared->totals.ordered_seconds += xt_seconds_now() - turn_began;
        xt_unlock(&shared->mutex);

        if (place)
            memcpy(place, me.buffer, me.made * value_size);
        xt_lock(&shared->mutex);
    }
    xt_unlock(&shared->mutex);
    free(memory);
}

static size_t fill_in_stretches(xt_source *source, const xt_draw *draw, char *out, size_t wanted,
                                size_t workers) {
    size_t values = xt_threading.stretch_values;
    values = draw->longest_stretch ? xt_min(values, draw->longest_stretch) : values;
    /* A small fill gets shorter stretches, since its last is wasted. */
    values = xt_min(values, xt_max(wanted / (8 * workers), values / 8)) / 4 * 4;
    const size_t threads = xt_min(workers, wanted / (4 * values));
    if (threads < 2)
        return 0;
    session shared = {.start = &source->engine,
                      .draw = draw,
                      .out = out,
                      .wanted = wanted,

                      .stretch_values = values,
                      .deadline = xt_seconds_now() + SESSION_SECONDS,
                      .mutex = XT_NEW_MUTEX};
    for (size_t i = 0; i < TURNS; i++)
        shared.turns[i] = (xt_condition)XT_NEW_CONDITION;
    xt_run_in_threads(take_stretches, &shared, threads);
    for (size_t i = 0; i < TURNS; i++)
        xt_destroy_condition(&shared.turns[i]);
    xt_destroy_mutex(&shared.mutex);
    xt_add_to_thread_totals(shared.totals);
    move_on(source, draw, shared.position);
    return shared.made;
}

size_t xt_threads_for_fill(const xt_engine_type *engine, const xt_draw *draw, size_t wanted,
                           size_t workers) {
    const bool can_share = draw->fixed_width ? engine->advance != NULL : engine->jumps_quickly;
    assert(engine->advance || !engine->jumps_quickly);
    if (!can_share || draw->least_bits == 0)
        return 1;
    const size_t worthwhile = xt_threads_worth_starting(draw, wanted, engine->jumps_quickly);
    return xt_max(1, xt_min(xt_min(workers, XT_MOST_THREADS), worthwhile));
}

size_t xt_fill_in_threads(xt_source *source, const xt_draw *draw, char *out, size_t wanted,
                          size_t workers) {
    const size_t threads = xt_threads_for_fill(xt_type_of(&source->engine), draw, wanted, workers);
    if (threads < 2)
        return 0;
    if (draw->fixed_width)
        return fill_in_parts(source, draw, out, wanted, threads);
    /* A join compares positions alone, and would miss a spare normal. */
    return source->spare ? 0 : fill_in_stretches(source, draw, out, wanted, threads);
}
