#include "bare/api.h"
#include "fill/fill.h"
#include "samplers/numpy/integers.h"
#include "samplers/numpy/table.h"
#include "shared_words.h"

struct xt_bare_method {
    size_t roundings;
    const xt_distribution *row;
    xt_dialect dialect;
};

/* A state is an xt_xoshiro or an xt_mt. It is passed with its kind, since an xt_engine would be
 * passed in memory. */
XT_INLINE xt_engine view_of(xt_engine_kind kind, void *state) {
    return kind == XT_MT19937 ? xt_mt_view(state) : xt_xoshiro_view(state);
}

XT_INLINE void fill(xt_engine_kind kind, void *state, xt_draw *draw, void *out, size_t count) {
    if (count)
        xt_prepare_and_fill(&(xt_source){.engine = view_of(kind, state)}, draw, out, count);
}

static XT_NOINLINE int fill_from_row(const xt_distribution *row, void *state, xt_dialect dialect,
                                     const xt_number *given, void *out, size_t count,
                                     xt_engine_kind kind) {
    xt_draw draw;
    xt_start_draw(&draw, row, dialect);
    if (!xt_take_parameters(&draw, given))
        return 0;
    fill(kind, state, &draw, out, count);
    return 1;
}

static XT_NOINLINE int any_integers(xt_engine_kind kind, void *state, int form,
                                    const xt_number *given, void *out, size_t count) {
    xt_draw draw;
    xt_start_integers(&draw, xt_of_variant(form ? 0 : XT_BOOLEAN), xt_max((size_t)form, 1),
                      given[0].bits, given[1].bits);
    const xt_number *bounds = draw.parameters;
    if (count == 1 && kind == XT_XOSHIRO256)
        xt_integers.each->across(state, &draw, XT_SCALAR_COLUMNS(bounds), out, 1);
    else
        fill(kind, state, &draw, out, count);
    return 1;
}

/* One int64 from a range of 1 to 2^32 - 1 takes less time than setting up a draw. */
XT_INLINE int integers(xt_engine_kind kind, void *state, int form, const xt_number *given,
                       void *out, size_t count) {
    const uint64_t range = given[1].bits - given[0].bits;
    if (XT_UNLIKELY(count != 1 || form != 8 || range - 1 >= UINT32_MAX))
        return any_integers(kind, state, form, given, out, count);
    const xt_engine engine = view_of(kind, state);
    uint64_t offset;
    while (!xt_scale_unit(xt_next_u32(&engine), range, false, &offset))
        continue;
    *(uint64_t *)out = given[0].bits + offset;
    return 1;
}

xt_bare_method *xt_bare_method_named(const char *name) {
    static xt_bare_method methods[64], for_integers = {.row = &xt_integers};
    for (size_t i = 0; xt_generator_distributions[i]; i++) {
        assert(i < XT_COUNT(methods));
        if (strcmp(xt_generator_distributions[i]->name, name))
            continue;
        if (!methods[i].row)
            methods[i].row = xt_generator_distributions[i];
        return &methods[i];
    }
    return strcmp(name, "integers") ? NULL : &for_integers;
}

/* A kernel's other threads may be drawing, so the dialect is written first. */
void xt_enable_bare_method(xt_bare_method *method, int variant) {
    if (XT_PEEK(method->roundings))
        return;
    method->dialect = xt_with_fusing(xt_of_variant(variant), xt_numpy.fuses);
    XT_PUBLISH_LAST(method->roundings, xt_numpy.fuses ? XT_BARE_ROUNDS_ONCE : XT_BARE_ROUNDS_TWICE);
}

int xt_is_bare_method_enabled(const xt_bare_method *method) {
    return XT_PEEK_FIRST(method->roundings) != 0;
}

XT_INLINE int draw_on(xt_engine_kind kind, const xt_bare_method *method, void *state, int form,
                      const xt_number *given, void *out, size_t count) {
    if (XT_UNLIKELY(!xt_is_bare_method_enabled(method)))
        return 0;
    const xt_distribution *row = method->row;
    if (row == &xt_integers)
        return integers(kind, state, form, given, out, count);
    /* Ctrl-C could not stop a draw that rejects for ever. */
    if (XT_UNLIKELY(row == &xt_generator_zipf) &&
        !xt_within(&(xt_limit)XT_ZIPF_SURELY_ENDS, *given))
        return 0;
    if (form & XT_BARE_INVERSE)
        row = row->inverse;
    if (form & XT_BARE_FLOAT32)
        row = row->float32;
    return count == 1 && kind == XT_XOSHIRO256 && row->one
               ? row->one(state, given, out, method->dialect)
               : fill_from_row(row, state, method->dialect, given, out, count, kind);
}

int xt_bare_draw(const xt_bare_method *method, xt_xoshiro *state, int form, const void *parameters,
                 void *out, size_t count) {
    return draw_on(XT_XOSHIRO256, method, state, form, parameters, out, count);
}

int xt_bare_draw_on_twister(const xt_bare_method *method, xt_mt *state, int form,
                            const void *parameters, void *out, size_t count) {
    return draw_on(XT_MT19937, method, state, form, parameters, out, count);
}
