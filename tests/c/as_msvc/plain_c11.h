/* Included before each file, this makes Clang take the branches that were written for MSVC. */
#define _GNU_SOURCE /* some files ask for it, but only after these headers have been read */
#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#undef __GNUC__
#undef __clang__
#undef __SIZEOF_INT128__
#define __forceinline inline
#define __declspec(hint) DECLSPEC_##hint
#define DECLSPEC_noinline __attribute__((noinline, unused))
#define DECLSPEC_thread _Thread_local
