/* The gauge as a library, for tests/engines/test_stack.py. */
#include "stack_gauge.h"

size_t measure(void *(*function)(void *), void *argument, void **result) {
    return stack_needed(function, argument, result);
}
