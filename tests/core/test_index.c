// The tangent graph, the landmarks and the path index, on levels beyond the oracle: they must agree with a plain
// search.
#include "nav/index/index.h"
#include "nav/mesh/caches.h"
#include "nav/query/walk.h"
#include "oracle.h"

static Mesh *mesh_of(nfk_world *world) {
    return &world->content.meshes.items[0];
}

static nfk_navmesh_info info_of(const nfk_world *world) {
    nfk_navmesh_info info;
    nfk_navmesh_list(world, &info, 1, sizeof info);
    return info;
}

// In metres. Every leg must be walkable, except on terraces: a walk along a ledge cannot tell which side it is on.
static double searched_length(Search *search, const Mesh *mesh, NavLocation start, NavLocation goal) {
    nf_search_begin(search, mesh, start, goal);
    assert_ok(nf_search_run(search, mesh, UINT64_MAX));
    double units = 0;
    for (const NavLocation *location = search->path.items + 1; location < search->path.items + search->path.count;
         location++) {
        NavLocation walked = location[-1];
        assert_true(polygon_holds(mesh, location->polygon, location->at));
        assert_true(mesh->step > 0 || nf_walk(mesh, &walked, location->at));
        units += units_between(location[-1].at, location->at);
    }
    return to_metres(units);
}

// One level four times over.
enum { PLAIN, GUIDED, INDEXED, RELOADED, WORLDS };

typedef struct {
    nfk_world *worlds[WORLDS];
    Search searches[WORLDS];
    uint32_t looked_up, searched; // trips in the indexed world
} Rivals;

static bool has_newel(const Mesh *mesh) {
    bool found = false;
    FOR_EACH_EDGE (i, mesh) found |= mesh->edges.items[i].twin == NONE && nf_fan_span(mesh, i) == FAN_SPIRAL;
    return found;
}

static Rivals rivals_from(nfk_world *world) {
    Rivals rivals = {.worlds = {reload(world), world, reload(world)}};
    drop_landmarks(rivals.worlds[PLAIN]);
    assert_int_equal(nfk_navmesh_bake_index(rivals.worlds[INDEXED], 0),
                     has_newel(mesh_of(world)) ? NFK_INVALID : NFK_OK);
    return rivals;
}

// A loaded mesh numbers its polygons anew.
static NavLocation same_location(const Mesh *from, NavLocation location, const Mesh *to) {
    return (NavLocation){location.at, polygon_named(to, ref_of(from, location.polygon))};
}

// A search that has been made in one go must do the same again in many.
static void check_in_instalments(Search *search, const Mesh *mesh, NavLocation start, NavLocation goal) {
    uint64_t work = search->work;
    double cost = search->best_cost;
    nfk_status status = NFK_OUT_OF_BUDGET;
    nf_search_begin(search, mesh, start, goal);
    for (uint64_t limit = 1; status == NFK_OUT_OF_BUDGET; limit += 7) status = nf_search_run(search, mesh, limit);
    assert_ok(status);
    assert_int_equal(search->work, work);
    assert_true(search->best_cost == cost);
}

static void check_trip(Rivals *rivals, NavLocation start, NavLocation goal, double slack) {
    const Mesh *plain = mesh_of(rivals->worlds[PLAIN]);
    Search *searches = rivals->searches;
    double shortest = searched_length(&searches[PLAIN], plain, start, goal);
    assert_near(searched_length(&searches[PLAIN], plain, goal, start), shortest, slack);
    searches[INDEXED].roots.count = 0;
    for (int i = GUIDED; i < WORLDS; i++) {
        const Mesh *mesh = mesh_of(rivals->worlds[i]);
        NavLocation from = same_location(plain, start, mesh);
        NavLocation to = same_location(plain, goal, mesh);
        assert_near(searched_length(&searches[i], mesh, from, to), shortest, slack);
        assert_true(to_metres(nf_distance_bound(mesh, from, to)) <= shortest + slack);
    }
    assert_int_equal(searches[RELOADED].work, searches[INDEXED].work);
    const Mesh *guided = mesh_of(rivals->worlds[GUIDED]);
    check_in_instalments(&searches[GUIDED], guided, same_location(plain, start, guided),
                         same_location(plain, goal, guided));
    *(searches[INDEXED].roots.count ? &rivals->searched : &rivals->looked_up) += 1;
}

