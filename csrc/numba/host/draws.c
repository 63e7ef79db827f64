/* numba's own generators: quicker forms of its two helpers in C, and its arrays by our rows. */
#include "fill/fill.h"
#include "numba/host/api.h"
#include "samplers/numpy/host.h"
#include "samplers/numpy/integers.h"
#include "samplers/numpy/table.h"
#include "shared_words.h"

#define FEWEST_VALUES 24 /* for which a fill beats the loop */

xt_numba_settings xt_numba_host;

/* These cache numba's look-ups, which are slow since its Twisters are too large for static
 * thread-local storage. After a fork numba marks a Twister as unseeded, and its look-up must run
 * again. */
static XT_THREAD_LOCAL xt_numba_twister *np_twister, *py_twister;

XT_COLD xt_numba_twister *look_up(xt_numba_twister **kept, xt_numba_twister *(*find)(void)) {
    return *kept = find();
}

/* `find` is passed by address, so that only the rare path loads it. */
XT_INLINE xt_numba_twister *kept_or_found(xt_numba_twister **kept,
                                          xt_numba_twister *(**find)(void)) {
    return XT_UNLIKELY(!*kept || !(*kept)->is_seeded) ? look_up(kept, *find) : *kept;
}

xt_numba_twister *xt_numba_np_twister(void) {
    return kept_or_found(&np_twister, &xt_numba_host.find_np_twister);
}

xt_numba_twister *xt_numba_py_twister(void) {
    return kept_or_found(&py_twister, &xt_numba_host.find_py_twister);
}

void xt_numba_twist(xt_numba_twister *twister) { xt_mt_twist(twister->block, 1); }

XT_INLINE void count_words(size_t *tally, size_t words) {
    if (XT_UNLIKELY(xt_numba_host.counts))
        XT_ADD_TO(*tally, words);
}

void xt_numba_counted_twist(xt_numba_twister *twister, size_t *tally) {
    count_words(tally, XT_MT_WORDS);
    xt_numba_twist(twister);
}

double xt_numba_uniform_across_blocks(xt_numba_twister *twister, size_t *tally) {
    count_words(tally, XT_MT_WORDS);
    return xt_mt_next_uniform(twister->block, &twister->used);
}

static bool start_integers(xt_draw *draw, xt_dialect dialect, xt_numba_array kind,
                           const xt_number *given) {
    const bool is_offset = kind != XT_NUMBA_INT64;
    const uint64_t span = is_offset ? given[1].bits : given[1].bits - given[0].bits - 1;
    xt_start_integers(draw, dialect, kind == XT_NUMBA_OFFSET_INT32 ? 4 : 8, given[0].bits,
                      given[0].bits + span);
    /* Wider ranges are left to numba. Its signed arithmetic overflows there, so its Generator, for
     * one, does not always reject the 64-bit words that NumPy's does. */
    return is_offset ? span <= UINT32_MAX : span < INT64_MAX;
}

/* numba's Generator subtracts integer bounds exactly, but we get them rounded to doubles. */
static bool may_have_been_rounded(const xt_number *bounds) {
    return fabs(bounds[0].real) >= 0x1p52 || fabs(bounds[1].real) >= 0x1p52;
}

int xt_numba_fill(xt_numba_array kind, void *state, void *next_uint64, const void *parameters,
                  void *out, size_t count, size_t *tally) {
    static const xt_distribution *const ROWS[][2] = {
        [XT_NUMBA_RANDOM] = {&xt_generator_random, &xt_random_state_random},
        [XT_NUMBA_UNIFORM] = {&xt_generator_uniform, &xt_random_state_uniform},
        [XT_NUMBA_STANDARD_NORMAL] = {&xt_generator_standard_normal,
                                      &xt_random_state_standard_normal},
        [XT_NUMBA_NORMAL] = {&xt_generator_normal, &xt_random_state_normal},
        [XT_NUMBA_EXPONENTIAL] = {&xt_generator_exponential, &xt_random_state_exponential},
    };
    if (count < FEWEST_VALUES || (kind == XT_NUMBA_UNIFORM && may_have_been_rounded(parameters)))
        return 0;
    const bool is_legacy = !next_uint64;
    const xt_dialect dialect = xt_with_legacy(XT_NO_DIALECT, is_legacy);
    xt_draw draw;
    if (kind >= XT_NUMBA_INT64) {
        if (!start_integers(&draw, dialect, kind, parameters))
            return 0;
    } else {
        xt_start_draw(&draw, ROWS[kind][is_legacy], dialect);
        if (!xt_take_parameters(&draw, parameters))
            return 0;
    }
    if (!is_legacy) {
        xt_source source = {0};
        if (!xt_view_bit_generator(next_uint64, state, &source.engine))
            return 0;
        xt_prepare_and_fill(&source, &draw, out, count);
        return 1;
    }
    xt_numba_twister *twister = state;
    xt_spare spare = {twister->has_spare, twister->spare};
    xt_source source = {.engine = {XT_MT19937, twister->block, &twister->used}, .spare = &spare};
    const size_t used_before = xt_min(twister->used, XT_MT_WORDS);
    xt_prepare_and_fill(&source, &draw, out, count);
    twister->has_spare = spare.waiting;
    twister->spare = spare.value;
    /* Whole blocks, as the single draws count them. */
    count_words(tally, source.bits_drawn / 32 + used_before - xt_min(twister->used, XT_MT_WORDS));
    return 1;
}
