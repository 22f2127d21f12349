#include "crowd/groups/march.h"

#include "crowd/groups/plan.h"
#include "crowd/groups/roster.h"
#include "nav/query/walk.h"

#define PATIENCE 1.5    // times the formation's radius and two pitches: the lag at which the group has slowed fully
#define NOTABLE_LAG 0.5 // of that, from which the group names the member that it waits for
#define LEAST_PACE 0.3  // of its pace, to which a group slows. Groups that crawled through each other would never part
#define LINK_PACE 0.05  // the same while members are at a link, which may be far slower than any walk

static bool can_walk_to(const WalkerView *view, Point3 place) {
    NavLocation location = view->location;
    return nf_walk(view->mesh, &location, place.at) && is_on_storey(view->mesh, location, to_metres(place.y));
}

static void exchange_slots(const March *march, uint32_t first, uint32_t second) {
    uint32_t *roster = &march->step->groups->rosters.items[march->group->members.first];
    Member *a = member_at(march, first);
    Member *b = member_at(march, second);
    Marcher marcher = march->marchers[first];
    if (!is_on_ribbon(a)) a->status = b->status = NFK_MEMBER_FORMING;
    Slot slot = a->slot;
    a->slot = b->slot;
    b->slot = slot;
    march->marchers[first] = march->marchers[second];
    march->marchers[second] = marcher;
    roster[first] = march->marchers[first].view.agent;
    roster[second] = marcher.view.agent;
    nf_march_compare(march, b, &march->marchers[first]);
    nf_march_compare(march, a, &march->marchers[second]);
}

static void untangle(const March *march) {
    const StepContext *context = &march->step->crowd->context;
    const Marcher *marchers = march->marchers;
    uint32_t round = (uint32_t)(context->number / march_period(context));
    for (PairScan scan = scan_pairs(march->group->members.count, round); next_pair(&scan);) {
        const Marcher *a = &marchers[scan.first];
        const Marcher *b = &marchers[scan.second];
        if (a->league != b->league || a->league == 0 || !ways_cross(a->from, b->from, a->to, b->to, 0)) continue;
        const Slot *slot = &member_at(march, scan.first)->slot;
        bool are_in_reach =
            is_on_ribbon(member_at(march, scan.first)) ||
            (can_walk_to(&a->view, member_at(march, scan.second)->slot.place) && can_walk_to(&b->view, slot->place));
        if (ways_cross(a->from, b->from, a->to, b->to, slot->pitch) && are_in_reach)
            exchange_slots(march, scan.first, scan.second);
    }
}

// A member whose place lies beyond a fellow in a corridor takes the fellow's place, and the fellow walks on to its own.
static void relay(const March *march) {
    uint32_t count = march->group->members.count;
    for (uint32_t i = 0; i < count; i++) {
        const Marcher *a = &march->marchers[i];
        for (uint32_t j = 0; j < count && a->view.opponent != NONE && a->league != 0; j++) {
            const Marcher *b = &march->marchers[j];
            if (b->view.agent != a->view.opponent || b->league != a->league) continue;
            if (a->view.left > distance(a->from, b->from) + b->view.radius) exchange_slots(march, i, j);
            march->marchers[i].view.opponent = march->marchers[j].view.opponent = NONE;
        }
    }
}

static double matched_speed(const March *march) {
    const GroupSettings *settings = &march->group->settings;
    double slowest = settings->speed > 0 ? settings->speed : NFK_MAX_SPEED;
    for (uint32_t i = 0; i < march->group->members.count; i++) {
        double speed = march->marchers[i].view.speed;
        if (has_slot(member_at(march, i)) && speed > 0) slowest = min_of(slowest, speed);
    }
    return settings->matches_speed ? slowest : 0;
}

static double mean_way_to_places(const March *march) {
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < march->group->members.count; i++) {
        const Member *member = member_at(march, i);
        if (member->status != NFK_MEMBER_FORMING || member->is_far) continue;
        sum += way_to_place(member, &march->marchers[i].view);
        count++;
    }
    return count > 0 ? sum / count : 0;
}

