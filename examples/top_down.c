// A top-down game, without its window: pixels, Y down the screen, a frame time that varies, and bodies that Chipmunk
// moves. navfolk only says how fast each villager wants to go. A player cuts across their way, and they go round.
#include <chipmunk/chipmunk.h>
#include <navfolk/navfolk.h>
#include <stdio.h>
#include <stdlib.h>

// Pixels.
#define TILE 32
#define BODY_RADIUS 10
#define PLAYER_SPEED 60 // a second

#define COLUMNS 20
#define ROWS 11
#define VILLAGERS 6
#define PLAYER VILLAGERS // the index after theirs
#define CHARACTERS (VILLAGERS + 1)
#define TIME_LIMIT 60 // seconds

static const char map[ROWS][COLUMNS + 1] = {
    "####################", //
    "#........#.........#", //
    "#........#.........#", //
    "#...##...#....##...#", //
    "#...##.............#", //
    "#..................#", //
    "#........#....##...#", //
    "#...##...#....##...#", //
    "#........#.........#", //
    "#........#.........#", //
    "####################",
};

typedef struct {
    nfk_world *world;
    cpSpace *space;
    nfk_agent agents[CHARACTERS];
    cpBody *bodies[CHARACTERS];
    cpShape *shapes[ROWS * COLUMNS + CHARACTERS];
    int shape_count;
    int arrivals;
} Game;

static void check(const Game *game, nfk_status status) {
    if (status == NFK_OK) return;
    fprintf(stderr, "%s\n", nfk_world_error(game->world));
    exit(1);
}

static nfk_vec3 tile_centre(int column, int row) {
    return (nfk_vec3){(column + 0.5) * TILE, (row + 0.5) * TILE, 0};
}

static void add_shape(Game *game, cpShape *shape) {
    game->shapes[game->shape_count++] = cpSpaceAddShape(game->space, shape);
}

// The same tiles are Chipmunk's walls and navfolk's level.
static void build_level(Game *game) {
    uint8_t walkable[ROWS * COLUMNS];
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            walkable[row * COLUMNS + column] = map[row][column] == '.';
            if (map[row][column] == '.') continue;
            cpBB box = cpBBNew(column * TILE, row * TILE, (column + 1) * TILE, (row + 1) * TILE);
            add_shape(game, cpBoxShapeNew2(cpSpaceGetStaticBody(game->space), box, 0));
        }
    }
    nfk_grid_def grid = nfk_grid_defaults(game->world);
    grid.columns = COLUMNS;
    grid.rows = ROWS;
    grid.walkable = walkable;
    grid.cell_size = TILE;
    check(game, nfk_level_set_grid(game->world, &grid));
    check(game, nfk_navmesh_bake(game->world, BODY_RADIUS));
}

static void add_character(Game *game, int index, uint32_t mover, nfk_vec3 position) {
    cpBody *body = cpSpaceAddBody(game->space, cpBodyNew(1, INFINITY));
    cpBodySetPosition(body, cpv(position.x, position.y));
    add_shape(game, cpCircleShapeNew(body, BODY_RADIUS, cpvzero));
    game->bodies[index] = body;

    nfk_agent_def def = nfk_agent_defaults(game->world); // its speed and the rest are already in pixels
    def.mover = mover;
    def.position = position;
    def.radius = BODY_RADIUS;
    def.user = (uint64_t)index; // comes back in its events
    check(game, nfk_agent_create(game->world, &def, &game->agents[index]));
}

// Three villagers in each room head for the other, through the one door.
static void add_characters(Game *game) {
    for (int i = 0; i < VILLAGERS; i++) {
        int column = i % 2 ? 2 : COLUMNS - 3, row = 2 + 3 * (i / 2);
        add_character(game, i, NFK_MOVER_HOST, tile_centre(column, row));
        check(game, nfk_agent_go_to(game->world, game->agents[i], tile_centre(COLUMNS - 1 - column, ROWS - 1 - row)));
    }
    add_character(game, PLAYER, NFK_MOVER_PLAYER, tile_centre(11, 1));
}

static void tell_navfolk_where_bodies_are(Game *game) {
    nfk_pose poses[CHARACTERS];
    for (int i = 0; i < CHARACTERS; i++) {
        cpVect position = cpBodyGetPosition(game->bodies[i]), velocity = cpBodyGetVelocity(game->bodies[i]);
        poses[i] = (nfk_pose){
            .position = {position.x, position.y, 0},
            .facing = {velocity.x, velocity.y, 0}, // zero, at rest, keeps the facing
            .velocity = {velocity.x, velocity.y, 0},
        };
    }
    check(game, nfk_agent_set_poses(game->world, game->agents, CHARACTERS, poses, sizeof *poses));
}

static void drive_bodies(Game *game) {
    nfk_steering steering[VILLAGERS];
    check(game, nfk_agent_get_steering(game->world, game->agents, VILLAGERS, steering, sizeof *steering));
    for (int i = 0; i < VILLAGERS; i++) {
        cpBodySetVelocity(game->bodies[i], cpv(steering[i].desired_velocity.x, steering[i].desired_velocity.y));
    }
    cpBodySetVelocity(game->bodies[PLAYER], cpv(0, PLAYER_SPEED)); // as if the down key were held
}

static void read_events(Game *game) {
    nfk_events events = nfk_world_events(game->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const nfk_event *event = nfk_event_at(events, i);
        printf("%5.2f s: villager %d, %s at (%.0f, %.0f)\n", event->time, (int)event->user, nfk_event_name(event->type),
               event->position.x, event->position.y);
        game->arrivals += event->type == NFK_EVENT_ARRIVED;
    }
}

static void run_frame(Game *game, double seconds) {
    tell_navfolk_where_bodies_are(game);
    check(game, nfk_world_advance(game->world, seconds));
    read_events(game);
    drive_bodies(game);
    cpSpaceStep(game->space, seconds);
}

static void free_game(Game *game) {
    cpSpaceFree(game->space);
    for (int i = 0; i < game->shape_count; i++) cpShapeFree(game->shapes[i]);
    for (int i = 0; i < CHARACTERS; i++) cpBodyFree(game->bodies[i]);
    nfk_world_destroy(game->world);
}

int main(void) {
    nfk_world_def def = nfk_world_defaults();
    def.axes = NFK_AXES_Y_DOWN_2D;
    def.units_per_metre = TILE;
    def.step_rate = 60;
    nfk_error error;
    Game game = {.world = nfk_world_create(&def, &error)};
    if (!game.world) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    game.space = cpSpaceNew();
    build_level(&game);
    add_characters(&game);

    // In place of a clock: frames from 144 a second down to a hitch of 50 ms.
    static const double frame_seconds[] = {0.0167, 0.007, 0.021, 0.0167, 0.033, 0.011, 0.05};
    size_t pattern = sizeof frame_seconds / sizeof *frame_seconds;
    for (size_t frame = 0; game.arrivals < VILLAGERS && nfk_world_time(game.world) < TIME_LIMIT; frame++) {
        run_frame(&game, frame_seconds[frame % pattern]);
    }

    printf("%d of %d villagers arrived\n", game.arrivals, VILLAGERS);
    free_game(&game);
    return game.arrivals == VILLAGERS ? 0 : 1;
}
