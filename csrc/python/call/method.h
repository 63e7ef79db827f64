/* Fast methods, which handle plainly valid calls and pass on the rest.
 *
 * A body returns PASS before it draws anything. So every error message comes from the host, or from
 * the Python function that the call is passed on to. */
#ifndef XT_METHOD_H
#define XT_METHOD_H
#include "access.h"
#include "observers.h"
#include "sampling/distribution.h"

typedef struct Call Call;
typedef PyObject *Body(Call *call);
typedef PyObject *Entry(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                        Binding *binding);

/* The methods of one class, which share a way to find their state. */
typedef struct {
    const char *name;
    Entry *entry;         /* calls run_body with the family's Locator */
    Entry *uniform_entry; /* a shorter way for one uniform, which is little more than its call */
    const xt_distribution *const *distributions; /* each row is a method; ends with NULL */
    Body *distribution_body;
} Family;

#define MOST_CALLED 5

/* `doc`, `examples`, `builds_on` and `later_variants` are as in xt_distribution, except that the
 * examples of a hand-written method are whole argument lists. */
typedef struct {
    const Family *family;
    const char *name;
    Body *body; /* NULL if all its calls are passed on, and it is listed only for the profile */
    const xt_argument *signature;
    const xt_distribution *distribution;
    bool is_uniform; /* whether a call without arguments draws one uniform */
    const char *doc, *examples, *builds_on;
    int later_variants;
    /* What the host's method reaches through self, where a subclass or a mock may step in. */
    const char *calls[MOST_CALLED], *stores;
    Entry *entry; /* in place of a body, for a method that reads its arguments as they come */
} Method;

#define SIGNATURE(...) \
    (const xt_signature) { __VA_ARGS__ }
#define NO_ARGUMENTS SIGNATURE({0})

/* All that the shared binding knows of a host. Each list ends with NULL or an empty row. */
typedef struct {
    const Family *const *families;
    const Method *const *method_tables;
    PyMethodDef *const *function_tables; /* for xotwist._native */
    bool (*start)(PyObject *module);     /* runs at each import, if there is one */
} Host;

/* Returns false past the family's last method. */
bool find_method(const char *family, Py_ssize_t index, Method *found);

/* A method as one class has it. It is a Python object, which binding.c makes. */
struct Binding {
    PyObject ob_base;
    vectorcallfunc vectorcall;
    Entry *entry; /* the self-check, the family's, or that of a withdrawn method */
    /* The version tags of the last classes that override nothing, and of the last that overrides
     * something; see overrides.h. */
    uint32_t plain_versions[4], overriding_version;
    Py_ssize_t slot; /* the offset in self that leads to the state, if any */
    PyObject *calls; /* the method's, as a tuple, or NULL for none */
    int variant;
    int arguments, positional, first_addition;
    /* Where a distribution's arguments are among all, or NO_PLACE. */
    uint8_t parameter_at[XT_MOST_PARAMETERS], place_of[XT_ROLES];
    bool required[XT_MOST_PARAMETERS];
    xt_number defaults[XT_MOST_PARAMETERS];
    Method method;
    PyObject *keywords[XT_MOST_ARGUMENTS]; /* interned; NULL where positional only */
    PyObject *stores;
    /* The constructor's arguments, which src/xotwist/_native.pyi describes. */
    PyObject *owner, *expected, *check, *fallback, *fallback_with_additions, *shown_as, *tag, *data;
    bool is_prologue;
    size_t unchecked_calls; /* that were passed on since the self-check could not run */
    Label label;            /* in a profile */
    char title[64];
    PyObject *dict, *weak_references;
};

extern PyTypeObject binding_type;

/* `arg` has an entry for each argument of the signature, NULL where it was not given. */
struct Call {
    Access access;
    PyObject *self, *arg[NO_PLACE + 1];
    const Binding *binding;
    Why why;
};

/* What a body returns to pass its call on, once one of the next three has said why. */
#define PASS ((PyObject *)&binding_type)

XT_INLINE PyObject *decline(Call *call, Reason reason, int place) {
    call->why = (Why){reason, place};
    return PASS;
}

/* Returns `holds`. */
XT_INLINE bool expect(Call *call, Reason otherwise, int place, bool holds) {
    if (XT_UNLIKELY(!holds))
        decline(call, otherwise, place);
    return holds;
}

XT_INLINE bool expect_argument(Call *call, int place, bool is_plain) {
    return expect(call, UNUSUAL_ARGUMENT, place, is_plain);
}

/* Opens the call's access to the state of self, or says why it cannot. */
typedef bool Locator(Call *call);

int place_of_keyword(const Binding *binding, PyObject *keyword); /* or -1 */
bool match_keywords(const Binding *binding, PyObject *const *values, PyObject *keywords,
                    PyObject **arg);

Entry call_in_other_rounding;

XT_INLINE PyObject *run_body(Locator *locate, PyObject *self, PyObject *const *args,
                             Py_ssize_t count, PyObject *keywords, Binding *binding) {
    assert(!(binding->check && is_host_only()));
    if (XT_UNLIKELY(!xt_rounds_to_nearest()))
        return call_in_other_rounding(self, args, count, keywords, binding);
    Call call;
    call.self = self;
    call.binding = binding;
    call.why.reason = NO_REASON;
    memset(call.arg, 0, sizeof call.arg);
    for (Py_ssize_t i = 0; i < XT_MOST_ARGUMENTS && i < count; i++)
        call.arg[i] = args[i];
    PyObject *result = PASS;
    if (expect(&call, WRONG_ARGUMENTS, NO_PLACE,
               count <= binding->positional &&
                   (!keywords || match_keywords(binding, args + count, keywords, call.arg))) &&
        locate(&call)) {
        result = close_access(&call.access, binding->method.body(&call));
    }
    if (XT_UNLIKELY(result == PASS))
        return pass_on(self, args, count, keywords, binding, call.why);
    return result;
}

XT_INLINE bool draw_uniform(Call *call, double *u) {
    if (!begin_short_draw(&call->access))
        return false;
    *u = xt_next_uniform(&call->access.source.engine);
    end_short_draw(&call->access);
    return true;
}

XT_INLINE PyObject *single_uniform(Call *call) {
    double u;
    return draw_uniform(call, &u) ? PyFloat_FromDouble(u) : NULL;
}

/* Gives the engine of self, if no other thread is drawing from it. */
typedef bool FreeEngineFinder(PyObject *self, const Binding *binding, xt_engine *engine);

/* For a family's uniform_entry. Only the GIL makes it safe to draw without an Access. */
XT_INLINE PyObject *run_uniform(FreeEngineFinder *find, Entry *otherwise, PyObject *self,
                                PyObject *const *args, Py_ssize_t count, PyObject *keywords,
                                Binding *binding) {
#ifndef Py_GIL_DISABLED
    xt_engine engine;
    if (!count && !keywords && !XT_UNLIKELY(!find(self, binding, &engine)))
        return PyFloat_FromDouble(xt_next_uniform(&engine));
#endif
    return otherwise(self, args, count, keywords, binding);
}

/* The way in for every caller. It looks no further while self's class is known to be plain. */
Entry call_carefully;

XT_INLINE PyObject *call_binding(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                 PyObject *keywords, Binding *binding) {
    const uint32_t version = Py_TYPE(self)->tp_version_tag;
    const uint32_t known = binding->plain_versions[version % XT_COUNT(binding->plain_versions)];
    return (XT_UNLIKELY(known != version || detours) ? call_carefully : binding->entry)(
        self, args, count, keywords, binding);
}

#endif