static void check_trips(Rivals *rivals, int count, double slack, Random *random) {
    const Mesh *plain = mesh_of(rivals->worlds[PLAIN]);
    rivals->worlds[RELOADED] = reload(rivals->worlds[INDEXED]);
    for (int i = 0; i < WORLDS; i++) rivals->searches[i] = (Search){.memory = &rivals->worlds[i]->memory};
    for (int trip = 0; trip < count; trip++) {
        NavLocation start = awkward_location(plain, random);
        NavLocation goal = awkward_location(plain, random);
        if (island_of(plain, start) == island_of(plain, goal)) check_trip(rivals, start, goal, slack);
    }
    for (int i = 0; i < WORLDS; i++) nf_search_free(&rivals->searches[i]);
    nfk_world_destroy(rivals->worlds[RELOADED]);
}

static void rivals_free(Rivals *rivals) {
    for (int i = 0; i < RELOADED; i++) nfk_world_destroy(rivals->worlds[i]);
}

// Takes a baked world, and frees it.
static void check_against_plain_search(nfk_world *world, Random *random) {
    Rivals rivals = rivals_from(world);
    check_trips(&rivals, 200, 1e-5, random);
    assert_true(rivals.searched == 0 || has_newel(mesh_of(rivals.worlds[PLAIN])));
    rivals_free(&rivals);
}

static nfk_world *baked(nfk_world *world, double radius) {
    assert_ok(nfk_navmesh_bake(world, radius));
    return world;
}

static void large_grids_agree(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {seed};
        double blocked_share = 0.03 + 0.11 * (double)(seed % 4);
        check_against_plain_search(baked(make_random_grid(&random, 36, blocked_share, 3), 0), &random);
    }
}

static void rounded_walls_far_from_the_origin_agree(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {seed};
        Vec2 corner = {random_between(&random, -16000, 16000), 16000};
        check_against_plain_search(baked(make_random_plan(&random, 25, corner), 0.3 * (double)(seed % 3)), &random);
    }
}

enum { TERRACE_SIDE = 10, MAX_SLABS = 2 * TERRACE_SIDE * TERRACE_SIDE };

// A level rectangle.
typedef struct {
    Vec2 low, high;
    double y;
} Slab;

// Slabs join where the step is low enough. Elsewhere there is a ledge, which is a wall with no thickness.
static nfk_world *make_slabs(const Slab *slabs, uint32_t count) {
    static nfk_vec3 vertices[4 * MAX_SLABS];
    static uint32_t indices[4 * MAX_SLABS], sizes[MAX_SLABS];
    for (uint32_t i = 0; i < 4 * count; i++) {
        Slab slab = slabs[i / 4];
        double x = i % 4 == 1 || i % 4 == 2 ? slab.high.x : slab.low.x;
        vertices[i] = (nfk_vec3){x, slab.y, i % 4 >= 2 ? slab.high.z : slab.low.z};
        indices[i] = i;
        sizes[i / 4] = 4;
    }
    nfk_world *world = nfk_world_create(NULL, NULL);
    nfk_navmesh_def def = nfk_navmesh_defaults(world);
    def.vertices = vertices;
    def.vertex_count = 4 * count;
    def.indices = indices;
    def.polygon_sizes = sizes;
    def.polygon_count = count;
    assert_ok(nfk_navmesh_add(world, &def));
    return world;
}

// Square slabs, two over each cell, at random heights, so that ways spiral over each other.
static nfk_world *make_terraces(Random *random) {
    Slab slabs[MAX_SLABS];
    for (uint32_t i = 0; i < MAX_SLABS; i++) {
        uint32_t column = i / 2 % TERRACE_SIDE;
        uint32_t row = i / 2 / TERRACE_SIDE;
        double y = 0.3 * random_below(random, 3) + (i % 2 ? 1.5 : 0);
        y += row < TERRACE_SIDE / 2 ? 0 : 0.3 * (column % 6);
        slabs[i] = (Slab){{5.0 * column, 5.0 * row}, {5.0 * (column + 1), 5.0 * (row + 1)}, y};
    }
    return make_slabs(slabs, MAX_SLABS);
}

