#include "crowd/groups/plan.h"

#include <string.h>

#include "crowd/groups/ribbon.h"
#include "crowd/groups/roster.h"

#define BAND_RATIO 1.5    // of the largest radius in a band to the smallest
#define AISLE 2.3         // radii of the next smaller band
#define LOOSENESS 2       // times the usual pitch
#define EARLY_LEAVING 1.7 // times the usual distance from a lane to its place: about the flank's, when a line turns
#define MEMBER_WORK 8     // polygons of search that take as long as planning for a member

static int compare_recruits(const void *left, const void *right) {
    const WalkerView *a = &((const Recruit *)left)->view;
    const WalkerView *b = &((const Recruit *)right)->view;
    return a->radius != b->radius ? COMPARE(a->radius, b->radius) : COMPARE(a->agent, b->agent);
}

static bool is_recruit(const GroupStep *step, uint32_t agent) {
    return membership_of(step->groups, agent)->status != NFK_MEMBER_DETACHED && nf_member_can_walk(step, agent);
}

// Lists the members that are to have slots, from the smallest to the largest.
static bool recruit(Plan *plan) {
    GroupScratch *scratch = plan->scratch;
    uint32_t most = plan->group->members.count;
    if (!ARRAY_RESERVE(plan->memory, &scratch->recruits, most) || !ARRAY_RESIZE(plan->memory, &scratch->slots, most) ||
        !ARRAY_RESIZE(plan->memory, &scratch->final_slots, most) ||
        !ARRAY_RESIZE(plan->memory, &scratch->sources, most) || !ARRAY_RESIZE(plan->memory, &scratch->targets, most))
        return false;
    scratch->recruits.count = 0;
    for (uint32_t i = 0; i < most; i++) {
        uint32_t agent = agent_in(plan->step->groups, plan->group, i);
        if (!is_recruit(plan->step, agent)) continue;
        WalkerView view = nf_member_view(plan->step, agent);
        scratch->recruits.items[scratch->recruits.count++] = (Recruit){.view = view};
    }
    ARRAY_SORT(&scratch->recruits, compare_recruits);
    plan->work += (uint64_t)MEMBER_WORK * most;
    return true;
}

// Larger members leave aisles between them, so that a smaller one that has fallen behind them can get back to its band.
static void form_bands(Plan *plan) {
    const GroupSettings *settings = &plan->group->settings;
    const Recruit *recruits = plan->scratch->recruits.items;
    uint32_t most = settings->formation == NFK_FORMATION_CUSTOM ? 1 : MAX_BANDS;
    Band *band = NULL;
    for (uint32_t i = 0; i < plan->scratch->recruits.count; i++) {
        double radius = recruits[i].view.radius;
        if (!band || (radius > BAND_RATIO * recruits[band->range.first].view.radius && plan->band_count < most)) {
            band = &plan->bands[plan->band_count++];
            band->range.first = i;
        }
        band->range.count++;
        band->radius = radius;
        double gap = band == plan->bands ? settings->spacing : max_of(settings->spacing, AISLE * band[-1].radius);
        band->pitch = max_of(2 * radius + gap, LEAST_PITCH);
        if (settings->formation == NFK_FORMATION_LOOSE) band->pitch *= LOOSENESS;
    }
}

static double mean_x(const Matched *items, Range range) {
    double sum = 0;
    for (uint32_t i = range.first; i < range_end(range); i++) sum += items[i].at.x;
    return sum / range.count;
}

// The smallest go in front, unless the largest are well ahead already. So a group that turns about does not have to
// pass through itself.
static bool are_largest_ahead(const Plan *plan) {
    const Band *largest = &plan->bands[plan->band_count - 1];
    const Matched *sources = plan->scratch->sources.items;
    return mean_x(sources, largest->range) - mean_x(sources, plan->bands[0].range) > plan->bands[0].pitch;
}

static void match_bands(const Plan *plan) {
    for (const Band *band = plan->bands; band < plan->bands + plan->band_count; band++) {
        nf_match(&plan->scratch->sources.items[band->range.first], &plan->scratch->targets.items[band->range.first],
                 band->range.count);
    }
}

static Ribbon drafted_ribbon(const Plan *plan) {
    return (Ribbon){plan->scratch->stations.items, plan->scratch->stations.count, extent_of(plan->shape.across)};
}

