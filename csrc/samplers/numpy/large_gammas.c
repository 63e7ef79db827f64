/* Many gammas of shapes well above 1, in passes: read the attempts, run a quick test in vectors,
 * run the exact test on those left open, drop the rejected, and only then apply the shapes. */
#include "gamma.h"

/* xt_gamma_surely_accepts in float32. Which shape an attempt is for depends on the earlier
 * verdicts, so this has the strictest constants of them all. */
typedef struct {
    float c, quartic, margin;
} quick_test;

XT_INLINE quick_test quick_test_of(const xt_gamma *gammas, size_t width) {
    double c = 0, quartic = 1e-12, margin = 0; /* a smaller quartic could be subnormal, and slow */
    for (size_t i = 0; i < width; i++) {
        c = xt_greater(c, gammas[i].c);
        quartic = xt_greater(quartic, gammas[i].quartic);
        margin = xt_greater(margin, gammas[i].margin);
    }
    /* Where it passes, both sides are below 1, and they have under 16 roundings of 2^-24. */
    return (quick_test){(float)c, (float)quartic, (float)xt_lesser(margin + 0x1p-20, 2)};
}

XT_INLINE bool quickly_accepts(quick_test test, float x, uint32_t top_of_word) {
    const float t = x * test.c + 1, rest = xt_top24(~top_of_word); /* at most 1 - u */
    const float needed = test.quartic * (x * x) * (x * x) + test.margin;
    return (rest > needed) & (rest * t > needed);
}

/* Moves the accepted normals to the front, and says how many they are. */
XT_INLINE size_t keep_accepted(const xt_reader *from, const xt_gamma *gammas, size_t width,
                               quick_test test, double *normals, const uint64_t *words,
                               size_t count, xt_dialect dialect) {
    bool is_open[XT_CHUNK];
    for (size_t i = 0; i < count; i++)
        is_open[i] = !quickly_accepts(test, (float)normals[i], (uint32_t)(words[i] >> 32));
    size_t kept = 0, first = 0; /* `first` starts the run that is yet to be moved */
    for (size_t i = 0; (i = xt_next_marked(is_open, i, count)) < count; i++) {
        const xt_gamma *gamma = &gammas[(kept + i - first) % width];
        if (xt_gamma_accepts(gamma->d, normals[i], xt_cube_of(gamma, normals[i], dialect),
                             xt_uniform_of(from, words[i]), dialect))
            continue;
        memmove(normals + kept, normals + first, (i - first) * sizeof *normals);
        kept += i - first;
        first = i + 1;
    }
    memmove(normals + kept, normals + first, (count - first) * sizeof *normals);
    return kept + count - first;
}

XT_INLINE void apply_shapes(const xt_gamma *restrict gammas, size_t width, const double *normals,
                            double *restrict values, size_t rows, xt_dialect dialect) {
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < width; i++)
            values[row * width + i] =
                gammas[i].d * xt_cube_of(&gammas[i], normals[row * width + i], dialect);
}

XT_INLINE void apply_usual_widths(const xt_gamma *gammas, size_t width, const double *normals,
                                  double *values, size_t rows, xt_dialect dialect) {
    if (width == 1)
        apply_shapes(gammas, 1, normals, values, rows, dialect);
    else if (width == 2)
        apply_shapes(gammas, 2, normals, values, rows, dialect);
    else
        apply_shapes(gammas, width, normals, values, rows, dialect);
}

XT_HOT(size_t, run_passes,
       (xt_source * source, const xt_draw *draw, const xt_gamma *gammas, size_t width,
        xt_combine *combine, char *out, size_t wanted),
       (source, draw, gammas, width, combine, out, wanted)) {
    const xt_dialect dialect = draw->dialect;
    const quick_test test = quick_test_of(gammas, width);
    const double least = -0.999 / test.c;
    double normals[XT_CHUNK + XT_WIDEST_IN_PASSES], cube;
    uint64_t words[XT_COUNT(normals)]; /* and later the gammas */
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, xt_words_of_attempts(wanted * width, dialect),
                                   XT_WHOLE_WORDS);
    size_t made = 0;
    for (size_t rows; xt_words_ahead(&from); made += rows) {
        const size_t attempts = xt_read_attempts(&from, normals, words, least, dialect);
        size_t count = keep_accepted(&from, gammas, width, test, normals, words, attempts, dialect);
        /* Single reads complete the last row, or make a whole one if the batch was empty. */
        rows = attempts ? (count + width - 1) / width : 1;
        for (; count < rows * width; count++)
            normals[count] = xt_read_accepted_normal(&from, &gammas[count % width], &cube, dialect);
        void *next = out + made * draw->value_size;
        XT_BY_FUSING(dialect, apply_usual_widths, gammas, width, normals,
                     combine ? (void *)words : next, rows);
        if (combine)
            combine(draw, words, next, rows);
    }
    xt_stop_reading(&from, &buffer);
    return made;
}

size_t xt_gammas_in_passes(xt_source *source, const xt_draw *draw, const xt_gamma *gammas,
                           size_t width, xt_combine *combine, void *out, size_t wanted) {
    return run_passes(source, draw, gammas, width, combine, out, wanted);
}