// The way from S to G runs along the foot of the platform P, though its line also runs along the top.
//
//   +-------+---+---+
//   |       |   |   |
//   +---+===+---+-S-+
//   | G # P |   |   |
//   +---+---+---+---+
//       |       |      <- so that P is no dead end
//       +-------+
static void check_path_along_ledge(bool is_mirrored) {
    Slab slabs[] = {
        {{1, 10}, {9, 14}, 0},  {{9, 10}, {13, 14}, 0},  {{13, 10}, {17, 14}, 0},  {{1, 6}, {5, 10}, 0},
        {{5, 6}, {9, 10}, 0.6}, {{9, 6}, {13, 10}, 0.3}, {{13, 6}, {17, 10}, 0.3}, {{5, 2}, {13, 6}, 0.6},
    };
    for (Slab *slab = slabs; is_mirrored && slab < slabs + COUNT_OF(slabs); slab++) {
        *slab = (Slab){{slab->low.x, 20 - slab->high.z}, {slab->high.x, 20 - slab->low.z}, slab->y};
    }
    nfk_world *world = make_slabs(slabs, COUNT_OF(slabs));
    nfk_query *query = make_query(world, mesh_of(world)->radius);
    assert_near(path_length(query, xz(15, 10), xz(3, is_mirrored ? 12 : 8)), 10 + sqrt(8), 1e-4);
    nfk_query_destroy(query);
    nfk_world_destroy(world);
}

static void a_ledge_met_end_on_is_passed_on_either_side(void **state) {
    check_path_along_ledge(false);
    check_path_along_ledge(true);
}

static void storeys_and_ledges_agree(void **state) {
    check_against_plain_search(make_two_storeys(), &(Random){0});
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {seed};
        check_against_plain_search(make_terraces(&random), &random);
    }
}

static void add_crate(Rivals *rivals, Random *random) {
    const Mesh *mesh = mesh_of(rivals->worlds[PLAIN]);
    nfk_obstacle_def def = nfk_obstacle_defaults(rivals->worlds[PLAIN]);
    def.position = position_of(mesh, awkward_location(mesh, random));
    def.shape = random_below(random, 2) ? NFK_SHAPE_BOX : NFK_SHAPE_CYLINDER;
    if (random_below(random, 2)) def.facing = at_height(nf_direction(random_between(random, 0, 6)), 0);
    def.length = 1 + random_below(random, 6);
    def.height = 1;
    for (int i = 0; i < RELOADED; i++) assert_ok(nfk_obstacle_create(rivals->worlds[i], &def, NULL));
}

static void remove_crates(Rivals *rivals) {
    for (int i = 0; i < RELOADED; i++) {
        nfk_obstacle crate;
        while (nfk_obstacle_list(rivals->worlds[i], &crate, 1))
            assert_ok(nfk_obstacle_destroy(rivals->worlds[i], crate));
    }
}

static nfk_world *make_any_level(uint64_t seed, Random *random) {
    if (seed % 3 == 0) return baked(make_random_grid(random, 24, 0.2, 3), 0.5 * (double)(seed % 2));
    return seed % 3 == 1 ? baked(make_random_plan(random, 25, (Vec2){-20, -20}), 0.4) : make_terraces(random);
}

// Carving rounds the points at which an obstacle meets a wall, so lengths may differ by a tenth of a millimetre or two.
static void obstacles_come_and_go(void **state) {
    uint32_t looked_up = 0;
    uint32_t searched = 0;
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {seed};
        Rivals rivals = rivals_from(make_any_level(seed, &random));
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 5; i++) add_crate(&rivals, &random);
            check_trips(&rivals, 60, 3e-4, &random);
        }
        looked_up += rivals.looked_up;
        searched += rivals.searched;
        rivals.searched = 0;
        remove_crates(&rivals);
        check_trips(&rivals, 30, 1e-5, &random);
        assert_true(rivals.searched == 0 || has_newel(mesh_of(rivals.worlds[PLAIN])));
        rivals_free(&rivals);
    }
    assert_true(looked_up > seed_count() && searched > seed_count());
}

// With this seed, two tiles round a wall a unit apart at their seam, and shortest paths skim that wall.
static void a_path_is_walkable_past_a_step_in_a_wall_at_a_seam(void **state) {
    Random random = {115};
    Rivals rivals = rivals_from(make_any_level(115, &random));
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 5; i++) add_crate(&rivals, &random);
        check_trips(&rivals, 60, 3e-4, &random);
    }
    rivals_free(&rivals);
}

