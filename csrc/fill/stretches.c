/* With rejection, nobody knows at which word a value starts. But a sampler that starts at any word
 * soon falls into step with the serial one.
 *
 * So the stream is cut into stretches. A thread starts a little before its stretch, drops the
 * values of that lead-in, and keeps the rest in a buffer. If it entered the stretch in the very
 * state in which the one before was left, its values are the serial ones. If not, it samples the
 * stretch again from that state. Only this join is done in order.
 *
 * What is sampled here are the draw's units (see xt_sharing), which are usually its values. */
#include "sharing.h"

#define MOST_BUFFER_BYTES (2 << 20)
#define SPARE_UNITS 512

/* A helper needs the buffer, a quarter as much for one value's units or a sampler's scratch, and
 * the blocks of one step. */
_Static_assert(MOST_BUFFER_BYTES * 5 / 4 + 4 * 8 * XT_BLOCK <= XT_ROOM_BYTES,
               "a helper's room is too small");

/* Two states of one stream are equal if these are. */
typedef struct {
    uint64_t bits;
    xt_half half;
    xt_spare spare;
} place;

static place place_of(const xt_source *source) {
    place at = {.bits = source->bits_drawn};
    if (xt_type_of(&source->engine)->keeps_half)
        at.half = *(const xt_half *)source->engine.cursor;
    if (source->spare)
        at.spare = *source->spare;
    return at;
}

static bool is_same_place(place a, place b) {
    return a.bits == b.bits && a.half.waiting == b.half.waiting && a.half.value == b.half.value &&
           a.spare.waiting == b.spare.waiting &&
           (xt_number){a.spare.value}.bits == (xt_number){b.spare.value}.bits;
}

typedef struct {
    xt_fill *fill;
    xt_sharing plan;
    size_t wanted, threads, room; /* `wanted` and `room` count units */
    uint64_t first_bit;
    double deadline;

    xt_mutex mutex;    /* over the rest */
    xt_source *source; /* stands where the joined stretches end */
    uint64_t next_mark;
    size_t taken, failed;
    xt_count joined;
    size_t made;
    char *unfinished; /* the units of the value that the last join cut through */
    bool is_over;
    double ordered_seconds;
} session;

typedef struct {
    session *shared;
    xt_source source;
    xt_spare spare;
    xt_state_copy *state;
    char *buffer; /* with room for one value's units before it */
    size_t made;
} worker;

bool xt_give_up(xt_source *source) { return false; }

/* With the mutex held. */
static void start_from_last_join(worker *me) {
    const xt_source *joined = me->shared->source;
    me->spare = place_of(joined).spare;
    me->source = (xt_source){.engine = xt_copy_engine(&joined->engine, me->state),
                             .spare = joined->spare ? &me->spare : NULL,
                             .bits_drawn = joined->bits_drawn,
                             .scratch = me->source.scratch,
                             .carry_on = xt_give_up};
}

/* Fills the buffer up to the first unit that ends at or after the mark. The last few are made
 * singly, so that two threads in step end at the same place whatever their steps were before. */
static void sample_up_to(worker *me, uint64_t mark) {
    enum { MOST_SINGLE_STEPS = 4096 }; /* a state of zeros may never end a unit */
    const session *shared = me->shared;
    const xt_sharing *plan = &shared->plan;
    const size_t in_a_word = xt_max(32 / plan->unit.least_bits, 1),
                 slack = plan->unit.least_bits + 24 * 64;
    xt_source *source = &me->source;
    size_t single_steps = 0, fresh = 1;
    for (me->made = 0; (source->bits_drawn < mark || !fresh) && !source->stopped;
         me->made += fresh) {
        const uint64_t gap = mark - xt_min(mark, source->bits_drawn + slack);
        const size_t wanted =
            xt_min(xt_max(gap / plan->unit.least_bits, in_a_word), shared->room - me->made);
        if (wanted < in_a_word || (!gap && ++single_steps > MOST_SINGLE_STEPS))
            return;
        source->single_words = 0;
        fresh = plan->unit.step(source, &plan->unit, me->buffer + me->made * plan->unit.value_size,
                                wanted - wanted % in_a_word);
    }
}

/* Longer stretches waste less on lead-ins, and shorter ones let the threads end together. */
static size_t best_length(const session *shared) {
    const xt_sharing *plan = &shared->plan;
    const double each = xt_nanoseconds_of(shared->fill->draw) / (double)plan->units;
    const double overhead = (double)plan->lead_in + XT_PIECE_NANOSECONDS / each;
    const size_t best =
        (size_t)sqrt(2 * overhead * (double)shared->wanted / (double)shared->threads);
    return xt_min(best, plan->longest_stretch);
}

