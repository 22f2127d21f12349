// Keeps the agents' spatial index in order. The bodies that have moved are sorted by themselves and merged with the
// rest, which shift in whole runs. So a body at rest costs a few nanoseconds, and is never read.
#include <string.h>

#include "base/sort.h"
#include "base/tasks.h"
#include "entity/spatial_index.h"

#define BODIES_A_TASK 2048
#define GONE UINT64_MAX // an entry that sorts after all others

// Bodies that stay next to each other.
typedef struct {
    uint32_t from, to, count;
} Run;

uint64_t nf_spatial_scratch_bytes(uint32_t slot_count) {
    return arena_bytes(slot_count, sizeof(Point)) + arena_bytes(2 * (uint64_t)slot_count, sizeof(uint64_t)) +
           arena_bytes(slot_count, sizeof(Run)) + arena_bytes(slot_count, sizeof(float));
}

static void take_out(SpatialIndex *spatial, uint32_t slot) {
    uint32_t sorted = spatial->sorted_indices.items[slot];
    if (sorted < spatial->count && spatial->slots.items[sorted] == slot) spatial->slots.items[sorted] = NONE;
}

static uint64_t entry_at(const SpatialIndex *spatial, uint32_t sorted) {
    return (uint64_t)spatial->keys.items[sorted] << 32 | spatial->slots.items[sorted];
}

// Gives each body that moves its new sorted index, and lists the runs of others that must shift. Returns how many runs
// there are.
static uint32_t plan_merge(SpatialIndex *spatial, const uint64_t *entries, uint32_t count, Run *runs) {
    const uint32_t *slots = spatial->slots.items;
    uint32_t end = spatial->count;
    uint32_t run_count = 0;
    uint32_t to = 0;
    for (uint32_t from = 0, i = 0; from < end || i < count;) {
        while (from < end && slots[from] == NONE) from++;
        uint64_t next = i < count ? entries[i] : UINT64_MAX;
        uint32_t first = from;
        while (from < end && slots[from] != NONE && entry_at(spatial, from) < next) from++;
        if (from > first && first != to) runs[run_count++] = (Run){first, to, from - first};
        to += from - first;
        if (from == first && i < count) spatial->sorted_indices.items[(uint32_t)entries[i++]] = to++;
    }
    spatial->count = to;
    return run_count;
}

static void shift_items(void *items, size_t item_size, Run run) {
    memmove((char *)items + run.to * item_size, (char *)items + run.from * item_size, run.count * item_size);
}

static void shift_run(SpatialIndex *spatial, SortedRecords records, Run run) {
    shift_items(spatial->slots.items, sizeof *spatial->slots.items, run);
    shift_items(spatial->keys.items, sizeof *spatial->keys.items, run);
    shift_items(spatial->x.items, sizeof *spatial->x.items, run);
    shift_items(spatial->z.items, sizeof *spatial->z.items, run);
    shift_items(spatial->radii.items, sizeof *spatial->radii.items, run);
    shift_items(records.items, records.item_size, run);
    for (uint32_t sorted = run.to; sorted < run.to + run.count; sorted++)
        spatial->sorted_indices.items[spatial->slots.items[sorted]] = sorted;
}

// In this order no run lands on one that has yet to move.
static void shift_runs(SpatialIndex *spatial, SortedRecords records, const Run *runs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (runs[i].to < runs[i].from) shift_run(spatial, records, runs[i]);
    }
    for (uint32_t i = count; i-- > 0;) {
        if (runs[i].to > runs[i].from) shift_run(spatial, records, runs[i]);
    }
}

static void note_large(SpatialIndex *spatial, uint32_t sorted) {
    float radius = spatial->radii.items[sorted];
    Box box = box_around(metres_of(sorted_point(spatial, sorted)), radius + 0.01);
    if (!spatial->has_large) memset(spatial->bands, 0, sizeof spatial->bands);
    spatial->has_large = true;
    for (uint32_t row = row_at(box.low.z); row <= row_at(box.high.z); row++) {
        LargeBand *band = &spatial->bands[row % LARGE_BANDS];
        if (band->radius == 0 || box.low.x < band->low_x) band->low_x = box.low.x;
        if (band->radius == 0 || box.high.x > band->high_x) band->high_x = box.high.x;
        if (radius > band->radius) band->radius = radius;
    }
}

