/* The part of python/ that Python calls through cffi, before the rest exists. */
#ifndef XT_PYTHON_API_H
#define XT_PYTHON_API_H
#include <stdint.h>

typedef enum { XT_REGISTERED, XT_NOT_REGISTERED, XT_IN_ANOTHER_INTERPRETER } xt_registration;

/* Adds the functions and types of python/ to xotwist._native. It takes id(sys.modules). */
xt_registration xt_register(uintptr_t modules);

#endif
