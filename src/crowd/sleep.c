#include "crowd/sleep.h"

#include "crowd/follow/rest.h"

void nf_crowd_sort(CrowdStep *step, SpatialIndex *spatial) {
    uint32_t *slots = ARENA_TAKE(step->context.arena, uint32_t, step->crowd->walkers.count);
    uint32_t count = 0;
    FOR_EACH_WITH(slot, step->crowd, AWAKE | SETTLING) slots[count++] = slot;
    SortedRecords inputs = {step->scratch->avoidance.inputs.items, sizeof(AvoidanceInput)};
    nf_spatial_update(spatial, step->context.entities, slots, count, inputs, step->context.arena);
    nf_arena_give_back(step->context.arena, slots);
}

// No result depends on the order of visits. Visiting by slot reads the walkers in memory order, but the mesh at random.
// Visiting by sorted index does the opposite, which is faster once the mesh is too large for the processor's cache. It
// is also faster on several threads: each then keeps to one part of the level, and little passes between their caches.
static bool visits_sorted(const CrowdStep *step) {
    if (step->context.tasks->run) return true;
    uint64_t edges = 0;
    for (uint32_t i = 0; i < step->meshes->count && !step->meshes->items[i].is_variant; i++)
        edges += step->meshes->items[i].edges.count;
    return edges > step->scratch->cached_edges;
}

static void list_sorted(const CrowdStep *step, const AwakeAgents *awake) {
    const SpatialIndex *spatial = step->context.spatial;
    uint32_t words = (spatial->count + 31) / 32;
    uint32_t *marks = ARENA_TAKE(step->context.arena, uint32_t, words + 1);
    memset(marks, 0, words * sizeof *marks);
    for (uint32_t i = 0; i < awake->count; i++) {
        uint32_t sorted = spatial->sorted_indices.items[awake->slots[i]];
        marks[sorted / 32] |= 1U << sorted % 32;
    }
    for (uint32_t word = 0, count = 0; word < words; word++) {
        for (uint32_t bits = marks[word], sorted = 32 * word; bits != 0; bits >>= 1, sorted++) {
            awake->sorted[count] = sorted;
            count += bits & 1;
        }
    }
    memset(&awake->sorted[awake->count], 0, WIDEST_LANES * sizeof *awake->sorted);
    nf_arena_give_back(step->context.arena, marks);
}

void nf_crowd_list_awake(CrowdStep *step) {
    const SpatialIndex *spatial = step->context.spatial;
    AwakeAgents awake = {.slots = ARENA_TAKE(step->context.arena, uint32_t, spatial->count)};
    awake.sorted = ARENA_TAKE(step->context.arena, uint32_t, spatial->count + WIDEST_LANES);
    awake.work = ARENA_TAKE(step->context.arena, AvoidanceWork, spatial->count);
    awake.is_due = ARENA_TAKE(step->context.arena, bool, spatial->count);
    FOR_EACH_WITH(slot, step->crowd, AWAKE | SETTLING) {
        uint8_t *wakefulness = &step->crowd->wakefulness.items[slot];
        if (!entity_at(step->context.entities, ENTITY_AGENT, slot)->exists) {
            *wakefulness = 0;
        } else if (*wakefulness & AWAKE) {
            awake.slots[awake.count++] = slot;
        } else {
            nf_crowd_describe_sleeper(step, slot, avoidance_input_of(step, slot));
            *wakefulness &= (uint8_t)~SETTLING;
        }
    }
    list_sorted(step, &awake);
    for (uint32_t i = 0, count = visits_sorted(step) ? awake.count : 0; i < count; i++)
        awake.slots[i] = spatial->slots.items[awake.sorted[i]];
    step->awake = awake;
}

void nf_crowd_consider_sleep(const CrowdStep *step, uint32_t slot) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    const AvoidanceInput *input = avoidance_input_of(step, slot);
    if (!is_unoccupied(step->crowd, slot)) return;
    bool can_move = walker->mesh != NONE && !step->context.entities->bodies.items[slot].dead;
    bool is_calm = input->preferred_x == 0 && input->preferred_z == 0 &&
                   !avoidance_work_of(step, slot)->result.overlaps && is_zero(walker->avoidance.shove) &&
                   walker->avoidance.frustration == 0 && nf_rest_has_calmed(step, walker);
    if (is_calm || !can_move)
        step->crowd->wakefulness.items[slot] = SETTLING | (can_move && nf_rest_awaits_room(walker) ? WATCHFUL : 0);
}

static void wake_neighbours(const CrowdStep *step, uint32_t slot) {
    const AvoidanceInput *own = avoidance_input_of(step, slot);
    const SpatialIndex *spatial = step->context.spatial;
    double reach = own->radius + avoidance_work_of(step, slot)->result.pressing_gap;
    SpatialScan scan = scan_bodies(spatial, metres_of((Point){own->x, own->z}), max_of(reach, 0));
    for (uint32_t sorted = next_in_scan(&scan); sorted != NONE; sorted = next_in_scan(&scan)) {
        const AvoidanceInput *other = &step->scratch->avoidance.inputs.items[sorted];
        uint8_t *wakefulness = &step->crowd->wakefulness.items[spatial->slots.items[sorted]];
        if (*wakefulness & AWAKE || role_of(other) != ROLE_STANDS || other->speed == 0) continue;
        if (can_touch(own, other) && length(offset_between(own, other)) < reach + other->radius)
            *wakefulness = AWAKE | (*wakefulness & PRESSING);
    }
}

void nf_crowd_wake_pressed(const CrowdStep *step) {
    FOR_EACH_WITH(slot, step->crowd, PRESSING) {
        step->crowd->wakefulness.items[slot] &= (uint8_t)~PRESSING;
        wake_neighbours(step, slot);
    }
}

void nf_crowd_unsettle(Crowd *crowd, SpatialIndex *spatial) {
    spatial->count = 0;
    for (uint32_t slot = 0; slot < crowd->wakefulness.count; slot++)
        crowd->wakefulness.items[slot] |= is_awake(crowd, slot) ? 0 : SETTLING;
}
