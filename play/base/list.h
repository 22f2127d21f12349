// Memory, and arrays that grow. The playground ends with a message when memory runs out.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/fail.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// As calloc, but never null.
void *allocate_zeroed(size_t count, size_t item_size);

// All zeros is an empty list.
#define LIST(Type) \
    struct { \
        Type *items; \
        uint32_t count, capacity; \
    }

// Returns `items`, moved if need be to where there is room for `wanted` of them.
void *list_grown(void *items, uint32_t *capacity, uint32_t wanted, size_t item_size);

#define LIST_RESERVE(list, wanted) \
    ((list)->items = list_grown((list)->items, &(list)->capacity, wanted, sizeof *(list)->items))

// New items are not initialised.
#define LIST_RESIZE(list, wanted) ((list)->count = (wanted), LIST_RESERVE(list, (list)->count))

#define LIST_PUSH(list, ...) (LIST_RESERVE(list, (list)->count + 1), (list)->items[(list)->count++] = (__VA_ARGS__))

#define LIST_FREE(list) (free((list)->items), (list)->items = NULL, (list)->count = (list)->capacity = 0)

// NOLINTBEGIN(bugprone-macro-parentheses): a type and a name cannot stand in parentheses
#define FOR_EACH(Type, item, list) \
    for (Type *item = (list).items; (list).count && item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)
