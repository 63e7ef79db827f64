/* Binding: a fast method as one class has it.
 *
 * On a drop-in it is the method itself. It binds as a function does, and shows the attributes of
 * the host's function. Under install() it stands behind the host's function, out of sight. */
#include "binding.h"
#include "overrides.h"
#include <fenv.h>

static PyObject *withdrawn(PyObject *self, PyObject *const *args, Py_ssize_t count,
                           PyObject *keywords, Binding *binding) {
    const Reason reason = binding->method.body || binding->method.entry ? WITHDRAWN : NO_FAST_PATH;
    return pass_on(self, args, count, keywords, binding, (Why){reason, NO_PLACE});
}

static Entry *entry_of(const Method *method) {
    if (!method->body)
        return method->entry ? method->entry : withdrawn;
    Entry *quicker = method->is_uniform ? method->family->uniform_entry : NULL;
    return quicker ? quicker : method->family->entry;
}

bool can_run_our_python(void) {
    /* A frame evaluator, such as a tracing compiler's, would take our code for the program's. */
    const bool has_evaluator =
        _PyInterpreterState_GetEvalFrameFunc(PyInterpreterState_Get()) != _PyEval_EvalFrameDefault;
    return !has_evaluator && !Py_IsFinalizing();
}

bool is_fit_for_our_python(void) { return can_run_our_python() && xt_rounds_to_nearest(); }

void clear_lack_of_room(void) {
    if (PyErr_Occurred() &&
        (PyErr_ExceptionMatches(PyExc_RecursionError) || PyErr_ExceptionMatches(PyExc_MemoryError)))
        PyErr_Clear();
}

PyObject *call_our_python(PyObject *function) {
    if (!is_fit_for_our_python())
        return NULL;
    PyThreadState *thread = PyThreadState_Get();
    const Stopwatch stopwatch = start_own_work();
    PyThreadState_EnterTracing(thread); /* which keeps tracers and profilers from running */
    PyObject *result = PyObject_CallNoArgs(function);
    PyThreadState_LeaveTracing(thread);
    stop_own_work(&stopwatch);
    clear_lack_of_room();
    return result;
}

/* Gives the binding its entry. If it cannot yet, an exception may be set. */
static bool run_check(Binding *binding) {
    /* A check that could not run is tried again at the second call, the fourth, and so on. */
    const size_t waited = binding->unchecked_calls;
    const bool is_due = (waited & (waited + 1)) == 0;
    PyObject *verdict = is_due ? call_our_python(binding->check) : NULL;
    int64_t variant = 0;
    const bool has_passed = read_int(verdict, &variant), is_withdrawn = verdict == Py_None;
    Py_XDECREF(verdict);
    if (!has_passed && !is_withdrawn) {
        if (!PyErr_Occurred() && is_fit_for_our_python())
            binding->unchecked_calls++;
        return false;
    }
    binding->variant = (int)variant;
    binding->unchecked_calls = 0;
    FINISH_STORES();
    binding->entry = has_passed ? entry_of(&binding->method) : withdrawn;
    return true;
}

static PyObject *check_then_call(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                 PyObject *keywords, Binding *binding) {
    return run_check(binding)
               ? binding->entry(self, args, count, keywords, binding)
               : pass_on(self, args, count, keywords, binding, (Why){UNCHECKED, NO_PLACE});
}

PyObject *call_carefully(PyObject *self, PyObject *const *args, Py_ssize_t count,
                         PyObject *keywords, Binding *binding) {
    Reason reason =
        binding->check && is_host_only() ? HOST_ONLY : examine_class(binding, Py_TYPE(self));
    if (!reason && binding->entry == check_then_call && !run_check(binding))
        reason = UNCHECKED;
    if (detours && is_observed() && !PyErr_Occurred())
        return call_observed(self, args, count, keywords, binding, reason);
    return reason ? pass_on(self, args, count, keywords, binding, (Why){reason, NO_PLACE})
                  : binding->entry(self, args, count, keywords, binding);
}

/* A host's values depend on the rounding mode, so its call is passed on. An engine's must not, so
 * it draws with the mode set to nearest. */
