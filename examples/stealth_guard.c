// A stealth game's guard. navfolk decides; the game casts the sight rays against its own scenery, and moves the guard
// as root motion does: only forwards, at the pace of a clip, turning slowly.
//
// A thief hides in smoke that navfolk knows nothing about. When it clears, the guard spots her and gives chase. She
// drops another smoke bomb and runs; he searches where he last saw her, gives up, and goes back to his round.
#include <math.h>
#include <navfolk/navfolk.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEP (1.0 / 30) // seconds; the world's default
#define SMOKE_CLEARS 24 // seconds
#define STORY_LENGTH 90 // seconds
#define THIEF_NERVE 1   // seconds for which she stands, once spotted
#define THIEF_SPEED 6   // metres a second
#define TURN_RATE 2.5   // radians a second: the fastest of the guard's turning clips
#define WALK_SPEED 2    // metres a second: the pace of his walking clip
#define MAX_RAYS NFK_MAX_CONTACTS

typedef struct {
    nfk_vec3 centre;
    double radius; // 0 once it has cleared
} Smoke;

typedef struct {
    nfk_world *world;
    nfk_agent guard, thief;
    nfk_vec3 guard_position, thief_position;
    double heading; // the guard's, in radians from +X towards +Z
    Smoke smoke;
    double spotted_time; // negative until then
    char states[128];    // that the guard has been through
} Game;

static const nfk_vec3 lair = {24, 0, 6}, getaway = {58, 0, 6};

static void check(const Game *game, nfk_status status) {
    if (status == NFK_OK) return;
    fprintf(stderr, "%s\n", nfk_world_error(game->world));
    exit(1);
}

static void build_yard(const Game *game) {
    static const nfk_vec3 floor[] = {{0, 0, 0}, {60, 0, 0}, {60, 0, 12}, {0, 0, 12}};
    static const nfk_vec3 round[] = {{3, 0, 3}, {14, 0, 3}, {14, 0, 9}, {3, 0, 9}};
    check(game, nfk_level_set_floor(game->world, floor, 4));
    check(game, nfk_navmesh_bake(game->world, 0.5));
    check(game, nfk_waypoints_set(game->world, NULL, round, 4));

    nfk_rules_def rules;
    check(game, nfk_world_get_rules(game->world, &rules, sizeof rules));
    rules.host_rays = 1;
    check(game, nfk_world_set_rules(game->world, &rules));
}

static void add_characters(Game *game) {
    nfk_agent_def guard = nfk_agent_defaults(game->world);
    guard.mover = NFK_MOVER_HOST;
    guard.position = game->guard_position;
    guard.speed = WALK_SPEED;
    guard.turn_rate = TURN_RATE; // so that navfolk asks for no more than the clips can give
    guard.team = 1;
    guard.sight_range = 18;
    guard.brain = "guard";
    check(game, nfk_agent_create(game->world, &guard, &game->guard));

    nfk_agent_def thief = nfk_agent_defaults(game->world);
    thief.mover = NFK_MOVER_PLAYER;
    thief.position = game->thief_position;
    thief.team = 2;
    check(game, nfk_agent_create(game->world, &thief, &game->thief));
}

// Stands in for the ray cast of the game's physics. The smoke is a tall column.
static bool is_blocked(const Smoke *smoke, const nfk_ray *ray) {
    double dx = ray->to.x - ray->from.x, dz = ray->to.z - ray->from.z;
    double cx = smoke->centre.x - ray->from.x, cz = smoke->centre.z - ray->from.z;
    double share = fmin(fmax((cx * dx + cz * dz) / (dx * dx + dz * dz), 0), 1);
    return hypot(cx - share * dx, cz - share * dz) < smoke->radius;
}

// Returns how many were blocked.
static uint32_t answer_rays(const Game *game) {
    nfk_ray rays[MAX_RAYS];
    uint8_t blocked[MAX_RAYS];
    uint32_t count = nfk_ray_list(game->world, rays, MAX_RAYS, sizeof *rays), blocked_count = 0;
    if (count > MAX_RAYS) count = MAX_RAYS; // one observer with one enemy asks for far fewer
    for (uint32_t i = 0; i < count; i++) {
        blocked[i] = is_blocked(&game->smoke, &rays[i]);
        blocked_count += blocked[i];
    }
    check(game, nfk_world_answer_rays(game->world, blocked, count));
    return blocked_count;
}

