// Changing one road or junction, at once or when its time comes.
#include <string.h>

#include "traffic/api/checks.h"
#include "traffic/layout/layout.h"
#include "traffic/works/works.h"

// A change adds to one that waits.
static const Network *latest_network(const nfk_world *world) {
    return is_laid_out(nf_next_network_of(world)) ? nf_next_network_of(world) : nf_network_of(world);
}

nfk_status nf_works_check_plan(nfk_world *world) {
    const Network *network = latest_network(world);
    if (network->lanes.count == 0 || network->plan.roads.count > 0) return NFK_OK;
    return FAIL(nf_error_of(world), NFK_INVALID,
                "the network has no centre lines, so it can only be replaced by nfk_network_set or nfk_roads_set");
}

nfk_status nf_works_change_plan(nfk_world *world, const Schedule *schedule, const PlanChange *change) {
    TRY(nf_works_check_plan(world));
    Layout layout = empty_layout(nf_memory_of(world), nf_error_of(world));
    nfk_status status = nf_layout_change(&layout, latest_network(world), schedule, change);
    if (status == NFK_OK) status = nf_adopt_network(world, &layout.result);
    nf_layout_free(&layout);
    return status;
}

bool nf_schedule_add(const Memory *memory, Schedule *schedule, PlanChange change) {
    if (!ARRAY_PUSH(memory, &schedule->changes, change)) return false;
    PlanChange *place = &schedule->changes.items[schedule->changes.count - 1];
    for (; place > schedule->changes.items && place[-1].time > change.time; place--) *place = place[-1];
    *place = change;
    return true;
}

static uint32_t *name_of(PlanChange *change) {
    return change->kind == CHANGE_SET_JUNCTION ? &change->junction.name : &change->road.name;
}

static void cut_out(RawArray *array, size_t item_size, Span span) {
    if (span.count == 0) return;
    char *first = (char *)array->items + span.first * item_size;
    array->count -= span.count;
    memmove(first, first + span.count * item_size, (array->count - span.first) * item_size);
}

// Its name and points go too, since the list may never be empty.
static void drop_first(Schedule *schedule) {
    Span name = {*name_of(schedule->changes.items), 0}, points = schedule->changes.items[0].road.points;
    name.count = (uint32_t)strlen(&schedule->texts.items[name.first]) + 1;
    cut_out(&schedule->changes.raw, sizeof(PlanChange), (Span){0, 1});
    cut_out(&schedule->texts.raw, 1, name);
    cut_out(&schedule->points.raw, sizeof(Vec3), points);
    for (uint32_t i = 0; i < schedule->changes.count; i++) {
        PlanChange *change = &schedule->changes.items[i];
        if (*name_of(change) > name.first) *name_of(change) -= name.count;
        if (change->road.points.first > points.first) change->road.points.first -= points.count;
    }
}

bool nf_schedule_step(nfk_world *world) {
    TrafficContext context = nf_traffic_context(world);
    Schedule *schedule = &context.traffic->schedule;
    while (schedule->changes.count > 0 && schedule->changes.items[0].time < context.time + SOON) {
        if (!ARRAY_MAKE_ROOM(context.step.memory, context.step.events, 1)) return false;
        nfk_status status = nf_works_change_plan(world, schedule, &schedule->changes.items[0]);
        if (status == NFK_NO_MEMORY) return false;
        if (status != NFK_OK) nf_post_traffic_event(&context, NULL, NFK_EVENT_ROADS_CHANGED, NFK_CAUSE_BLOCKED, 0);
        drop_first(schedule);
    }
    return true;
}
