/* A distribution is one row of its library's table.c: its method's signature, the limits of its
 * parameters, and the functions that sample it. The method, its help and its self-check all come
 * from that row. */
#ifndef XT_DISTRIBUTION_H
#define XT_DISTRIBUTION_H
#include "backends/hot_loop.h"
#include "dialect.h"
#include "reader.h"
#include "signature.h"

#define XT_MOST_PARAMETERS 3

/* The parameters that a sampler takes: from low to high, neither of them negative. A call with
 * any other is passed on. That includes -0.0, which NumPy refuses. */
typedef struct {
    xt_number low, high;
    bool whole, either_sign;
    const char *text; /* for the engines' messages */
} xt_limit;

#define XT_REALS(from, to) {.low.real = (from), .high.real = (to)}
#define XT_WHOLES(from, to) {.low.whole = (from), .high.whole = (to), .whole = true}
#define XT_FINITE {.high.real = DBL_MAX, .either_sign = true}
#define XT_ANY_REAL \
    {.high.bits = INT64_MAX, .either_sign = true} /* NaN too, so it needs no check */
#define XT_NON_NEGATIVE XT_REALS(0.0, DBL_MAX)
#define XT_POSITIVE XT_REALS(DBL_MIN, DBL_MAX)

/* Doubles that are not negative order as their bits do. */
XT_INLINE bool xt_within(const xt_limit *limit, xt_number x) {
    uint64_t bits = x.bits & UINT64_MAX >> limit->either_sign;
    return bits - limit->low.bits <= limit->high.bits - limit->low.bits;
}

bool xt_all_within(const xt_limit *limit, const xt_number *numbers, size_t count);

/* The parameters of a run of values. A stride is 1, or 0 where one number serves them all. */
typedef struct {
    const xt_number *at;
    size_t stride;
} xt_column;

/* The columns of a draw whose parameters are one number each. */
#define XT_SCALAR_COLUMNS(numbers) \
    ((xt_column[]){{numbers, 0}, {(numbers) + 1, 0}, {(numbers) + 2, 0}})

XT_INLINE double xt_real(xt_column column, size_t i) { return column.at[i * column.stride].real; }
XT_INLINE int64_t xt_whole(xt_column column, size_t i) {
    return column.at[i * column.stride].whole;
}

typedef enum {
    XT_FLOAT64,
    XT_FLOAT32,
    XT_COMPLEX128,
    XT_COMPLEX64,
    XT_INT64,
    XT_UINT64,
    XT_UINT32,
    XT_UINT8
} xt_value_type;

typedef struct xt_draw xt_draw;

/* Makes some of the `wanted` values in a short time, and says how many: none, if it rejected every
 * word. It must end at the first value or attempt that uses up the words that it drew ahead. */
typedef size_t xt_step(xt_source *source, const xt_draw *draw, void *out, size_t wanted);

/* Draws that go straight to the output take long steps, so that prefetching seldom restarts. */
#define XT_LONG_STEP (64 * XT_BLOCK)

#define XT_HOT_STEP(name) \
    XT_HOT(size_t, name, (xt_source * source, const xt_draw *draw, void *out, size_t wanted), \
           (source, draw, out, wanted))

/* How to make `count` values, at most XT_CHUNK, each with parameters of its own. */
#define XT_CHUNK 256

/* Makes one value from each of `count` trials' streams, at most XT_CHUNK. It must always end. */
typedef void xt_across(xt_xoshiro *trials, const xt_draw *draw, const xt_column *parameters,
                       void *out, size_t count);

typedef struct {
    /* `constants` is NULL, or what `prepare` has made of the same parameters. */
    void (*sample)(xt_source *source, const xt_draw *draw, const xt_column *parameters,
                   const void *constants, void *out, size_t count);
    /* If there is one, another thread can run it ahead of `sample`. */
    void (*prepare)(const xt_draw *draw, const xt_column *parameters, void *constants,
                    size_t count);
    size_t constants_size; /* for a whole chunk */
    xt_across *across;     /* likewise with a stream for each value; Generator's dialect only */
} xt_each;

