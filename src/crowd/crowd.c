// Orders, and the events that report how they ended.
#include "crowd/crowd.h"
#include "base/sort.h"
#include "crowd/follow/rest.h"
#include "crowd/sleep.h"

#define SMALL_MOVE 1.0  // metres that a goal may move and still be the same order,
#define SMALL_SHARE 0.1 // or this share of the way that is left

static void forget_route(Crowd *crowd, uint32_t slot) {
    Walker *walker = &crowd->walkers.items[slot];
    wake(crowd, slot);
    abandon_route(&walker->route);
    walker->planning = (Planning){.snap = walker->planning.snap};
    walker->progress = (Progress){0};
    walker->claim = (PassageClaim){0};
    walker->rest = (RestPlace){0};
    walker->flow = (Flow){0};
    if (walker->duty.kind != DUTY_MAKE_WAY) walker->duty = (Duty){0};
    if (crowd->request.slot == slot) crowd->request.active = false;
}

// An order that is given again after it has ended ends again at once, so that the agent keeps its place in the crowd.
static bool is_fulfilled(const Walker *walker, Command command) {
    bool stays = walker->rest.status == REST_HOME || (walker->order.is_crowded_out && walker->rest.status == REST_NONE);
    return stays && walker->activity == NFK_ACTIVITY_ARRIVED && !command.is_quiet && !walker->order.is_quiet &&
           !command.leader.id && !walker->order.leader.id && walker->mover == NFK_MOVER_NAVFOLK &&
           walker->planning.snap == 0 && same_point3(point3_of(command.goal), walker->order.goal);
}

static void drop_pending_arrival(Walker *walker) {
    if (walker->event == NFK_EVENT_ARRIVED) set_pending_event(walker, 0, NFK_CAUSE_NONE);
}

// An agent keeps to its old route until the new one comes, and its search is left to finish. A goal that has moved only
// a little is still the same order, so the agent keeps its progress, its turn and its way round any blockers.
void nf_crowd_send(Crowd *crowd, uint32_t slot, Command command) {
    Walker *walker = &crowd->walkers.items[slot];
    Order *order = &walker->order;
    NF_ASSERT(walker->mover != NFK_MOVER_PLAYER);
    wake(crowd, slot);
    if (is_fulfilled(walker, command)) {
        set_pending_event(walker, NFK_EVENT_ARRIVED, order->is_crowded_out ? NFK_CAUSE_CROWD : NFK_CAUSE_NONE);
        return;
    }
    drop_pending_arrival(walker);
    if (walker->rest.status != REST_NONE || walker->rest.tries > 0) forget_route(crowd, slot);
    Point3 goal = point3_of(command.goal);
    double moved = command.leader.id ? 0 : distance3(metres_of3(goal), goal_of(walker));
    bool is_same = has_order(walker) && command.leader.id == order->leader.id;
    order->speed = command.speed;
    order->is_quiet = command.is_quiet;
    order->passes = command.passes;
    order->is_crowded_out = false;
    if (is_same && moved == 0) return;
    order->goal = goal;
    order->leader = command.leader;
    bool goes_on = is_same && walker->route.ahead != NONE && !order->falls_short;
    if (goes_on && moved <= max_of(SMALL_MOVE, SMALL_SHARE * distance_left(walker))) {
        note_drift(walker, moved);
        return;
    }
    if (walker->planning.need != NEED_BYPASS) note_new_goal(walker);
    order->falls_short = SHORT_OF_NOTHING;
    walker->activity = NFK_ACTIVITY_PLANNING;
    walker->planning.is_chosen = walker->progress.may_settle = false;
    if (walker->duty.kind != DUTY_MAKE_WAY) walker->duty = (Duty){0};
    if (!is_blocked(walker)) walker->progress.hindrance = HINDRANCE_NONE;
    walker->planning.choices = 0;
    if (!walker->order.passes || !is_hindered(walker)) walker->progress.borrowed_priority = 0;
    if (!is_blocked(walker)) excuse_wait(walker);
}

void nf_crowd_stop(Crowd *crowd, uint32_t slot) {
    Walker *walker = &crowd->walkers.items[slot];
    drop_pending_arrival(walker);
    forget_route(crowd, slot);
    if (awaits_ground(walker)) walker->order.falls_short = SHORT_OF_NOTHING;
    walker->order.leader = (nfk_agent){0};
    walker->order.speed = 0;
    walker->order.passes = walker->order.is_crowded_out = false;
    walker->activity = NFK_ACTIVITY_IDLE;
}

void nf_crowd_look(Crowd *crowd, uint32_t slot, Vec2 direction) {
    Vec2f *look = &crowd->walkers.items[slot].look;
    if (look->x != (float)direction.x || look->z != (float)direction.z) wake(crowd, slot);
    *look = narrow(direction);
}

