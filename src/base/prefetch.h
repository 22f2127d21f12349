// Asking for memory before it is needed, in loops that touch more arrays than the processor follows by itself.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CACHE_LINE 64 // bytes

// The first place in a block that starts a cache line.
static inline void *start_of_line(void *block) {
    return (char *)block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE) % CACHE_LINE;
}

static inline void prefetch_line(const void *byte) {
#if defined(__GNUC__) && !defined(__wasm__) // which has no such instruction
    __builtin_prefetch(byte);
    __asm__ volatile(""); // or GCC takes a function that only prefetches for pure, and drops its calls
#else
    (void)byte;
#endif
}

static inline void prefetch(const void *block, size_t bytes) {
    for (size_t at = 0; at < bytes; at += CACHE_LINE) prefetch_line((const char *)block + at);
    prefetch_line((const char *)block + bytes - 1); // the block need not start a line
}

#define PREFETCH(item) prefetch(item, sizeof *(item))

// WebAssembly's stand-in, which reads a byte of each line. That waits for memory, but blocks that are fetched one after
// another share the wait.
static inline void fetch(const void *block, size_t bytes) {
#ifdef __wasm__
    const volatile char *first = block;
    for (size_t at = 0; at < bytes; at += CACHE_LINE) (void)first[at];
    (void)first[bytes - 1];
#else
    (void)block;
    (void)bytes;
#endif
}

// Asks for the items of an array that are within `reach` of one.
static inline void prefetch_around(const void *items, size_t item_size, uint32_t count, uint32_t index,
                                   uint32_t reach) {
    uint32_t first = index > reach ? index - reach : 0;
    uint32_t end = count - index > reach ? index + reach : count;
    prefetch((const char *)items + first * item_size, (end - first) * item_size);
}

#define PREFETCH_AROUND(array, index, reach) \
    prefetch_around((array)->items, sizeof *(array)->items, (array)->count, index, reach)
