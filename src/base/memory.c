#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define LARGE_BYTES 4096 // beyond which an array grows in small steps, so that little of it lies unused

static void *allocate_from_heap(void *context, uint64_t bytes) {
    (void)context;
    return malloc((size_t)bytes);
}

static void release_to_heap(void *context, void *block, uint64_t bytes) {
    (void)context;
    (void)bytes;
    free(block);
}

Memory nf_memory_default(void) {
    return (Memory){.allocate = allocate_from_heap, .release = release_to_heap};
}

void *nf_allocate_zeroed(const Memory *memory, size_t bytes) {
    void *block = memory->allocate(memory->context, bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

void nf_release(const Memory *memory, void *block, size_t bytes) {
    if (block) memory->release(memory->context, block, bytes);
}

bool nf_array_grow(const Memory *memory, RawArray *array, size_t item_size, uint64_t capacity) {
    if (capacity <= array->capacity) return true;
    bool is_large = array->capacity * item_size >= LARGE_BYTES;
    uint64_t roomy = (uint64_t)array->capacity + array->capacity / (is_large ? 16 : 2) + 8;
    if (capacity < roomy) capacity = roomy;
    if (capacity >= NONE || capacity > SIZE_MAX / item_size) return false;
    void *items = memory->allocate(memory->context, capacity * item_size);
    if (!items) return false;
    if (array->count) memcpy(items, array->items, array->count * item_size);
    nf_release(memory, array->items, array->capacity * item_size);
    array->items = items;
    array->capacity = (uint32_t)capacity;
    return true;
}

bool nf_array_resize(const Memory *memory, RawArray *array, size_t item_size, uint64_t count) {
    if (!nf_array_grow(memory, array, item_size, count)) return false;
    if (count > array->count) {
        memset((char *)array->items + array->count * item_size, 0, (size_t)(count - array->count) * item_size);
    }
    array->count = (uint32_t)count;
    return true;
}

bool nf_array_append(const Memory *memory, RawArray *array, size_t item_size, const void *items, uint32_t count) {
    if (!nf_array_grow(memory, array, item_size, (uint64_t)array->count + count)) return false;
    if (count) memcpy((char *)array->items + array->count * item_size, items, count * item_size);
    array->count += count;
    return true;
}

void nf_array_free(const Memory *memory, RawArray *array, size_t item_size) {
    nf_release(memory, array->items, array->capacity * item_size);
    *array = (RawArray){0};
}

static int compare_keyed(const void *left, const void *right) {
    const Keyed *a = left;
    const Keyed *b = right;
    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->index, b->index);
}

void nf_sort_keyed(KeyedList *list) {
    ARRAY_SORT(list, compare_keyed);
}
