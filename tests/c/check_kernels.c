/* Checks the C core without Python, so that it can be cross-compiled and emulated.
 *
 * For the backend that it is given, or for each, it compares fills with single draws around each
 * boundary, and prints "backend engine draw digest" for long fills. tools/check_toolchains.py
 * compares those lines with tests/digests.txt. Given no backend, it also compares threads with one.
 * An optimised build for Linux measures the stack too. */
#include "fill/fill.h"
#include "samplers/numpy/generator/float32.h"
#include "samplers/numpy/integers.h"
#include "samplers/numpy/table.h"
#include "samplers/ours/table.h"
#include "sampling/pick_set.h"
#include "stack_gauge.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define SEED 2026
#define LONG_FILL 100003

typedef struct {
    const char *name;
    bool pinned;     /* not those that use the platform's libm */
    bool splittable; /* not those that drop the rest of a word after each call */
    const xt_distribution *row;
    xt_number parameters[XT_MOST_PARAMETERS];
    size_t integer_size;
    xt_dialect dialect;
} example;

#define INTEGERS(low, high, size) \
    &xt_integers, {{.whole = low}, {.whole = high}, {.whole = 1}}, .integer_size = size

static const example EXAMPLES[] = {
    {"u32", true, true, .row = &xt_our_next_u32},
    {"u64", true, true, .row = &xt_our_next_u64},
    {"uniform", true, true, .row = &xt_our_uniform},
    {"uniform32", true, true,
     .row = &(const xt_distribution){.type = XT_FLOAT32, .prepare = xt_prepare_uniform32}},
    {"bit", true, true, .row = &xt_our_bit},
    {"below", true, true, &xt_our_below, .parameters = {{.whole = 1000}}},
    {"phase", true, true, .row = &xt_our_phase},
    {"gaussian", true, true, .row = &xt_our_gaussian},
    {"complex", true, true, &xt_our_complex_gaussian, .parameters = {{0.3}}},
    {"gamma_small", true, true, &xt_our_gamma, .parameters = {{0.3}, {1}}},
    {"gamma_one", true, true, &xt_our_gamma, .parameters = {{1}, {1}}},
    {"gamma_large", true, true, &xt_our_gamma, .parameters = {{7.5}, {2}}},
    {"bytes", true, false, .row = &xt_our_bytes},
    {"integers_bool", true, false, INTEGERS(0, 2, 1), .dialect = {XT_BOOLEAN << XT_VARIANT_SHIFT}},
    {"integers_uint8", true, false, INTEGERS(5, 200, 1)},
    {"integers_uint16", true, false, INTEGERS(5, 200, 2)},
    {"integers_uint32", true, true, INTEGERS(5, 10000000, 4)},
    {"integers_uint64", true, true, INTEGERS(5, 10000000, 8)},
    {"normal", false, true, &xt_generator_normal, .parameters = {{1.5}, {3}}},
    {"normal32", false, true, &xt_normal32, .parameters = {{1.5}, {3}}},
    {"exponential", false, true, .row = &xt_generator_standard_exponential},
    {"exponential32", false, true, .row = &xt_standard_exponential32},
    /* Single values take no table, so these compare the tables with the plain samplers. */
    {"inversion", false, true, &xt_random_state_binomial, .parameters = {{.whole = 10}, {0.3}},
     .dialect = {XT_LEGACY}},
    {"btpe", false, true, &xt_random_state_binomial, .parameters = {{.whole = 1000}, {0.3}},
     .dialect = {XT_LEGACY}},
    {"products", false, true, &xt_random_state_poisson, .parameters = {{4}},
     .dialect = {XT_LEGACY}},
    {"ptrs", false, true, &xt_random_state_poisson, .parameters = {{100}}, .dialect = {XT_LEGACY}},
};

static uint64_t filled[2 * LONG_FILL], singles[2 * LONG_FILL];

/* Returns the size of a value. */
static size_t fill_with(size_t workers, xt_engine engine, const example *what, void *out,
                        size_t count) {
    xt_source source = {.engine = engine};
    xt_draw draw;
    xt_start_draw(&draw, what->row, what->dialect);
    draw.value_size = what->integer_size ? what->integer_size : draw.value_size;
    memcpy(draw.parameters, what->parameters, sizeof draw.parameters);
    what->row->prepare(&draw, count);
    xt_fill run;
    xt_start_fill(&run, &draw, NULL, out, count, (xt_workers){workers, true});
    while (xt_job_goes_on(&run.job, &source))
        run.job.done += run.job.advance(&run.job, &source);
    xt_release(draw.table);
    return draw.value_size;
}

