#include "signals.h"
#include "pass_on.h"
#include <signal.h>

static PyObject *getsignal, *default_int_handler;
/* Entering a Python function hands the GIL to a thread that has asked for it. Releasing the GIL and
 * taking it back would only restart that thread's wait. */
static PyObject *empty_function;

bool has_other_threads(void) {
    PyThreadState *ours = PyThreadState_Get();
    return PyInterpreterState_ThreadHead(ours->interp) != ours || PyThreadState_Next(ours);
}

bool answer_ctrl_c(void) {
    PyObject *handler = PyObject_CallFunction(getsignal, "i", SIGINT);
    PyErr_Clear(); /* only a RecursionError is possible */
    const bool is_interrupted = handler == default_int_handler && PyOS_InterruptOccurred();
    Py_XDECREF(handler);
    if (is_interrupted)
        PyErr_SetNone(PyExc_KeyboardInterrupt);
    return !is_interrupted;
}

bool let_others_run(void) {
    PyObject *result = PyObject_CallNoArgs(empty_function);
    Py_XDECREF(result);
    /* The function itself may lack the stack, and then has no traceback. */
    if (!result && PyErr_ExceptionMatches(PyExc_RecursionError))
        clear_conversion_error();
    return !PyErr_Occurred();
}

/* The tuple is kept for good, and so are its items. */
static PyObject *prepare_signals(PyObject *module, PyObject *args) {
    if (!empty_function && !PyArg_ParseTuple(Py_NewRef(args), "OOO", &getsignal,
                                             &default_int_handler, &empty_function))
        return NULL;
    Py_RETURN_NONE;
}

static PyObject *other_threads_exist(PyObject *module, PyObject *unused) {
    return PyBool_FromLong(has_other_threads());
}

PyMethodDef signal_functions[] = {
    {"has_other_threads", other_threads_exist, METH_NOARGS, "has_other_threads()\n--\n\n"},
    {"prepare_signals", prepare_signals, METH_VARARGS,
     "prepare_signals(getsignal, default_int_handler, empty_function, /)\n--\n\n"},
    {0},
};
