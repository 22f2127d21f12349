#include "fail.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "progress.h"

static const char *command = ""; // empty until one is chosen

void fail_set_command(const char *name) {
    command = name;
}

void fail(const char *format, ...) {
    progress_clear();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    quick_exit(1);
}

void fail_usage(const char *format, ...) {
    progress_clear();
    fputs("navfolk: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nSee navfolk %s%s--help.\n", command, *command ? " " : "");
    quick_exit(2);
}

void *allocate(size_t count, size_t item_size) {
    void *items = calloc(count ? count : 1, item_size);
    if (!items) fail("navfolk: out of memory");
    return items;
}

void *reallocate(void *items, size_t count, size_t item_size) {
    void *moved = count <= SIZE_MAX / item_size ? realloc(items, (count ? count : 1) * item_size) : NULL;
    if (!moved) fail("navfolk: out of memory");
    return moved;
}

void *make_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    *capacity = 2 * count + 64;
    return reallocate(items, *capacity, item_size);
}
