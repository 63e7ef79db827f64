/* NumPy's C API. It is usable only after import_numpy() or a true is_numpy_usable_for(). */
#ifndef XT_NUMPY_API_H
#define XT_NUMPY_API_H
#include "native.h"

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL xt_numpy_api
#ifndef XT_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>
#include <numpy/arrayscalars.h>
#include <numpy/random/bitgen.h>

#endif
