// Work that comes all at once is spread over steps, and none of it is lost.
#include "support.h"

enum { ROOM = 12, MOST_ROOMS = 20, LISTENERS = 150, SMALL_BUDGET = 300 };

// Rooms with a door in each wall. `budget` is 0 for the default.
static nfk_world *make_rooms(uint32_t across, uint32_t budget) {
    static uint8_t cells[ROOM * MOST_ROOMS * ROOM * MOST_ROOMS];
    nfk_world_def def = nfk_world_defaults();
    def.path_budget = budget;
    nfk_world *world = nfk_world_create(&def, NULL);
    nfk_grid_def grid = nfk_grid_defaults(world);
    grid.columns = grid.rows = ROOM * across;
    for (uint32_t i = 0; i < grid.columns * grid.rows; i++) {
        uint32_t x = i % grid.columns % ROOM;
        uint32_t z = i / grid.columns % ROOM;
        cells[i] = !(x == 0 && (z < 5 || z > 6)) && !(z == 0 && (x < 5 || x > 6));
    }
    grid.walkable = cells;
    assert_ok(nfk_level_set_grid(world, &grid));
    return world;
}

// One of six places in each of 5 by 5 rooms.
static nfk_vec3 place_numbered(uint32_t index) {
    uint32_t room = index / 6;
    uint32_t row = room / 5;
    return xz(room % 5 * ROOM + 3 + 3 * (index % 3), row * ROOM + 3 + 6 * (index % 2));
}

static uint64_t work_of(const nfk_world *world, Phase phase) {
    return world->phases[phase].work;
}

// Steps the world, and adds each listener's `heard` events to its count. Returns how many there were.
static uint32_t count_hearers(nfk_world *world, uint32_t *heard) {
    assert_ok(nfk_world_step(world));
    nfk_events events = nfk_world_events(world);
    for (uint32_t i = 0; i < events.count; i++) {
        assert_int_equal(events.items[i].type, NFK_EVENT_HEARD);
        heard[slot_of(nf_entities_of(world), events.items[i].who)]++;
    }
    return events.count;
}

static void an_alarm_is_heard_once_by_all_within_a_walk_however_many_steps_that_takes(void **state) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        Random random = {scramble(seed)};
        nfk_world *world = make_rooms(5, 20 + random_below(&random, 100));
        for (uint32_t i = 0; i < LISTENERS; i++) add_agent(world, armed_at(world, place_numbered(i), 1, NULL));
        nfk_noise_def alarm = nfk_noise_defaults(world);
        alarm.position = place_numbered(random_below(&random, LISTENERS));
        alarm.range = random_between(&random, 25, 70);
        assert_ok(nfk_world_make_noise(world, &alarm));
        uint32_t heard[LISTENERS] = {0};
        uint32_t busy_steps = 0;
        for (int step = 0; nf_senses_of(world)->noises.count > 0; step++) {
            assert_in_range(step, 0, LISTENERS);
            nfk_world *copy = step == 2 ? reload(world) : NULL;
            busy_steps += count_hearers(world, heard) > 0;
            if (!copy) continue;
            assert_ok(nfk_world_step(copy));
            assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
            nfk_world_destroy(copy);
        }
        assert_true(busy_steps > 2);
        nfk_query *query = make_query(world, 0.5);
        for (uint32_t i = 0; i < LISTENERS; i++) {
            double walk = path_length(query, alarm.position, place_numbered(i));
            // Sound cuts the corners that a body must round.
            assert_in_range(heard[i], walk < alarm.range, walk < 1.2 * alarm.range);
        }
        nfk_query_destroy(query);
        nfk_world_destroy(world);
    }
}

// Finding the few listeners among the bystanders takes several steps' budget.
static void a_volley_over_a_deaf_crowd_reaches_its_few_listeners(void **state) {
    enum { BYSTANDERS = 640, HEARERS = 3, SHOTS = 60 };
    nfk_world *world = make_rooms(5, SMALL_BUDGET);
    for (uint32_t i = 0; i < HEARERS; i++) add_agent(world, armed_at(world, place_numbered(i), 1, NULL));
    for (uint32_t i = 0; i < BYSTANDERS; i++) {
        nfk_agent_def def = walker_at(world, place_numbered(6 + i % (LISTENERS - 6)), 0);
        def.avoids = 0;
        add_agent(world, def);
    }
    nfk_noise_def shot = nfk_noise_defaults(world);
    shot.position = xz(6, 6);
    shot.range = 80;
    for (int i = 0; i < SHOTS; i++) assert_ok(nfk_world_make_noise(world, &shot));
    uint32_t heard[HEARERS] = {0};
    while (nf_senses_of(world)->noises.count > 0) count_hearers(world, heard);
    for (uint32_t i = 0; i < HEARERS; i++) assert_int_equal(heard[i], SHOTS);
    nfk_world_destroy(world);
}

static void a_garrison_that_starts_at_once_keeps_to_the_budget_and_all_set_off(void **state) {
    nfk_world *world = make_rooms(5, SMALL_BUDGET);
    const nfk_vec3 beat[] = {xz(6, 6), xz(54, 6), xz(54, 54), xz(6, 54)};
    assert_ok(nfk_waypoints_set(world, NULL, beat, COUNT_OF(beat)));
    nfk_agent agents[LISTENERS];
    for (uint32_t i = 0; i < LISTENERS; i++)
        agents[i] = add_agent(world, armed_at(world, place_numbered(i), 1, i % 2 ? "guard" : "civilian"));
    bool has_order[LISTENERS] = {0};
    for (int step = 0; step < 30; step++) {
        assert_ok(nfk_world_step(world));
        assert_in_range(work_of(world, PHASE_THINK), step < 3, SMALL_BUDGET);
        for (uint32_t i = 0; i < LISTENERS; i++)
            has_order[i] |= steering_of(world, agents[i]).activity != NFK_ACTIVITY_IDLE;
    }
    for (uint32_t i = 0; i < LISTENERS; i++) assert_true(has_order[i]);
    nfk_world_destroy(world);
}

static void hold_at(nfk_world *world, nfk_vec3 position) {
    nfk_agent_def def = walker_at(world, position, 3);
    def.radius = 0.5;
    assert_ok(nfk_agent_hold(world, add_agent(world, def), 1));
}

// The planning that a walker takes in its first seconds before a corner room whose two doors are both blocked.
static uint64_t work_when_shut_out(uint32_t across) {
    nfk_world *world = make_rooms(across, 0);
    hold_at(world, xz(ROOM + 0.5, 6));
    hold_at(world, xz(6, ROOM + 0.5));
    nfk_agent walker = send_walker(world, xz(ROOM + 3, 6), xz(6, 6), 3);
    uint64_t work = 0;
    for (int step = 0; step < 180; step++) {
        assert_ok(nfk_world_step(world));
        work += work_of(world, PHASE_PLAN);
    }
    assert_true(pose_of(world, walker).position.x > ROOM);
    nfk_world_destroy(world);
    return work;
}

static void a_way_round_blockers_is_not_sought_through_the_whole_level(void **state) {
    assert_in_range(work_when_shut_out(MOST_ROOMS), 100, 2 * work_when_shut_out(MOST_ROOMS / 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_alarm_is_heard_once_by_all_within_a_walk_however_many_steps_that_takes),
        cmocka_unit_test(a_volley_over_a_deaf_crowd_reaches_its_few_listeners),
        cmocka_unit_test(a_garrison_that_starts_at_once_keeps_to_the_budget_and_all_set_off),
        cmocka_unit_test(a_way_round_blockers_is_not_sought_through_the_whole_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
