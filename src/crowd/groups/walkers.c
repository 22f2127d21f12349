#include "crowd/groups/walkers.h"

#include "crowd/commands.h"

#define ALIGNED 0.9999 // the cosine of an angle that is too small to turn by

static const Walker *walker_of(const GroupStep *step, uint32_t agent) {
    return &step->crowd->crowd->walkers.items[agent];
}

static const Body *body_of(const GroupStep *step, uint32_t agent) {
    return &step->crowd->context.entities->bodies.items[agent];
}

bool nf_member_can_walk(const GroupStep *step, uint32_t agent) {
    const Walker *walker = walker_of(step, agent);
    return !body_of(step, agent)->dead && walker->mover != NFK_MOVER_PLAYER && walker->speed > 0;
}

static bool is_moving_on(const Walker *walker) {
    return walker->activity == NFK_ACTIVITY_PLANNING || walker->activity == NFK_ACTIVITY_WALKING ||
           walker->activity == NFK_ACTIVITY_STUCK;
}

static bool has_groups_order(const GroupStep *step, uint32_t agent) {
    const Walker *walker = walker_of(step, agent);
    return walker->activity != NFK_ACTIVITY_IDLE && walker->order.is_quiet &&
           same_point3(point3_of(goal_of(walker)), membership_of(step->groups, agent)->sent);
}

// A game's order that is older than the group's gives way to that. A newer one has detached the member.
static CommandState command_state(const GroupStep *step, uint32_t agent) {
    const Walker *walker = walker_of(step, agent);
    if (walker->held || walker->rooted || is_stranded(walker)) return COMMAND_OVERRULED;
    if (!has_groups_order(step, agent))
        return walker->order.is_quiet && is_moving_on(walker) ? COMMAND_OVERRULED : COMMAND_NONE;
    if (walker->order.falls_short) return COMMAND_SHORT;
    if (walker->activity == NFK_ACTIVITY_PLANNING) return COMMAND_PENDING;
    if (walker->link_state != LINK_STATE_NONE) return COMMAND_AT_LINK;
    if (walker->activity == NFK_ACTIVITY_STUCK) return COMMAND_STUCK;
    return is_moving_on(walker) ? COMMAND_UNDER_WAY : COMMAND_DONE;
}

static uint32_t opponent_of(const GroupStep *step, const Walker *walker) {
    bool is_opposed = walker->progress.hindrance == HINDRANCE_OPPOSED && walker->duty.kind != DUTY_MAKE_WAY;
    return is_opposed && walker->claim.status != CLAIM_NONE ? awaited_slot(step->crowd->context.entities, walker)
                                                            : NONE;
}

WalkerView nf_member_view(const GroupStep *step, uint32_t agent) {
    const Walker *walker = walker_of(step, agent);
    const Body *body = body_of(step, agent);
    return (WalkerView){
        .mesh = walker->mesh != NONE ? &step->crowd->meshes->items[walker->mesh] : NULL,
        .location = walker->location,
        .position = place_to_follow(step->crowd, agent),
        .radius = body->radius,
        .speed = walker->speed,
        .left = distance_left(walker),
        .agent = agent,
        .opponent = opponent_of(step, walker),
        .command = command_state(step, agent),
        .is_moving_on = is_moving_on(walker) && !awaits_ground(walker),
    };
}

QueryFilter nf_member_filter(const GroupStep *step, uint32_t agent) {
    const Walker *walker = walker_of(step, agent);
    NF_ASSERT(walker->mesh != NONE);
    return (QueryFilter){
        .mesh = &step->crowd->meshes->items[walker->mesh],
        .mesh_index = walker->mesh,
        .links = step->crowd->links,
        .team = walker->access.team,
        .dynamic = step->crowd->dynamic,
        .profile = walker->access.profile,
    };
}

void nf_member_send(const GroupStep *step, uint32_t agent, Point3 goal, double speed, bool passes) {
    NF_ASSERT(speed >= 0 && nf_member_can_walk(step, agent));
    nf_member_stop_turning(step, agent);
    membership_of(step->groups, agent)->sent = goal;
    Command command = {
        .goal = metres_of3(goal), .speed = (float)min_of(speed, NFK_MAX_SPEED), .is_quiet = true, .passes = passes};
    nf_crowd_send(step->crowd->crowd, agent, command);
}

void nf_member_halt(const GroupStep *step, uint32_t agent) {
    const Walker *walker = walker_of(step, agent);
    bool has_older_order = !walker->order.is_quiet && is_on_ribbon(membership_of(step->groups, agent));
    if (is_moving_on(walker) && (has_older_order || has_groups_order(step, agent)))
        nf_crowd_stop(step->crowd->crowd, agent);
}

static Vec2f facing_for(const GroupStep *step, uint32_t agent) {
    return group_named(step->groups, membership_of(step->groups, agent)->group)->facing;
}

void nf_member_turn(const GroupStep *step, uint32_t agent) {
    Vec2 facing = widen(facing_for(step, agent));
    if (dot(body_of(step, agent)->pose.facing, facing) > ALIGNED) {
        nf_member_stop_turning(step, agent);
    } else if (!is_looking(walker_of(step, agent))) {
        nf_crowd_look(step->crowd->crowd, agent, facing);
    }
}

void nf_member_stop_turning(const GroupStep *step, uint32_t agent) {
    const Walker *walker = walker_of(step, agent);
    if (!is_looking(walker)) return;
    Vec2f facing = facing_for(step, agent);
    if (walker->look.x == facing.x && walker->look.z == facing.z) nf_crowd_look(step->crowd->crowd, agent, (Vec2){0});
}
