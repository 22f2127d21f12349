// Links, terrain and dug cells slow down only the paths that they concern, and leave every path as good as it was.
#include "links.h"
#include "nav/query/locate.h"
#include "nav/search/path_query.h"

enum { SIDE = 40, TRIPS = 60 };
#define CELL 3.0

// Mazes are slow to bake, so the tests step through the seeds. An odd step meets every kind of maze in a long sweep.
enum { SEED_STEP = 5 };

typedef struct {
    nfk_world *world;
    nfk_query *query;
} Maze;

// Odd seeds have the path index.
static Maze make_maze(uint64_t seed, Random *random) {
    Maze maze = {.world = make_random_grid(random, SIDE, 0.15 + 0.06 * (double)(seed / 2 % 4), CELL)};
    maze.query = make_query(maze.world, 0.5);
    if (seed % 2) assert_ok(nfk_navmesh_bake_index(maze.world, 0));
    return maze;
}

static void destroy(Maze maze) {
    nfk_query_destroy(maze.query);
    nfk_world_destroy(maze.world);
}

static nfk_vec3 draw_place(Maze maze, Random *random) {
    nfk_vec3 place = xz(random_between(random, 0, SIDE * CELL), 0);
    place.z = random_between(random, 0, SIDE * CELL);
    assert_ok(nfk_query_nearest(maze.query, place, 1000, &place, NULL));
    return place;
}

// Its cost is infinite if there is none. A search in small steps must find the same.
static nfk_path path_of(Maze maze, nfk_vec3 from, nfk_vec3 to) {
    const nfk_path *path;
    nfk_path_def def = nfk_path_defaults();
    def.budget = 40;
    nfk_status status = nfk_query_path(maze.query, from, to, &def, &path);
    while (status == NFK_OUT_OF_BUDGET) status = nfk_query_resume(maze.query, 40, &path);
    nfk_path resumed = *path;
    assert_int_equal(nfk_query_path(maze.query, from, to, NULL, &path), status);
    assert_true(path->cost == resumed.cost && path->work == resumed.work);
    return status == NFK_OK ? *path : (nfk_path){.cost = HUGE_VAL};
}

static void add_mud(nfk_world *world, nfk_vec3 at, double width, double depth) {
    nfk_area_def def = nfk_area_defaults(world);
    def.terrain = "mud";
    def.points = (nfk_vec3[]){at, xz(at.x + width, at.z), xz(at.x + width, at.z + depth), xz(at.x, at.z + depth)};
    def.point_count = 4;
    assert_ok(nfk_area_create(world, &def, NULL));
    assert_ok(nfk_terrain_set_cost(world, NULL, "mud", 3));
}

static void flip_a_cell(nfk_world *world, Random *random, uint8_t to) {
    for (uint8_t cell = to; cell == to;) {
        uint32_t column = random_below(random, SIDE);
        uint32_t row = random_below(random, SIDE);
        assert_ok(nfk_level_get_cells(world, column, row, 1, 1, &cell));
        assert_ok(nfk_level_set_cells(world, column, row, 1, 1, &to));
    }
}

static Maze bake_afresh(nfk_world *world) {
    uint8_t cells[SIDE * SIDE];
    Maze fresh = {.world = nfk_world_create(NULL, NULL)};
    nfk_grid_def grid = nfk_grid_defaults(world);
    assert_ok(nfk_level_get_cells(world, 0, 0, SIDE, SIDE, cells));
    grid.columns = grid.rows = SIDE;
    grid.cell_size = CELL;
    grid.walkable = cells;
    assert_ok(nfk_level_set_grid(fresh.world, &grid));
    fresh.query = make_query(fresh.world, 0.5);
    return fresh;
}

// The counts of cells cross the limit on openings.
static void dug_cells_give_the_paths_of_a_fresh_bake(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed += SEED_STEP) {
        Random random = {seed};
        Maze maze = make_maze(seed, &random);
        for (uint32_t cells = 1; cells <= 27; cells *= 3) {
            for (uint32_t i = 0; i < cells; i++) flip_a_cell(maze.world, &random, i % 4 != 2);
            Maze fresh = bake_afresh(maze.world);
            Maze loaded = {.world = reload(maze.world)};
            loaded.query = make_query(loaded.world, 0.5);
            for (int trip = 0; trip < TRIPS; trip++) {
                nfk_vec3 from = draw_place(fresh, &random);
                nfk_vec3 to = draw_place(fresh, &random);
                nfk_path path = path_of(maze, from, to);
                double expected = path_of(fresh, from, to).cost;
                if (path.cost < HUGE_VAL || expected < HUGE_VAL) assert_near(path.cost, expected, 2e-3);
                assert_int_equal(path_of(loaded, from, to).work, path.work);
            }
            destroy(fresh);
            destroy(loaded);
        }
        destroy(maze);
    }
}

