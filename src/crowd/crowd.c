// Orders, and the events that report how they ended.
#include "crowd/crowd.h"

static void forget_route(Crowd *crowd, uint32_t slot) {
    Walker *walker = &crowd->walkers.items[slot];
    nf_route_clear(&crowd->routes, &walker->route);
    walker->planning.need = NEED_NOTHING;
    walker->planning.doubt = DOUBT_NONE;
    walker->planning.sketch_left = 0;
    walker->planning.need_is_hard = walker->planning.doubt_is_hard = false;
    walker->claim = (PassageClaim){0};
    walker->rest = (RestPlace){0};
    walker->progress.is_blocked = walker->planning.avoids_blockers = false;
    walker->progress.bypasses = 0;
    if (crowd->request.slot == slot) crowd->request.active = false;
}

// An agent keeps to its old route until the new one comes, and its search is left to finish, so that a game may repeat
// an order in every frame.
void nf_crowd_send(Crowd *crowd, uint32_t slot, Command command) {
    Vec3 goal = command.goal;
    nfk_agent leader = command.leader;
    Walker *walker = &crowd->walkers.items[slot];
    NF_ASSERT(walker->mover != NFK_MOVER_PLAYER);
    if (walker->rest.status != REST_NONE) forget_route(crowd, slot);
    bool same_goal =
        leader.id == walker->order.leader.id && (leader.id || same_point3(point3_of(goal), walker->order.goal));
    bool pursued = walker->route.ahead != NONE || walker->activity == NFK_ACTIVITY_PLANNING;
    walker->order.speed = command.speed;
    walker->order.is_quiet = command.is_quiet;
    walker->order.passes = command.passes;
    if (same_goal && pursued) return;
    walker->order.goal = point3_of(goal);
    walker->order.leader = leader;
    note_new_goal(walker);
    walker->order.falls_short = SHORT_OF_NOTHING;
    walker->activity = NFK_ACTIVITY_PLANNING;
    walker->progress.stalled_steps = 0;
}

void nf_crowd_stop(Crowd *crowd, uint32_t slot) {
    forget_route(crowd, slot);
    if (awaits_ground(&crowd->walkers.items[slot])) crowd->walkers.items[slot].order.falls_short = SHORT_OF_NOTHING;
    crowd->walkers.items[slot].order.leader = (nfk_agent){0};
    crowd->walkers.items[slot].activity = NFK_ACTIVITY_IDLE;
}

void nf_crowd_look(Crowd *crowd, uint32_t slot, Vec2 direction) {
    crowd->walkers.items[slot].look = narrow(direction);
}

void nf_crowd_root(Crowd *crowd, uint32_t slot, bool is_rooted) {
    crowd->walkers.items[slot].rooted = is_rooted;
}

void nf_crowd_halt(Crowd *crowd, uint32_t slot, Vec2 facing) {
    crowd->walkers.items[slot].avoidance.velocity = (Vec2f){0};
    crowd->walkers.items[slot].avoidance.facing = narrow(facing);
}

void nf_crowd_seek_ground(Crowd *crowd, uint32_t slot) {
    if (is_stranded(&crowd->walkers.items[slot])) crowd->walkers.items[slot].planning.need = NEED_PATH;
}

void nf_crowd_relocate(Crowd *crowd, uint32_t slot, uint32_t mesh, NavLocation location) {
    Walker *walker = &crowd->walkers.items[slot];
    bool has_route = walker->route.ahead != NONE && !is_returning(walker);
    bool pursued = has_route || walker->activity == NFK_ACTIVITY_PLANNING || walker->order.leader.id;
    forget_route(crowd, slot);
    walker->mesh = mesh;
    walker->location = location;
    walker->stranded_by = NFK_CAUSE_NONE;
    walker->link_state = LINK_STATE_NONE;
    walker->progress.stalled_steps = 0;
    if (mesh == NONE) set_pending_event(walker, 0, NFK_CAUSE_NONE); // off the mesh, no order can end
    if (!pursued) return;
    walker->planning.need = NEED_PATH;
    walker->activity = NFK_ACTIVITY_PLANNING;
}

// Acts on a walker's pending event and clears it. Returns whether the game is to see the event.
static bool settle_event(Crowd *crowd, uint32_t slot) {
    Walker *walker = &crowd->walkers.items[slot];
    NF_ASSERT(walker->event != 0);
    bool arrived = walker->event == NFK_EVENT_ARRIVED;
    bool is_quiet = walker->order.is_quiet && walker->event != NFK_EVENT_STUCK;
    if (walker->cause == NFK_CAUSE_LEADER_GONE) nf_crowd_stop(crowd, slot);
    if (arrived && is_returning(walker)) {
        RestPlace rest = walker->rest;
        forget_route(crowd, slot);
        walker->rest = (RestPlace){rest.place, rest.tries, REST_DISPLACED};
        walker->progress.stalled_steps = 0;
        is_quiet = true;
    } else if (arrived) {
        forget_route(crowd, slot);
        walker->activity = walker->order.falls_short ? NFK_ACTIVITY_NO_PATH : NFK_ACTIVITY_ARRIVED;
        if (awaits_ground(walker)) walker->activity = NFK_ACTIVITY_PLANNING;
        walker->progress.stalled_steps = 0;
    }
    set_pending_event(walker, 0, NFK_CAUSE_NONE);
    return !is_quiet && !(arrived && walker->order.falls_short);
}

// Parallel phases cannot post events, so they leave them in the walkers. Without memory, an event waits there for the
// next step.
void nf_crowd_post_events(CrowdStep *step) {
    StepContext *context = &step->context;
    for (uint32_t slot = 0; slot < step->crowd->walkers.count; slot++) {
        const Walker *walker = &step->crowd->walkers.items[slot];
        if (!walker->event || !context->entities->bodies.items[slot].exists) continue;
        if (!ARRAY_MAKE_ROOM(context->memory, context->events, 1)) {
            context->out_of_memory = true;
            return;
        }
        Event event = {.type = walker->event,
                       .cause = walker->cause,
                       .other = walker->cause == NFK_CAUSE_BLOCKED ? walker->progress.awaited : walker->order.leader};
        if (settle_event(step->crowd, slot)) nf_post_event(context, slot, event);
    }
}
