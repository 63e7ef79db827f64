/* Random walks in OpenMP threads. Each has its own stream, so the threads change no number. */
#include "xotwist.h"

static double walk(uint64_t trial, int steps) {
    xotwist_rng rng = xotwist_stream(1, "walks", 0, trial);
    double place = 0;
    for (int i = 0; i < steps; i++)
        place += xotwist_standard_normal(&rng);
    return rng.error ? Py_NAN : place;
}

/* run(ends, steps) writes where each walk ends into an array of float64. */
static PyObject *run(PyObject *module, PyObject *args) {
    Py_buffer view;
    int steps;
    if (!PyArg_ParseTuple(args, "w*i", &view, &steps))
        return NULL;
    double *ends = view.buf;
    Py_ssize_t trial, trials = view.len / sizeof *ends;
    PyThreadState *thread = PyEval_SaveThread();
#pragma omp parallel for
    for (trial = 0; trial < trials; trial++)
        ends[trial] = walk(trial, steps);
    PyEval_RestoreThread(thread);
    PyBuffer_Release(&view);
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {{"run", run, METH_VARARGS, NULL}, {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "walks", NULL, 0, functions};

PyMODINIT_FUNC PyInit_walks(void) {
    return xotwist_import() < 0 ? NULL : PyModuleDef_Init(&definition);
}
