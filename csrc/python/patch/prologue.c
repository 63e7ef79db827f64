/* What the code of a patched Python function tests first on CPython 3.11; see code_patch.py.
 *
 * Testing it runs a Binding on the arguments in the function's frame. It is true if that gave a
 * result, which then stands in the place of self. A call in bytecode would cost 10 ns more. */
#include "python/call/binding.h"

#if PY_VERSION_HEX < 0x030C0000
#include <internal/pycore_frame.h>

typedef struct {
    PyObject ob_base;
    Binding *binding; /* never released, like the code that holds this */
} Prologue;

XT_INLINE PyObject *last_constant(PyCodeObject *code) {
    const Py_ssize_t count = PyTuple_GET_SIZE(code->co_consts);
    return count ? PyTuple_GET_ITEM(code->co_consts, count - 1) : NULL;
}

/* An observer must see the end of a call that is passed on, so that runs in a copy of the function.
 * Meanwhile this frame is hidden from warnings, and afterwards from a traceback. */
static PyObject *call_in_place_of(_PyInterpreterFrame *frame, int count, Binding *binding) {
    _PyCFrame *running = PyThreadState_Get()->cframe;
    running->current_frame = frame->previous;
    PyObject *result =
        call_binding(frame->localsplus[0], frame->localsplus + 1, count - 1, NULL, binding);
    running->current_frame = frame;
    if (!result && !running->use_tracing && !frame->frame_obj)
        frame->prev_instr = _PyCode_CODE(frame->f_code) - 1; /* as if it had not started */
    return result;
}

static int run_prologue(PyObject *self) {
    _PyInterpreterFrame *frame = PyThreadState_Get()->cframe->current_frame;
    if (XT_UNLIKELY(!frame || last_constant(frame->f_code) != self))
        return true; /* a tool is looking at the constants */
    Binding *binding = ((Prologue *)self)->binding;
    PyObject **locals = frame->localsplus;
    if (XT_UNLIKELY(!locals[0]))
        return false; /* a debugger deleted self */
    const int count = frame->f_code->co_argcount + frame->f_code->co_kwonlyargcount;
    PyObject *result = XT_UNLIKELY(detours) && is_observed()
                           ? call_in_place_of(frame, count, binding)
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

static PyTypeObject prologue_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "xotwist._native.Prologue",
    .tp_basicsize = sizeof(Prologue),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_as_number = &(PyNumberMethods){.nb_bool = run_prologue},
};

PyObject *as_prologue(PyObject *self, PyObject *unused) {
    Binding *binding = (Binding *)self;
    Prologue *prologue =
        PyType_Ready(&prologue_type) < 0 ? NULL : PyObject_New(Prologue, &prologue_type);
    if (prologue) {
        prologue->binding = (Binding *)Py_NewRef(self);
        binding->is_prologue = true;
        binding->positional = binding->arguments; /* a frame has them all in a row */
    }
    return (PyObject *)prologue;
}

bool has_prologue(PyObject *function) {
    PyObject *last = PyFunction_Check(function)
                         ? last_constant((PyCodeObject *)PyFunction_GET_CODE(function))
                         : NULL;
    return last && Py_IS_TYPE(last, &prologue_type);
}
#else
PyObject *as_prologue(PyObject *self, PyObject *unused) { Py_RETURN_NOTIMPLEMENTED; }
bool has_prologue(PyObject *function) { return false; }
#endif