// The formation moves as fast as its members can follow in gaps and turns, and the slower the farther any lags behind.
// Without matched speeds it keeps to the members' mean, only so that slots can be exchanged.
static void set_pace(const March *march) {
    Group *group = march->group;
    double pace = march->speed;
    double least = LEAST_PACE;
    double worst = 0;
    double lags = 0;
    uint32_t count = 0;
    group->awaited = (nfk_agent){0};
    for (uint32_t i = 0; i < group->members.count; i++) {
        Member *member = member_at(march, i);
        const Marcher *marcher = &march->marchers[i];
        if (!is_on_ribbon(member) || marcher->view.command == COMMAND_STUCK) continue;
        double lag = marcher->lag / (PATIENCE * (group->radius + 2.0 * member->slot.pitch));
        member->is_far = member->is_far && fabs(marcher->lag) > 2.0 * member->slot.pitch;
        if (member->is_far) continue;
        if (pace * marcher->stretch > top_speed(march, &marcher->view))
            pace = top_speed(march, &marcher->view) / marcher->stretch;
        if (lag > max_of(worst, NOTABLE_LAG) && march->speed > 0)
            group->awaited = handle_of(march->step->crowd->context.entities, marcher->view.agent);
        if (marcher->view.command == COMMAND_AT_LINK) least = LINK_PACE;
        worst = max_of(worst, lag);
        lags += marcher->lag;
        count++;
    }
    group->pace = march->ribbon.count > 0 ? (float)(pace * max_of(1 - worst, least)) : 0;
    if (march->speed == 0 && count > 0)
        group->depth = clamp(group->depth - lags / count, -LONGEST_ROUTE, LONGEST_ROUTE);
}

// Once every member that has a slot is at its place, or stuck near it, the ribbon is dropped and `arrived` is posted.
static void check_arrival(const March *march) {
    Group *group = march->group;
    uint32_t cause = group->is_split ? NFK_CAUSE_UNREACHABLE : NFK_CAUSE_NONE;
    uint32_t placed = 0;
    uint32_t missing = NONE;
    for (uint32_t i = 0; i < group->members.count; i++) {
        const Member *member = member_at(march, i);
        const Marcher *marcher = &march->marchers[i];
        if (!has_slot(member)) continue;
        bool is_kept_out = member->status == NFK_MEMBER_FORMING && marcher->view.command == COMMAND_STUCK &&
                           marcher->view.left < group->radius;
        if (member->status != NFK_MEMBER_PLACED && !is_kept_out) {
            missing = marcher->view.agent;
            continue;
        }
        placed++;
        if (marcher->view.command == COMMAND_SHORT) cause = NFK_CAUSE_UNREACHABLE;
        if (!cause && distance(marcher->from, marcher->to) > NEAR_PLACE) cause = NFK_CAUSE_CROWD;
    }
    if (placed > 0 && missing != NONE) group->awaited = handle_of(march->step->crowd->context.entities, missing);
    if (placed == 0 || missing != NONE || group->needs_plan) return;
    if (group->activity == NFK_ACTIVITY_WALKING) {
        if (!nf_group_post(march->step, group, NFK_EVENT_ARRIVED, cause)) return;
        group->activity = NFK_ACTIVITY_ARRIVED;
    }
    group->stations.count = 0;
    group->awaited = (nfk_agent){0};
    group->pace = group->distance_left = 0;
}

// The mean of what the members that are with the group have left.
static void measure_distance_left(const March *march) {
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < march->group->members.count; i++) {
        const Member *member = member_at(march, i);
        if (!has_slot(member) || member->status == NFK_MEMBER_BUSY) continue;
        count++;
        if (is_on_ribbon(member))
            sum += max_of(ribbon_end(march->ribbon)->metres + member->slot.offset.x - member->progress, 0);
        if (member->status == NFK_MEMBER_FORMING) sum += way_to_place(member, &march->marchers[i].view);
    }
    if (count > 0) march->group->distance_left = (float)(sum / count);
}

bool nf_group_march(const GroupStep *step, Group *group) {
    GroupScratch *scratch = nf_group_scratch(step);
    uint32_t count = group->members.count;
    if (!scratch || !ARRAY_RESERVE(step->crowd->context.memory, &scratch->marchers, count)) return false;
    March march = {step, group, .marchers = scratch->marchers.items};
    if (group->stations.count > 0) march.ribbon = ribbon_of(step->groups, group);
    for (uint32_t i = 0; i < count; i++)
        march.marchers[i] = (Marcher){.view = nf_member_view(step, agent_in(step->groups, group, i))};
    march.speed = matched_speed(&march);
    for (uint32_t i = 0; i < count; i++) nf_march_observe(&march, i);
    if (march.ribbon.count > 0) untangle(&march);
    relay(&march);
    march.mean_left = mean_way_to_places(&march);
    set_pace(&march);
    for (uint32_t i = 0; i < count; i++) nf_march_command(&march, i);
    measure_distance_left(&march);
    check_arrival(&march);
    return true;
}
