/* Measures the stack that a call needs: paint what lies below, call, and see what was touched. */
#include <stddef.h>

#define GAUGED_BYTES (128 * 1024)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wframe-larger-than="
/* Paints the stack below its caller, or else says how deep the paint has been disturbed since. */
static size_t visit_stack(int paints) {
    enum { PAINT = 0xA5 };
    unsigned char below[GAUGED_BYTES];
    volatile unsigned char *volatile hidden = below; /* from the warning that it was never set */
    volatile unsigned char *bytes = hidden;
    size_t untouched = 0;
    for (size_t i = 0; paints && i < GAUGED_BYTES; i++)
        bytes[i] = PAINT;
    while (!paints && untouched < GAUGED_BYTES && bytes[untouched] == PAINT)
        untouched++;
    return GAUGED_BYTES - untouched;
}
#pragma GCC diagnostic pop

/* Both calls go through pointers, so that neither is inlined or specialised. */
static size_t stack_needed(void *(*function)(void *), void *argument, void **result) {
    size_t (*volatile visit)(int) = visit_stack;
    void *(*volatile call)(void *) = function;
    visit(1);
    *result = call(argument);
    volatile size_t needed = visit(0); /* a tail call would stand higher on the stack */
    return needed;
}
