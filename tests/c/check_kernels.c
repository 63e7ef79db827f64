/* Checks the C core without Python, so that it can be cross-compiled and emulated.
 *
 * For every backend it compares fills with single draws around each boundary, and prints
 * "backend engine draw digest" for long fills. tools/check_toolchains.py compares those lines
 * with tests/digests.txt. */
#include "../../csrc/backends/backends.h"
#include "../../csrc/samplers/samplers.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define SEED 2026
#define LONG_FILL 100003
#define PI 0x1.921fb54442d18p+1

extern const xt_kernel_table wide_backend;

#define DRAW(name, size) .sampler = XT_##name, .value_size = size
#define PLAIN(name, size) DRAW(name, size), .shift = -0.0, .scale = 1

static const struct {
    const char *name;
    bool pinned;     /* not those that use the platform's libm */
    bool splittable; /* not those that drop the rest of a word after each call */
    xt_draw draw;
} DRAWS[] = {
    {"u32", true, true, {PLAIN(U32, 4)}},
    {"u64", true, true, {PLAIN(U64, 8)}},
    {"uniform", true, true, {PLAIN(UNIFORM, 8)}},
    {"uniform32", true, true, {PLAIN(UNIFORM32, 4)}},
    {"bit", true, true, {PLAIN(BIT, 8)}},
    {"below", true, true, {PLAIN(BELOW, 8), .range = 999}},
    {"phase", true, true, {DRAW(UNIFORM, 8), .shift = -PI, .scale = 2 * PI}},
    {"gaussian", true, true, {PLAIN(GAUSSIAN, 8)}},
    {"complex",
     true,
     true,
     {DRAW(COMPLEX_GAUSSIAN, 16), .shift = -0.0, .scale = 0x1.186f174f88472p-1}},
    {"gamma_small", true, true, {PLAIN(GAMMA, 8), .shape = 0.3}},
    {"gamma_one", true, true, {PLAIN(GAMMA, 8), .shape = 1}},
    {"gamma_large", true, true, {DRAW(GAMMA, 8), .shift = -0.0, .scale = 2, .shape = 7.5}},
    {"bytes", true, false, {PLAIN(BYTES, 1)}},
    {"integers_bool", true, false, {PLAIN(BOOL, 1), .range = 1}},
    {"integers_uint8", true, false, {PLAIN(LEMIRE_INTEGER, 1), .low = 5, .range = 194}},
    {"integers_uint16", true, false, {PLAIN(LEMIRE_INTEGER, 2), .low = 5, .range = 194}},
    {"integers_uint32", true, true, {PLAIN(LEMIRE_INTEGER, 4), .low = 5, .range = 9999994}},
    {"integers_uint64", true, true, {PLAIN(LEMIRE_INTEGER, 8), .low = 5, .range = 9999994}},
    {"normal", false, true, {DRAW(ZIGGURAT_NORMAL, 8), .shift = 1.5, .scale = 3}},
    {"normal32", false, true, {DRAW(ZIGGURAT_NORMAL32, 4), .shift = 1.5, .scale = 3}},
    {"exponential", false, true, {PLAIN(ZIGGURAT_EXPONENTIAL, 8)}},
    {"exponential32", false, true, {PLAIN(ZIGGURAT_EXPONENTIAL32, 4)}},
};

static uint64_t filled[2 * LONG_FILL], singles[2 * LONG_FILL];

/* After one 32-bit draw, so that a half word waits or pairs straddle blocks. */
static xt_engine start(xt_mt *mt) {
    xt_engine engine = {.mt = mt};
    if (mt)
        xt_mt_seed_2002(mt, SEED);
    else
        xt_xoshiro_seed(&engine.xoshiro, SEED);
    xt_next_u32(&engine);
    return engine;
}

static void require(bool condition, const char *what, size_t count) {
    if (!condition) {
        fprintf(stderr, "%s: %s differs at %zu\n", xt_current_backend(), what, count);
        exit(1);
    }
}

static void require_same_future(xt_engine engine, xt_engine other, const char *what, size_t count) {
    xt_mt copies[2];
    if (engine.mt) {
        copies[0] = *engine.mt, copies[1] = *other.mt;
        engine.mt = &copies[0], other.mt = &copies[1];
    }
    for (int i = 0; i < 8; i++)
        require(xt_next_u32(&engine) == xt_next_u32(&other), what, count);
}

static void check_boundaries(bool mt, const char *name, const xt_draw *draw) {
    static const size_t EDGES[] = {1, 4, 8, 16, 32, 64, 312, 624, 1920, 3840, 7680};
    xt_mt states[2];
    xt_engine singly = start(mt ? &states[0] : NULL);
    size_t drawn = 0;
    for (size_t i = 0; i < 3 * XT_COUNT(EDGES); i++) {
        size_t count = EDGES[i / 3] + i % 3 - 1;
        for (; drawn < count; drawn++)
            xt_fill(&singly, draw, (char *)singles + drawn * draw->value_size, 1);
        xt_engine engine = start(mt ? &states[1] : NULL);
        xt_fill(&engine, draw, filled, count);
        require(memcmp(filled, singles, count * draw->value_size) == 0, name, count);
        require_same_future(engine, singly, name, count);
    }
}

static void check_jumps(void) {
    xt_mt states[2];
    xt_engine jumped = start(NULL), drawn = start(NULL);
    xt_xoshiro_advance(&jumped.xoshiro, (const uint8_t[32]){0x45, 0x23, 0x01});
    xt_fill_u64(&drawn, filled, 0x012345);
    require_same_future(jumped, drawn, "the xoshiro jump", 0x012345);

    uint64_t power[XT_MT_POLYNOMIAL_LIMBS] = {1};
    jumped = start(&states[0]), drawn = start(&states[1]);
    xt_mt_extend_power(power, 0x02), xt_mt_extend_power(power, 0x70), xt_mt_extend_power(power, 0);
    xt_mt_apply_power(jumped.mt, power); /* 0x027000 words are 256 blocks */
    xt_mt_refresh(jumped.mt, 1);
    xt_mt_refresh(drawn.mt, 257);
    require(memcmp(states[0].block, states[1].block, 4 * XT_MT_WORDS) == 0, "the MT jump", 256);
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
    check_jumps();
    for (int mt = 0; mt < 2; mt++)
        for (size_t i = 0; i < XT_COUNT(DRAWS); i++) {
            const xt_draw *draw = &DRAWS[i].draw;
            if (DRAWS[i].splittable)
                check_boundaries(mt, DRAWS[i].name, draw);
            if (!DRAWS[i].pinned)
                continue;
            xt_mt state;
            xt_engine engine = start(mt ? &state : NULL);
            xt_fill(&engine, draw, filled, LONG_FILL);
            printf("%s %s %s %016" PRIx64 "\n", xt_current_backend(), mt ? "MT19937" : "Xoshiro256",
                   DRAWS[i].name, digest(draw->value_size));
        }
}

int main(void) {
    const char *name;
    for (size_t i = 0; (name = xt_usable_backend(i)); i++) {
        xt_use_backend(name);
        check_backend();
    }
    if (!xt_big_endian()) {
        xt_install_backend(&wide_backend);
        check_backend();
    }
    return 0;
}