typedef struct {
    double work;  // of all trips
    double roots; // of those whose indexed paths are blocked
} Effort;

static void add_effort(Effort *effort, const Search *search, bool is_blocked) {
    effort->work += (double)search->work;
    effort->roots += is_blocked ? search->roots.count : 0;
}

// The efforts are by world.
static void race_among_crates(Rivals *rivals, Random *random, Effort *efforts) {
    const Mesh *guided = mesh_of(rivals->worlds[GUIDED]);
    const Mesh *indexed = mesh_of(rivals->worlds[INDEXED]);
    Search without = {.memory = &rivals->worlds[GUIDED]->memory};
    Search with = {.memory = &rivals->worlds[INDEXED]->memory};
    for (int trip = 0; trip < 100; trip++) {
        NavLocation start = awkward_location(guided, random);
        NavLocation goal = awkward_location(guided, random);
        if (island_of(guided, start) != island_of(guided, goal)) continue;
        double shortest = searched_length(&without, guided, start, goal);
        start = same_location(guided, start, indexed);
        goal = same_location(guided, goal, indexed);
        assert_near(searched_length(&with, indexed, start, goal), shortest, 3e-4);
        add_effort(&efforts[GUIDED], &without, with.consults_index);
        add_effort(&efforts[INDEXED], &with, with.consults_index);
        if (with.consults_index) check_in_instalments(&with, indexed, start, goal);
    }
    nf_search_free(&without);
    nf_search_free(&with);
}

static void the_index_shortens_the_search_round_an_obstacle(void **state) {
    Effort efforts[WORLDS] = {0};
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {seed};
        double radius = 0.4 * (double)(seed % 2);
        Rivals rivals = rivals_from(baked(make_random_grid(&random, seed % 2 ? 30 : 50, 0.3, 3), radius));
        for (int i = 0; i < 8; i++) add_crate(&rivals, &random);
        race_among_crates(&rivals, &random, efforts);
        rivals_free(&rivals);
    }
    assert_between(efforts[INDEXED].roots / efforts[GUIDED].roots, 0, 0.65);
    assert_between(efforts[INDEXED].work / efforts[GUIDED].work, 0, 0.85);
}

static void dug_cells_give_short_cuts(void **state) {
    static const uint8_t trench[24] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    Random random = {2};
    Rivals rivals = rivals_from(baked(make_random_grid(&random, 24, 0.3, 3), 0));
    for (int i = 0; i < RELOADED; i++) assert_ok(nfk_level_set_cells(rivals.worlds[i], 0, 12, 24, 1, trench));
    check_trips(&rivals, 100, 1e-5, &random);
    assert_true(rivals.searched > 0 && rivals.looked_up == 0);
    rivals_free(&rivals);
}

static void a_level_without_corners_has_an_empty_index(void **state) {
    check_against_plain_search(baked(make_room(30, 0, 0, 70, 40), 0.5), &(Random){0});
}

static uint64_t work_to_cross(nfk_world *world) {
    nfk_query *query = make_query(world, 0);
    nfk_path_def def = nfk_path_defaults();
    const nfk_path *path;
    uint64_t work = 0;
    Random random = {5};
    def.or_nearest = 1;
    for (int i = 0; i < 40; i++) {
        Vec3 start = position_of(mesh_of(world), awkward_location(mesh_of(world), &random));
        assert_ok(nfk_query_path(query, start, xz(107, 107), &def, &path));
        work += path->work;
    }
    nfk_query_destroy(query);
    return work;
}

static void landmarks_tangents_and_the_index_each_save_work(void **state) {
    nfk_world *world = baked(make_random_grid(&(Random){3}, 36, 0.25, 3), 0);
    uint64_t by_tangents = work_to_cross(world);
    nf_tangents_free(&world->memory, &mesh_of(world)->navmesh->cached);
    uint64_t guided = work_to_cross(world);
    assert_true(by_tangents < guided * 2 / 3);
    drop_landmarks(world);
    assert_true(guided < work_to_cross(world) * 2 / 3);
    assert_ok(nfk_navmesh_bake_index(world, 0));
    assert_true(work_to_cross(world) < guided / 3);
    nfk_world_destroy(world);
}