/* Checks the parameters and makes one finished value, or draws nothing and returns 0. */
typedef int xt_one(xt_xoshiro *state, const xt_number *given, void *out, xt_dialect dialect);

typedef struct xt_sharing xt_sharing;

/* Turns the standard values of a step into the distribution's own, in place. */
typedef void xt_finish(const xt_column *parameters, void *values, size_t count, xt_dialect dialect);

/* A single value gets a copy of the function without its loops. */
#define XT_FINISH_PARAMETERS \
    (const xt_column *parameters, void *out, size_t count, xt_dialect dialect)
#define XT_HOT_FINISH(name) \
    XT_INLINE void name##_inline XT_FINISH_PARAMETERS; \
    XT_HOT_VOID(name##_many, XT_FINISH_PARAMETERS, (parameters, out, count, dialect)) { \
        name##_inline(parameters, out, count, dialect); \
    } \
    static void name XT_FINISH_PARAMETERS { \
        if (count == 1) \
            name##_inline(parameters, out, 1, dialect); \
        else \
            name##_many(parameters, out, count, dialect); \
    } \
    XT_INLINE void name##_inline XT_FINISH_PARAMETERS

/* For a row's `sampled`. */
enum { XT_FIRST_PARAMETER = 1, XT_EVERY_PARAMETER = (1 << XT_MOST_PARAMETERS) - 1 };

typedef struct xt_distribution {
    const char *name;
    const char *doc;      /* where there is no host to take it from */
    const char *examples; /* parameters for the self-check; see _accelerate/examples.py */
    /* The methods of the same class whose samplers it uses, separated by spaces. Their self-checks
     * reach cases that its own does not, so it is withdrawn whenever one of them is. Plain uniforms
     * have no such cases, and are not listed. */
    const char *builds_on;
    xt_value_type type;
    int parameter_count;
    xt_limit limits[XT_MOST_PARAMETERS];
    bool (*agree)(const xt_column *parameters, size_t count); /* a limit on several at once */

    /* Turns the parameters into constants and picks a step. `count` tells whether a table pays. */
    void (*prepare)(xt_draw *draw, size_t count);
    /* `prepare` and `each` read the parameters with a bit here. Only `finish` reads the rest,
     * and it must be safe with any numbers, since another thread can change them after their check.
     */
    unsigned sampled;
    const xt_each *each;
    bool each_is_safe; /* whether `each` ends for any parameters, and so needs no second check */
    xt_finish *finish;
    xt_one *one; /* from XT_ONE, where a fill of one value is too slow for compiled callers */

    /* For threads. None of these changes a value, and each has a default. */
    float nanoseconds; /* that 8 bytes of values take in its quickest regime, roughly */
    size_t lead_in;    /* values after which a sampler that began anywhere is usually in step */
    bool (*adjust_sharing)(const xt_draw *draw, const xt_source *source, xt_sharing *plan);

    const struct xt_distribution *float32; /* what that dtype, or complex64, chooses */
    const struct xt_distribution *inverse; /* what method='inv' chooses */
    int later_variants; /* how often NumPy changed it; the self-check finds the installed one */

    xt_signature signature;
} xt_distribution;

XT_INLINE bool xt_is_sampled(const xt_distribution *row, int parameter) {
    return row->sampled >> parameter & 1;
}

/* Whether the parameters that the row's samplers read are within its limits. */
bool xt_can_sample(const xt_distribution *row, const xt_column *parameters, size_t count);

/* A distribution with its parameters. */
struct xt_draw {
    const xt_distribution *distribution;
    xt_number parameters[XT_MOST_PARAMETERS];
    size_t value_size;
    xt_dialect dialect;

