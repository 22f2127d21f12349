#include "crowd/sleep.h"

#include "base/tasks.h"
#include "crowd/follow/rest.h"

void nf_crowd_sort(CrowdStep *step, SpatialIndex *spatial) {
    uint32_t *slots = ARENA_TAKE(step->context.arena, uint32_t, step->crowd->walkers.count);
    uint32_t count = 0;
    FOR_EACH_WITH(slot, step->crowd, AWAKE | SETTLING) slots[count++] = slot;
    SortedRecords inputs = {step->scratch->avoidance.inputs, sizeof(AvoidanceInput)};
    nf_spatial_update(spatial, step->context.entities, slots, count, inputs, step->context.arena, step->context.tasks);
    nf_arena_give_back(step->context.arena, slots);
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
    nf_arena_give_back(step->context.arena, marks);
}

void nf_crowd_list_awake(CrowdStep *step) {
    const SpatialIndex *spatial = step->context.spatial;
    AwakeAgents awake = {.slots = ARENA_TAKE(step->context.arena, uint32_t, spatial->count)};
    awake.sorted = ARENA_TAKE(step->context.arena, uint32_t, spatial->count + 1);
    awake.sorted_slots = ARENA_TAKE(step->context.arena, uint32_t, spatial->count);
    awake.eventful = awake.slots; // steering has done with them by then
    awake.is_due = ARENA_TAKE(step->context.arena, bool, spatial->count);
    memset(awake.is_due, 0, spatial->count);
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
    if (awake.count < spatial->count) {
        list_sorted(step, &awake);
    } else {
        for (uint32_t i = 0; i < awake.count; i++) awake.sorted[i] = i;
    }
    for (uint32_t i = 0; i < awake.count; i++) awake.sorted_slots[i] = spatial->slots.items[awake.sorted[i]];
    // On threads, each then keeps to one part of the level, and little passes between their caches.
    if (step->context.tasks->run) memcpy(awake.slots, awake.sorted_slots, awake.count * sizeof *awake.slots);
    step->awake = awake;
}

void nf_crowd_consider_sleep(const CrowdStep *step, uint32_t slot) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    const AvoidanceInput *input = avoidance_input_of(step, slot);
    if (!is_unoccupied(step->crowd, slot)) return;
    bool can_move = walker->mesh != NONE && !step->context.entities->bodies.items[slot].dead;
    bool is_calm = input->preferred_x == 0 && input->preferred_z == 0 && walker->avoidance.is_clear &&
                   is_zero(walker->avoidance.shove) && walker->avoidance.frustration == 0 &&
                   nf_rest_has_calmed(step, walker);
    if (is_calm || !can_move)
        step->crowd->wakefulness.items[slot] = SETTLING | (can_move && nf_rest_awaits_room(walker) ? WATCHFUL : 0);
}

static SpatialScan scan_pressed(const CrowdStep *step, const AvoidanceInput *own) {
    double reach = max_of(own->radius + own->pressing_gap, 0);
    return scan_bodies(step->context.spatial, metres_of((Point){own->x, own->z}), reach);
}

// The slot of the next sleeper on whom an agent presses, or NONE.
static uint32_t next_pressed(const CrowdStep *step, const AvoidanceInput *own, SpatialScan *scan) {
    for (uint32_t sorted = next_in_scan(scan); sorted != NONE; sorted = next_in_scan(scan)) {
        const AvoidanceInput *other = &step->scratch->avoidance.inputs[sorted];
        uint32_t slot = step->context.spatial->slots.items[sorted];
        if (is_awake(step->crowd, slot) || role_of(other) != ROLE_STANDS || other->speed == 0) continue;
        double reach = own->radius + own->pressing_gap + other->radius;
        if (can_touch(own, other) && length(offset_between(own, other)) < reach) return slot;
    }
    return NONE;
}

static uint32_t list_wakers(void *data, uint32_t begin, uint32_t end, uint32_t *wakers) {
    const CrowdStep *step = data;
    uint32_t count = 0;
    for (const uint32_t *slot = &step->awake.eventful[begin]; slot < &step->awake.eventful[end]; slot++) {
        const AvoidanceInput *own = avoidance_input_of(step, *slot);
        if (own->pressing_gap == PRESSES_NOBODY) continue;
        SpatialScan scan = scan_pressed(step, own);
        if (next_pressed(step, own, &scan) != NONE) wakers[count++] = *slot;
    }
    return count;
}

// Most of those who are pressed on are awake already, so threads first find the few agents that have anyone to wake.
void nf_crowd_wake_pressed(CrowdStep *step) {
    uint32_t *wakers = ARENA_TAKE(step->context.arena, uint32_t, step->awake.eventful_count);
    uint32_t count =
        nf_parallel_select(step->context.tasks, step->awake.eventful_count, AGENTS_A_TASK, list_wakers, step, wakers);
    for (uint32_t i = 0; i < count; i++) {
        const AvoidanceInput *own = avoidance_input_of(step, wakers[i]);
        SpatialScan scan = scan_pressed(step, own);
        for (uint32_t slot; (slot = next_pressed(step, own, &scan)) != NONE;) wake(step->crowd, slot);
    }
    nf_arena_give_back(step->context.arena, wakers);
}

void nf_crowd_unsettle(Crowd *crowd, SpatialIndex *spatial) {
    spatial->count = 0;
    for (uint32_t slot = 0; slot < crowd->wakefulness.count; slot++)
        crowd->wakefulness.items[slot] |= is_awake(crowd, slot) ? 0 : SETTLING;
}
