// The groups' phase of a step, and their answer to edits of the level.
#include "crowd/groups/plan.h"
#include "crowd/groups/ribbon.h"

#define REPLAN_SECONDS 0.4 // between one group's plans, at least

GroupScratch *nf_group_scratch(const GroupStep *step) {
    const Memory *memory = step->crowd->context.memory;
    if (*step->scratch) return *step->scratch;
    GroupScratch *scratch = *step->scratch = nf_allocate_zeroed(memory, sizeof *scratch);
    if (!scratch) return NULL;
    nf_path_query_init(&scratch->query, memory);
    scratch->coarse.memory = memory;
    return scratch;
}

void nf_group_scratch_free(const Memory *memory, GroupScratch *scratch) {
    if (!scratch) return;
    nf_path_query_free(&scratch->query);
    nf_coarse_free(&scratch->coarse);
#define FREE(array) ARRAY_FREE(memory, &scratch->array);
    GROUP_SCRATCH_ARRAYS(FREE)
#undef FREE
    nf_release(memory, scratch, sizeof *scratch);
}

static bool is_due_to_plan(const StepContext *context, const Group *group) {
    return group->needs_plan && age_of(context, group->planned) >= REPLAN_SECONDS - SOON;
}

// The round starts where the budget last ran out, so every group has its turn.
void nf_groups_run(GroupStep step, uint64_t budget) {
    Groups *groups = step.groups;
    StepContext *context = &step.crowd->context;
    uint32_t period = march_period(context);
    uint32_t first = groups->next_to_plan;
    uint64_t work = 0;
    for (uint32_t i = 0; i < groups->slots.count; i++) {
        uint32_t slot = (first + i) % groups->slots.count;
        Group *group = &groups->slots.items[slot];
        if (!group->exists || group->activity == NFK_ACTIVITY_IDLE) continue;
        bool plans = work <= budget && is_due_to_plan(context, group);
        if (plans) {
            context->out_of_memory |= !nf_group_plan(&step, group, &work);
            if (work > budget) groups->next_to_plan = (slot + 1) % groups->slots.count;
        }
        if (plans || has_turn(context, slot, period)) context->out_of_memory |= !nf_group_march(&step, group);
        if (group->stations.count > 0)
            group->depth = min_of(group->depth + group->pace * context->seconds, LONGEST_ROUTE);
    }
}

// A change concerns a group if it is near a place, or if a way through it could be about as short as the rest of the
// ribbon. That includes the ribbon itself.
static bool is_concerned(const Groups *groups, const Group *group, Box box) {
    for (uint32_t i = 0; i < group->members.count; i++) {
        const Member *member = member_in(groups, group, i);
        if (has_slot(member) && distance_to_box(metres_of(member->slot.place.at), box) < member->slot.pitch)
            return true;
    }
    if (group->stations.count == 0) return false;
    Ribbon ribbon = ribbon_of(groups, group);
    const Station *here = &ribbon.stations[nf_station_at(ribbon, nf_metres_at(ribbon, group->depth))];
    for (const Station *station = here; station < ribbon_end(ribbon); station++) {
        if (station->by_link) return true; // a link's cost does not tell how far it leads
    }
    return distance_to_box(metres_of(here->at.at), box) + distance_to_box(metres_of(ribbon_end(ribbon)->at.at), box) <=
           ribbon_end(ribbon)->metres - here->metres + 2.0 * group->radius;
}

void nf_groups_review(Groups *groups, const Box *changed) {
    for (uint32_t i = 0; i < groups->slots.count; i++) {
        Group *group = &groups->slots.items[i];
        if (!group->exists || group->activity == NFK_ACTIVITY_IDLE || group->needs_plan) continue;
        bool falls_short = group->activity == NFK_ACTIVITY_NO_PATH || group->activity == NFK_ACTIVITY_WAITING;
        if (falls_short || (changed ? is_concerned(groups, group, *changed) : group->stations.count > 0))
            outdate_plan(group);
    }
}