void nf_crowd_root(Crowd *crowd, uint32_t slot, bool is_rooted) {
    if (crowd->walkers.items[slot].rooted != is_rooted) wake(crowd, slot);
    crowd->walkers.items[slot].rooted = is_rooted;
}

void nf_crowd_halt(Crowd *crowd, uint32_t slot, Vec2 facing) {
    wake(crowd, slot);
    crowd->walkers.items[slot].avoidance = (Avoidance){.facing = narrow(facing), .calm_steps = LONG_CALM};
    crowd->walkers.items[slot].duty = (Duty){0};
    crowd->walkers.items[slot].nap = (Nap){0};
}

void nf_crowd_seek_ground(Crowd *crowd, uint32_t slot) {
    wake(crowd, slot);
    if (is_stranded(&crowd->walkers.items[slot])) crowd->walkers.items[slot].planning.need = NEED_PATH;
}

void nf_crowd_relocate(Crowd *crowd, uint32_t slot, uint32_t mesh, NavLocation location) {
    Walker *walker = &crowd->walkers.items[slot];
    bool pursued = has_order(walker) || walker->order.leader.id;
    forget_route(crowd, slot);
    walker->mesh = mesh;
    walker->location = location;
    walker->stranded_by = NFK_CAUSE_NONE;
    walker->link_state = LINK_STATE_NONE;
    walker->avoidance.shove = (Vec2f){0};
    walker->avoidance.calm_steps = LONG_CALM;
    walker->duty = (Duty){0};
    walker->order.is_crowded_out = false;
    if (mesh == NONE) set_pending_event(walker, 0, NFK_CAUSE_NONE); // off the mesh, no order can end
    if (!pursued) return;
    walker->planning.need = NEED_PATH;
    walker->activity = NFK_ACTIVITY_PLANNING;
}

static void end_walk(Crowd *crowd, uint32_t slot) {
    Walker *walker = &crowd->walkers.items[slot];
    bool is_short = walker->cause == NFK_CAUSE_CROWD;
    bool stops_short = walker->rest.status != REST_RETURNING && !walker->order.is_quiet &&
                       move_settings_of(crowd, walker)->stop_distance > 0;
    RestPlace rest = nf_rest_after_walk(walker, is_short || stops_short);
    if (walker->rest.status != REST_RETURNING) walker->order.is_crowded_out = is_short;
    if (is_returning(walker)) {
        walker->avoidance.calm_steps = 1; // so that it waits before it tries again
    } else {
        walker->activity = walker->order.falls_short ? NFK_ACTIVITY_NO_PATH : NFK_ACTIVITY_ARRIVED;
        if (awaits_ground(walker)) walker->activity = NFK_ACTIVITY_PLANNING;
    }
    forget_route(crowd, slot);
    if (walker->activity != NFK_ACTIVITY_PLANNING) walker->rest = rest;
}

// Acts on a walker's pending event and clears it. Returns whether the game is to see the event.
static bool settle_event(Crowd *crowd, uint32_t slot) {
    Walker *walker = &crowd->walkers.items[slot];
    NF_ASSERT(walker->event != 0);
    bool arrived = walker->event == NFK_EVENT_ARRIVED;
    bool is_quiet = (walker->order.is_quiet && walker->event != NFK_EVENT_STUCK) ||
                    (arrived && (is_returning(walker) || walker->order.falls_short));
    if (walker->cause == NFK_CAUSE_LEADER_GONE) nf_crowd_stop(crowd, slot);
    if (arrived && (walker->activity != NFK_ACTIVITY_ARRIVED || is_returning(walker))) end_walk(crowd, slot);
    set_pending_event(walker, 0, NFK_CAUSE_NONE);
    return !is_quiet;
}

// Without memory, an event waits in its walker for the next step.
static void post_event(CrowdStep *step, uint32_t slot) {
    StepContext *context = &step->context;
    const Walker *walker = &step->crowd->walkers.items[slot];
    if (!ARRAY_MAKE_ROOM(context->memory, context->events, 1)) {
        context->out_of_memory = true;
        return;
    }
    Event event = {.type = walker->event,
                   .cause = walker->cause,
                   .other = walker->cause == NFK_CAUSE_BLOCKED ? walker->progress.awaited : walker->order.leader};
    if (settle_event(step->crowd, slot)) nf_post_event(context, slot, event);
}

static int compare_slots(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

// Parallel phases cannot post events, so they leave them in the walkers. This is the last use of `step->awake`.
void nf_crowd_post_events(CrowdStep *step) {
    uint32_t *slots = step->awake.eventful;
    uint32_t count = 0;
    for (uint32_t i = 0; i < step->awake.eventful_count; i++) {
        if (step->crowd->walkers.items[slots[i]].event) slots[count++] = slots[i];
    }
    nf_sort(slots, count, sizeof *slots, compare_slots);
    for (uint32_t i = 0; i < count; i++) post_event(step, slots[i]);
    nf_arena_give_back(step->context.arena, step->awake.slots);
}
