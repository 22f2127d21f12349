// Sends each member of a group on: to a point ahead on its lane, or to its place.
#include "crowd/groups/clearance.h"
#include "crowd/groups/march.h"
#include "nav/query/locate.h"

#define ABREAST 4.2        // radii of room, in which two members can pass each other
#define CATCH_UP 0.8       // m/s that a member adds for each metre that it is behind its slot
#define HALTING 0.02       // of the group's speed, below which a member stands
#define STARTING 0.15      // and above which it walks on
#define EASING_SECONDS 0.6 // before its place, over which a member slows, so that it follows a moving goal smoothly
#define LEAST_EASED 0.3    // of the group's speed, to which it slows
#define ON_PLACE 0.1       // metres
#define STRAYED 4.0        // pitches from its place
#define MAX_TRIES 3        // to get nearer to a place

// The crowd must see a link or a narrow passage whole, to take turns there. So a member is sent well past any. Returns
// whether there is one.
static bool advance_target(const March *march, Member *member, const WalkerView *view) {
    Ribbon ribbon = march->ribbon;
    double look = look_ahead(march, view);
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

// Members with farther to go walk faster, so that the formation comes together at once.
static double forming_speed(const March *march, const Member *member, const WalkerView *view, double left) {
    if (march->speed == 0) return march->group->settings.speed;
    double matched = march->speed * clamp(left / max_of(march->mean_left, ON_PLACE), 1 / HURRY, HURRY);
    return min_of(member->is_far ? view->speed : matched, max_of(left / EASING_SECONDS, LEAST_EASED * march->speed));
}

// In a throng, an order may end a little short of its goal. So a member has a few tries to get onto its place. Once it
// is placed, the crowd brings it back from a shove, and the group only from much farther away.
static void send_to_place(const March *march, Member *member, const WalkerView *view) {
    double away = distance3(view->position, metres_of3(member->slot.place));
    bool was_sent = view->command != COMMAND_NONE && same_point3(member->sent, member->slot.place);
    bool has_ended = was_sent && !view->is_moving_on;
    double enough = member->status == NFK_MEMBER_PLACED ? STRAYED * member->slot.pitch : ON_PLACE;
    if (has_ended && (away <= enough || view->command == COMMAND_SHORT || member->count >= MAX_TRIES)) {
        if (away <= ON_PLACE) member->count = 0;
        member->status = NFK_MEMBER_PLACED;
        if (view->left == 0) nf_member_turn(march->step, view->agent); // and not while it walks back after a shove
        return;
    }
    member->count = was_sent ? (uint8_t)(member->count + has_ended) : 0;
    member->status = NFK_MEMBER_FORMING;
    double speed = forming_speed(march, member, view, way_to_place(member, view));
    nf_member_send(march->step, view->agent, member->slot.place, speed, false);
}

void nf_march_command(const March *march, uint32_t index) {
    Member *member = member_at(march, index);
    const Marcher *marcher = &march->marchers[index];
    if (is_on_ribbon(member)) {
        bool is_in_narrows = advance_target(march, member, &marcher->view);
        bool is_at_end = member->target + 1 == march->ribbon.count;
        if (!is_at_end && march->ribbon.stations[member->target].metres < member->slot.forming_from) {
            send_along_lane(march, member, marcher, is_in_narrows);
            return;
        }
        member->status = NFK_MEMBER_FORMING;
    }
    if (has_slot(member) && member->status != NFK_MEMBER_BUSY) send_to_place(march, member, &marcher->view);
}