// A bar that lies at any angle.
static nfk_part add_wall(nfk_world *world, Random *random) {
    Vec2 middle = {random_between(random, 10, 90), 0};
    middle.z = random_between(random, 10, 90);
    nfk_vec3 facing = at_height(nf_direction(random_between(random, 0, PI)), 0);
    double half = random_between(random, 1, 12);
    nfk_part_def def = nfk_part_defaults(world);
    nfk_part part;
    def.shape = NFK_PART_WALL;
    def.points = (nfk_vec3[]){xz(-half, -0.5), xz(half, -0.5), xz(half, 0.5), xz(-half, 0.5)};
    def.point_count = 4;
    def.transform = nfk_transform_make(world, at_height(middle, 0), facing, 1);
    assert_ok(nfk_part_create(world, &def, &part));
    return part;
}

// One world loses walls after it is baked, and the other before.
static void walls_that_go_give_the_paths_of_a_fresh_bake(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Maze mazes[2];
        Random random;
        for (int is_fresh = 0; is_fresh < 2; is_fresh++) {
            Maze *maze = &mazes[is_fresh];
            nfk_part walls[40];
            random = (Random){seed};
            maze->world = make_room(30, 0, 0, SIDE * CELL, SIDE * CELL);
            for (size_t i = 0; i < COUNT_OF(walls); i++) walls[i] = add_wall(maze->world, &random);
            if (!is_fresh) maze->query = make_query(maze->world, 0.5);
            if (!is_fresh && seed % 2) assert_ok(nfk_navmesh_bake_index(maze->world, 0));
            for (uint64_t i = 0; i <= seed / 2 % 3; i++) assert_ok(nfk_part_destroy(maze->world, walls[i]));
            if (seed % 3 == 0) add_wall(maze->world, &random);
            if (is_fresh) maze->query = make_query(maze->world, 0.5);
        }
        for (int trip = 0; trip < TRIPS; trip++) {
            nfk_vec3 from = draw_place(mazes[1], &random);
            nfk_vec3 to = draw_place(mazes[1], &random);
            double cost = path_of(mazes[0], from, to).cost;
            double expected = path_of(mazes[1], from, to).cost;
            if (cost < HUGE_VAL || expected < HUGE_VAL) assert_near(cost, expected, 2e-3);
        }
        destroy(mazes[0]);
        destroy(mazes[1]);
    }
}

typedef void Change(Maze maze, Random *random);

// The share of the trips that stay exact, at the same cost, for little more work.
static double share_untouched_by(Change *change) {
    uint32_t trips = 0, untouched = 0;
    for (uint64_t seed = 0; seed < seed_count(); seed += SEED_STEP) {
        Random random = {seed};
        Maze bare = make_maze(seed, &(Random){seed});
        Maze changed = make_maze(seed, &random);
        change(changed, &random);
        for (int trip = 0; trip < TRIPS; trip++) {
            nfk_vec3 from = draw_place(bare, &random);
            nfk_vec3 to = draw_place(bare, &random);
            nfk_path before = path_of(bare, from, to);
            nfk_path after = path_of(changed, from, to);
            trips += before.cost < HUGE_VAL;
            untouched += after.exact && fabs(after.cost - before.cost) < 1e-3 && after.work <= 2 * before.work + 10;
        }
        destroy(bare);
        destroy(changed);
    }
    return (double)untouched / trips;
}

static void add_a_jump_and_a_puddle(Maze maze, Random *random) {
    nfk_vec3 from = draw_place(maze, random);
    nfk_vec3 to;
    assert_ok(nfk_query_nearest(maze.query, xz(from.x + 6, from.z), 1000, &to, NULL));
    add_link(maze.world, link_between(NFK_LINK_JUMP, from, to));
    add_mud(maze.world, draw_place(maze, random), 1, 1);
}

