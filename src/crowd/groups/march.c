// A march: looks where each member has got to, lets members whose ways cross exchange slots, sets the formation's pace,
// and sends each member on.
#include "crowd/groups/plan.h"
#include "crowd/groups/ribbon.h"
#include "crowd/groups/roster.h"
#include "nav/query/locate.h"
#include "nav/query/walk.h"

#define LOOK_SECONDS 1.6   // of walking, to the point that a member is sent to. It is longer than avoidance looks ahead
#define LOOK_PITCHES 2     // to that point, at least
#define ABREAST 4.2        // radii of room, in which two members can pass each other
#define CATCH_UP 0.8       // m/s that a member adds for each metre that it is behind its slot
#define HURRY 1.5          // times the group's speed, at which a member may catch up
#define PATIENCE 1.5       // times the formation's radius and two pitches: the lag at which the group has slowed fully
#define LEAST_PACE 0.05    // of its pace, to which a group slows
#define MOST_STRETCH 3     // metres of lane to a metre of path, at which a flank is waited for in a turn
#define HALTING 0.02       // of the group's speed, below which a member stands
#define STARTING 0.15      // and above which it walks on
#define EASING_SECONDS 0.6 // before its place, over which a member slows, so that it follows a moving goal smoothly
#define LEAST_EASED 0.3    // of the group's speed, to which it slows
#define RECALL_SECONDS 2   // for which a brain must have left a member alone, before the group takes it back
#define ON_PLACE 0.1       // metres
#define NEAR_PLACE 0.5     // metres: a member that is farther off is there only as nearly as the crowd allows
#define MAX_TRIES 3        // to get nearer to a place

typedef struct {
    const GroupStep *step;
    Group *group;
    Ribbon ribbon; // it has no stations once the group has formed up
    Marcher *marchers;
    double speed;     // of the group, in m/s; 0 if each member has its own
    double mean_left; // metres, of the members that walk to their places
} March;

static Member *member_at(const March *march, uint32_t index) {
    return member_in(march->step->groups, march->group, index);
}

static double look_ahead(const Member *member, const WalkerView *view) {
    return max_of(LOOK_SECONDS * view->speed,
                  LOOK_PITCHES * min_of(member->slot.pitch, 2 * view->radius + DEFAULT_SPACING));
}

// Puts a member on the ribbon at the nearest station. One that is off its lane joins that at a slant.
static void join_ribbon(const March *march, Member *member, const WalkerView *view) {
    uint32_t nearest = nf_nearest_station(march->ribbon, view->position);
    Vec2 unrolled = nf_unroll(march->ribbon, nearest, ground_of(view->position));
    double aside = fabs(unrolled.z - nf_slot_offset(march->ribbon, nearest, &member->slot));
    uint32_t target = nf_station_at(march->ribbon, unrolled.x + aside);
    if (member->target != NONE && target <= member->target) return;
    member->target = target;
    member->progress = unrolled.x;
}

// A member's progress is found by going back along its lane for the length of its route. That holds on any storey, over
// links, and when it has taken a way of its own.
static double progress_of(const March *march, const Member *member, double left) {
    const Station *stations = march->ribbon.stations;
    Vec2 point = nf_slot_point(march->ribbon, member->target, &member->slot);
    for (uint32_t i = member->target; i > 0; i--) {
        Vec2 before = nf_slot_point(march->ribbon, i - 1, &member->slot);
        double metres = stations[i].metres - stations[i - 1].metres;
        double lane = stations[i - 1].by_link ? metres : distance(before, point);
        if (left < lane) return stations[i].metres - metres * left / lane;
        left -= lane;
        point = before;
    }
    return -left;
}

static void follow_progress(const March *march, Member *member, const WalkerView *view) {
    if (member->target == NONE) {
        join_ribbon(march, member, view);
    } else if (view->command == COMMAND_SHORT) {
        member->status = NFK_MEMBER_FORMING; // the ribbon is shut to it, so it must find a way of its own
    } else if (view->command != COMMAND_NONE && view->command != COMMAND_PENDING) {
        double was = member->progress;
        member->progress = progress_of(march, member, view->left);
        if (member->progress < was - 2 * look_ahead(member, view))
            join_ribbon(march, member, view); // it was put elsewhere
    }
}

static void watch_busy_member(const March *march, Member *member, const WalkerView *view) {
    if (view->command == COMMAND_OVERRULED) {
        nf_member_stop_turning(march->step, view->agent);
        member->status = NFK_MEMBER_BUSY;
        member->count = 0;
    } else if (view->command == COMMAND_NONE &&
               member->count * march_seconds(&march->step->crowd->context) < RECALL_SECONDS) {
        member->count++;
    } else {
        member->status = march->ribbon.count > 0 ? NFK_MEMBER_MARCHING : NFK_MEMBER_FORMING;
        member->is_far = true;
        member->target = NONE;
        member->count = 0;
    }
}

