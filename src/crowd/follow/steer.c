// Steering: writes each agent's avoidance input, which holds its preferred velocity, its shape, the walls near it, and
// how hard it pushes.
#include "crowd/follow/visit.h"
#include "crowd/passage/passage.h"

#define HORIZON_SECONDS 1.2 // for which a course is kept clear
#define SHORTEST_HORIZON 0.25
#define NARROW_HORIZON_SHARE 0.4 // the share of the horizon that is enough in a narrow passage
#define WALL_SECONDS 0.2         // avoidance may not steer at a wall faster than would reach it in this time
#define MAX_SIDESTEP 1.7         // tan 60°
#define PUSHING 0.4              // the frustration at which an agent starts to shove
#define OUT_OF_THE_WAY 1e9       // a height that puts the dead on nobody's storey
#define SETTLING_RADII 12        // from its goal, where an agent shoves later, since it may have to stop short
#define FAINT_PUSH 5e-5          // times the preferred velocity: moves nobody, but shows neighbours its direction
#define NO_WALL 1e9F

// The route is known to be walkable, so no wall may forbid the preferred velocity itself. That would halt the agent at
// every corner.
static void describe_walls(const CrowdStep *step, uint32_t slot, const Walker *walker, Vec2 preferred,
                           AvoidanceInput *input) {
    for (int i = 0; i < NEAR_WALLS; i++) {
        input->walls[i].x = 1;
        input->walls[i].z = 0;
        input->walls[i].limit = NO_WALL;
    }
    bool is_still = !is_under_way(walker) && is_zero(walker->avoidance.velocity);
    if (input->speed == 0 || (is_still && walker->avoidance.shove_authority == 0)) return;
    double seconds = max_of(WALL_SECONDS, step->context.seconds);
    double reach = max_of(input->speed * seconds, walker->avoidance.shove_authority ? 0.6 * input->radius : 0);
    NearWall walls[NEAR_WALLS] = {{.distance = -1}, {.distance = -1}};
    Clearing *clearing = &step->scratch->avoidance.clearings.items[slot];
    clearing_move_to(clearing, walker->mesh, walker->location);
    if (!nf_clearing_walls(clearing, &step->meshes->items[walker->mesh], walker->location, reach, walls)) return;
    if (is_opposed(&walker->claim)) preferred = (Vec2){0}; // it has left its route
    for (int i = 0; i < NEAR_WALLS && walls[i].distance >= 0; i++) {
        input->walls[i].x = (float)walls[i].normal.x;
        input->walls[i].z = (float)walls[i].normal.z;
        input->walls[i].limit = (float)max_of(walls[i].distance / seconds, dot(preferred, walls[i].normal));
    }
}

// Authority goes first by priority. Next, an agent whose turn it is at a passage beats one without a turn. Then the
// agent nearer to the passage's exit, or else to its goal, wins; winning brings it nearer still, so a contest cannot
// swing back. The slot breaks ties.
static int32_t own_authority(uint32_t slot, const Walker *walker, PreferredVelocity preferred) {
    NF_ASSERT(within(walker->priority, -MAX_PRIORITY, MAX_PRIORITY));
    const PassageClaim *claim = &walker->claim;
    int32_t authority = (walker->priority + MAX_PRIORITY) << 20;
    if (!is_under_way(walker) || preferred.defers) return authority;
    bool has_right = claim->status == CLAIM_GRANTED || keeps_side(claim);
    double nearness =
        has_right ? 1 + 64 / (64 + max_of(preferred.left - claim->exit + 8, 0)) : 256 / (256 + preferred.left);
    return authority + ((1 + (int32_t)(8000 * nearness)) << 6) + (int32_t)(slot % 64);
}

// An agent shoves once it is frustrated, or at once if it has been granted the passage that it is at.
static double own_force(const Walker *walker, double radius, PreferredVelocity preferred) {
    const PassageClaim *claim = &walker->claim;
    if (preferred.defers) return 0;
    if (claim->status == CLAIM_GRANTED && preferred.left < claim->entry + claim->gap) return 1;
    bool may_settle = walker->route.point.next == NONE && preferred.left < SETTLING_RADII * radius;
    return walker->avoidance.frustration > (may_settle ? 2 * PUSHING : PUSHING) ? walker->avoidance.frustration : 0;
}

