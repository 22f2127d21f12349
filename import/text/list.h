// A growing array of items of one size. It starts zeroed, and its owner frees `items`.
#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct List {
    void *items;
    size_t count, capacity;
} List;

// Copies items to the end. Returns where they now are, or null if memory has run out.
static inline void *list_append(List *list, const void *items, size_t count, size_t item_size) {
    if (!list->items || list->count + count > list->capacity) {
        size_t capacity = list->capacity + list->capacity / 2 + count + 16;
        void *grown = capacity <= SIZE_MAX / item_size ? realloc(list->items, capacity * item_size) : NULL;
        if (!grown) return NULL;
        list->items = grown;
        list->capacity = capacity;
    }
    list->count += count;
    return memcpy((char *)list->items + (list->count - count) * item_size, items, count * item_size);
}