static size_t fill(xt_engine engine, const example *what, void *out, size_t count) {
    return fill_with(1, engine, what, out, count);
}

/* After one 32-bit draw, so that a half word waits or pairs straddle blocks. */
static xt_engine start(xt_engine_kind kind, xt_state_copy *state) {
    xt_mt mt;
    xt_xoshiro xoshiro;
    xt_mt_seed_2002(&mt, SEED);
    xt_xoshiro_seed(&xoshiro, SEED); /* any four words will do for a PCG */
    xt_engine seeded = kind == XT_MT19937 ? xt_mt_view(&mt) : xt_xoshiro_view(&xoshiro);
    xt_philox philox = {.counter = xoshiro.s, .key = xoshiro.s + 1, .used = 4};
    if (kind == XT_PHILOX)
        seeded = (xt_engine){kind, &philox, &philox.half};
    seeded.kind = kind;
    xt_next_u32(&seeded);
    return xt_copy_engine(&seeded, state);
}

static void require(bool condition, const char *what, size_t count) {
    if (!condition) {
        fprintf(stderr, "%s: %s differs at %zu\n", xt_current_backend(), what, count);
        exit(1);
    }
}

static void require_same_future(xt_engine engine, xt_engine other, const char *what, size_t count) {
    xt_state_copy copies[2];
    engine = xt_copy_engine(&engine, &copies[0]), other = xt_copy_engine(&other, &copies[1]);
    for (int i = 0; i < 8; i++)
        require(xt_next_u32(&engine) == xt_next_u32(&other), what, count);
}

static void check_boundaries(xt_engine_kind kind, const example *what) {
    static const size_t EDGES[] = {1, 4, 8, 16, 32, 64, 312, 624, 1920, 3840, 7680};
    xt_state_copy states[2];
    xt_engine singly = start(kind, &states[0]);
    size_t drawn = 0, bytes = 0;
    for (size_t i = 0; i < 3 * XT_COUNT(EDGES); i++) {
        size_t count = EDGES[i / 3] + i % 3 - 1;
        for (; drawn < count; drawn++)
            bytes += fill(singly, what, (char *)singles + bytes, 1);
        xt_engine engine = start(kind, &states[1]);
        fill(engine, what, filled, count);
        require(memcmp(filled, singles, bytes) == 0, what->name, count);
        require_same_future(engine, singly, what->name, count);
    }
}

/* Far enough for the Twister to jump, and not just twist. */
static void check_jump(xt_engine_kind kind) {
    enum { FILLS = 13 };
    xt_state_copy states[2];
    xt_engine jumped = start(kind, &states[0]), drawn = start(kind, &states[1]);
    xt_skip_u64(&jumped, FILLS * LONG_FILL);
    for (int i = 0; i < FILLS; i++)
        xt_fill_u64(&drawn, filled, LONG_FILL);
    require_same_future(jumped, drawn, "the jump", kind);
}

static void check_threads(xt_engine_kind kind, const example *what) {
    enum { COUNT = 20000, WORKERS = 3 };
    xt_state_copy states[2];
    xt_engine alone = start(kind, &states[0]), shared = start(kind, &states[1]);
    size_t bytes = COUNT * fill(alone, what, singles, COUNT);
    fill_with(WORKERS, shared, what, filled, COUNT);
    require(memcmp(filled, singles, bytes) == 0, what->name, COUNT);
    require_same_future(shared, alone, what->name, COUNT);
}

typedef struct {
    size_t workers;
    xt_engine engine;
    const example *what;
} gauged_fill;

static void *run_gauged(void *context) {
    const gauged_fill *run = context;
    fill_with(run->workers, run->engine, run->what, filled, run->workers > 1 ? 20000 : XT_BLOCK);
    return NULL;
}

/* What is left of 32 KB is for the binding and for CPython. */
static void check_stack(size_t workers, xt_engine_kind kind, const example *what) {
#if defined(__OPTIMIZE__) && defined(__linux__)
    const size_t most = 20 * 1024;
#else
    const size_t most = 0;
#endif
    xt_state_copy state;
    void *unused;
    gauged_fill run = {workers, start(kind, &state), what};
    const size_t needed = most ? stack_needed(run_gauged, &run, &unused) : 0;
    if (needed > most) {
        fprintf(stderr, "%s: %s needs %zu bytes of stack\n", xt_current_backend(), what->name,
                needed);
        exit(1);
    }
}