    /* The rest is for `prepare` to set. */
    xt_step *step;
    xt_across *across; /* if the step has a quicker form for one value of each trial */
    xt_finish *finish; /* at first the row's */
    size_t least_bits; /* of the stream that a value uses */
    bool fixed_width;  /* whether it never uses more */
    bool half_words;   /* whether they come from next_u32 */
    void *table;       /* from xt_allocate */
    xt_number constants[20];
};

XT_INLINE void xt_start_draw(xt_draw *draw, const xt_distribution *distribution,
                             xt_dialect dialect) {
    static const uint8_t SIZES[] = {8, 4, 16, 8, 8, 8, 4, 1};
    draw->distribution = distribution;
    draw->value_size = SIZES[distribution->type];
    draw->dialect = dialect;
    draw->finish = distribution->finish;
    draw->least_bits = 0;
    draw->fixed_width = draw->half_words = false;
    draw->table = NULL;
    draw->across = NULL;
}

/* Gives the draw one number for each parameter of its row. False if the row does not take them. */
XT_INLINE bool xt_take_parameters(xt_draw *draw, const xt_number *given) {
    const xt_distribution *row = draw->distribution;
    for (int i = 0; i < row->parameter_count; i++) {
        if (!xt_within(&row->limits[i], given[i]))
            return false;
        draw->parameters[i] = given[i];
    }
    return !row->agree || row->agree(XT_SCALAR_COLUMNS(given), 1);
}

/* Defines a row's `one`, as a draw across a single trial. Use it in the row's own file, where the
 * compiler sees the limits and the finish, and so can optimise the xt_draw away. */
#define XT_ONE(name, row, across) \
    static XT_FLATTEN int name(xt_xoshiro *state, const xt_number *given, void *out, \
                               xt_dialect dialect) { \
        xt_draw draw; \
        xt_start_draw(&draw, &row, xt_with_legacy(dialect, false)); \
        if (!xt_take_parameters(&draw, given)) \
            return 0; \
        xt_number own[XT_MOST_PARAMETERS] = {0}; \
        memcpy(own, draw.parameters, (size_t)row.parameter_count * sizeof *own); \
        const xt_column *columns = XT_SCALAR_COLUMNS(own); \
        across(state, &draw, columns, out, 1); \
        if (row.finish) \
            row.finish(columns, out, 1, draw.dialect); \
        return 1; \
    }

XT_INLINE void xt_use_step(xt_draw *draw, xt_step *step, size_t least_bits) {
    assert(step);
    draw->step = step;
    draw->least_bits = least_bits;
}

XT_INLINE void xt_use_fixed_step(xt_draw *draw, xt_step *step, size_t bits) {
    xt_use_step(draw, step, bits);
    draw->fixed_width = true;
}

/* Makes `count` values, each from as many neighbouring units. */
typedef void xt_combine(const xt_draw *draw, const void *units, void *out, size_t count);

/* What threads sample, if values vary in width (see fill/stretches.c). Usually that is the draw
 * itself. But where a value is made from several draws of one kind, a thread that began in the
 * middle of a value would stay out of step for ever. There they sample those draws, as units. */
struct xt_sharing {
    xt_draw unit; /* its `least_bits` may be only the usual number */
    size_t units; /* in a value */
    xt_combine *combine;
    size_t lead_in, longest_stretch; /* in units */
    size_t period; /* words after which the phase of the attempts likely repeats */
};

/* Returns false if the draw must stay on one thread for now. A table that only `unit` has is the
 * caller's to free. */
bool xt_plan_sharing(const xt_draw *draw, const xt_source *source, xt_sharing *plan);

/* Roughly, for one value. */
double xt_nanoseconds_of(const xt_draw *draw);

/* What several distributions share, from uniforms.c and finishes.c. */

void xt_prepare_uniform(xt_draw *draw, size_t count);
void xt_prepare_uniform32(xt_draw *draw, size_t count);

/* The first parameter is the scale; or the shift, and the second the scale. */
xt_finish xt_scale, xt_scale32, xt_shift_and_scale, xt_shift_and_scale32;

#endif
