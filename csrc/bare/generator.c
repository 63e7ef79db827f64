#include "bare/api.h"
#include "fill/fill.h"
#include "samplers/numpy/integers.h"
#include "samplers/numpy/standard.h"
#include "shared_words.h"

typedef int drawing(const xt_bare_method *method, xt_xoshiro *state, int form,
                    const xt_number *given, void *out, size_t count);

struct xt_bare_method {
    drawing *draw;
    const xt_distribution *row;
    xt_dialect dialect;
};

static int decline(const xt_bare_method *method, xt_xoshiro *state, int form,
                   const xt_number *given, void *out, size_t count) {
    return 0;
}

static XT_NOINLINE int from_row(const xt_bare_method *method, xt_xoshiro *state, int form,
                                const xt_number *given, void *out, size_t count) {
    const xt_distribution *row = form & XT_BARE_INVERSE ? method->row->inverse : method->row;
    xt_draw draw;
    xt_start_draw(&draw, form & XT_BARE_FLOAT32 ? row->float32 : row, method->dialect);
    if (!xt_take_parameters(&draw, given))
        return 0;
    xt_prepare_and_fill(&(xt_source){.engine = xt_xoshiro_view(state)}, &draw, out, count);
    return 1;
}

static XT_NOINLINE int many_integers(const xt_bare_method *method, xt_xoshiro *state, int form,
                                     const xt_number *given, void *out, size_t count) {
    xt_draw draw;
    xt_start_draw(&draw, &xt_integers, xt_of_variant(form ? 0 : XT_BOOLEAN));
    draw.value_size = xt_max((size_t)form, 1);
    draw.parameters[0] = given[0], draw.parameters[1] = given[1], draw.parameters[2].bits = 0;
    xt_prepare_and_fill(&(xt_source){.engine = xt_xoshiro_view(state)}, &draw, out, count);
    return 1;
}

/* The rest are the commonest single values, which take less time than setting up a fill. */

static int integers(const xt_bare_method *method, xt_xoshiro *state, int form,
                    const xt_number *given, void *out, size_t count) {
    const uint64_t range = given[1].bits - given[0].bits;
    if (count != 1 || form != 8 || range - 1 >= UINT32_MAX)
        return many_integers(method, state, form, given, out, count);
    const xt_engine engine = xt_xoshiro_view(state);
    uint64_t offset;
    while (!xt_scale_unit(xt_next_u32(&engine), range, false, &offset))
        continue;
    *(uint64_t *)out = given[0].bits + offset;
    return 1;
}

XT_INLINE double standard(xt_xoshiro *state, bool normal, xt_dialect dialect) {
    double value;
    ziggurat_across(state, normal, &value, 1, dialect);
    return value;
}

#define QUICK(name, is_plain, value) \
    static int name(const xt_bare_method *method, xt_xoshiro *state, int form, \
                    const xt_number *given, void *out, size_t count) { \
        const xt_dialect dialect = method->dialect; \
        if (XT_UNLIKELY(count != 1 || form || !(is_plain))) \
            return from_row(method, state, form, given, out, count); \
        *(double *)out = value; \
        return 1; \
    }

#define IS_SCALE(x) xt_within(&(xt_limit)XT_NON_NEGATIVE, (xt_number){x})
#define FIRST given[0].real
#define SECOND given[1].real

QUICK(standard_normal, true, standard(state, true, dialect))
QUICK(standard_exponential, true, standard(state, false, dialect))
QUICK(normal, IS_SCALE(SECOND), xt_mad(SECOND, standard(state, true, dialect), FIRST, dialect))
QUICK(exponential, IS_SCALE(FIRST), FIRST *standard(state, false, dialect))
QUICK(uniform, IS_SCALE(SECOND - FIRST),
      xt_mad(SECOND - FIRST, xt_top53(xt_xoshiro_next(state->s)), FIRST, dialect))

static drawing *drawing_of(const xt_distribution *row) {
    return row == &xt_integers                         ? integers
           : row == &xt_generator_standard_normal      ? standard_normal
           : row == &xt_generator_standard_exponential ? standard_exponential
           : row == &xt_generator_normal               ? normal
           : row == &xt_generator_exponential          ? exponential
           : row == &xt_generator_uniform              ? uniform
                                                       : from_row;
}

xt_bare_method *xt_bare_method_named(const char *name) {
    static xt_bare_method methods[64];
    size_t i = 0;
    while (xt_generator_distributions[i] && strcmp(xt_generator_distributions[i]->name, name))
        i++;
    const xt_distribution *row = xt_generator_distributions[i];
    if (!row && strcmp(name, "integers"))
        return NULL;
    assert(i < XT_COUNT(methods));
    if (!methods[i].row)
        methods[i] = (xt_bare_method){decline, row ? row : &xt_integers, XT_NO_DIALECT};
    return &methods[i];
}

/* A kernel's other threads may be drawing, so the dialect must be there before the function. */
void xt_enable_bare_method(xt_bare_method *method, int variant) {
    method->dialect = xt_with_fusing(xt_of_variant(variant), xt_numpy.fuses);
    XT_PUBLISH_LAST(method->draw, drawing_of(method->row));
}

int xt_bare_draw(const xt_bare_method *method, xt_xoshiro *state, int form, const void *parameters,
                 void *out, size_t count) {
    drawing *draw = (drawing *)XT_PEEK_FIRST(method->draw);
    return draw(method, state, form, parameters, out, count);
}
