/* CPython 3.11 ignores the vectorcall of a Python function that Python calls. So the function gets
 * code that first tests a Prologue, as _accelerate/code_patch.py describes.
 *
 * Testing it runs a Binding on the arguments in the function's frame. It is true if that gave a
 * result, which then stands in the place of self. A call in bytecode would cost 10 ns more. */
#include "table.h"

#if PY_VERSION_HEX < 0x030C0000
#include <internal/pycore_frame.h>

typedef struct {
    PyObject ob_base;
    const Patch *patch;
} Prologue;

#define MOST_GATHERED 16

/* The arguments in a frame, as a vectorcall has them. */
typedef struct {
    PyObject *values[MOST_GATHERED], *keywords;
    Py_ssize_t count; /* by place, with self */
} Gathered;

/* A frame has the positional arguments, the keyword-only ones, and then any *args and **kwargs. */
static bool gather(const _PyInterpreterFrame *frame, Gathered *all) {
    const PyCodeObject *code = frame->f_code;
    PyObject *const *locals = frame->localsplus;
    Py_ssize_t end = code->co_argcount + code->co_kwonlyargcount, total = 0;
    PyObject *rest = code->co_flags & CO_VARARGS ? locals[end++] : NULL;
    PyObject *named = code->co_flags & CO_VARKEYWORDS ? locals[end++] : NULL, *name;
    for (Py_ssize_t i = 0; i < end; i++)
        if (!locals[i])
            return false; /* a debugger deleted it */
    if ((rest && !PyTuple_CheckExact(rest)) || (named && !PyDict_CheckExact(named)))
        return false;
    const Py_ssize_t by_name = code->co_kwonlyargcount + (named ? PyDict_GET_SIZE(named) : 0);
    all->count = code->co_argcount + (rest ? PyTuple_GET_SIZE(rest) : 0);
    all->keywords = NULL;
    if (all->count + by_name > MOST_GATHERED ||
        (by_name && !(all->keywords = PyTuple_New(by_name))))
        return false;
    for (; total < all->count; total++)
        all->values[total] = total < code->co_argcount
                                 ? locals[total]
                                 : PyTuple_GET_ITEM(rest, total - code->co_argcount);
    for (Py_ssize_t i = 0, next = 0; i < by_name; i++, total++) {
        if (i < code->co_kwonlyargcount) {
            name = PyTuple_GET_ITEM(code->co_localsplusnames, code->co_argcount + i);
            all->values[total] = locals[code->co_argcount + i];
        } else {
            PyDict_Next(named, &next, &name, &all->values[total]);
        }
        PyTuple_SET_ITEM(all->keywords, i, Py_NewRef(name));
    }
    return true;
}

/* The host's code may run within this call: in a copy of the function, if an observer must see its
 * end, or because the method calls it. Meanwhile this frame is hidden from warnings, and afterwards
 * from a traceback. */
static PyObject *call_in_place_of(_PyInterpreterFrame *frame, Binding *binding) {
    Gathered all;
    if (!gather(frame, &all))
        return PyErr_Occurred() ? NULL : Py_NewRef(binding);
    _PyCFrame *running = PyThreadState_Get()->cframe;
    running->current_frame = frame->previous;
    PyObject *result =
        call_binding(all.values[0], all.values + 1, all.count - 1, all.keywords, binding);
    running->current_frame = frame;
    Py_XDECREF(all.keywords);
    if (!result && !running->use_tracing && !frame->frame_obj)
        frame->prev_instr = _PyCode_CODE(frame->f_code) - 1; /* as if it had not started */
    return result;
}

/* It is false in any code but the patch's, so code that a tool rewrote runs the host's own body. */
static int run_prologue(PyObject *self) {
    const Patch *patch = ((Prologue *)self)->patch;
    _PyInterpreterFrame *frame = PyThreadState_Get()->cframe->current_frame;
    Binding *binding = patch->binding;
    if (XT_UNLIKELY(!binding || !frame || (PyObject *)frame->f_code != patch->code_with_prologue))
        return false;
    PyObject **locals = frame->localsplus;
    if (XT_UNLIKELY(!locals[0]))
        return false; /* a debugger deleted self */
    const int count = frame->f_code->co_argcount + frame->f_code->co_kwonlyargcount;
    PyObject *result = binding->method.entry || (XT_UNLIKELY(detours) && is_observed())
                           ? call_in_place_of(frame, binding)
                           : call_binding(locals[0], locals + 1, count - 1, NULL, binding);
    if (!result)
        return -1;
    if (XT_UNLIKELY(result == (PyObject *)binding)) {
        Py_DECREF(result);
        return false;
    }
    Py_SETREF(locals[0], result);
    return true;
}

/* Code that is saved must open without xotwist. Pickle gets False, and marshal empty bytes. */
static PyObject *reduce(PyObject *self, PyObject *unused) {
    return Py_BuildValue("O()", &PyBool_Type);
}

static int as_no_bytes(PyObject *self, Py_buffer *view, int flags) {
    return PyBuffer_FillInfo(view, self, "", 0, true, flags);
}

static PyTypeObject prologue_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "xotwist._native.Prologue",
    .tp_basicsize = sizeof(Prologue),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_as_number = &(PyNumberMethods){.nb_bool = run_prologue},
    .tp_as_buffer = &(PyBufferProcs){.bf_getbuffer = as_no_bytes},
    .tp_methods = (PyMethodDef[]){{"__reduce__", reduce, METH_NOARGS, NULL}, {0}},
};

bool prepare_prologue(Patch *patch, Binding *binding, PyObject *add_prologue) {
    if (patch->way != &by_prologue)
        return true;
    binding->is_prologue = true;
    binding->positional = binding->arguments; /* a frame has them all in a row */
    if (patch->code_with_prologue)
        return true;
    Prologue *prologue =
        PyType_Ready(&prologue_type) < 0 ? NULL : PyObject_New(Prologue, &prologue_type);
    if (!prologue)
        return false;
    prologue->patch = patch;
    PyObject *code = PyObject_CallFunction(add_prologue, "ON", patch->code, prologue);
    if (code && !PyCode_Check(code))
        Py_SETREF(code, PyErr_Format(PyExc_TypeError, "expected a function's code"));
    patch->code_with_prologue = code;
    return code;
}

/* A function such as f(*args) is left to by_vectorcall, which here serves only its callers in C. */
static bool claim(Patch *patch) {
    if (!PyFunction_Check(patch->target))
        return false;
    const PyCodeObject *code = (PyCodeObject *)PyFunction_GET_CODE(patch->target);
    patch->code_with_prologue = NULL;
    return code->co_argcount > 0;
}

static void apply(Patch *patch) {
    PyFunctionObject *function = (PyFunctionObject *)patch->target;
    if (function->func_code != patch->code && function->func_code != patch->code_with_prologue)
        return;                 /* it has code of the user's own */
    function->func_version = 0; /* so that callers which were specialised for it look again */
    Py_SETREF(function->func_code,
              Py_NewRef(patch->binding ? patch->code_with_prologue : patch->code));
}

/* This runs the prologue too. So a binding's fallback is a copy of the function instead. */
static PyObject *call_host(PyObject *patch, PyObject *const *args, size_t flagged_count,
                           PyObject *keywords) {
    return PyObject_Vectorcall(((Patch *)patch)->target, args, flagged_count, keywords);
}

const Way by_prologue = {claim, apply, call_host};
#else
bool prepare_prologue(Patch *patch, Binding *binding, PyObject *add_prologue) { return true; }

static bool claim(Patch *patch) { return false; }

const Way by_prologue = {.claim = claim};
#endif