static void dig_a_cell(Maze maze, Random *random) {
    flip_a_cell(maze.world, random, 1);
}

static void one_change_leaves_most_paths_alone(void **state) {
    assert_between(share_untouched_by(add_a_jump_and_a_puddle), 0.85, 1);
    assert_between(share_untouched_by(dig_a_cell), 0.65, 1);
}

// Runs a query that may give up, and that has a barrier far away if it must search the whole trip by weights.
static double cost_by_hand(Maze maze, nfk_vec3 from, nfk_vec3 to, double max_cost, bool as_a_whole) {
    static const Barrier far_away = {.centre.y = 10000000, .radius = 1, .axis = {1, 0}};
    Nav nav = nf_nav_of(maze.world);
    QueryFilter filter = {.mesh = &nav.meshes->items[0], .links = nav.links, .dynamic = nav.dynamic};
    NavLocation start = {0}, goal = {0};
    PathQuery query;
    assert_true(nf_locate(filter.mesh, from, 1, &start) && nf_locate(filter.mesh, to, 1, &goal));
    nf_path_query_init(&query, nav.memory);
    nf_path_query_begin(&query, &filter, start, goal);
    nf_path_query_bar(&query, &far_away, as_a_whole);
    nf_path_query_give_up_at(&query, max_cost);
    double cost = nf_path_query_run(&query, &filter, UINT64_MAX) == NFK_OK ? 0 : HUGE_VAL;
    for (uint32_t i = 0; i < query.legs.count; i++) cost += query.legs.items[i].cost;
    nf_path_query_free(&query);
    return cost;
}

static void detours_cost_hardly_more_than_a_search_of_the_whole_trip(void **state) {
    double total = 0, whole_total = 0;
    for (uint64_t seed = 0; seed < seed_count(); seed += SEED_STEP) {
        Random random = {seed};
        Maze maze = make_maze(seed, &random);
        for (uint64_t i = 0; i < 1 + 3 * (seed % 4); i++) {
            add_a_jump_and_a_puddle(maze, &random);
            add_mud(maze.world, draw_place(maze, &random), 8, 8);
        }
        for (int trip = 0; trip < TRIPS / 3; trip++) {
            nfk_vec3 from = draw_place(maze, &random);
            nfk_vec3 to = draw_place(maze, &random);
            nfk_path path = path_of(maze, from, to);
            if (path.cost == HUGE_VAL) continue;
            double whole = cost_by_hand(maze, from, to, HUGE_VAL, true);
            assert_between(path.cost, 0.97 * whole, path.exact ? whole + 1e-3 : 1.015 * whole);
            assert_between(cost_by_hand(maze, from, to, 1.05 * path.cost, false), 0.97 * whole, 1.015 * whole);
            assert_true(cost_by_hand(maze, from, to, 0.95 * path.cost, false) == HUGE_VAL);
            total += path.cost;
            whole_total += whole;
        }
        destroy(maze);
    }
    assert_between(total / whole_total, 0.99, 1.001);
}

// Two equal corridors pass a block. One has a teleporter that saves a little, and a strip of mud from wall to wall.
static void a_shortcut_through_mud_never_makes_a_path_dearer(void **state) {
    for (int saving = 1; saving <= 4; saving++) {
        for (int strip = 1; strip <= 8; strip++) {
            Maze maze = {.world = make_room(30, 0, 0, 400, 30)};
            add_box(maze.world, 20, 5, 380, 25);
            maze.query = make_query(maze.world, 0.5);
            double bare = path_of(maze, xz(2, 15), xz(398, 15)).cost;
            add_link(maze.world, link_between(NFK_LINK_TELEPORTER, xz(300, 25.6), xz(300 + saving, 25.6)));
            add_mud(maze.world, xz(100, 24), 0.25 * strip, 7);
            assert_between(path_of(maze, xz(2, 15), xz(398, 15)).cost, bare - saving, bare + 1e-3);
            destroy(maze);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dug_cells_give_the_paths_of_a_fresh_bake),
        cmocka_unit_test(walls_that_go_give_the_paths_of_a_fresh_bake),
        cmocka_unit_test(one_change_leaves_most_paths_alone),
        cmocka_unit_test(detours_cost_hardly_more_than_a_search_of_the_whole_trip),
        cmocka_unit_test(a_shortcut_through_mud_never_makes_a_path_dearer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