// Checks the distances on the island of a vertex that is at the landmark itself.
static void check_landmark(nfk_world *world, const Mesh *cached, int landmark) {
    const Landmarks *landmarks = cached->landmarks;
    uint32_t own = 0;
    while (landmarks->vertices.items[own].to[landmark] > 0) own++;
    const HalfEdge *origin = &cached->edges.items[landmarks->first_edges.items[own]];
    Search search = {.memory = &world->memory};
    double *reached = test_malloc(cached->edges.count * sizeof *reached);
    for (uint32_t i = 0; i < cached->edges.count; i++) reached[i] = HUGE_VAL;
    nf_search_begin_flood(&search, cached, (NavLocation){origin->at, origin->polygon}, reached);
    assert_int_equal(nf_search_run(&search, cached, UINT64_MAX), NFK_UNREACHABLE);
    for (uint32_t vertex = 0; vertex < landmarks->vertices.count; vertex++) {
        uint32_t first = landmarks->first_edges.items[vertex];
        double least = HUGE_VAL;
        for (uint32_t at = first; at != NONE; at = fan_next(cached, first, at)) least = min_of(least, reached[at]);
        double quanta = min_of(least / landmarks->quantum, MAX_QUANTA);
        if (least < HUGE_VAL) assert_between(quanta - landmarks->vertices.items[vertex].to[landmark], -1, 2);
    }
    test_free(reached);
    nf_search_free(&search);
}

// Floods by cones measure every distance directly, so they are an oracle for the floods that follow tangents.
static void tangents_and_cones_measure_the_same_landmarks(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {seed};
        nfk_world *world = make_any_level(seed, &random);
        Mesh *cached = &mesh_of(world)->navmesh->cached;
        const Landmarks *landmarks = cached->landmarks;
        nf_tangents_free(&world->memory, cached);
        for (int i = 0; landmarks && i < LANDMARK_COUNT; i += 5) check_landmark(world, cached, i);
        nfk_world_destroy(world);
    }
}

static nfk_world *make_yard(void) {
    nfk_world *world = make_room(30, 0, 0, 40, 20);
    add_box(world, 10, -1, 12, 14);
    add_box(world, 25, 6, 27, 21);
    return world;
}

static void the_index_is_listed_drawn_and_baked_once(void **state) {
    nfk_world *world = make_yard();
    const nfk_drawing *drawing;
    assert_int_equal(nfk_navmesh_bake_index(world, 0), NFK_NOT_FOUND);
    assert_int_equal(info_of(baked(world, 0.5)).index_bytes, 0);
    assert_ok(nfk_world_draw(world, NFK_DRAW_INDEX, 0, &drawing));
    assert_int_equal(drawing->line_count + drawing->triangle_count, 0);
    uint64_t hash_without = nfk_world_hash(world);

    assert_ok(nfk_navmesh_bake_index(world, 0));
    const PathIndex *first = baked_mesh(mesh_of(world))->index;
    assert_ok(nfk_navmesh_bake_index(world, 0));
    assert_ptr_equal(baked_mesh(mesh_of(world))->index, first);
    assert_true(info_of(world).index_bytes > 0 && nfk_world_hash(world) != hash_without);
    assert_ok(nfk_world_draw(world, NFK_DRAW_INDEX, 0, &drawing));
    assert_true(drawing->line_count > 0 && drawing->triangle_count > 0);
    nfk_world_destroy(world);
}

// A budget of 1 leaves a search under way when the index arrives.
static void agents_use_an_index_added_on_the_way_and_a_save_replays(void **state) {
    nfk_world *world = make_yard();
    world->content.settings.path_budget = 1;
    for (int i = 0; i < 4; i++) send_walker(world, xz(2, 2 + 2 * i), xz(38, 18 - 2 * i), 4);
    run_for(world, 0.1);
    assert_ok(nfk_navmesh_bake_index(world, 0));
    nfk_world *copy = reload(world);
    assert_int_equal(run_for(world, 25).events[NFK_EVENT_ARRIVED], 4);
    run_for(copy, 25);
    assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
    nfk_world_destroy(copy);
    nfk_world_destroy(world);
}