static void observe(const March *march, Member *member, uint32_t agent, Marcher *marcher) {
    *marcher = (Marcher){.view = nf_member_view(march->step, agent)};
    if (member->status == NFK_MEMBER_DETACHED) return;
    bool can_walk = nf_member_can_walk(march->step, agent);
    bool has_places = march->group->activity == NFK_ACTIVITY_WALKING || march->group->activity == NFK_ACTIVITY_ARRIVED;
    if (can_walk && !has_slot(member) && has_places) outdate_plan(march->group); // it has respawned, say
    if (!can_walk && has_slot(member)) {
        nf_member_dismiss(march->step, agent);
        close_ranks(march->group);
    }
    if (!has_slot(member)) return;
    if (marcher->view.command == COMMAND_OVERRULED || member->status == NFK_MEMBER_BUSY)
        watch_busy_member(march, member, &marcher->view);
    if (is_on_ribbon(member)) follow_progress(march, member, &marcher->view);
}

// Finds how a member stands to its slot, or to its place.
static void compare_with_slot(const March *march, const Member *member, Marcher *marcher) {
    const Slot *slot = &member->slot;
    Ribbon ribbon = march->ribbon;
    bool is_free = marcher->view.command != COMMAND_AT_LINK && marcher->view.command != COMMAND_SHORT;
    if (member->status == NFK_MEMBER_FORMING || member->status == NFK_MEMBER_PLACED) {
        marcher->from = ground_of(marcher->view.position);
        marcher->to = metres_of(slot->place.at);
        marcher->league = is_free && ribbon.count > 0 ? (uint8_t)(1 + MAX_BANDS + slot->band) : 0;
    }
    if (!is_on_ribbon(member)) return;
    double depth = nf_slot_depth(ribbon, slot, march->group->depth);
    double metres = nf_metres_at(ribbon, depth);
    uint32_t station = nf_station_at(ribbon, metres);
    marcher->from = nf_unroll(ribbon, nf_station_at(ribbon, member->progress), ground_of(marcher->view.position));
    marcher->to = (Vec2){metres, nf_slot_offset(ribbon, station, slot)};
    marcher->lag = depth - nf_depth_at(ribbon, member->progress);
    marcher->league = is_free && !member->is_far ? (uint8_t)(1 + slot->band) : 0;

    uint32_t ahead = nf_station_at(ribbon, metres + look_ahead(member, &marcher->view));
    double along = ribbon.stations[ahead].metres - ribbon.stations[station].metres;
    double lane = distance(nf_slot_point(ribbon, station, slot), nf_slot_point(ribbon, ahead, slot));
    marcher->stretch = (along > 0 ? min_of(lane / along, MOST_STRETCH) : 1) / ribbon.stations[station].density;
}

static bool can_walk_to(const WalkerView *view, Point3 place) {
    NavLocation location = view->location;
    return nf_walk(view->mesh, &location, place.at) && is_on_storey(view->mesh, location, to_metres(place.y));
}

static void exchange_slots(const March *march, uint32_t first, uint32_t second) {
    uint32_t *roster = &march->step->groups->rosters.items[march->group->members.first];
    Member *a = member_at(march, first);
    Member *b = member_at(march, second);
    Marcher marcher = march->marchers[first];
    if (!is_on_ribbon(a)) {
        if (!can_walk_to(&marcher.view, b->slot.place) || !can_walk_to(&march->marchers[second].view, a->slot.place))
            return;
        a->status = b->status = NFK_MEMBER_FORMING;
    }
    Slot slot = a->slot;
    a->slot = b->slot;
    b->slot = slot;
    march->marchers[first] = march->marchers[second];
    march->marchers[second] = marcher;
    roster[first] = march->marchers[first].view.agent;
    roster[second] = marcher.view.agent;
    compare_with_slot(march, b, &march->marchers[first]);
    compare_with_slot(march, a, &march->marchers[second]);
}

static void untangle(const March *march) {
    const StepContext *context = &march->step->crowd->context;
    const Marcher *marchers = march->marchers;
    uint32_t round = (uint32_t)(context->number / march_period(context));
    for (PairScan scan = scan_pairs(march->group->members.count, round); next_pair(&scan);) {
        const Marcher *a = &marchers[scan.first];
        const Marcher *b = &marchers[scan.second];
        if (a->league != b->league || a->league == 0 || !ways_cross(a->from, b->from, a->to, b->to, 0)) continue;
        if (ways_cross(a->from, b->from, a->to, b->to, member_at(march, scan.first)->slot.pitch))
            exchange_slots(march, scan.first, scan.second);
    }
}

