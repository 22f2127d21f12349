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

// The pools are emptied with the last change.
static void drop_first(Schedule *schedule) {
    memmove(schedule->changes.items, schedule->changes.items + 1, --schedule->changes.count * sizeof(PlanChange));
    if (schedule->changes.count == 0) schedule->texts.count = schedule->points.count = 0;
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