/* With the mutex held. Moves the next mark on, or returns false if the rest is for the caller. */
static bool plan_stretch(session *shared, double *bits_each) {
    const uint64_t joined = shared->source->bits_drawn;
    *bits_each = shared->made ? (double)(joined - shared->first_bit) / (double)shared->made
                              : (double)shared->plan.unit.least_bits;
    /* A stretch with too many units is lost, so the last stops three deviations short. */
    const double left = (double)(shared->wanted - shared->made);
    const double unclaimed =
        left - 3 * sqrt(left) - ((double)shared->next_mark - (double)joined) / *bits_each;
    const double most =
        fmin((double)best_length(shared), 0.8 * (double)(shared->room - SPARE_UNITS));
    if (shared->is_over || unclaimed < most / 8 || xt_seconds_now() > shared->deadline)
        return false;
    shared->next_mark += 64 + (uint64_t)(fmin(most, unclaimed) * *bits_each);
    shared->taken++;
    return true;
}

/* Many samplers keep their phase, so the lead-in starts a whole number of periods after a join. */
static void skip_towards(worker *me, uint64_t position) {
    const uint64_t period = 64 * me->shared->plan.period;
    const uint64_t bits = (position - xt_min(position, me->source.bits_drawn)) / period * period;
    xt_skip_u64(&me->source.engine, bits / 64);
    me->source.bits_drawn += bits;
}

static void note_failed_join(session *shared) {
    xt_sharing *plan = &shared->plan;
    const size_t longest =
        xt_min(xt_min(shared->room, plan->longest_stretch) / 4, shared->wanted / 64);
    shared->failed++;
    if (plan->lead_in >= longest && 4 * shared->failed > 3 * shared->joined.value + 12) {
        shared->fill->workers = XT_ONE_WORKER; /* helpers are wasted here */
        shared->deadline = 0;
    }
    plan->lead_in = xt_min(xt_max(plan->lead_in, xt_min(4 * plan->lead_in, longest)),
                           xt_threading.longest_lead_in);
}

/* Runs in order, with the mutex held. Returns false if the units are to be dropped. */
static bool join(worker *me, place began, uint64_t mark) {
    session *shared = me->shared;
    const xt_sharing *plan = &shared->plan;
    if (!is_same_place(began, place_of(shared->source))) {
        note_failed_join(shared);
        start_from_last_join(me);
        xt_unlock(&shared->mutex);
        sample_up_to(me, mark);
        xt_lock(&shared->mutex);
    }
    /* Only the serial fill can stop at the very word of the last value. */
    if (me->source.stopped || !me->made || me->made >= shared->wanted - shared->made)
        return false;
    xt_assign_engine(&shared->source->engine, &me->source.engine);
    shared->source->bits_drawn = me->source.bits_drawn;
    if (shared->source->spare)
        *shared->source->spare = me->spare;

    const size_t before = shared->made % plan->units * plan->unit.value_size;
    shared->made += me->made;
    const size_t after = shared->made % plan->units * plan->unit.value_size;
    memcpy(me->buffer - before, shared->unfinished, before);
    memcpy(shared->unfinished, me->buffer + me->made * plan->unit.value_size - after, after);
    return true;
}

/* Turns units into the fill's values from `first` on, a few at a time so that they stay cached. */
static void write_values(const session *shared, const char *units, size_t first, size_t count) {
    const xt_fill *fill = shared->fill;
    const xt_draw *draw = fill->draw;
    const size_t at_a_time = 1 + 16384 / draw->value_size;
    first += fill->job.done;
    for (size_t some; (some = xt_min(count, at_a_time)); count -= some, first += some) {
        char *out = fill->out + first * draw->value_size;
        if (shared->plan.combine)
            shared->plan.combine(draw, units, out, some);
        else
            memcpy(out, units, some * draw->value_size);
        xt_finish_values(fill, first, some);
        units += some * shared->plan.units * shared->plan.unit.value_size;
    }
}

