// Navigation in saves: what another release and format 1 open, the names that come and go, and the validators.
#include <stdio.h>

#include "links.h"

static bool is_open_cell(uint64_t seed, uint32_t cell) {
    return scramble(seed << 16 | cell) % 5 != 0;
}

// Three flat bakes with landmarks, and an added ramp without. The seed's bits choose which have an index.
static void lay_out_estate(nfk_world *world, uint64_t seed) {
    uint8_t cells[18 * 18];
    for (uint32_t i = 0; i < COUNT_OF(cells); i++) cells[i] = i < 18 || is_open_cell(seed, i);
    nfk_grid_def grid = nfk_grid_defaults(world);
    grid.columns = grid.rows = 18;
    grid.cell_size = 3;
    grid.walkable = cells;
    assert_ok(nfk_level_set_grid(world, &grid));
    assert_ok(nfk_level_add_wall(world, (nfk_vec3[]){xz(9, 9), xz(15, 10), xz(10, 14)}, 3, 1));
    assert_ok(nfk_level_add_wall(world, (nfk_vec3[]){xz(30, 20), xz(35, 20), xz(35, 21), xz(30, 22)}, 4, 2.5));
    assert_ok(nfk_navmesh_bake(world, 0.5));
    assert_ok(nfk_navmesh_bake(world, 0));
    nfk_navmesh_def ramp = nfk_navmesh_defaults(world);
    ramp.radius = 2;
    ramp.vertices = (const nfk_vec3[]){xz(0, 0), xz(40, 0), {0, 1, 40}};
    ramp.indices = (const uint32_t[]){0, 1, 2};
    ramp.vertex_count = 3;
    ramp.polygon_count = 1;
    assert_ok(nfk_navmesh_add(world, &ramp));
    assert_ok(nfk_navmesh_bake(world, 0.001));
    for (uint32_t i = 0; i < 4; i++) {
        if (seed >> i & 1) assert_ok(nfk_navmesh_bake_index(world, i));
    }
}

static void furnish_estate(nfk_world *world, uint64_t seed) {
    for (uint32_t i = 0; i < 3; i++) {
        nfk_obstacle_def def = nfk_obstacle_defaults(world);
        def.shape = i;
        def.name = i ? "crate" : "door";
        def.position = xz(8 + 9 * i, 20 + (double)(seed % 7));
        def.facing = xz(3, 4);
        def.length = 5;
        def.open_to = i ? 0 : 2;
        def.blocks_sight = i != 1;
        def.blocks_shots = i != 2;
        def.point_count = 3;
        memcpy(def.points, (nfk_vec3[]){xz(0, 0), xz(2, 0), xz(0, 3)}, 3 * sizeof(nfk_vec3));
        assert_ok(nfk_obstacle_create(world, &def, NULL));
    }
    const nfk_vec3 mud[] = {xz(20, 5), xz(30, 5), xz(25, 15)}, pond[] = {xz(3, 30), xz(9, 30), xz(9, 36), xz(3, 37)};
    assert_ok(nfk_area_create(world, &(nfk_area_def){sizeof(nfk_area_def), 3, mud, "mud", 1}, NULL));
    assert_ok(nfk_area_create(world, &(nfk_area_def){sizeof(nfk_area_def), 4, pond, "water", 2}, NULL));
    assert_ok(nfk_terrain_set_cost(world, "cat", "water", NFK_FORBIDDEN));
    assert_ok(nfk_terrain_set_cost(world, "cat", "mud", 3));
    assert_ok(nfk_level_set_cells(world, 12, 12, 2, 1, (uint8_t[]){0, 0}));
    nfk_link links[3];
    for (uint32_t i = 0; i < 3; i++) {
        nfk_link_def def = nfk_link_defaults();
        def.type = i + 1;
        def.name = i == 2 ? "chute" : "hatch";
        def.from = xz(2 + i, 1);
        def.to = xz(40 - i, 2);
        def.user = 7 + i;
        def.cost = i ? -1 : 5;
        def.two_way = i != 2;
        def.open_to = 2;
        assert_ok(nfk_link_create(world, &def, &links[i]));
    }
    assert_ok(nfk_link_destroy(world, links[1]));
}

// Release 0.1 saved seed 6 as estate-0.1.nfk.
static nfk_world *make_estate(uint64_t seed) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    lay_out_estate(world, seed);
    furnish_estate(world, seed);
    return world;
}

