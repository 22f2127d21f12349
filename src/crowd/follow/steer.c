#include "crowd/follow/steer.h"

#include "crowd/follow/pile.h"
#include "crowd/follow/vehicles.h"
#include "crowd/kernels.h"
#include "crowd/sleep.h"

#define NARROW_HORIZON_SHARE 0.4 // the share of the horizon that is enough in a narrow passage
#define SETTLING_PUSHING 0.7     // the frustration at which an agent starts to push, near a goal that is taken
#define DUTY_COMFORT 0.2         // the share of its personal space that an agent keeps in an escort
#define BOARDING_RADII 12        // from a link, within which an agent gives up its personal space to pack into a lift
#define CYCLE_SECONDS 0.7        // in which nobody at a passage has got on
#define OUT_OF_THE_WAY 1e9       // a height that puts an agent on nobody's storey

static Role role_for(const Walker *walker, PreferredVelocity preferred, double speed) {
    if (speed == 0) return ROLE_STANDS;
    if (walker->duty.kind != DUTY_NONE) return ROLE_PASSES;
    if (!is_under_way(walker)) return ROLE_STANDS;
    if (preferred.defers) return ROLE_DEFERS;
    return walker->claim.status == CLAIM_GRANTED ? ROLE_PASSES : ROLE_WALKS;
}

// Merit decides between agents of one role and priority, and is in metres. Most of it is momentum, so agents that are
// leaving a jam beat those that wait to enter it. Winning adds to it, so a contest cannot swing back. An old order has
// some too, so that a stream of later ones cannot keep an agent waiting. In a passage only the way to the exit counts,
// and in an escort the front of a chain goes first.
static double merit_of(const CrowdStep *step, const Walker *walker, Role role, double left) {
    if (walker->duty.kind == DUTY_MAKE_WAY) return -min_of(walker->duty.metres, MAX_MOMENTUM);
    if (walker->duty.kind != DUTY_NONE) return -MAX_MOMENTUM - 1;
    if (role == ROLE_PASSES) return -clamp(left - walker->claim.exit, -MAX_MOMENTUM, MAX_MOMENTUM);
    return walker->flow.momentum - NEARNESS_MERIT * min_of(left, NEAR_METRES) -
           AGE_MERIT * walker->order.since * step->context.seconds;
}

static int32_t authority_of(const CrowdStep *step, const Walker *walker, Role role, double left) {
    NF_ASSERT(within(walker->priority, -MAX_PRIORITY, MAX_PRIORITY));
    int32_t team = rival_team_of(step->crowd, walker);
    if (role == ROLE_STANDS) return team;
    int32_t priority = walker->duty.kind == DUTY_NONE ? priority_of(walker) : MAX_PRIORITY;
    int32_t merit =
        (int32_t)((uint64_t)(int64_t)(merit_of(step, walker, role, left) * MERIT_STEPS - MERIT_BIAS) & MERIT_MASK);
    return (int32_t)role << ROLE_SHIFT | (priority + MAX_PRIORITY) << PRIORITY_SHIFT | merit << MERIT_SHIFT | team;
}

// An agent pushes once it is frustrated, or at once if it has been granted the passage that it is at. An agent that
// wants to stand passes on the push that it gets.
static Vec2 push_of(const Walker *walker, PreferredVelocity preferred) {
    const PassageClaim *claim = &walker->claim;
    if (preferred.velocity.x == 0 && preferred.velocity.z == 0) return widen(walker->avoidance.shove);
    bool has_turn = claim->status == CLAIM_GRANTED && preferred.left < claim->entry + claim->gap;
    double excess = walker->avoidance.frustration - (walker->progress.may_settle ? SETTLING_PUSHING : PUSHING);
    return scale(preferred.velocity,
                 has_turn && !walker->progress.may_settle ? 1 : clamp(excess / PUSH_RANGE, FAINT_PUSH, 1));
}

// Agents that each keep behind another can form a cycle, so a jam gives up its personal space.
static double comfort_of(const CrowdStep *step, const Walker *walker, double radius, double left) {
    if (walker->duty.kind != DUTY_NONE) return walker->duty.is_wedged ? 1 : DUTY_COMFORT;
    if (walker->claim.status == CLAIM_GRANTED && seconds_jammed(step, walker) > CYCLE_SECONDS) return 0;
    if (is_under_way(walker) && is_link_entry(&walker->route.point) &&
        left - walker->route.point.left < BOARDING_RADII * radius)
        return 0;
    return is_under_way(walker) && left < COMFORT_RADII * radius ? left / (COMFORT_RADII * radius) : 1;
}