/* The mutex is held before and after. Returns false if there is no stretch left to take. */
static bool take_stretch(worker *me) {
    session *shared = me->shared;
    const xt_sharing *plan = &shared->plan;
    const size_t turn = shared->taken;
    const uint64_t mark = shared->next_mark;
    double bits_each;
    if (!plan_stretch(shared, &bits_each))
        return false;
    const uint64_t end = shared->next_mark, lead_in = (uint64_t)((double)plan->lead_in * bits_each);
    const bool is_guess = shared->joined.value < turn;
    start_from_last_join(me);
    xt_unlock(&shared->mutex);

    if (is_guess) {
        skip_towards(me, mark - xt_min(mark, lead_in));
        sample_up_to(me, mark);
    }
    const place began = place_of(&me->source);
    sample_up_to(me, end);

    xt_lock(&shared->mutex);
    xt_wait_for_count(&shared->joined, turn, &shared->mutex);
    const double turn_began = xt_seconds_now();
    const size_t first = shared->made;
    const bool is_kept = !shared->is_over && join(me, began, end);
    shared->is_over = !is_kept;
    xt_count_up(&shared->joined);
    shared->ordered_seconds += xt_seconds_now() - turn_began;
    xt_unlock(&shared->mutex);

    const size_t carried = first % plan->units;
    if (is_kept)
        write_values(shared, me->buffer - carried * plan->unit.value_size, first / plan->units,
                     (carried + me->made) / plan->units);
    xt_lock(&shared->mutex);
    return true;
}

static void take_stretches(void *context, bool is_caller) {
    session *shared = context;
    const size_t unit_size = shared->plan.unit.value_size, units = shared->plan.units;
    const size_t before = (units * unit_size + 15) / 16 * 16;
    xt_state_copy *memory = xt_allocate(sizeof *memory + before + shared->room * unit_size);
    worker me = {.shared = shared, .state = memory};
    me.buffer = memory ? (char *)(memory + 1) + before : NULL;
    xt_lock(&shared->mutex);
    while (memory && take_stretch(&me))
        continue;
    if (is_caller) {
        shared->deadline = 0; /* a helper that wakes only now takes nothing */
        xt_wait_for_count(&shared->joined, shared->taken, &shared->mutex);
        xt_count_joins(shared->taken, shared->failed);
        xt_count_seconds_in_order(shared->ordered_seconds);
    }
    xt_unlock(&shared->mutex);
    xt_release(me.source.scratch);
    xt_release(memory);
}

/* Returns the number of whole values that the session has then made. */
static size_t complete_last_value(session *shared) {
    const xt_sharing *plan = &shared->plan;
    size_t held = shared->made % plan->units;
    if (!held)
        return shared->made / plan->units;
    while (held < plan->units && !shared->source->stopped)
        held +=
            plan->unit.step(shared->source, &plan->unit,
                            shared->unfinished + held * plan->unit.value_size, plan->units - held);
    write_values(shared, shared->unfinished, shared->made / plan->units, !shared->source->stopped);
    return shared->made / plan->units + 1;
}

/* Returns false if the fill is too short for its lead-in, or its values too large for a buffer. */
static bool choose_sizes(session *shared) {
    xt_sharing *plan = &shared->plan;
    const xt_job *job = &shared->fill->job;
    plan->lead_in = xt_min(plan->lead_in, xt_threading.longest_lead_in);
    plan->longest_stretch = xt_min(plan->longest_stretch, xt_threading.longest_stretch);
    shared->wanted =
        (job->total - job->done - 1) * plan->units; /* the last is for the serial fill */
    shared->room = xt_min(xt_min(shared->wanted / 4, plan->longest_stretch) * 5 / 4 + SPARE_UNITS,
                          MOST_BUFFER_BYTES / plan->unit.value_size);
    return shared->wanted >= 8 * plan->lead_in + 64 &&
           shared->room >= 2 * plan->lead_in + SPARE_UNITS + 64 &&
           plan->units * plan->unit.value_size <= MOST_BUFFER_BYTES / 4;
}

size_t xt_fill_in_stretches(xt_fill *fill, xt_source *source, xt_workers workers) {
    session shared = {.fill = fill,
                      .threads = workers.count,
                      .first_bit = source->bits_drawn,
                      .deadline = xt_seconds_now() + XT_SESSION_SECONDS,
                      .mutex = XT_NEW_MUTEX,
                      .source = source,
                      .next_mark = source->bits_drawn,
                      .joined = XT_NEW_COUNT};
    const xt_sharing *plan = &shared.plan;
    const bool is_possible = xt_plan_sharing(fill->draw, source, &shared.plan) &&
                             choose_sizes(&shared) &&
                             (shared.unfinished = xt_allocate(plan->units * plan->unit.value_size));
    if (is_possible && xt_run_in_threads(take_stretches, &shared, workers, XT_SHARED_EVENLY) &&
        !shared.made)
        fill->workers = XT_ONE_WORKER;
    const size_t made = complete_last_value(&shared);
    if (plan->unit.table != fill->draw->table)
        xt_release(plan->unit.table);
    xt_release(shared.unfinished);
    xt_destroy_condition(&shared.joined.risen);
    xt_destroy_mutex(&shared.mutex);
    return made;
}
