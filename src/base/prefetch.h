// Asking for memory before it is needed, in loops that touch more arrays than the processor follows by itself.
#pragma once

#include <stddef.h>

#define CACHE_LINE 64 // bytes

static inline void prefetch(const void *block, size_t bytes) {
#ifdef __GNUC__
    for (size_t at = 0; at < bytes; at += CACHE_LINE) __builtin_prefetch((const char *)block + at);
    __asm__ volatile(""); // or GCC takes a function that only prefetches for pure, and drops its calls
#else
    (void)block;
    (void)bytes;
#endif
}

#define PREFETCH(item) prefetch(item, sizeof *(item))
