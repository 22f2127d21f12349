// A change of road copies what it does not touch. The result must be, to the bit, what laying out and indexing the
// whole network gives, as a world does that has just been loaded.
#include <stdio.h>

#include "base/random.h"
#include "support.h"
#include "traffic/traffic.h"

#define CHANGES 14
#define STREETS 8

static void expect_same_indices(const Indices *a, const Indices *b) {
    assert_int_equal(a->count, b->count);
    if (a->count) assert_memory_equal(a->items, b->items, a->count * sizeof *a->items);
}

static void expect_same_connectors(const Network *a, Span ours, const Network *b, Span theirs) {
    assert_int_equal(ours.count, theirs.count);
    for (uint32_t i = 0; i < ours.count; i++) assert_int_equal(connector_in(a, ours, i), connector_in(b, theirs, i));
}

static void expect_same_lane(const Network *a, const Network *b, uint32_t index) {
    const Lane *ours = lane_at(a, index), *theirs = lane_at(b, index);
    assert_true(ours->entry_speed == theirs->entry_speed && ours->has_bends == theirs->has_bends &&
                ours->side == theirs->side && ours->shape.count == theirs->shape.count);
    assert_memory_equal(&a->vertices.items[ours->shape.first], &b->vertices.items[theirs->shape.first],
                        ours->shape.count * sizeof(Vertex));
    expect_same_connectors(a, ours->exits, b, theirs->exits);
    expect_same_connectors(a, ours->entries, b, theirs->entries);
    assert_int_equal(ours->conflicts.count, theirs->conflicts.count);
    assert_memory_equal(&a->conflicts.items[ours->conflicts.first], &b->conflicts.items[theirs->conflicts.first],
                        ours->conflicts.count * sizeof(Conflict));
}

static void expect_same_network(const Network *a, const Network *b) {
    assert_int_equal(a->lanes.count, b->lanes.count);
    for (uint32_t i = 0; i < a->lanes.count; i++) expect_same_lane(a, b, i);
    assert_int_equal(a->cells.count, b->cells.count);
    for (uint32_t i = 0; i < a->cells.count; i++)
        assert_true(a->cells.items[i].cell == b->cells.items[i].cell &&
                    a->cells.items[i].lane == b->cells.items[i].lane);
    expect_same_indices(&a->signalled, &b->signalled);
    expect_same_indices(&a->roaming_lanes, &b->roaming_lanes);
    expect_same_indices(&a->roaming_pavements, &b->roaming_pavements);
}

static void expect_same_roads(nfk_world *world, nfk_world *laid_anew) {
    nfk_world *indexed_anew = reload(laid_anew);
    assert_int_equal(nfk_world_hash(world), nfk_world_hash(indexed_anew));
    expect_same_network(nf_network_of(world), nf_network_of(indexed_anew));
    expect_same_network(nf_next_network_of(world), nf_next_network_of(indexed_anew));
    expect_same_indices(&nf_next_network_of(world)->successors, &nf_next_network_of(indexed_anew)->successors);
    nfk_world_destroy(indexed_anew);
}

// Streets lie anywhere, so some junctions overlap.
static nfk_status set_street(nfk_world *world, Random *random, const char *name, bool is_upright) {
    double from = 12.0 * random_below(random, 25), to = from + 9.0 * random_below(random, 4);
    double begin = -20.0 + 100 * random_below(random, 2), end = 320.0 - 100 * random_below(random, 2);
    nfk_vec3 points[] = {{begin, 0, from}, {end, 0, to}};
    for (int i = 0; is_upright && i < 2; i++) points[i] = (nfk_vec3){points[i].z, 0, points[i].x};
    nfk_road_def def = {.name = name, .points = points, .point_count = random_below(random, 5) ? 2 : 0};
    def.lanes = 1 + (random_below(random, 4) == 0);
    def.pavements = random_below(random, 2);
    def.one_way = random_below(random, 6) == 0;
    def.rail = random_below(random, 10) == 0;
    def.priority = (int32_t)random_below(random, 2);
    return nfk_road_set(world, &def, sizeof def);
}

static nfk_status change_roads(nfk_world *world, Random random, bool only_adds) {
    char name[16];
    uint32_t street = random_below(&random, STREETS), kind = only_adds ? 0 : random_below(&random, 4);
    (void)snprintf(name, sizeof name, "street%u", street);
    if (kind < 2) return set_street(world, &random, name, street % 2);
    if (kind == 2) return nfk_road_remove(world, name);
    const Network *network = nf_network_of(world);
    nfk_junction_def rule = {.control = random_below(&random, 5), .radius = 12};
    rule.no_crosswalks = random_below(&random, 2);
    rule.position = nf_lane_point(network, lane_at(network, random_below(&random, network->lanes.count)), 0);
    return nfk_junction_set(world, &rule, sizeof rule);
}

// In every other town there are cars, so changes wait and pile up. The last rollback shares vertices with what follows.
static void change_town(uint64_t seed) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    Random random = {scramble(seed)};
    for (int i = 0; i < STREETS; i++) change_roads(world, (Random){random_bits(&random)}, true);
    for (int i = 0; seed % 2 && i < 10; i++) nfk_vehicle_create(world, NULL, NULL);
    nfk_checkpoint *start;
    assert_ok(nfk_checkpoint_create(world, &start));
    assert_ok(nfk_checkpoint_take(start));
    for (int i = 0; i < CHANGES; i++) {
        if (i == CHANGES - 3) assert_ok(nfk_checkpoint_restore(start));
        nfk_world *laid_anew = reload(world);
        Random change = {random_bits(&random)};
        assert_int_equal(change_roads(world, change, false), change_roads(laid_anew, change, false));
        expect_same_roads(world, laid_anew);
        nfk_world_destroy(laid_anew);
    }
    nfk_checkpoint_destroy(start);
    nfk_world_destroy(world);
}

static void test_a_changed_network_is_the_one_that_laying_out_gives(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) change_town(seed);
}

// Only new lanes add vertices to the pool that the networks share.
static uint32_t vertices_laid_for_link(int side) {
    char tiles[1024] = "", *end = tiles;
    for (int row = 0; row <= 3 * side; row++) {
        for (int column = 0; column <= 3 * side; column++) *end++ = row % 3 && column % 3 ? '.' : '#';
        *end++ = '\n';
    }
    nfk_world *world = nfk_world_create(NULL, NULL);
    nfk_roads_def roads = nfk_roads_defaults();
    roads.tiles = tiles;
    assert_ok(nfk_roads_set(world, &roads));
    Network before = *nf_network_of(world);
    nfk_road_def link = {.points = (nfk_vec3[]){{120, 0, 180}, {240, 0, 180}}, .point_count = 2};
    assert_ok(nfk_road_set(world, &link, sizeof link));
    uint32_t laid = nf_network_of(world)->vertices.count - before.vertices.count;
    assert_ptr_equal(nf_network_of(world)->pool, before.pool);
    nfk_world_destroy(world);
    return laid;
}

static void test_a_change_lays_out_as_much_in_a_town_of_any_size(void **state) {
    uint32_t laid = vertices_laid_for_link(8);
    assert_in_range(laid, 1, 1000);
    assert_int_equal(vertices_laid_for_link(10), laid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_changed_network_is_the_one_that_laying_out_gives),
        cmocka_unit_test(test_a_change_lays_out_as_much_in_a_town_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
