#include "picture/trails.h"

#include <stdlib.h>

#include "fail.h"

#define MAX_FOOTPRINTS 2000000 // 80 MB

bool trails_are_due(const Trails *trails, uint64_t step, uint64_t steps) {
    uint64_t instants = MAX_FOOTPRINTS / (trails->crowd_size + 1) + 1;
    return step % (steps / instants + 1) == 0;
}

void trails_add(Trails *trails, const Bodies *bodies) {
    for (size_t i = 0; i < bodies->count; i++) {
        if (bodies->items[i].is_vehicle) continue; // its trail would be the road
        trails->items = make_room(trails->items, trails->count, &trails->capacity, sizeof *trails->items);
        const Body *body = &bodies->items[i];
        trails->items[trails->count] = (Footprint){body->id, body->team, trails->instants, body->position};
        trails->count++;
    }
    trails->instants++;
    trails->crowd_size = bodies->count;
}

void trails_break(Trails *trails, uint32_t id) {
    for (size_t i = trails->count; i-- > 0 && trails->items[i].order + 1 == trails->instants;) {
        if (trails->items[i].id != id) continue;
        trails->items[i] = trails->items[--trails->count];
        return;
    }
}

static int compare_ids(const void *a, const void *b) {
    const Footprint *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

static int compare_footprints(const void *a, const void *b) {
    const Footprint *first = a, *second = b;
    if (first->id != second->id) return compare_ids(a, b);
    return (first->order > second->order) - (first->order < second->order);
}

void trails_sort(Trails *trails) {
    if (trails->count) qsort(trails->items, trails->count, sizeof *trails->items, compare_footprints);
}

const Footprint *trails_find(const Trails *trails, uint32_t id) {
    if (!trails->count) return NULL;
    const Footprint *found = bsearch(&(Footprint){.id = id}, trails->items, trails->count, sizeof *found, compare_ids);
    while (found && found > trails->items && found[-1].id == id) found--;
    return found;
}

void trails_free(Trails *trails) {
    free(trails->items);
    *trails = (Trails){0};
}