// The horizon ends at the agent's goal, since what lies beyond is no danger. It also shrinks while the agent gets
// nowhere, so that the agent takes smaller gaps.
static double inverse_horizon_of(const CrowdStep *step, const Walker *walker, PreferredVelocity preferred) {
    double horizon = HORIZON_SECONDS;
    if (is_under_way(walker) && preferred.left < horizon * walker->speed) horizon = preferred.left / walker->speed;
    if (walker->claim.status == CLAIM_GRANTED || walker->duty.kind != DUTY_NONE) horizon *= NARROW_HORIZON_SHARE;
    double boldness =
        (1 + 2 * walker->avoidance.frustration) * max_of(1, walker->progress.stalled_steps * step->context.seconds);
    return boldness / max_of(horizon, boldness * max_of(SHORTEST_HORIZON, stride_seconds(step, walker)));
}

static void describe_body(const Walker *walker, const Body *body, bool is_solid, AvoidanceInput *input) {
    Point at = point_of(ground_of(body->pose.position));
    Vec2f velocity = walker->mover == NFK_MOVER_PLAYER ? body->velocity : walker->avoidance.velocity;
    input->x = at.x;
    input->z = at.z;
    input->bottom = (float)(is_solid ? body->pose.position.y : OUT_OF_THE_WAY);
    input->top = (float)(is_solid ? body->pose.position.y + body->height : -OUT_OF_THE_WAY);
    input->radius = (float)body->radius;
    input->velocity_x = velocity.x;
    input->velocity_z = velocity.z;
}

static int32_t news_of(const Walker *walker) {
    bool is_displaced = walker->rest.status >= REST_DISPLACED || is_off_route(walker);
    return walker->progress.jammed_steps | (int32_t)(4 * walker->flow.momentum) << NEWS_MOMENTUM_SHIFT |
           walker->flow.contest << NEWS_CONTEST_SHIFT | (has_order(walker) ? NEWS_HAS_ORDER : 0) |
           (is_displaced ? NEWS_IS_DISPLACED : 0);
}

static double top_speed_of(const Walker *walker, const Body *body) {
    return walker->mover == NFK_MOVER_PLAYER || is_fixed(walker) || body->dead ? 0 : walker->speed;
}

void nf_crowd_describe_sleeper(const CrowdStep *step, uint32_t slot, AvoidanceInput *input) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    const Body *body = &step->context.entities->bodies.items[slot];
    *input = (AvoidanceInput){.authority = authority_of(step, walker, ROLE_STANDS, 0),
                              .speed = (float)top_speed_of(walker, body),
                              .news = news_of(walker)};
    describe_body(walker, body, is_solid(step, slot), input);
    if (!walker->nap.has_begun) return;
    Vec2 wish = scale(body->pose.facing, walker->speed);
    input->authority = authority_of(step, walker, ROLE_WALKS, NEAR_METRES);
    input->preferred_x = (float)wish.x;
    input->preferred_z = (float)wish.z;
    input->push_x = (float)(FAINT_PUSH * wish.x);
    input->push_z = (float)(FAINT_PUSH * wish.z);
}

void nf_crowd_steer_one(const CrowdStep *step, uint32_t slot) {
    Walker *walker = &step->crowd->walkers.items[slot];
    step->awake.is_due[step->context.spatial->sorted_indices.items[slot]] = is_due_to_check(step, slot);
    const Body *body = &step->context.entities->bodies.items[slot];
    const MoveSettings *settings = move_settings_of(step->crowd, walker);
    AvoidanceInput *input = avoidance_input_of(step, slot);
    double speed = top_speed_of(walker, body);
    PreferredVelocity preferred = nf_crowd_follow(step, slot);
    if (step->with_vehicles)
        preferred.velocity = nf_crowd_mind_vehicles(step, walker, body, preferred.velocity, preferred.left);
    bool is_buried = speed > 0 && !walker->avoidance.is_clear && settings->avoids && is_in_pile(step, slot);
    if (is_buried) preferred.velocity = nf_crowd_leave_pile(step, slot, preferred.velocity);
    Vec2 push = push_of(walker, preferred);

    describe_body(walker, body, settings->avoids && !body->dead && !is_buried, input);
    input->push_x = (float)push.x;
    input->push_z = (float)push.z;
    input->authority = authority_of(step, walker, role_for(walker, preferred, speed), preferred.left);
    input->preferred_x = (float)preferred.velocity.x;
    input->preferred_z = (float)preferred.velocity.z;
    input->speed = (float)speed;
    input->comfort = (float)comfort_of(step, walker, body->radius, preferred.left);
    input->inverse_horizon = (float)inverse_horizon_of(step, walker, preferred);
    input->news = news_of(walker) | (stride_steps(walker) > 1 ? NEWS_STRIDES_LONG : 0);
}

void nf_crowd_steer(CrowdStep *step) {
    nf_crowd_list_awake(step);
    nf_parallel_for(step->context.tasks, step->awake.count, AGENTS_A_TASK, step->scratch->kernels->steer, step);
    nf_crowd_review(step);
}
