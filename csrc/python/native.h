/* The CPython and NumPy headers, as every file of python/ needs them. */
#ifndef XT_NATIVE_H
#define XT_NATIVE_H
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL xt_numpy_api
#ifndef XT_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include "../samplers/samplers.h"

/* The functions that each file adds to xotwist._native. */
extern PyMethodDef core_functions[], method_functions[], bit_generator_functions[],
    stream_functions[], override_functions[], cpython_functions[];

#define FASTCALL(function) ((PyCFunction)(void (*)(void))(function))

#endif