PyObject *call_in_other_rounding(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                 PyObject *keywords, Binding *binding) {
    const int mode = fegetround();
    const bool is_ours = !binding->check && fesetround(FE_TONEAREST) == 0 && xt_rounds_to_nearest();
    PyObject *result =
        is_ours ? binding->entry(self, args, count, keywords, binding)
                : pass_on(self, args, count, keywords, binding, (Why){OTHER_ROUNDING, NO_PLACE});
    if (!binding->check)
        fesetround(mode);
    return result;
}

static PyObject *call(PyObject *binding, PyObject *const *args, size_t flagged_count,
                      PyObject *keywords) {
    const Py_ssize_t count = PyVectorcall_NARGS(flagged_count);
    if (XT_UNLIKELY(count == 0))
        return pass_on(NULL, args, 0, keywords, (Binding *)binding,
                       (Why){WRONG_ARGUMENTS, NO_PLACE});
    return call_binding(args[0], args + 1, count - 1, keywords, (Binding *)binding);
}

static bool read_signature(Binding *binding) {
    memset(binding->parameter_at, NO_PLACE, sizeof binding->parameter_at);
    memset(binding->place_of, NO_PLACE, sizeof binding->place_of);
    const xt_argument *signature = binding->method.signature;
    for (int i = 0, parameters = 0; i < XT_MOST_ARGUMENTS && signature[i].name; i++) {
        const xt_passing passing = signature[i].passing;
        if (passing == XT_ANY_NUMBER)
            binding->positional = XT_MOST_ARGUMENTS;
        if (passing == XT_ANY_NUMBER || (passing == XT_ADDED && !binding->fallback_with_additions))
            break;
        binding->arguments++;
        if (passing == XT_BY_PLACE || passing == XT_BY_PLACE_OR_NAME)
            binding->positional++;
        if (passing != XT_ADDED)
            binding->first_addition++;
        if (passing != XT_BY_PLACE &&
            !(binding->keywords[i] = PyUnicode_InternFromString(signature[i].name)))
            return false;
        if (signature[i].role) {
            binding->place_of[signature[i].role] = (uint8_t)i;
        } else if (binding->method.distribution) {
            assert(parameters < binding->method.distribution->parameter_count);
            binding->parameter_at[parameters] = (uint8_t)i;
            binding->required[parameters] = signature[i].by_default == XT_NO_DEFAULT;
            binding->defaults[parameters++].real = signature[i].number;
        }
    }
    return true;
}

static bool intern_used_names(Binding *binding) {
    const Method *method = &binding->method;
    Py_ssize_t count = 0;
    while (count < MOST_CALLED && method->calls[count])
        count++;
    if (count && !(binding->calls = PyTuple_New(count)))
        return false;
    while (count--) {
        PyTuple_SET_ITEM(binding->calls, count, PyUnicode_InternFromString(method->calls[count]));
        if (!PyTuple_GET_ITEM(binding->calls, count))
            return false;
    }
    return !method->stores || (binding->stores = PyUnicode_InternFromString(method->stores));
}

static PyObject *unless_none(PyObject *object) { return absent(object) ? NULL : Py_NewRef(object); }

static PyObject *new_binding(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    static char *names[] = {"family",   "index", "owner",    "slot",
                            "expected", "check", "fallback", "fallback_with_additions",
                            "shown_as", "tag",   "variant",  "data",
                            NULL};
    const char *family, *slot = NULL;
    Py_ssize_t index;
    PyObject *owner, *expected = NULL, *check = NULL, *fallback = NULL, *with_additions = NULL,
                     *shown_as = Py_None, *tag = Py_None, *data = NULL;
    int variant = 0;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "snO!|$zO!OOOOOiO", names, &family, &index,
                                     &PyType_Type, &owner, &slot, &PyDict_Type, &expected, &check,
                                     &fallback, &with_additions, &shown_as, &tag, &variant, &data))
        return NULL;
    Method method;
    if (!find_method(family, index, &method))
        return PyErr_Format(PyExc_ValueError, "no such fast method");
    Binding *binding = (Binding *)type->tp_alloc(type, 0);
    if (!binding)
        return NULL;
    binding->vectorcall = call;
    binding->method = method;
    binding->variant = variant;
    binding->plain_versions[0] = 1; /* version 0 means unknown, and must not match */
    binding->owner = Py_NewRef(owner);
    binding->shown_as = Py_NewRef(shown_as);
    binding->tag = Py_NewRef(tag);
    binding->data = Py_XNewRef(data);
    binding->expected = unless_none(expected);
    binding->check = unless_none(check);
    binding->fallback = unless_none(fallback);
    binding->fallback_with_additions = unless_none(with_additions);
    binding->entry = binding->check ? check_then_call : entry_of(&method);
    if (!read_signature(binding) || !intern_used_names(binding) ||
        (slot && !(binding->slot = slot_offset((PyTypeObject *)owner, slot))))
        Py_CLEAR(binding);