static void measure_radii(SpatialIndex *spatial) {
    const float *radii = spatial->radii.items;
    float usual = 0;
    spatial->has_large = false;
    for (uint32_t sorted = 0, count = spatial->count; sorted < count; sorted++) {
        if (radii[sorted] <= usual) continue;
        if (radii[sorted] > LARGE_RADIUS) {
            note_large(spatial, sorted);
        } else {
            usual = radii[sorted];
        }
    }
    spatial->usual_radius = usual;
}

double nf_spatial_large_radius(const SpatialIndex *spatial, Box box) {
    float largest = spatial->usual_radius;
    uint32_t first = row_at(box.low.z);
    for (uint32_t row = first; row <= row_at(box.high.z) && row < first + LARGE_BANDS; row++) {
        const LargeBand *band = &spatial->bands[row % LARGE_BANDS];
        if (band->radius > largest && band->low_x <= box.high.x && band->high_x >= box.low.x) largest = band->radius;
    }
    return largest;
}

// What the threads of an update share. Points and radii are by slot, so that no body is read at random.
typedef struct {
    SpatialIndex *spatial;
    const Body *bodies;
    const uint32_t *slots;
    SpatialSort sort;
    float *radii;
    const uint64_t *in_order;
} Update;

static void read_bodies(void *data, uint32_t begin, uint32_t end) {
    const Update *update = data;
    SpatialSort part = {update->sort.points, update->sort.entries, begin};
    for (const uint32_t *slot = &update->slots[begin]; slot < &update->slots[end]; slot++) {
        const Body *body = &update->bodies[*slot];
        update->radii[*slot] = (float)body->radius;
        spatial_add(&part, *slot, point_of(ground_of(body->pose.position)));
        if (!body->exists) part.entries[part.count - 1] = GONE;
    }
}

static void put_in_places(void *data, uint32_t begin, uint32_t end) {
    const Update *update = data;
    SpatialIndex *spatial = update->spatial;
    for (const uint64_t *entry = &update->in_order[begin]; entry < &update->in_order[end]; entry++) {
        uint32_t slot = (uint32_t)*entry;
        uint32_t sorted = spatial->sorted_indices.items[slot];
        spatial->slots.items[sorted] = slot;
        spatial->keys.items[sorted] = (uint32_t)(*entry >> 32);
        spatial->x.items[sorted] = update->sort.points[slot].x;
        spatial->z.items[sorted] = update->sort.points[slot].z;
        spatial->radii.items[sorted] = update->radii[slot];
    }
}

void nf_spatial_update(SpatialIndex *spatial, const Entities *entities, const uint32_t *slots, uint32_t count,
                       SortedRecords records, Arena *arena, const nfk_tasks *tasks) {
    if (count == 0 && spatial->count > 0) return;
    if (count == entities->bodies.count) spatial->count = 0; // none stays, so there is nothing to merge with
    Update update = {spatial, entities->bodies.items, slots, .sort = nf_spatial_begin(arena, entities->bodies.count)};
    Run *runs = ARENA_TAKE(arena, Run, entities->bodies.count);
    update.radii = ARENA_TAKE(arena, float, entities->bodies.count);
    for (uint32_t i = 0; i < count && spatial->count > 0; i++) take_out(spatial, slots[i]);
    nf_parallel_for(tasks, count, BODIES_A_TASK, read_bodies, &update);
    update.in_order = nf_sort_by_upper_half(update.sort.entries, update.sort.entries + count, count);
    while (count > 0 && update.in_order[count - 1] == GONE) count--;
    shift_runs(spatial, records, runs, plan_merge(spatial, update.in_order, count, runs));
    nf_parallel_for(tasks, count, BODIES_A_TASK, put_in_places, &update);
    NF_ASSERT(spatial->count == agent_count(entities));
    nf_spatial_index_cells(spatial);
    measure_radii(spatial);
    nf_arena_give_back(arena, update.sort.points);
}