static void find_speed(March *march) {
    const GroupSettings *settings = &march->group->settings;
    double slowest = settings->speed > 0 ? settings->speed : HUGE_VAL;
    uint32_t forming = 0;
    for (uint32_t i = 0; i < march->group->members.count; i++) {
        const Member *member = member_at(march, i);
        const Marcher *marcher = &march->marchers[i];
        if (has_slot(member)) slowest = min_of(slowest, marcher->view.speed);
        if (member->status != NFK_MEMBER_FORMING || member->is_far) continue;
        march->mean_left += distance(marcher->from, marcher->to);
        forming++;
    }
    march->speed = settings->matches_speed && slowest < HUGE_VAL ? slowest : 0;
    march->mean_left /= forming > 0 ? forming : 1;
}

static double top_speed(const March *march, const WalkerView *view) {
    return min_of(view->speed, HURRY * march->speed);
}

// The formation moves as fast as its members can follow in gaps and turns, and the slower the farther any lags behind.
// Without matched speeds it keeps to the members' mean, only so that slots can be exchanged.
static void set_pace(const March *march) {
    Group *group = march->group;
    double pace = march->speed;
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
        if (lag > max_of(worst, 0.5) && march->speed > 0)
            group->awaited = handle_of(march->step->crowd->context.entities, marcher->view.agent);
        worst = max_of(worst, lag);
        lags += marcher->lag;
        count++;
    }
    group->pace = (float)(pace * max_of(1 - worst, LEAST_PACE));
    if (march->speed == 0 && count > 0) group->depth -= lags / count;
}

// The crowd must see a link or a narrow passage whole, to take turns there. So a member is sent well past any. Returns
// whether there is one.
static bool advance_target(const March *march, Member *member, const WalkerView *view) {
    Ribbon ribbon = march->ribbon;
    double look = look_ahead(member, view);
    double until = member->progress + look;
    bool is_in_narrows = false;
    uint32_t station = nf_station_at(ribbon, member->progress);
    for (; station + 1 < ribbon.count && (ribbon.stations[station].metres < until || station < member->target);
         station++) {
        if (ribbon.stations[station].room >= ABREAST * view->radius && ribbon.stations[station].room > 0) continue;
        until = max_of(until, ribbon.stations[station + 1].metres + look);
        is_in_narrows = true;
    }
    member->target = station;
    return is_in_narrows;
}

// Where a member's lane crosses its target station, on the member's own navmesh.
static Point3 target_point(const March *march, const Member *member, const WalkerView *view) {
    Point3 on_path = march->ribbon.stations[member->target].at;
    NavLocation location;
    if (!nf_locate(view->mesh, metres_of3(on_path), snap_reach(view->mesh->radius), &location)) return on_path;
    nf_walk_past_pillars(nf_ground_for(view->mesh, march->ribbon.width), &location,
                         nf_slot_point(march->ribbon, member->target, &member->slot));
    return point3_of(position_of(view->mesh, location));
}

// A member that is ahead slows gently, the more so in a large formation, where slots are far from where members start.
static double marching_speed(const March *march, const Member *member, const Marcher *marcher) {
    double behind = marcher->to.x - member->progress;
    double slowing = march->speed / (2.0 * member->slot.pitch + march->group->radius / 3.0);
    double speed = march->group->pace * marcher->stretch + behind * (behind > 0 ? CATCH_UP : slowing);
    return member->is_far ? clamp(speed, march->speed / 2, marcher->view.speed)
                          : min_of(speed, top_speed(march, &marcher->view));
}

// A member never waits in a narrow place, where it would be in everyone's way.
static void send_along_lane(const March *march, Member *member, const Marcher *marcher, bool is_in_narrows) {
    const WalkerView *view = &marcher->view;
    double speed = march->speed > 0 ? marching_speed(march, member, marcher) : march->group->settings.speed;
    if (is_in_narrows || view->command == COMMAND_AT_LINK) speed = max_of(speed, march->speed);
    if (march->speed > 0 && speed < (member->status == NFK_MEMBER_WAITING ? STARTING : HALTING) * march->speed) {
        nf_member_halt(march->step, view->agent);
        member->status = NFK_MEMBER_WAITING;
        return;
    }
    member->status = NFK_MEMBER_MARCHING;
    nf_member_send(march->step, view->agent, target_point(march, member, view), speed, true);
}