static void assert_same_paths(nfk_world *a, nfk_world *b, double radius, uint32_t team, const char *profile) {
    nfk_query *queries[2];
    nfk_query_def def = nfk_query_defaults(a);
    def.radius = radius;
    def.team = team;
    def.cost_profile = profile;
    assert_ok(nfk_query_create(a, &def, &queries[0]));
    assert_ok(nfk_query_create(b, &def, &queries[1]));
    for (uint64_t trip = 0; trip < 6; trip++) {
        nfk_vec3 from, to;
        const nfk_path *one, *other;
        assert_ok(nfk_query_random_point(queries[0], xz(1, 1), 60, trip, &from));
        assert_ok(nfk_query_random_point(queries[0], xz(1, 1), 60, trip + 100, &to));
        assert_ok(nfk_query_path(queries[0], from, to, NULL, &one));
        assert_ok(nfk_query_path(queries[1], from, to, NULL, &other));
        assert_true(one->cost == other->cost);
        assert_int_equal(one->work, other->work); // so the landmarks and the index are the same too
    }
    nfk_query_destroy(queries[0]);
    nfk_query_destroy(queries[1]);
}

static void assert_same_estate(nfk_world *a, nfk_world *b) {
    assert_same_paths(a, b, 0.5, 0, NULL);
    assert_same_paths(a, b, 0.5, 1, "cat");
    assert_same_paths(a, b, 0, 0, NULL);
    assert_same_paths(a, b, 0.001, 1, NULL);
    assert_same_paths(a, b, 2, 0, NULL);
}

static void another_release_rebuilds_the_same_navigation(void **state) {
    for (uint64_t seed = 0; seed < (seed_count() + 1) / 2; seed++) {
        nfk_world *world = make_estate(5 * seed);
        nfk_world *copies[] = {reload(world), reload_in_another_release(world)};
        for (size_t i = 0; i < 2; i++) {
            assert_int_equal(nfk_world_hash(copies[i]), nfk_world_hash(world));
            assert_same_estate(world, copies[i]);
            nfk_world_destroy(copies[i]);
        }
        nfk_world_destroy(world);
    }
}

// Release 0.1 numbered its symbols otherwise, so names are compared as text and then left out of the hash.
static uint64_t hash_without_names(nfk_world *world, char *names, size_t size) {
    Nav nav = nf_nav_of(world);
    nfk_symbol *all[] = {&nav.dynamic->obstacles.items[0].name,
                         &nav.dynamic->obstacles.items[1].name,
                         &nav.dynamic->obstacles.items[2].name,
                         &nav.dynamic->terrains[1],
                         &nav.dynamic->terrains[2],
                         &nav.dynamic->profiles.items[0].name,
                         &nav.links->slots.items[0].name,
                         &nav.links->slots.items[2].name};
    for (size_t i = 0, used = 0; i < COUNT_OF(all); i++) {
        used += (size_t)snprintf(names + used, size - used, "%s ", nfk_symbol_text(world, *all[i]));
        *all[i] = 1;
    }
    Archive archive = {.mode = ARCHIVE_HASH};
    nf_dynamic_level_section(&archive, world);
    nf_links_section(&archive, world);
    return archive.hash;
}