/* With settings so small that a short fill has many joins. */
static void check_all_threads(void) {
    xt_threading.longest_stretch = 2048;
    xt_threading.longest_lead_in = 256;
    xt_threading.least_nanoseconds = 1;
    for (const example *what = EXAMPLES; what < EXAMPLES + XT_COUNT(EXAMPLES); what++) {
        check_threads(XT_PCG64, what);
        check_threads(XT_PHILOX, what);
        check_threads(XT_MT19937, what);
        check_stack(3, XT_XOSHIRO256, what);
    }
    require(xt_threads_so_far().started && xt_threads_so_far().joins, "the use of threads", 0);
}

static void check_pick_set(uint64_t population) {
    for (size_t count = 1; count < (size_t)1 << 32; count += 1 + count / 50) {
        const xt_pick_set set = xt_plan_pick_set(population, count);
        size_t numpys_entries = 1;
        while (numpys_entries <= (size_t)(1.2 * (double)count))
            numpys_entries *= 2;
        require(xt_pick_set_bytes(&set) <= xt_max(8 * numpys_entries, 512 * 1024) &&
                    (size_t)1 << set.bits >= numpys_entries,
                "the size of a set", count);
    }
    enum { PICKS = 1000 };
    xt_pick_set set = xt_plan_pick_set(population, PICKS);
    set.entries = memset(filled, 0, xt_pick_set_bytes(&set));
    for (size_t i = 0; i < 2 * PICKS; i++) {
        const uint64_t pick = population - 1 - i % PICKS * ((population - 1) / (PICKS - 1));
        require(xt_add_pick(&set, pick) == (i < PICKS), "a set of picks", i);
    }
}

/* NumPy's PCG64 and PCG64DXSM give these first words from the state 1 and the increment 3. */
static void check_pcg_in_either_order(void) {
    static const uint64_t FIRST[][3] = {
        {0xEC60E53261800AAB, 0x3EFB1C429CEFD272, 0x05322331643FF3D4},
        {0x0000000000000000, 0x0000000000000000, 0xDC9911DAD0841F01}};
    for (xt_pcg_high_first = 1; xt_pcg_high_first >= 0; xt_pcg_high_first--)
        for (int dxsm = 0; dxsm < 2; dxsm++) {
            xt_xoshiro state = {.s = {0}};
            state.s[xt_pcg_high_first] = 1, state.s[2 + xt_pcg_high_first] = 3;
            xt_fill_u64(&(xt_engine){dxsm ? XT_PCG64DXSM : XT_PCG64, state.s, &state.half}, filled,
                        100);
            require(memcmp(filled, FIRST[dxsm], sizeof FIRST[0]) == 0, "PCG", (size_t)dxsm);
        }
    xt_pcg_high_first = 0;
}

/* Of the values as unsigned integers, so that byte order plays no part. */
static uint64_t digest(size_t value_size) {
    uint64_t sum = 0;
    for (uint64_t i = 0; i < LONG_FILL * (value_size == 16 ? 2 : 1); i++) {
        uint64_t value = value_size == 1   ? ((uint8_t *)filled)[i]
                         : value_size == 2 ? ((uint16_t *)filled)[i]
                         : value_size == 4 ? ((uint32_t *)filled)[i]
                                           : filled[i];
        sum += xt_splitmix64(value + i * XT_GOLDEN_GAMMA);
    }
    return sum;
}

static void check_backend(void) {

    for (xt_engine_kind kind = XT_XOSHIRO256; kind <= XT_PCG64; kind++) {
        check_jump(kind);
        for (const example *what = EXAMPLES; what < EXAMPLES + XT_COUNT(EXAMPLES); what++) {
            if (what->splittable)
                check_boundaries(kind, what);
            if (kind == XT_XOSHIRO256)
                check_stack(1, kind, what);
            if (!what->pinned || (kind != XT_XOSHIRO256 && kind != XT_MT19937))
                continue;
            xt_state_copy state;
            size_t value_size = fill(start(kind, &state), what, filled, LONG_FILL);
            printf("%s %s %s %016" PRIx64 "\n", xt_current_backend(), xt_engine_types[kind]->name,
                   what->name, digest(value_size));
        }
    }
}

int main(int argc, char **argv) {
    const char *name;
    check_pcg_in_either_order();
    check_pick_set(1000), check_pick_set(UINT32_MAX), check_pick_set(UINT64_C(1) << 32);
    check_pick_set(INT64_MAX);
    for (size_t i = 0; (name = xt_usable_backend(i)); i++)
        if (argc < 2 || strcmp(name, argv[1]) == 0) {
            xt_use_backend(name);
            check_backend();
        }
    if (argc < 2)
        check_all_threads();
    return 0;
}
