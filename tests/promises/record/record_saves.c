// Records saves at awkward moments, for every later release to open. Each release runs it once, in
// tests/promises/saves:
//
//     record-saves 0.2
//
// Beside each save go that release's description of it, and a count of the events that it gave from there on.
#include <stdbool.h>
#include <stdlib.h>

#include "describe.h"
#include "everything.h"

#define MAX_AGENTS 256

static nfk_agent send(nfk_world *world, nfk_vec3 from, nfk_vec3 to, double radius) {
    nfk_agent agent;
    nfk_agent_def def = nfk_agent_defaults(world);
    def.position = from;
    def.radius = radius;
    def.user = 1000 + nfk_agent_list(world, NULL, 0);
    MUST(world, nfk_agent_create(world, &def, &agent));
    MUST(world, nfk_agent_go_to(world, agent, to));
    return agent;
}

static uint32_t count_agents(nfk_world *world, uint32_t activity, uint32_t delay) {
    nfk_agent agents[MAX_AGENTS];
    nfk_steering steering[MAX_AGENTS];
    uint32_t count = nfk_agent_list(world, agents, MAX_AGENTS), found = 0;
    MUST(world, nfk_agent_get_steering(world, agents, count, steering, sizeof *steering));
    for (uint32_t i = 0; i < count; i++)
        found += steering[i].activity == activity && (!delay || steering[i].delay == delay);
    return found;
}

// Two crowds meet in a passage that is one agent wide, which was dug through a grid in play.
static void jam(nfk_world *world) {
    enum { COLUMNS = 30, ROWS = 11 };
    uint8_t cells[ROWS][COLUMNS];
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) cells[row][column] = column < 12 || column >= 18;
    }
    nfk_grid_def grid = nfk_grid_defaults(world);
    grid.columns = COLUMNS;
    grid.rows = ROWS;
    grid.walkable = cells[0];
    MUST(world, nfk_level_set_grid(world, &grid));
    MUST(world, nfk_navmesh_bake(world, 0.4));
    MUST(world, nfk_level_set_cells(world, 12, 5, 6, 1, cells[0]));
    for (int i = 0; i < 16; i++) {
        int rank = i / 8, file = i / 2 % 4;
        double x = i % 2 ? 9.0 - 2 * rank : 21.0 + 2 * rank, z = 2.5 + 2 * file;
        send(world, ground(x, z), ground(i % 2 ? x + 18 : x - 18, z), 0.4);
    }
    while (nfk_world_time(world) < 5 || count_agents(world, NFK_ACTIVITY_WALKING, NFK_DELAY_TURN) < 3) {
        MUST(world, nfk_world_step(world));
    }
}

static void add_link(nfk_world *world, uint32_t type, nfk_vec3 from, nfk_vec3 to) {
    nfk_link_def def = nfk_link_defaults();
    def.type = type;
    def.name = nfk_link_type_name(type);
    def.user = 77;
    def.from = from;
    def.to = to;
    MUST(world, nfk_link_create(world, &def, NULL));
}