static void a_save_of_release_0_1_opens_whole(void **state) {
    static uint8_t bytes[1 << 17];
    FILE *file = fopen(NAVFOLK_SOURCE_DIR "/tests/core/estate-0.1.nfk", "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_int_equal(fclose(file), 0);
    nfk_world *old = nfk_world_create(NULL, NULL);
    nfk_world *world = make_estate(6);
    assert_ok(nfk_world_load(old, bytes, size));
    assert_non_null(baked_mesh(&old->content.meshes.items[1])->landmarks);
    assert_same_estate(world, old);
    nfk_link_def def;
    assert_ok(nfk_link_get_def(old, nfk_link_find(world, "chute"), &def, sizeof def));
    assert_int_equal(def.user, 9);
    char names[128];
    uint64_t hash = hash_without_names(world, names, sizeof names);
    assert_int_equal(hash_without_names(old, names, sizeof names), hash);
    assert_string_equal(names, "door crate crate mud water cat hatch chute ");

    int refused = 0;
    for (size_t at = 16; at < size; at += 997) {
        bytes[at] ^= 0x10;
        reseal(bytes, size);
        refused += nfk_world_load(old, bytes, size) != NFK_OK;
        assert_ok(nfk_world_step(old));
        bytes[at] ^= 0x10;
    }
    assert_true(refused > 0);
    nfk_world_destroy(old);
    nfk_world_destroy(world);
}

static void come_and_go(nfk_world *world, int first, int end) {
    for (int i = first; i < end; i++) {
        char name[32];
        nfk_obstacle obstacle;
        nfk_obstacle_def smoke = nfk_obstacle_defaults(world);
        nfk_link_def rope = link_between(NFK_LINK_JUMP, xz(18, 5), xz(22, 5));
        smoke.name = rope.name = name;
        smoke.blocks_walking = 0;
        (void)snprintf(name, sizeof name, "rope %05d", i);
        nfk_link link = add_link(world, rope);
        name[0] = 'n';
        assert_ok(nfk_obstacle_create(world, &smoke, &obstacle));
        name[0] = 'h';
        assert_ok(nfk_link_set_def(world, link, &rope));
        name[0] = 'c';
        assert_ok(nfk_obstacle_set_def(world, obstacle, &smoke));
        assert_ok(nfk_link_destroy(world, link));
        assert_ok(nfk_obstacle_destroy(world, obstacle));
    }
}

static uint64_t save_size(nfk_world *world) {
    uint64_t size;
    assert_ok(nfk_world_save(world, NULL, 0, &size));
    return size;
}

static uint64_t symbol_bytes(nfk_world *world) {
    const Symbols *symbols = nf_symbols_of(world);
    return symbols->entries.capacity * sizeof(SymbolEntry) + symbols->texts.capacity + 4ULL * symbols->buckets.capacity;
}

static void names_that_come_and_go_take_no_room(void **state) {
    nfk_world *world = make_split_room();
    come_and_go(world, 0, 300);
    uint64_t size = save_size(world), bytes = symbol_bytes(world);
    come_and_go(world, 300, 3000);
    assert_int_equal(save_size(world), size);
    assert_int_equal(symbol_bytes(world), bytes);
    nfk_world_destroy(world);
}

static void a_name_lasts_as_long_as_its_last_holder(void **state) {
    nfk_world *first = make_estate(0);
    nfk_world *world = reload(first);
    nfk_checkpoint *before;
    nfk_obstacle_def def;
    assert_ok(nfk_checkpoint_create(world, &before));
    assert_ok(nfk_checkpoint_take(before));
    for (int round = 0; round < 2; round++) {
        assert_ok(nfk_obstacle_destroy(world, nfk_obstacle_find(world, "crate")));
        nfk_obstacle crate = nfk_obstacle_find(world, "crate");
        assert_ok(nfk_obstacle_get_def(world, crate, &def, sizeof def));
        assert_ok(nfk_obstacle_set_def(world, crate, &def));
        assert_ok(nfk_obstacle_get_def(world, crate, &def, sizeof def));
        def.name += 1; // a part of the text that this call drops
        assert_ok(nfk_obstacle_set_def(world, crate, &def));
        assert_int_equal(nfk_obstacle_find(world, "rate").id, crate.id);
        assert_ok(nfk_link_destroy(world, nfk_link_find(world, "hatch")));
        assert_int_equal(nf_symbol_find(nf_symbols_of(world), "crate"), 0);
        assert_int_equal(nf_symbol_find(nf_symbols_of(world), "hatch"), 0);
        assert_ok(nfk_checkpoint_restore(before));
        assert_int_equal(nfk_world_hash(world), nfk_world_hash(first));
    }
    nfk_checkpoint_destroy(before);
    nfk_world_destroy(world);
    nfk_world_destroy(first);
}

static void an_event_names_a_link_that_has_gone(void **state) {
    nfk_world *world = make_split_room();
    nfk_link_def def = link_between(NFK_LINK_JUMP, xz(18, 5), xz(22, 5));
    def.name = "gap";
    nfk_link link = add_link(world, def);
    send_walker(world, xz(16, 5), xz(30, 5), 3);
    nfk_event crossing = await_event(world, NFK_EVENT_CROSSING, 5);
    assert_ok(nfk_link_destroy(world, link));
    assert_string_equal(nfk_symbol_text(world, crossing.name), "gap");
    nfk_world *worlds[] = {reload(world), reload_in_another_release(world), world};
    for (size_t i = 0; i < 3; i++) {
        nfk_event crossed = await_event(worlds[i], NFK_EVENT_CROSSED, 5);
        assert_string_equal(nfk_symbol_text(worlds[i], crossed.name), "gap");
        assert_ok(nfk_world_step(worlds[i]));
        assert_int_equal(nf_symbol_find(nf_symbols_of(worlds[i]), "gap"), 0);
        nfk_world_destroy(worlds[i]);
    }
}

static void a_refused_edit_leaves_the_hash_as_it_was(void **state) {
    nfk_world *world = make_room(30, 0, 0, 20, 20);
    add_agent(world, walker_at(world, xz(5, 5), 3));
    nfk_obstacle pebble;
    nfk_obstacle_def def = nfk_obstacle_defaults(world);
    assert_ok(nfk_obstacle_create(world, &def, &pebble));
    uint64_t hash = nfk_world_hash(world);
    def.name = "roof";
    def.length = 2 * NFK_MAX_OBSTACLE_SIZE;
    assert_int_equal(nfk_obstacle_create(world, &def, NULL), NFK_LIMIT);
    assert_int_equal(nfk_obstacle_set_def(world, pebble, &def), NFK_LIMIT);
    nfk_link_def link = link_between(NFK_LINK_JUMP, xz(5, 5), xz(90, 90));
    link.name = "void";
    assert_int_equal(nfk_link_create(world, &link, NULL), NFK_OFF_MESH);
    assert_int_equal(nfk_world_hash(world), hash);
    for (int i = 0; i < NFK_MAX_COST_PROFILES; i++)
        assert_ok(nfk_terrain_set_cost(world, (char[]){(char)('0' + i), 0}, "ground", 2));
    hash = nfk_world_hash(world);
    assert_int_equal(nfk_terrain_set_cost(world, "one too many", "lava", 2), NFK_LIMIT);
    assert_int_equal(nfk_world_hash(world), hash);
    nfk_world_destroy(world);
}

static void a_bake_and_an_added_navmesh_never_share_a_radius(void **state) {
    nfk_world *world = make_room(30, 0, 0, 20, 20);
    nfk_navmesh_def deck = nfk_navmesh_defaults(world);
    deck.vertices = (const nfk_vec3[]){{0, 5, 0}, {4, 5, 0}, {0, 5, 4}};
    deck.indices = (const uint32_t[]){0, 1, 2};
    deck.vertex_count = 3;
    deck.polygon_count = 1;
    assert_ok(nfk_navmesh_bake(world, deck.radius));
    assert_int_equal(nfk_navmesh_add(world, &deck), NFK_INVALID);
    assert_non_null(strstr(nfk_world_error(world), "radius 0.5"));
    assert_near(pose_of(world, add_agent(world, walker_at(world, xz(15, 15), 3))).position.x, 15, 1e-9);
    deck.radius = 1;
    assert_ok(nfk_navmesh_add(world, &deck));
    assert_int_equal(nfk_navmesh_bake(world, deck.radius), NFK_INVALID);
    nfk_world_destroy(world);
}

// Changes a value, expects a flaw, and changes it back.
#define PLANT(world, value, change) \
    do { \
        (value) ^= (change); \
        assert_non_null(nf_world_validate(world)); \
        (value) ^= (change); \
        assert_null(nf_world_validate(world)); \
    } while (0)

static void plant_in_mesh(nfk_world *world, Mesh *mesh) {
    LiveTile *tile = mesh->tiles.items[0];
    uint32_t id = tile->polygons.first;
    HalfEdge *inner = &mesh->edges.items[tile->edges.first], *pivot = inner;
    while (!knows_twin(inner)) inner++;
    while (pivot->pivot >= VARYING_PIVOT) pivot++;
    PLANT(world, inner->twin, 1);
    PLANT(world, inner->next, 1);
    PLANT(world, inner->at.x, 1 << 20);
    PLANT(world, pivot->pivot, 1);
    PLANT(world, pivot->span, 1);
    PLANT(world, mesh->islands.items[mesh->polygons.items[id].patch], 1);
    PLANT(world, tile->holders, 4);
    PLANT(world, tile->ports[0].edge, 1);
    PLANT(world, mesh->navmesh->hash, 1);
    PLANT(world, mesh->island_sizes.items[0], 1);
    PLANT(world, tile->edges.count, 1);
    PLANT(world, mesh->teams, 4);
}

static void the_validators_catch_planted_faults(void **state) {
    nfk_world *world = make_estate(0);
    Nav nav = nf_nav_of(world);
    plant_in_mesh(world, &nav.meshes->items[0]);
    PLANT(world, nav.meshes->items[nav.meshes->count - 1].original, 1);
    PLANT(world, nav.dynamic->obstacles.items[1].id, 3);
    PLANT(world, nav.dynamic->obstacles.items[1].name, 64);
    PLANT(world, nav.dynamic->areas.items[1].first_point, 1);
    PLANT(world, nav.dynamic->areas.items[1].terrain, 8);
    PLANT(world, nav.links->count, 1);
    PLANT(world, nav.links->slots.items[0].generation, 1);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_release_rebuilds_the_same_navigation),
        cmocka_unit_test(a_save_of_release_0_1_opens_whole),
        cmocka_unit_test(names_that_come_and_go_take_no_room),
        cmocka_unit_test(a_name_lasts_as_long_as_its_last_holder),
        cmocka_unit_test(an_event_names_a_link_that_has_gone),
        cmocka_unit_test(a_refused_edit_leaves_the_hash_as_it_was),
        cmocka_unit_test(a_bake_and_an_added_navmesh_never_share_a_radius),
        cmocka_unit_test(the_validators_catch_planted_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