// A lane's offset counts from the middle of the formation's width, where a custom formation's origin need not be.
static void lay_out_for_march(Plan *plan, bool largest_first) {
    Slot *slots = plan->scratch->slots.items;
    plan->shape = nf_plan_formation(plan, largest_first, slots);
    double middle = (plan->shape.across.low + plan->shape.across.high) / 2;
    for (uint32_t i = 0; i < plan->scratch->recruits.count; i++) slots[i].offset.z -= (float)middle;
}

// Gives each recruit a slot. Returns the depth at which the formation best fits the members as they stand.
static double assign_slots(Plan *plan) {
    GroupScratch *scratch = plan->scratch;
    Ribbon ribbon = drafted_ribbon(plan);
    double depths = 0;
    uint32_t near = 0;
    for (uint32_t i = 0; i < scratch->recruits.count; i++) {
        Recruit *recruit = &scratch->recruits.items[i];
        Vec2 unrolled =
            nf_unroll(ribbon, nf_nearest_station(ribbon, recruit->view.position), ground_of(recruit->view.position));
        scratch->sources.items[i] = (Matched){unrolled, i};
        depths += recruit->is_far ? 0 : nf_depth_at(ribbon, unrolled.x);
        near += !recruit->is_far;
    }
    if (are_largest_ahead(plan)) lay_out_for_march(plan, true);
    double middle = depths / near;
    for (uint32_t i = 0; i < scratch->recruits.count; i++)
        middle -= scratch->slots.items[i].offset.x / (double)scratch->recruits.count;
    for (uint32_t i = 0; i < scratch->recruits.count; i++) {
        const Slot *slot = &scratch->slots.items[i];
        double metres = nf_metres_at(ribbon, nf_slot_depth(ribbon, slot, middle));
        scratch->targets.items[i] = (Matched){{metres, nf_slot_offset(ribbon, nf_station_at(ribbon, metres), slot)}, i};
    }
    match_bands(plan);
    for (uint32_t i = 0; i < scratch->recruits.count; i++)
        scratch->holders.items[scratch->targets.items[i].index] = scratch->sources.items[i].index;
    return middle;
}

// On a move that is shorter than the formation is large, the members go straight to their places.
static bool is_short_move(const Plan *plan) {
    return ribbon_end(drafted_ribbon(plan))->metres < radius_of(plan->shape);
}

static Vec2 choose_facing(const Plan *plan) {
    const Group *group = plan->group;
    if (!is_zero(group->given_facing)) return widen(group->given_facing);
    if (is_short_move(plan) && !is_zero(group->facing)) return widen(group->facing);
    return heading_at(ribbon_end(drafted_ribbon(plan)));
}

// A point as the formation sees it from the ribbon's end: x ahead, and z to the left.
static Vec2 seen_from_goal(const Plan *plan, Vec2 point) {
    Vec2 away = sub(point, metres_of(ribbon_end(drafted_ribbon(plan))->at.at));
    return (Vec2){dot(away, plan->facing), cross(plan->facing, away)};
}

// Where the holder of a slot comes to its place from.
static Vec2 approach_of(const Plan *plan, uint32_t slot) {
    const GroupScratch *scratch = plan->scratch;
    if (is_short_move(plan)) return ground_of(scratch->recruits.items[scratch->holders.items[slot]].view.position);
    const Station *end = ribbon_end(drafted_ribbon(plan));
    return add(metres_of(end->at.at), rotate(widen(scratch->slots.items[slot].offset), heading_at(end)));
}

// The ranks leave the ribbon together, as the first comes to its end. If the places are not straight on from the lanes,
// they leave that much sooner.
static bool assign_places(Plan *plan) {
    GroupScratch *scratch = plan->scratch;
    uint32_t count = scratch->recruits.count;
    for (uint32_t i = 0; i < count; i++)
        scratch->sources.items[i] = (Matched){seen_from_goal(plan, approach_of(plan, i)), i};
    Shape shape = nf_plan_formation(plan, are_largest_ahead(plan), scratch->final_slots.items);
    if (!nf_plan_places(plan, shape, scratch->final_slots.items)) return false;
    for (uint32_t i = 0; i < count; i++)
        scratch->targets.items[i] =
            (Matched){seen_from_goal(plan, metres_of(scratch->final_slots.items[i].place.at)), i};
    match_bands(plan);
    double squares = 0;
    for (uint32_t i = 0; i < count; i++) {
        Matched from = scratch->sources.items[i];
        Matched to = scratch->targets.items[i];
        scratch->slots.items[from.index].place = scratch->final_slots.items[to.index].place;
        squares += dot(sub(from.at, to.at), sub(from.at, to.at));
    }
    double middle =
        ribbon_end(drafted_ribbon(plan))->metres - plan->shape.along.high - EARLY_LEAVING * sqrt(squares / count);
    for (Slot *slot = scratch->slots.items; slot < scratch->slots.items + count; slot++)
        slot->forming_from = is_short_move(plan) ? 0 : (float)max_of(middle + slot->offset.x, 0);
    return true;
}

