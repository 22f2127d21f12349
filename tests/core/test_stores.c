// The stores under every area, each against a plain one: shared records, who is near whom, and remembered places.
#include "support.h"

enum { HOLDERS = 700, VALUES = 600, MAX_BODIES = 400 };

typedef struct {
    uint64_t value;
} Record;

// There are more values than buckets, so chains form and are cut.
static void shared_records_keep_each_value_once(void **state) {
    Memory memory = nf_memory_default();
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        Random random = {seed};
        SHARED(Record) shared = {0};
        uint32_t numbers[HOLDERS] = {0};
        Record held[HOLDERS] = {0};
        for (int change = 0; change < 20 * HOLDERS; change++) {
            uint32_t holder = random_below(&random, HOLDERS);
            held[holder].value = random_below(&random, 5) ? 1 + random_below(&random, VALUES) : 0;
            assert_true(SHARED_RESERVE(&memory, &shared));
            SHARED_REPLACE(&shared, &numbers[holder], held[holder].value ? &held[holder] : NULL);
        }
        for (uint32_t i = 0; i < HOLDERS; i++) {
            assert_int_equal(shared.records.items[numbers[i]].value, held[i].value);
            for (uint32_t k = 0; k < i; k++)
                assert_true((numbers[i] == numbers[k]) == (held[i].value == held[k].value));
        }
        assert_in_range(shared.records.count, 1, VALUES + 1);
        ARRAY_FREE(&memory, &shared.records);
        ARRAY_FREE(&memory, &shared.sharing.shares);
    }
}

// Mostly in a knot, some in a field, and a few at the ends of the world.
static Vec2 random_place(Random *random) {
    static const double reaches[] = {0.1, 2, 2, 40, 40, 40, 40, 40, 300, LATTICE_REACH};
    double reach = reaches[random_below(random, COUNT_OF(reaches))];
    return (Vec2){random_between(random, -reach, reach), random_between(random, -reach, reach)};
}

static void check_scan(const SpatialIndex *spatial, const Entities *entities, Box box) {
    uint32_t visits[MAX_BODIES] = {0};
    SpatialScan scan = scan_box(spatial, box);
    for (uint32_t rank = next_in_scan(&scan); rank != NONE; rank = next_in_scan(&scan))
        visits[spatial->slots.items[rank]]++;
    Box loose = {{box.low.x - (1 << COLUMN_BITS), box.low.z}, {box.high.x + (1 << COLUMN_BITS), box.high.z}};
    for (uint32_t slot = 0; slot < entities->bodies.count; slot++) {
        const Body *body = &entities->bodies.items[slot];
        Point at = point_of(ground_of(body->pose.position));
        assert_in_range(visits[slot], body->exists && boxes_touch(box, (Box){at, at}),
                        body->exists && boxes_touch(loose, (Box){at, at}));
        if (body->exists && boxes_touch(box, box_around(ground_of(body->pose.position), body->radius)))
            assert_between(largest_radius_in(spatial, box), body->radius - 1e-4, NFK_MAX_RADIUS);
    }
}

// Moves, adds or removes one body in so many, and lists their slots.
static uint32_t change_bodies(Random *random, Entities *entities, uint32_t one_in, double reach, uint32_t *slots) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < entities->bodies.count; slot++) {
        Body *body = &entities->bodies.items[slot];
        if (random_below(random, one_in) != 0) continue;
        entities->rosters[ENTITY_AGENT].count -= body->exists;
        *body = (Body){.pose.position = at_height(shorten_to(random_place(random), reach), 0)};
        body->exists = random_below(random, 5) != 0;
        body->radius = random_between(random, 0, random_below(random, 50) ? 1 : NFK_MAX_RADIUS);
        entities->rosters[ENTITY_AGENT].count += body->exists;
        slots[count++] = slot;
    }
    return count;
}

// Each body's record is its slot. The order must be that of a fresh sort, by key and then by slot.
static void check_order(const SpatialIndex *spatial, const uint32_t *records) {
    for (uint32_t sorted = 0; sorted < spatial->count; sorted++) {
        const uint32_t *key = &spatial->keys.items[sorted], *slot = &spatial->slots.items[sorted];
        assert_int_equal(records[sorted], *slot);
        assert_int_equal(spatial->sorted_indices.items[*slot], sorted);
        assert_true(sorted == 0 || key[-1] < *key || (key[-1] == *key && slot[-1] < *slot));
    }
}

static void a_scan_visits_those_in_its_box_once_however_they_have_moved(void **state) {
    static Body bodies[MAX_BODIES];
    uint32_t slots[MAX_BODIES], records[MAX_BODIES];
    Memory memory = nf_memory_default();
    for (uint64_t seed = 1; seed <= 10 * seed_count(); seed++) {
        Random random = {seed};
        SpatialIndex spatial = {0};
        Entities entities = {0};
        Arena arena = {0};
        entities.bodies.items = memset(bodies, 0, sizeof bodies);
        entities.bodies.count = random_below(&random, seed % 2 ? MAX_BODIES : 5);
        assert_true(nf_spatial_reserve(&memory, &spatial, entities.bodies.count));
        assert_true(nf_arena_reserve(&memory, &arena, nf_spatial_scratch_bytes(entities.bodies.count)));
        for (uint32_t one_in = 1; one_in < 1000; one_in *= 2) {
            uint32_t count = change_bodies(&random, &entities, one_in, seed % 3 ? 30 : LATTICE_REACH, slots);
            nf_spatial_update(&spatial, &entities, slots, count, (SortedRecords){records, sizeof *records}, &arena,
                              &(nfk_tasks){0});
            for (uint32_t i = 0; i < count; i++) {
                if (bodies[slots[i]].exists) records[spatial.sorted_indices.items[slots[i]]] = slots[i];
            }
            check_order(&spatial, records);
            for (int i = 0; i < 10; i++) {
                Vec2 centre = random_place(&random);
                check_scan(&spatial, &entities, box_around(centre, length(random_place(&random))));
            }
        }
        nf_arena_free(&memory, &arena);
        nf_spatial_free(&memory, &spatial);
    }
}

static void a_remembered_place_is_within_a_centimetre(void **state) {
    Random random = {1};
    for (uint64_t i = 0; i < 1000 * seed_count(); i++) {
        Vec3 place =
            at_height(random_place(&random), i % 4 ? random_place(&random).x : LATTICE_REACH * (i % 8 ? 1 : -1));
        Point3 kept = point3_at(whereabouts_of(point3_of(place)));
        Vec3 error = sub3(metres_of3(kept), place);
        assert_between(max_of(fabs(error.x), max_of(fabs(error.y), fabs(error.z))), 0, 0.008);
        assert_true(same_point3(point3_at(whereabouts_of(kept)), kept));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_records_keep_each_value_once),
        cmocka_unit_test(a_scan_visits_those_in_its_box_once_however_they_have_moved),
        cmocka_unit_test(a_remembered_place_is_within_a_centimetre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