#if defined(Py_GIL_DISABLED) && PY_VERSION_HEX >= 0x030E0000
    else /* or threads would contend for its reference count at every call */
        PyUnstable_Object_EnableDeferredRefcount((PyObject *)binding);
#endif
    return (PyObject *)binding;
}

static int visit_references(PyObject *self, visitproc visit, void *arg) {
    const Binding *binding = (Binding *)self;
    PyObject *held[] = {binding->owner,    binding->expected, binding->check,
                        binding->fallback, binding->shown_as, binding->fallback_with_additions,
                        binding->dict,     binding->calls,    binding->stores,
                        binding->tag,      binding->data};
    for (size_t i = 0; i < XT_COUNT(held); i++)
        Py_VISIT(held[i]);
    for (int i = 0; i < binding->arguments; i++)
        Py_VISIT(binding->keywords[i]);
    return 0;
}

static int release_reference(PyObject *object, void *unused) {
    Py_DECREF(object);
    return 0;
}

static void free_binding(PyObject *self) {
    PyObject_GC_UnTrack(self);
    PyObject_ClearWeakRefs(self);
    visit_references(self, release_reference, NULL);
    PyObject_GC_Del(self);
}

static PyObject *bind(PyObject *self, PyObject *instance, PyObject *type) {
    return absent(instance) ? Py_NewRef(self) : PyMethod_New(self, instance);
}

static PyObject *get_attribute(PyObject *self, PyObject *name) {
    PyObject *found = PyObject_GenericGetAttr(self, name);
    if (found || !PyErr_ExceptionMatches(PyExc_AttributeError))
        return found;
    PyErr_Clear();
    return PyObject_GetAttr(((Binding *)self)->shown_as, name);
}

static PyObject *get_shown(PyObject *self, void *name) {
    return PyObject_GetAttrString(((Binding *)self)->shown_as, name);
}

static PyObject *show(PyObject *self) { return PyObject_Repr(((Binding *)self)->shown_as); }

static PyObject *reduce(PyObject *self, PyObject *unused) {
    const Binding *binding = (Binding *)self;
    return Py_BuildValue("O(Os)", PyDict_GetItemString(PyEval_GetBuiltins(), "getattr"),
                         binding->owner, binding->method.name);
}

static PyObject *check_again(PyObject *self, PyObject *unused) {
    if (((Binding *)self)->check)
        ((Binding *)self)->entry = check_then_call;
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {
    {"__reduce__", reduce, METH_NOARGS, NULL},
    {"check_again", check_again, METH_NOARGS,
     "check_again($self, /)\n--\n\nMakes the next call run `check` first."},
    {"as_built_in_method", as_built_in_method, METH_VARARGS,
     "as_built_in_method($self, cls, doc, /)\n--\n\nIt as a method like list.append."},
    {0},
};

/* src/xotwist/_native.pyi describes the constructor's arguments. */
PyTypeObject binding_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "xotwist._native.Binding",
    .tp_basicsize = sizeof(Binding),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL |
                Py_TPFLAGS_METHOD_DESCRIPTOR,
    .tp_new = new_binding,
    .tp_dealloc = free_binding,
    .tp_traverse = visit_references,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(Binding, vectorcall),
    .tp_dictoffset = offsetof(Binding, dict),
    .tp_weaklistoffset = offsetof(Binding, weak_references),
    .tp_descr_get = bind,
    .tp_getattro = get_attribute,
    .tp_repr = show,
    .tp_methods = methods,
    .tp_getset = (PyGetSetDef[]){{"__class__", get_shown, NULL, NULL, "__class__"},
                                 {"__doc__", get_shown, NULL, NULL, "__doc__"},
                                 {"__dict__", PyObject_GenericGetDict, NULL, NULL, NULL},
                                 {0}},
};