// Posts `no_path` once for an order, and never after `arrived`. There must be room for the event.
static void set_activity(const Plan *plan, Group *group) {
    uint8_t was = group->activity;
    group->needs_plan = false;
    group->planned = plan->step->crowd->context.tick;
    if (was == NFK_ACTIVITY_ARRIVED) return;
    if (plan->awaits_tiles && was != NFK_ACTIVITY_NO_PATH) {
        group->activity = NFK_ACTIVITY_WAITING;
    } else if (plan->shortfall) {
        if (was != NFK_ACTIVITY_NO_PATH) nf_group_post(plan->step, group, NFK_EVENT_NO_PATH, plan->shortfall);
        group->activity = NFK_ACTIVITY_NO_PATH;
    } else {
        group->activity = NFK_ACTIVITY_WALKING;
    }
}

// Puts the roster in the order of the slots, and gives each member its own.
static void hand_out_slots(const Plan *plan, Group *group) {
    const GroupScratch *scratch = plan->scratch;
    uint32_t *roster = &plan->step->groups->rosters.items[group->members.first];
    uint32_t last = group->members.count;
    for (uint32_t i = last; i-- > 0;) {
        nf_member_stop_turning(plan->step, roster[i]);
        if (is_recruit(plan->step, roster[i])) continue;
        nf_member_dismiss(plan->step, roster[i]);
        roster[--last] = roster[i];
    }
    for (uint32_t i = 0; i < scratch->recruits.count; i++) {
        const Recruit *recruit = &scratch->recruits.items[scratch->holders.items[i]];
        Member *member = membership_of(plan->step->groups, recruit->view.agent);
        roster[i] = recruit->view.agent;
        member->slot = scratch->slots.items[i];
        member->is_far = recruit->is_far;
        member->target = NONE;
        if (member->status == NFK_MEMBER_BUSY) continue;
        member->status = NFK_MEMBER_MARCHING;
        member->count = 0;
    }
}

static bool draft_and_commit(Plan *plan, Group *group) {
    GroupScratch *scratch = plan->scratch;
    Groups *groups = plan->step->groups;
    if (!ARRAY_RESIZE(plan->memory, &scratch->holders, scratch->recruits.count) || !nf_plan_ribbon(plan)) return false;
    double depth = assign_slots(plan);
    plan->facing = choose_facing(plan);
    if (!assign_places(plan) || !nf_group_resize_stations(plan->memory, groups, group, scratch->stations.count))
        return false;
    memcpy(&groups->stations.items[group->stations.first], scratch->stations.items,
           scratch->stations.count * sizeof(Station));
    hand_out_slots(plan, group);
    group->facing = narrow(plan->facing);
    group->is_split = plan->is_split;
    group->width = (float)extent_of(plan->shape.across);
    group->radius = (float)radius_of(plan->shape);
    group->depth = depth;
    return true;
}

bool nf_group_plan(const GroupStep *step, Group *group, uint64_t *work) {
    StepContext *context = &step->crowd->context;
    Plan plan = {step, group, context->memory, nf_group_scratch(step),
                 .facing = unit_or(widen(group->facing), (Vec2){1, 0})};
    if (!plan.scratch || !ARRAY_MAKE_ROOM(plan.memory, context->events, 1) || !recruit(&plan)) return false;
    if (plan.scratch->recruits.count > 0) {
        form_bands(&plan);
        lay_out_for_march(&plan, false);
        if (!nf_plan_way(&plan)) return false;
    }
    if (plan.path.count > 0 && !draft_and_commit(&plan, group)) return false;
    if (plan.path.count == 0) nf_group_dismiss(step, group);
    set_activity(&plan, group);
    *work += plan.work;
    return true;
}
