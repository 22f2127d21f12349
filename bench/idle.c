// The topic `idle`: what agents cost that are at rest, large, far away, or all after one player.
#include <math.h>
#include <stddef.h>

#include "barracks.h"

enum { WALKERS = 5000, IDLERS_ACROSS = 300, LARGE_ACROSS = 64, WARM_UP_SECONDS = 6, TIMED_SECONDS = 4 };

#define NEAR_METRES 160 // holds a twentieth of the walkers of the large level

typedef struct {
    const char *name;
    nfk_world *world;
    nfk_agent player; // that runs in a circle, or null
    Tally steps;
} Runner;

static bool is_open(int column, int row) {
    (void)column;
    return row < 620;
}

static nfk_world *make_field(void) {
    nfk_world *world = grid_world_create(NULL, 920, is_open);
    for (int i = 0; i < WALKERS; i++) {
        int column = i % 100, row = i / 100;
        nfk_vec3 start = {5 + 2.5 * column, 0, 5 + 2.5 * row};
        add_walker(world, (Trip){start, {start.x, 0, start.z + 120}}, 1.5);
    }
    return world;
}

static nfk_world *with_idlers(nfk_world *world) {
    nfk_agent_def def = nfk_agent_defaults(world);
    for (int x = 0; x < IDLERS_ACROSS; x++) {
        for (int z = 0; z < IDLERS_ACROSS; z++) {
            def.position = (nfk_vec3){300 + 2.0 * x, 0, 4 + 2.0 * z};
            require_ok(world, nfk_agent_create(world, &def, NULL));
        }
    }
    return world;
}

static nfk_agent add_player(nfk_world *world, nfk_vec3 position, double radius) {
    nfk_agent_def def = nfk_agent_defaults(world);
    nfk_agent player;
    def.position = position;
    def.radius = radius;
    def.mover = NFK_MOVER_PLAYER;
    require_ok(world, nfk_agent_create(world, &def, &player));
    return player;
}

static nfk_world *make_rooms(int across) {
    nfk_world *world = barracks_create(NULL, across);
    barracks_fill(world, across, CAST_WALKERS);
    return world;
}

// It laps the pillar of a room in the middle of the level, at 3.5 m/s.
static nfk_pose players_pose(double seconds) {
    double angle = 0.5 * seconds, middle = (LEVEL_SIDE + ROOM_SIDE) / 2.0;
    return (nfk_pose){.position = {middle + 7 * cos(angle), 0, middle + 7 * sin(angle)},
                      .velocity = {-3.5 * sin(angle), 0, 3.5 * cos(angle)}};
}

static Runner make_chase(void) {
    static nfk_agent agents[GUARDS];
    Runner runner = {.name = "10,000 chasing one player", .world = make_rooms(ROOMS_ACROSS)};
    nfk_agent_list(runner.world, agents, GUARDS);
    runner.player = add_player(runner.world, players_pose(0).position, 0.5);
    for (int i = 0; i < GUARDS; i++) require_ok(runner.world, nfk_agent_follow(runner.world, agents[i], runner.player));
    return runner;
}

static void run_second(Runner *runner, bool is_timed) {
    for (int step = 0; step < STEP_RATE; step++) {
        nfk_pose pose = players_pose(nfk_world_time(runner->world));
        if (runner->player.id)
            require_ok(runner->world, nfk_agent_set_poses(runner->world, &runner->player, 1, &pose, sizeof pose));
        run_steps(runner->world, 1, is_timed ? &runner->steps : NULL);
    }
}

// The runners take turns a simulated second at a time, and are compared with the first. This destroys their worlds.
static void race(const char *title, Runner *runners, int count) {
    for (int second = -WARM_UP_SECONDS; second < TIMED_SECONDS; second++) {
        for (int i = 0; i < count; i++) run_second(&runners[i], second >= 0);
    }
    PRINT_HEADING(title, "ms a step", "Worst ms", "Times the cost of the first");
    for (int i = 0; i < count; i++) {
        double mean = tally_mean(&runners[i].steps);
        PRINT_ROW(runners[i].name, mean, runners[i].steps.worst, mean / tally_mean(&runners[0].steps));
        nfk_world_destroy(runners[i].world);
    }
}

void bench_idle(const char *folder) {
    (void)folder;
    Runner field[] = {{.name = "5,000 walkers", .world = make_field()},
                      {.name = "With 90,000 at rest", .world = with_idlers(make_field())},
                      {.name = "With one body of radius 25 m", .world = make_field()}};
    add_player(field[2].world, (nfk_vec3){800, 0, 500}, 25);
    race("Bystanders", field, 3);

    Runner chase[] = {{.name = "10,000 with a goal each", .world = make_rooms(ROOMS_ACROSS)}, make_chase()};
    race("A chase", chase, 2);

    Runner detail[] = {{.name = "102,400 with full detail", .world = make_rooms(LARGE_ACROSS)},
                       {.name = "A twentieth of them near a player", .world = make_rooms(LARGE_ACROSS)}};
    double middle = ROOM_SIDE * LARGE_ACROSS / 2.0;
    nfk_interest interest = {.position = {middle, 0, middle}, .radius = NEAR_METRES};
    require_ok(detail[1].world, nfk_world_set_interests(detail[1].world, &interest, 1, sizeof interest));
    race("Level of detail", detail, 2);
}