// Those with farther to go walk faster, so that the formation comes together at once.
static double forming_speed(const March *march, const Marcher *marcher, double left) {
    if (march->speed == 0) return march->group->settings.speed;
    double speed = march->speed * clamp(left / max_of(march->mean_left, ON_PLACE), 1 / HURRY, HURRY);
    if (left > march->group->radius + march->mean_left)
        speed = max_of(speed, march->group->settings.speed > 0 ? 0 : marcher->view.speed);
    return min_of(speed, max_of(left / EASING_SECONDS, LEAST_EASED * march->speed));
}

static void send_to_place(const March *march, Member *member, const Marcher *marcher) {
    const WalkerView *view = &marcher->view;
    double away = distance3(view->position, metres_of3(member->slot.place));
    bool was_sent = view->command != COMMAND_NONE && same_point3(member->sent, member->slot.place);
    if (!was_sent) member->count = 0;
    if (was_sent && !view->is_moving_on) {
        bool tries_again = member->status == NFK_MEMBER_FORMING && view->command == COMMAND_DONE && away > ON_PLACE &&
                           member->count < MAX_TRIES;
        member->status = tries_again ? NFK_MEMBER_FORMING : NFK_MEMBER_PLACED;
        member->count += tries_again;
        if (!tries_again) {
            if (away <= NEAR_PLACE || view->left == 0) nf_member_turn(march->step, view->agent);
            return;
        }
    }
    member->status = NFK_MEMBER_FORMING;
    nf_member_send(march->step, view->agent, member->slot.place,
                   forming_speed(march, marcher, was_sent ? max_of(view->left, away) : away), false);
}

static void command(const March *march, Member *member, const Marcher *marcher) {
    if (is_on_ribbon(member)) {
        bool is_in_narrows = advance_target(march, member, &marcher->view);
        bool is_at_end = member->target + 1 == march->ribbon.count;
        if (!is_at_end && march->ribbon.stations[member->target].metres < member->slot.forming_from) {
            send_along_lane(march, member, marcher, is_in_narrows);
            return;
        }
        member->status = NFK_MEMBER_FORMING;
    }
    if (has_slot(member) && member->status != NFK_MEMBER_BUSY) send_to_place(march, member, marcher);
}

// Once every member that has a slot is at its place, the ribbon is dropped and `arrived` is posted.
static void check_arrival(const March *march) {
    Group *group = march->group;
    uint32_t cause = group->is_split ? NFK_CAUSE_UNREACHABLE : NFK_CAUSE_NONE;
    uint32_t placed = 0;
    for (uint32_t i = 0; i < group->members.count; i++) {
        const Member *member = member_at(march, i);
        const Marcher *marcher = &march->marchers[i];
        if (!has_slot(member)) continue;
        bool is_kept_out = member->status == NFK_MEMBER_FORMING && marcher->view.command == COMMAND_STUCK &&
                           marcher->view.left < group->radius;
        if (member->status != NFK_MEMBER_PLACED && !is_kept_out) {
            if (placed > 0 && !group->awaited.id)
                group->awaited = handle_of(march->step->crowd->context.entities, marcher->view.agent);
            return;
        }
        placed++;
        if (marcher->view.command == COMMAND_SHORT) cause = NFK_CAUSE_UNREACHABLE;
        if (!cause && distance(marcher->from, marcher->to) > NEAR_PLACE) cause = NFK_CAUSE_CROWD;
    }
    if (placed == 0 || group->needs_plan) return;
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
        if (member->status == NFK_MEMBER_FORMING)
            sum += distance(ground_of(march->marchers[i].view.position), metres_of(member->slot.place.at));
    }
    if (count > 0) march->group->distance_left = (float)(sum / count);
}

bool nf_group_march(const GroupStep *step, Group *group) {
    GroupScratch *scratch = nf_group_scratch(step);
    uint32_t count = group->members.count;
    if (!scratch || !ARRAY_RESERVE(step->crowd->context.memory, &scratch->marchers, count)) return false;
    March march = {step, group, .marchers = scratch->marchers.items};
    if (group->stations.count > 0) march.ribbon = ribbon_of(step->groups, group);
    for (uint32_t i = 0; i < count; i++) {
        observe(&march, member_at(&march, i), agent_in(step->groups, group, i), &march.marchers[i]);
        compare_with_slot(&march, member_at(&march, i), &march.marchers[i]);
    }
    if (march.ribbon.count > 0) untangle(&march);
    find_speed(&march);
    set_pace(&march);
    for (uint32_t i = 0; i < count; i++) command(&march, member_at(&march, i), &march.marchers[i]);
    measure_distance_left(&march);
    check_arrival(&march);
    return true;
}