// Agents queue at links between a yard and a sloping deck, and one is on a link that has just been destroyed.
static void crossing(nfk_world *world) {
    const nfk_vec3 vertices[] = {{0, 0, 0},  {0, 0, 20},  {14, 0, 20}, {14, 0, 0},
                                 {17, 3, 0}, {17, 3, 20}, {32, 5, 20}, {32, 5, 0}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    MUST(world, nfk_level_set_triangles(world, vertices, LENGTH_OF(vertices), indices, 4));
    nfk_navmesh_def mesh = nfk_navmesh_defaults(world);
    mesh.vertices = vertices;
    mesh.vertex_count = LENGTH_OF(vertices);
    mesh.indices = indices;
    mesh.polygon_count = 4;
    MUST(world, nfk_navmesh_add(world, &mesh));
    add_link(world, NFK_LINK_LADDER, (nfk_vec3){13.5, 0, 4}, (nfk_vec3){17.5, 3, 4});
    add_link(world, NFK_LINK_JUMP, (nfk_vec3){13.5, 0, 10}, (nfk_vec3){17.5, 3, 10});
    add_link(world, NFK_LINK_LIFT, (nfk_vec3){13.5, 0, 16}, (nfk_vec3){17.5, 3, 16});
    for (int i = 0; i < 12; i++)
        send(world, ground(4 + 3 * (i % 2), 1.5 + 1.5 * i), (nfk_vec3){29, 4.6, 1.5 + 1.5 * i}, 0.5);
    while (count_agents(world, NFK_ACTIVITY_CROSSING, 0) < 3 || count_agents(world, NFK_ACTIVITY_QUEUEING, 0) < 2) {
        MUST(world, nfk_world_step(world));
    }
    for (int step = 0; step < 4; step++) MUST(world, nfk_world_step(world));
    MUST(world, nfk_link_destroy(world, nfk_link_find(world, "lift")));
}

// A wedge marches round a wall that is a part, and has just left the only point of interest.
static void march(nfk_world *world) {
    const nfk_vec3 field[] = {ground(0, 0), ground(60, 0), ground(60, 30), ground(0, 30)};
    const nfk_vec3 wall[] = {ground(28, 8), ground(31, 8), ground(31, 22), ground(28, 22)};
    MUST(world, nfk_level_set_floor(world, field, LENGTH_OF(field)));
    MUST(world, nfk_navmesh_bake(world, 0.5));
    nfk_part_def part = nfk_part_defaults(world);
    part.shape = NFK_PART_WALL;
    part.points = wall;
    part.point_count = LENGTH_OF(wall);
    MUST(world, nfk_part_create(world, &part, NULL));
    nfk_group group;
    nfk_group_def def = nfk_group_defaults(world);
    def.name = "lancers";
    def.formation = NFK_FORMATION_WEDGE;
    MUST(world, nfk_group_create(world, &def, &group));
    for (int i = 0; i < 10; i++) {
        nfk_agent agent = send(world, ground(4, 6 + 2 * i), ground(5, 6 + 2 * i), 0.5);
        MUST(world, nfk_group_add(world, group, &agent, 1));
    }
    nfk_interest camp = {.position = ground(4, 15), .radius = 12};
    MUST(world, nfk_world_set_interests(world, &camp, 1, sizeof camp));
    MUST(world, nfk_group_go_to(world, group, ground(52, 15), ground(1, 0)));
    while (nfk_world_time(world) < 7) MUST(world, nfk_world_step(world));
}

static bool is_in_mid_fight(nfk_world *world) {
    nfk_agent agents[MAX_AGENTS];
    nfk_vitals vitals[MAX_AGENTS];
    nfk_shot shot;
    uint32_t count = nfk_agent_list(world, agents, MAX_AGENTS), dead = 0, winding_up = 0;
    MUST(world, nfk_agent_get_vitals(world, agents, count, vitals, sizeof *vitals));
    for (uint32_t i = 0; i < count; i++) {
        dead += !vitals[i].alive;
        winding_up += vitals[i].winding_up;
    }
    return dead && winding_up && nfk_shot_list(world, &shot, 1, sizeof shot) && shot.flying &&
           nfk_world_steps(world) > 150;
}

// A shot is in flight, another is being wound up, and someone lies dead.
static void fight(nfk_world *world) {
    build_everything(world, 4);
    while (!is_in_mid_fight(world)) play_everything(world);
}

// A crowded town, with cars in its junctions and people on its crosswalks.
static void traffic(nfk_world *world) {
    build_traffic(world);
    for (uint32_t i = 0; i < 50; i++) {
        nfk_vehicle_def def = nfk_vehicle_defaults(world, i < 30 ? NFK_VEHICLE_CAR : NFK_VEHICLE_PEDESTRIAN);
        def.user = i;
        MUST(world, nfk_vehicle_create(world, &def, NULL));
    }
    while (nfk_world_time(world) < 47) MUST(world, nfk_world_step(world));
}

static FILE *open_beside(const char *release, const char *name, const char *ending, const char *mode) {
    char path[256];
    snprintf(path, sizeof path, "%s-%s.%s", release, name, ending);
    FILE *file = fopen(path, mode);
    if (!file) abort();
    return file;
}

static void finish(FILE *file) {
    if (ferror(file) || fclose(file) != 0) abort();
}

static void record(const char *release, const char *name, nfk_world *world) {
    static uint8_t bytes[1 << 20];
    uint64_t size;
    MUST(world, nfk_world_save(world, bytes, sizeof bytes, &size));
    FILE *file = open_beside(release, name, "nfk", "wb");
    fwrite(bytes, 1, size, file);
    finish(file);

    file = open_beside(release, name, "txt", "w");
    describe_world(file, world);
    finish(file);

    uint32_t counts[EVENT_TYPES] = {0};
    play_on(world, counts);
    file = open_beside(release, name, "events", "w");
    for (uint32_t type = 0; type < EVENT_TYPES; type++) {
        if (counts[type]) fprintf(file, "%u %s %u\n", type, nfk_event_name(type), counts[type]);
    }
    finish(file);
}

// The scene that uses every area, with an event that waits for the next step: replacing a brain cancels its action.
static void everything(nfk_world *world) {
    static const nfk_brain_line lines[] = {NFK_BRAIN_START("call"), NFK_BRAIN_STATE("call"),
                                           NFK_BRAIN_NODE(0, "action"), NFK_BRAIN_WORD("name", "shout")};
    build_everything(world, 12);
    while (nfk_world_steps(world) < 320) play_everything(world);
    nfk_agent_def def = nfk_agent_defaults(world);
    def.brain = "crier";
    def.position = ground(66, 45);
    MUST(world, nfk_brain_set(world, def.brain, lines, LENGTH_OF(lines), sizeof *lines, NULL));
    MUST(world, nfk_agent_create(world, &def, NULL));
    MUST(world, nfk_world_step(world));
    MUST(world, nfk_brain_set(world, def.brain, lines, LENGTH_OF(lines), sizeof *lines, NULL));
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*play)(nfk_world *world);
    } scenes[] = {{"jam", jam},     {"crossing", crossing}, {"march", march},
                  {"fight", fight}, {"traffic", traffic},   {"everything", everything}};
    if (count != 2) return 2;
    for (uint32_t i = 0; i < LENGTH_OF(scenes); i++) {
        nfk_world *world = nfk_world_create(NULL, NULL);
        scenes[i].play(world);
        record(arguments[1], scenes[i].name, world);
        nfk_world_destroy(world);
    }
    return 0;
}