// A shoved agent passes the shove on, with the authority of the agent that began it.
static void describe_push(const CrowdStep *step, uint32_t slot, const Walker *walker, PreferredVelocity preferred,
                          AvoidanceInput *input) {
    Vec2 push;
    input->authority = own_authority(slot, walker, preferred);
    bool yields = walker->avoidance.shove_authority > input->authority && input->speed > 0;
    input->yields = yields ? 1.0F : 0.0F;
    if (yields) {
        push = shorten_to(widen(walker->avoidance.shove), 1);
        if (input->walls[0].limit < NO_WALL)
            push = nf_crowd_retreat(step, walker, &step->context.entities->bodies.items[slot]);
        input->authority = walker->avoidance.shove_authority;
    } else {
        double force = own_force(walker, input->radius, preferred);
        push = force > 0 ? scale(unit_or(preferred.velocity, (Vec2){0}), force) : scale(preferred.velocity, FAINT_PUSH);
    }
    input->push_x = (float)push.x;
    input->push_z = (float)push.z;
    input->sidestep = is_waiting(&walker->claim) ? 0 : (float)MAX_SIDESTEP * walker->avoidance.frustration;
}

// The horizon ends at the agent's goal, since what lies beyond is no danger. It also shrinks while the agent gets
// nowhere, so that the agent takes smaller gaps.
static double inverse_horizon_of(const CrowdStep *step, const Walker *walker, PreferredVelocity preferred) {
    double horizon = HORIZON_SECONDS;
    if (is_under_way(walker) && preferred.left < horizon * walker->speed) horizon = preferred.left / walker->speed;
    if (walker->claim.status == CLAIM_GRANTED || walker->claim.status == CLAIM_KEEP_SIDE)
        horizon *= NARROW_HORIZON_SHARE;
    double boldness =
        (1 + 2 * walker->avoidance.frustration) * max_of(1, walker->progress.stalled_steps * step->context.seconds);
    return boldness / max_of(horizon, boldness * max_of(SHORTEST_HORIZON, step->context.seconds));
}

// Walking agents steer round standing ones, which move only when shoved. An agent that waits for its turn has less
// right of way than others of its priority, so it is the one to step aside.
static double right_of_way_of(const Walker *walker, double speed) {
    if (speed == 0 || !is_under_way(walker)) return MAX_PRIORITY + 1;
    return walker->priority - (is_waiting(&walker->claim) ? 0.5 : 0);
}

static void steer(const CrowdStep *step, uint32_t slot) {
    const Walker *walker = &step->crowd->walkers.items[slot];
    const Body *body = &step->context.entities->bodies.items[slot];
    AvoidanceInput *input = avoidance_input_of(step, slot);
    bool is_player = walker->mover == NFK_MOVER_PLAYER;
    double speed = is_player || is_fixed(walker) || body->dead ? 0 : walker->speed;
    Vec2f velocity = is_player ? body->velocity : walker->avoidance.velocity;
    PreferredVelocity preferred = nf_crowd_follow(step, slot);

    Point at = point_of(ground_of(body->pose.position));
    input->x = at.x;
    input->z = at.z;
    input->bottom = (float)(body->dead ? OUT_OF_THE_WAY : body->pose.position.y);
    input->top = (float)(body->dead ? -OUT_OF_THE_WAY : body->pose.position.y + body->height);
    input->radius = (float)body->radius;
    input->velocity_x = velocity.x;
    input->velocity_z = velocity.z;
    input->preferred_x = (float)preferred.velocity.x;
    input->preferred_z = (float)preferred.velocity.z;
    input->speed = (float)speed;
    input->max_change = (float)(acceleration_of(move_settings_of(step->crowd, walker)) * step->context.seconds);
    input->inverse_horizon = (float)inverse_horizon_of(step, walker, preferred);
    input->right_of_way = (float)right_of_way_of(walker, speed);
    describe_walls(step, slot, walker, preferred.velocity, input);
    describe_push(step, slot, walker, preferred, input);
}

static void steer_share(void *data, uint32_t begin, uint32_t end) {
    visit_walkers(data, begin, end, sizeof(Walker), steer);
}

void nf_crowd_steer(CrowdStep *step) {
    step->scratch->avoidance.inputs =
        ARENA_TAKE(step->context.arena, AvoidanceInput, step->context.spatial->count + WIDEST_LANES);
    nf_parallel_for(step->context.tasks, visit_count(step), AGENTS_A_TASK, steer_share, step);
}
