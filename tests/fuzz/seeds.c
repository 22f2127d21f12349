#include "seeds.h"

#include <stdlib.h>

#include "everything.h"

static void add_fittings(nfk_world *world, nfk_vec3 from, nfk_vec3 to) {
    nfk_link_def link = nfk_link_defaults();
    link.from = from;
    link.to = to;
    link.cost = 1;
    MUST(world, nfk_link_create(world, &link, NULL));
    nfk_zone_def zone = nfk_zone_defaults(world);
    zone.name = "hill";
    zone.position = to;
    MUST(world, nfk_zone_add(world, &zone));
    const nfk_vec3 corners[] = {ground(1, 1), ground(5, 1), ground(1, 5)};
    nfk_area_def area = nfk_area_defaults(world);
    area.terrain = "mud";
    area.points = corners;
    area.point_count = LENGTH_OF(corners);
    MUST(world, nfk_area_create(world, &area, NULL));
    MUST(world, nfk_terrain_set_cost(world, "dainty", "mud", 3));
    MUST(world, nfk_waypoints_set(world, NULL, corners, LENGTH_OF(corners)));
}

static void send_guards(nfk_world *world, nfk_vec3 from, nfk_vec3 to) {
    add_fittings(world, from, to);
    for (uint32_t i = 0; i < 3; i++) {
        nfk_agent agent;
        nfk_agent_def def = nfk_agent_defaults(world);
        def.position = i == 1 ? to : from;
        def.team = i;
        def.brain = i ? "guard" : NULL;
        def.sight_range = def.weapon_range = 12.0 * i;
        def.sight_fov = 6;
        MUST(world, nfk_agent_create(world, &def, &agent));
        MUST(world, nfk_agent_go_to(world, agent, to));
    }
}

static void build_grid(nfk_world *world) {
    nfk_grid_def grid = nfk_grid_defaults(world);
    grid.columns = grid.rows = 3;
    grid.cell_size = 3;
    grid.walkable = (const uint8_t[]){1, 1, 1, 1, 0, 1, 1, 0, 1};
    MUST(world, nfk_level_set_grid(world, &grid));
    MUST(world, nfk_navmesh_bake(world, 0.5));
    MUST(world, nfk_navmesh_bake_index(world, 0));
    send_guards(world, ground(1, 8), ground(8, 8));
}

static void build_ramp(nfk_world *world) {
    const nfk_vec3 corners[] = {{0, 0, 0}, {0, 0, 6}, {6, 0, 6}, {6, 0, 0}, {12, 2, 6}, {12, 2, 0}};
    const uint32_t triangles[] = {0, 1, 2, 0, 2, 3, 3, 2, 4, 3, 4, 5};
    nfk_vec3 detail[LENGTH_OF(triangles)];
    for (uint32_t i = 0; i < LENGTH_OF(triangles); i++) detail[i] = corners[triangles[i]];
    nfk_navmesh_def mesh = nfk_navmesh_defaults(world);
    mesh.vertices = corners;
    mesh.vertex_count = LENGTH_OF(corners);
    mesh.indices = triangles;
    mesh.polygon_count = 4;
    mesh.detail = detail;
    mesh.detail_sizes = (const uint32_t[]){1, 1, 1, 1};
    MUST(world, nfk_level_set_triangles(world, corners, LENGTH_OF(corners), triangles, 4));
    MUST(world, nfk_navmesh_add(world, &mesh));
    nfk_obstacle_def barrel = nfk_obstacle_defaults(world);
    barrel.shape = NFK_SHAPE_CYLINDER;
    barrel.position = ground(4, 2);
    MUST(world, nfk_obstacle_create(world, &barrel, NULL));
    send_guards(world, ground(1, 1), (nfk_vec3){9, 1, 4});
}

static void build_small_everything(nfk_world *world) {
    build_everything(world, 3);
}

static void dig_and_step(nfk_world *world) {
    if (nfk_world_steps(world) == 30) MUST(world, nfk_level_set_cells(world, 1, 1, 1, 1, (const uint8_t[]){1}));
    MUST(world, nfk_world_step(world));
}

static void step(nfk_world *world) {
    MUST(world, nfk_world_step(world));
}

// Small saves with few areas run faster, and give each byte more of the fuzzer's time.
static const struct {
    void (*build)(nfk_world *world);
    void (*play)(nfk_world *world);
    uint64_t steps[3];
} SEEDS[] = {
    {build_grid, dig_and_step, {0, 20, 60}},
    {build_ramp, step, {1, 15, 45}},
    {build_traffic, step, {0, 200, 700}},
    {build_small_everything, play_everything, {10, 160, 460}},
};

static Save save(nfk_world *world) {
    Save made = {0};
    MUST(world, nfk_world_save(world, NULL, 0, &made.size));
    made.bytes = malloc(made.size);
    MUST(world, nfk_world_save(world, made.bytes, made.size, &made.size));
    return made;
}

void make_seeds(Save saves[SEED_COUNT]) {
    _Static_assert(LENGTH_OF(SEEDS) * LENGTH_OF(SEEDS[0].steps) == SEED_COUNT, "count the seeds again");
    for (uint32_t i = 0; i < LENGTH_OF(SEEDS); i++) {
        nfk_world *world = nfk_world_create(NULL, NULL);
        SEEDS[i].build(world);
        for (uint32_t j = 0; j < LENGTH_OF(SEEDS[i].steps); j++) {
            while (nfk_world_steps(world) < SEEDS[i].steps[j]) SEEDS[i].play(world);
            *saves++ = save(world);
        }
        nfk_world_destroy(world);
    }
}
