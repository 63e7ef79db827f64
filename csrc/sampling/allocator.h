/* The memory of samplers and fills.
 *
 * glibc answers a thread's first malloc or free by reserving an arena of 64 MB, which a job under
 * `ulimit -v` cannot spare. So the pool gives each helper thread a room: a fixed region from which
 * it takes its blocks. On any other thread these functions are malloc and free. */
#ifndef XT_ALLOCATOR_H
#define XT_ALLOCATOR_H
#include "common.h"

/* Enough for the largest buffer of fill/stretches.c and the blocks of a step. With a helper's stack
 * it stays under 4 MB. */
#define XT_ROOM_BYTES (11 << 18)

/* It may return NULL. A helper must itself release the blocks that it allocates. */
void *xt_allocate(size_t bytes);
void xt_release(void *block);

/* For the pool, while its helpers are idle. `thread` is the helper's pthread_t or Windows id. */
void xt_give_room(size_t thread, void *memory);
void xt_take_back_rooms(void);

#endif
