/* What method.c and binding.c share. */
#ifndef XT_BINDING_H
#define XT_BINDING_H
#include "method.h"

extern size_t calls_passed_on;

Entry check_then_call;

/* Sends the binding's calls to `entry` from now on. */
void route(Binding *binding, Entry *entry);

#endif
