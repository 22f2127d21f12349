// Finds what each member of a group is doing, and how far it has got.
#include "crowd/groups/march.h"
#include "crowd/groups/roster.h"

#define MOST_STRETCH 3   // metres of lane to a metre of path, at which a flank is waited for in a turn
#define RECALL_SECONDS 2 // for which a brain must have left a member alone, before the group takes it back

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
        if (member->progress < was - 2 * look_ahead(march, view))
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

// A member may have died or respawned, or the game may have changed its definition.
static void check_slot(const March *march, const Member *member, const WalkerView *view) {
    Group *group = march->group;
    bool stays_put = group->activity == NFK_ACTIVITY_NO_PATH && !group->settings.or_nearest;
    if (!nf_member_can_walk(march->step, view->agent)) {
        if (has_slot(member)) close_ranks(group);
        nf_member_dismiss(march->step, view->agent);
    } else if (has_slot(member) ? is_on_ribbon(member) && (float)(2 * view->radius) > member->slot.pitch : !stays_put) {
        outdate_plan(group);
    }
}

void nf_march_observe(const March *march, uint32_t index) {
    Member *member = member_at(march, index);
    Marcher *marcher = &march->marchers[index];
    if (member->status != NFK_MEMBER_DETACHED) check_slot(march, member, &marcher->view);
    if (!has_slot(member)) return;
    if (marcher->view.command == COMMAND_OVERRULED || member->status == NFK_MEMBER_BUSY)
        watch_busy_member(march, member, &marcher->view);
    if (is_on_ribbon(member)) follow_progress(march, member, &marcher->view);
    nf_march_compare(march, member, marcher);
}

void nf_march_compare(const March *march, const Member *member, Marcher *marcher) {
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

    uint32_t ahead = nf_station_at(ribbon, metres + look_ahead(march, &marcher->view));
    double along = ribbon.stations[ahead].metres - ribbon.stations[station].metres;
    double lane = distance(nf_slot_point(ribbon, station, slot), nf_slot_point(ribbon, ahead, slot));
    marcher->stretch = (along > 0 ? min_of(lane / along, MOST_STRETCH) : 1) / ribbon.stations[station].density;
}