static void a_level_with_too_many_corners_is_refused_and_still_searched(void **state) {
    enum { SIDE = 322 };
    static uint8_t cells[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) cells[i] = i % 2 == 0 || i / SIDE % 2 == 0;
    nfk_world *world = nfk_world_create(NULL, NULL);
    nfk_grid_def grid = nfk_grid_defaults(world);
    grid.columns = grid.rows = SIDE;
    grid.walkable = cells;
    assert_ok(nfk_level_set_grid(world, &grid));
    Mesh mesh; // made by hand, to spare the test the landmarks
    BakedPolygons polygons = {.tile_bits = TILE_BITS};
    Region region = {.memory = &world->memory, .baked_polygons = &polygons};
    BakedTiles tiles = {0};
    assert_ok(nf_level_bake_part(&region, &world->content.level, 0, box_around((Vec2){0}, SIDE)));
    nf_region_free(&region);
    assert_ok(nf_baked_tiles_make(&world->memory, &polygons, &tiles));
    assert_true(nf_navmesh_create(&world->memory, (NavmeshSettings){.tile_bits = polygons.tile_bits}, &tiles, &mesh));
    assert_true(nf_caches_begin(&world->memory, mesh.navmesh) &&
                ARRAY_PUSH(&world->memory, &world->content.meshes, mesh));
    nf_baked_tiles_free(&world->memory, &tiles);
    nf_baked_polygons_free(&world->memory, &polygons);
    assert_int_equal(nfk_navmesh_bake_index(world, 0), NFK_LIMIT);
    assert_non_null(strstr(nfk_world_error(world), "100000 jutting corners"));
    nfk_query *query = make_query(world, 0);
    assert_near(path_length(query, xz(0.5, 0.5), xz(30.5, 0.5)), 30, 1e-9);
    nfk_query_destroy(query);
    nfk_world_destroy(world);
}

static void ask_around(nfk_world *world) {
    const nfk_drawing *drawing;
    const nfk_path *path;
    nfk_query *query;
    nfk_query_def def = nfk_query_defaults(world);
    def.radius = 0;
    assert_ok(nfk_world_draw(world, NFK_DRAW_INDEX, 0, &drawing));
    if (nfk_query_create(world, &def, &query) != NFK_OK) return;
    for (int i = 0; i < 12; i++) {
        nfk_status status = nfk_query_path(query, xz(1 + 3 * i, 2), xz(35 - 3 * i, 34), NULL, &path);
        assert_true(status == NFK_OK || status == NFK_UNREACHABLE || status == NFK_OFF_MESH);
    }
    nfk_query_destroy(query);
}

static void a_damaged_index_is_refused_or_safe_to_ask(void **state) {
    nfk_world *world = baked(make_random_grid(&(Random){1}, 16, 0.25, 3), 0);
    static uint8_t good[65536], bytes[65536];
    uint64_t size;
    int refused = 0;
    int loaded = 0;
    assert_ok(nfk_navmesh_bake_index(world, 0));
    assert_non_null(baked_mesh(mesh_of(world))->landmarks);
    assert_ok(nfk_world_save(world, good, sizeof good, &size));
    for (uint64_t at = 0; at < size; at += 29) {
        memcpy(bytes, good, size);
        bytes[at] ^= (uint8_t)(1U << (at / 4 % 8));
        reseal(bytes, size);
        bool loads = nfk_world_load(world, bytes, size) == NFK_OK;
        if (loads) ask_around(world);
        loaded += loads;
        refused += !loads;
    }
    assert_true(refused > 50 && loaded > 50);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_grids_agree),
        cmocka_unit_test(rounded_walls_far_from_the_origin_agree),
        cmocka_unit_test(a_ledge_met_end_on_is_passed_on_either_side),
        cmocka_unit_test(storeys_and_ledges_agree),
        cmocka_unit_test(obstacles_come_and_go),
        cmocka_unit_test(a_path_is_walkable_past_a_step_in_a_wall_at_a_seam),
        cmocka_unit_test(the_index_shortens_the_search_round_an_obstacle),
        cmocka_unit_test(dug_cells_give_short_cuts),
        cmocka_unit_test(a_level_without_corners_has_an_empty_index),
        cmocka_unit_test(landmarks_tangents_and_the_index_each_save_work),
        cmocka_unit_test(tangents_and_cones_measure_the_same_landmarks),
        cmocka_unit_test(the_index_is_listed_drawn_and_baked_once),
        cmocka_unit_test(agents_use_an_index_added_on_the_way_and_a_save_replays),
        cmocka_unit_test(a_level_with_too_many_corners_is_refused_and_still_searched),
        cmocka_unit_test(a_damaged_index_is_refused_or_safe_to_ask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
