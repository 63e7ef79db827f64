/* Compares the functions of csrc/math/libm with the libm that it runs on, bit for bit.
 *
 *     check_libm COUNT [SEED [BACKEND]]
 *
 * It prints a line for each function: whether it ran in vectors, and how many values differed.
 * Below a million it leaves out the boundaries, which are five million more. */
#include "math/libm/functions.h"
#include "math/numbers.h"
#include <stdio.h>

enum { BATCH = 1003 }; /* not a whole number of groups */

static const char *const NAMES[XT_FUNCTIONS] = {"log",   "exp",   "pow", "square", "root",
                                                "log1p", "expm1", "cos", "sincos", "acos"};

static xt_function function;
static double firsts[BATCH], seconds[BATCH];
static size_t waiting;
static unsigned long long compared, different;
static uint64_t counter;

static uint64_t next_word(void) { return xt_splitmix64(counter += XT_GOLDEN_GAMMA); }
static double next_uniform(void) { return xt_top53(next_word()); }

static bool is_same(double a, double b) {
    return (xt_number){a}.bits == (xt_number){b}.bits || (isnan(a) && isnan(b));
}

static void compare_waiting(void) {
    double values[BATCH], others[BATCH];
    memcpy(values, firsts, sizeof values);
    memcpy(others, seconds, sizeof others);
    xt_run_function(function, values, others, waiting);
    for (size_t i = 0; i < waiting; i++) {
        const double expected = xt_call_libm(function, firsts[i], &seconds[i]);
        if ((!is_same(values[i], expected) || !is_same(others[i], seconds[i])) && different++ < 3)
            fprintf(stderr, "%s(%a, %a) is %a, not %a\n", NAMES[function], firsts[i], seconds[i],
                    values[i], expected);
    }
    compared += waiting;
    waiting = 0;
}

static void try_pair(double x, double y) {
    firsts[waiting] = x;
    seconds[waiting] = function == XT_SQUARE ? 2 : function == XT_ROOT ? 0.5 : y;
    if (++waiting == BATCH)
        compare_waiting();
}

/* Its neighbours, and those of its top word, by which libm chooses a branch. Both signs. */
static void try_around(double x) {
    const int64_t bits = (xt_number){x}.whole, top = bits >> 32 << 32, one = INT64_C(1) << 32;
    const int64_t centres[] = {bits, top - one, top, top + one};
    for (size_t i = 0; i < XT_COUNT(centres); i++)
        for (int64_t step = -8; step <= 8; step++) {
            const double near = (xt_number){.bits = (uint64_t)centres[i] + (uint64_t)step}.real;
            try_pair(near, 40 * next_uniform() - 20);
            try_pair(-near, step);
        }
}

static void try_boundaries(void) {
    const double ln2 = 0.6931471805599453;
    const double named[] = {0,
                            DBL_MIN,
                            DBL_MAX,
                            INFINITY,
                            NAN,
                            0.9375,
                            0x1.109p0,
                            0x1.2bec4p-2,
                            12,
                            13,
                            37,
                            700,
                            709.782712893384,
                            745.1332191019411,
                            1e-43,
                            1e43,
                            1e-86,
                            1e86};
    for (size_t i = 0; i < XT_COUNT(named); i++) {
        try_around(named[i]);
        for (size_t k = 0; k < XT_COUNT(named); k++) {
            try_pair(named[i], named[k]);
            try_pair(-named[i], -named[k]);
            try_pair(1, named[k]);
        }
    }
    for (int exponent = -1074; exponent < 1024; exponent++) {
        try_around(ldexp(1, exponent));
        try_pair(2 * next_uniform(), ldexp(1, exponent));
    }
    for (int exponent = -53; exponent < 9; exponent++) {
        for (int64_t cell = 0; cell < 128; cell++) {
            try_around(
                ldexp((xt_number){.whole = 0x3FE6000000000000 + (cell << 45)}.real, exponent));
            try_around(
                ldexp((xt_number){.whole = 0x3FE6955500000000 + (cell << 45)}.real, exponent));
        }
        try_around(1 - ldexp(0x1.6a09ep-1, exponent));
        try_around(1 - ldexp(1, exponent));
        for (int bit = -22; bit < -16; bit++) {
            try_around(1 - ldexp(1 + ldexp(1, bit), exponent));
            try_around(1 - ldexp(1 - ldexp(1, bit), exponent));
        }
    }
    for (int half_steps = 1; half_steps < 256 * 60; half_steps++) {
        try_around(half_steps * ln2 / 256);
        try_pair(exp(1), half_steps * ln2 / 256);
    }
    for (int half_steps = 1; half_steps < 1024; half_steps++)
        try_around(half_steps * XT_PI / 256);
    for (int k = 0; k < 60; k++) {
        try_around(k * ln2 - 0.25);
        try_around(k * ln2 + 0.34656);
        try_around(k * ln2 - 0.34656);
    }
}

/* Half are as the samplers have them. The rest are scaled, moved close to 1, or any bits at all. */
static void try_at_random(uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        double inputs[2];
        const uint64_t word = next_word();
        const double scale = (xt_number){.bits = (1023 + 9 - word % 64) << 52}.real;
        xt_usual_inputs(function, word, inputs);
        switch (i % 8) {
        case 0:
            try_pair((xt_number){.bits = word}.real, (next_uniform() - 0.5) * scale);
            break;
        case 1:
        case 2:
            try_pair(inputs[0] * scale, inputs[1] - 50);
            break;
        case 3:
            if (function == XT_LOG1P)
                try_pair(next_uniform() * scale - 1, 0);
            else
                try_pair(1 + (next_uniform() - 0.5) * scale, inputs[1] / scale);
            break;
        default:
            try_pair(inputs[0], inputs[1]);
        }
    }
}

int main(int argc, char **argv) {
    const char *backend = argc > 3 ? argv[3] : NULL;
    for (size_t i = 0; argc <= 3 && xt_usable_backend(i); i++)
        backend = xt_usable_backend(i);
    if (argc < 2 || !xt_use_backend(backend))
        return 2;
    counter = argc > 2 ? xt_splitmix64(strtoull(argv[2], NULL, 10)) : 0;
    const uint64_t count = strtoull(argv[1], NULL, 10);
    bool failed = false;
    for (function = 0; function < XT_FUNCTIONS; function++) {
        const bool in_vectors = xt_kernels.libm[function];
        compared = different = 0;
        if (in_vectors && count >= 1000000)
            try_boundaries();
        try_at_random(in_vectors ? count : 10000);
        compare_waiting();
        printf("%s %s %llu of %llu differ\n", NAMES[function],
               !in_vectors               ? "libm"
               : xt_libm_fuses[function] ? "fused"
                                         : "unfused",
               different, compared);
        failed |= different > 0;
    }
    return failed;
}