static void move_guard(Game *game) {
    nfk_steering steering;
    check(game, nfk_agent_get_steering(game->world, &game->guard, 1, &steering, sizeof steering));
    double turn = remainder(atan2(steering.desired_facing.z, steering.desired_facing.x) - game->heading, 2 * M_PI);
    game->heading += fmin(fmax(turn, -TURN_RATE * STEP), TURN_RATE * STEP);

    // No sidestep and no step back: only the part of the wanted velocity that lies ahead.
    nfk_vec3 ahead = {cos(game->heading), 0, sin(game->heading)};
    double pace = fmax(steering.desired_velocity.x * ahead.x + steering.desired_velocity.z * ahead.z, 0);
    nfk_vec3 velocity = {ahead.x * pace, 0, ahead.z * pace};
    game->guard_position.x += velocity.x * STEP;
    game->guard_position.z += velocity.z * STEP;
    nfk_pose pose = {game->guard_position, ahead, velocity};
    check(game, nfk_agent_set_poses(game->world, &game->guard, 1, &pose, sizeof pose));
}

// Stands in for the player.
static void move_thief(Game *game) {
    double now = nfk_world_time(game->world);
    bool flees = game->spotted_time >= 0 && now > game->spotted_time + THIEF_NERVE;
    bool is_away = game->thief_position.x >= getaway.x;
    bool has_smoke = now < SMOKE_CLEARS || (flees && !is_away);
    game->smoke = (Smoke){lair, has_smoke ? 3 : 0};

    nfk_vec3 velocity = {flees && !is_away ? THIEF_SPEED : 0, 0, 0};
    game->thief_position.x += velocity.x * STEP;
    nfk_pose pose = {.position = game->thief_position, .velocity = velocity};
    check(game, nfk_agent_set_poses(game->world, &game->thief, 1, &pose, sizeof pose));
}

static void read_events(Game *game) {
    nfk_events events = nfk_world_events(game->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const nfk_event *event = nfk_event_at(events, i);
        const char *name = nfk_symbol_text(game->world, event->name);
        printf("%5.2f s: %s %s at (%.1f, %.1f)\n", event->time, nfk_event_name(event->type), name, event->position.x,
               event->position.z);
        if (event->type == NFK_EVENT_SPOTTED && game->spotted_time < 0) game->spotted_time = event->time;
        if (event->type != NFK_EVENT_STATE) continue;
        size_t used = strlen(game->states);
        snprintf(game->states + used, sizeof game->states - used, ", %s", name);
    }
}

int main(void) {
    Game game = {.guard_position = {3, 0, 3}, .thief_position = lair, .spotted_time = -1, .states = "patrol"};
    game.world = nfk_world_create(NULL, NULL);
    if (!game.world) return 1;
    build_yard(&game);
    add_characters(&game);

    uint32_t blocked_rays = 0;
    double farthest = 0; // that the guard went towards the getaway
    while (nfk_world_time(game.world) < STORY_LENGTH) {
        move_thief(&game);
        check(&game, nfk_world_step(game.world));
        blocked_rays += answer_rays(&game); // before anything else changes
        read_events(&game);
        move_guard(&game);
        farthest = fmax(farthest, game.guard_position.x);
    }

    printf("The smoke stopped %u rays. The guard's states: %s\n", blocked_rays, game.states);
    nfk_world_destroy(game.world);
    bool smoke_hid_her = blocked_rays > 0 && game.spotted_time >= SMOKE_CLEARS;
    bool searched_the_lair = fabs(farthest - lair.x) < 3 && game.guard_position.x < lair.x - 8;
    return smoke_hid_her && searched_the_lair && strcmp(game.states, "patrol, attack, search, patrol") == 0 ? 0 : 1;
}
