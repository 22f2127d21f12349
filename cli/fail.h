// Ending the program with a message. Unfinished outputs are removed on the way out: see output.h.
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Bad input, or a failure to read or write: exit status 1. The message starts with the file at fault.
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

// A command line that makes no sense: exit status 2.
__attribute__((format(printf, 1, 2))) _Noreturn void fail_usage(const char *format, ...);

// Names the command whose help such a failure points to.
void fail_set_command(const char *name);

// As calloc and realloc, but they never return null.
void *allocate(size_t count, size_t item_size);
void *reallocate(void *items, size_t count, size_t item_size);

// Makes room for one more item in an array that holds `count`, by doubling its capacity.
void *make_room(void *items, size_t count, size_t *capacity, size_t item_size);
