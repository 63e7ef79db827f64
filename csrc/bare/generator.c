#include "bare/api.h"
#include "fill/fill.h"
#include "samplers/numpy/integers.h"
#include "samplers/numpy/table.h"
#include "shared_words.h"

typedef int drawing(const xt_bare_method *method, xt_xoshiro *state, int form,
                    const xt_number *given, void *out, size_t count);

struct xt_bare_method {
    size_t roundings;
    drawing *draw;
    const xt_distribution *row;
    xt_dialect dialect;
};

static XT_NOINLINE void fill(xt_xoshiro *state, xt_draw *draw, void *out, size_t count) {
    xt_prepare_and_fill(&(xt_source){.engine = xt_xoshiro_view(state)}, draw, out, count);
}

/* A single value is a draw across one trial, which needs no buffer. */
XT_INLINE void draw_one(xt_xoshiro *state, xt_draw *draw, void *out) {
    const xt_each *each = draw->distribution->each;
    const xt_number *given = draw->parameters;
    const xt_column columns[] = {{given, 0}, {given + 1, 0}, {given + 2, 0}};
    if (each && each->across) {
        each->across(state, draw, columns, out, 1);
    } else {
        draw->distribution->prepare(draw, 1);
        assert(!draw->table);
        if (draw->across)
            draw->across(state, draw, columns, out, 1);
        else
            for (xt_source source = {.engine = xt_xoshiro_view(state)};
                 !xt_checked_step(&source, draw, out, 1);)
                continue;
    }
    if (draw->finish)
        draw->finish(columns, out, 1, draw->dialect);
}

static XT_NOINLINE int from_row(const xt_bare_method *method, xt_xoshiro *state, int form,
                                const xt_number *given, void *out, size_t count) {
    const xt_distribution *row = form & XT_BARE_INVERSE ? method->row->inverse : method->row;
    xt_draw draw;
    xt_start_draw(&draw, form & XT_BARE_FLOAT32 ? row->float32 : row, method->dialect);
    if (!xt_take_parameters(&draw, given))
        return 0;
    if (count == 1)
        draw_one(state, &draw, out);
    else if (count)
        fill(state, &draw, out, count);
    return 1;
}

/* Ctrl-C could not stop a draw that rejects for ever. */
static int zipf(const xt_bare_method *method, xt_xoshiro *state, int form, const xt_number *given,
                void *out, size_t count) {
    return xt_within(&(xt_limit)XT_ZIPF_SURELY_ENDS, *given) &&
           from_row(method, state, form, given, out, count);
}

static XT_NOINLINE int any_integers(xt_xoshiro *state, int form, const xt_number *given, void *out,
                                    size_t count) {
    xt_draw draw;
    xt_start_draw(&draw, &xt_integers, xt_of_variant(form ? 0 : XT_BOOLEAN));
    draw.value_size = xt_max((size_t)form, 1);
    draw.parameters[0] = given[0];
    draw.parameters[1] = given[1];
    draw.parameters[2].bits = 0;
    if (count == 1)
        draw_one(state, &draw, out);
    else if (count)
        fill(state, &draw, out, count);
    return 1;
}

/* One int64 from a range of 32 bits takes less time than setting up a draw. */
static int integers(const xt_bare_method *method, xt_xoshiro *state, int form,
                    const xt_number *given, void *out, size_t count) {
    const uint64_t range = given[1].bits - given[0].bits;
    if (XT_UNLIKELY(count != 1 || form != 8 || range - 1 >= UINT32_MAX))
        return any_integers(state, form, given, out, count);
    const xt_engine engine = xt_xoshiro_view(state);
    uint64_t offset;
    while (!xt_scale_unit(xt_next_u32(&engine), range, false, &offset))
        continue;
    *(uint64_t *)out = given[0].bits + offset;
    return 1;
}

xt_bare_method *xt_bare_method_named(const char *name) {
    static xt_bare_method methods[64], for_integers = {.draw = integers};
    for (size_t i = 0; xt_generator_distributions[i]; i++) {
        const xt_distribution *row = xt_generator_distributions[i];
        assert(i < XT_COUNT(methods));
        if (strcmp(row->name, name))
            continue;
        if (!methods[i].row)
            methods[i] = (xt_bare_method){.draw = row == &xt_generator_zipf ? zipf : from_row,
                                          .row = row};
        return &methods[i];
    }
    return strcmp(name, "integers") ? NULL : &for_integers;
}

/* A kernel's other threads may be drawing, so the dialect must be there first. */
void xt_enable_bare_method(xt_bare_method *method, int variant) {
    if (XT_PEEK(method->roundings))
        return;
    method->dialect = xt_with_fusing(xt_of_variant(variant), xt_numpy.fuses);
    XT_PUBLISH_LAST(method->roundings, xt_numpy.fuses ? XT_BARE_ROUNDS_ONCE : XT_BARE_ROUNDS_TWICE);
}

int xt_bare_draw(const xt_bare_method *method, xt_xoshiro *state, int form, const void *parameters,
                 void *out, size_t count) {
    return XT_PEEK_FIRST(method->roundings) ? method->draw(method, state, form, parameters, out, count) : 0;
}
