// Cars and people never wait for each other for good, and whatever does wait for minutes says why.
#include "town.h"

#define JUNCTIONS 4 // in a square
#define ARMS (4 * JUNCTIONS)
#define PHASES 4

// A grid as another tool might lay it out. Its crosswalks may end at the kerb, so that the corners between them graze
// the road, and its lights are green in any order.
typedef struct {
    double reach, stop_line, half_crosswalk; // metres from a junction's middle
    nfk_vec3 points[5 * ARMS][2];
    char names[2 * ARMS][8], lights[JUNCTIONS][PHASES][9];
    nfk_lane_def lanes[2 * ARMS]; // out of each arm, and into it
    nfk_turn_def turns[4 * ARMS];
    nfk_footpath_def footpaths[3 * ARMS];
    nfk_signal_phase phases[JUNCTIONS][PHASES];
    nfk_signal_def signals[JUNCTIONS];
    uint32_t lines;
} Grid;

static const int ways[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

static nfk_vec3 on_arm(const Grid *grid, uint32_t arm, double out, double right) {
    const int *way = ways[arm % 4];
    uint32_t column = arm / 4 % 2, row = arm / 8;
    return XZ(2 * grid->reach * column + way[0] * out - way[1] * right,
              2 * grid->reach * row + way[1] * out + way[0] * right);
}

static const nfk_vec3 *line_between(Grid *grid, nfk_vec3 from, nfk_vec3 to) {
    grid->points[grid->lines][0] = from;
    grid->points[grid->lines][1] = to;
    return grid->points[grid->lines++];
}

// The arm that this one meets, or itself at the grid's edge.
static uint32_t arm_beyond(uint32_t arm) {
    int column = (int)(arm / 4 % 2) + ways[arm % 4][0], row = (int)(arm / 8) + ways[arm % 4][1];
    return column < 0 || column > 1 || row < 0 || row > 1 ? arm : (uint32_t)(8 * row + 4 * column) + (arm + 2) % 4;
}

static void lay_arm(Grid *grid, uint32_t arm) {
    uint32_t first = arm / 4 * 4, beyond = arm_beyond(arm), corners[2] = {1 + arm, 1 + first + (arm + 3) % 4};
    for (uint32_t side = 0; side < 2; side++) {
        double right = side ? -1 : 1;
        nfk_vec3 near = on_arm(grid, arm, grid->stop_line, 1.6 * right);
        nfk_vec3 far = on_arm(grid, arm, grid->reach - 1, 1.6 * right);
        snprintf(grid->names[2 * arm + side], sizeof *grid->names, "r%u", 2 * arm + side);
        grid->lanes[2 * arm + side] =
            (nfk_lane_def){grid->names[2 * arm + side],
                           side ? line_between(grid, far, near) : line_between(grid, near, far), .point_count = 2};
        uint32_t joint = 100 + (arm <= beyond ? 2 * arm + side : 2 * beyond + 1 - side);
        const nfk_vec3 *pavement = line_between(grid, on_arm(grid, arm, grid->stop_line, 4.2 * right),
                                                on_arm(grid, arm, grid->reach, 4.2 * right));
        grid->footpaths[3 * arm + side] = (nfk_footpath_def){pavement, 2, .corners = {corners[side], joint}};
    }
    const nfk_vec3 *crosswalk = line_between(grid, on_arm(grid, arm, grid->stop_line - 2, grid->half_crosswalk),
                                             on_arm(grid, arm, grid->stop_line - 2, -grid->half_crosswalk));
    grid->footpaths[3 * arm + 2] =
        (nfk_footpath_def){crosswalk, 2, 1, {corners[0], corners[1]}, .signal = 1 + arm / 4, .light = 4 + arm % 4};
    grid->turns[4 * arm] = (nfk_turn_def){.from = 2 * arm, .to = 2 * beyond + 1};
    for (uint32_t i = 1; i < 4; i++) {
        grid->turns[4 * arm + i] = (nfk_turn_def){
            .from = 2 * arm + 1, .to = 2 * (first + (arm + i) % 4), .signal = 1 + arm / 4, .light = arm % 4};
    }
}

static void plan_signal(Grid *grid, uint32_t junction, uint64_t *chance) {
    for (uint32_t phase = 0; phase < PHASES; phase++) {
        strcpy(grid->lights[junction][phase], "rrrrrrrr");
        grid->phases[junction][phase] =
            (nfk_signal_phase){grid->lights[junction][phase], .seconds = 8 + random_below(chance, 8)};
    }
    for (uint32_t i = 0; i < 16; i++) grid->lights[junction][random_below(chance, PHASES)][i % 8] = 'g';
    grid->signals[junction] = (nfk_signal_def){.phases = grid->phases[junction], .phase_count = PHASES};
}

static nfk_world *make_grid(uint64_t seed) {
    static Grid grid;
    uint64_t chance = seed;
    grid = (Grid){.reach = 35 + random_below(&chance, 20)};
    grid.stop_line = 7 + 0.25 * random_below(&chance, 5);
    grid.half_crosswalk = 3.2 + 0.5 * (double)(seed % 3);
    for (uint32_t arm = 0; arm < ARMS; arm++) lay_arm(&grid, arm);
    for (uint32_t junction = 0; junction < JUNCTIONS; junction++) plan_signal(&grid, junction, &chance);
    nfk_network_def def = nfk_network_defaults();
    def.lanes = grid.lanes;
    def.lane_count = COUNT_OF(grid.lanes);
    def.turns = grid.turns;
    def.turn_count = COUNT_OF(grid.turns);
    def.footpaths = grid.footpaths;
    def.footpath_count = COUNT_OF(grid.footpaths);
    def.signals = grid.signals;
    def.signal_count = JUNCTIONS;
    nfk_world *world = make_empty(seed);
    assert_ok(nfk_network_set(world, &def));
    return world;
}

static void test_cars_and_people_keep_moving_whatever_the_corners_and_lights(void **state) {
    const char *seeds = getenv("NAVFOLK_SEEDS");
    for (long seed = 0; seed < (seeds ? strtol(seeds, NULL, 10) : 3); seed++) {
        nfk_world *world = make_grid(seed);
        for (int i = 0; i < 30; i++)
            add_vehicle(world, nfk_vehicle_defaults(world, i % 3 ? NFK_VEHICLE_PEDESTRIAN : NFK_VEHICLE_CAR));
        Report report = run_for(world, 400);
        assert_between(report.longest_wait, 10, 150);
        assert_int_equal(report.events[NFK_EVENT_STUCK], 0);
        nfk_world_destroy(world);
    }
}

#define CROSSROADS \
    "{roads: [{name: high, points: [[0, 0], [200, 0]]}, {points: [[100, -99], [100, 99]]}], " \
    "junctions: [{at: [100, 0], control: signals}]}"

static void test_a_queue_at_a_light_that_stays_red_says_stuck_once(void **state) {
    nfk_world *world = make_town(CROSSROADS);
    assert_ok(nfk_signal_hold(world, 1, 3));
    nfk_vehicle first = send_car(world, "high#0", "high#1", 80), second = send_car(world, "high#0", "high#1", 20);
    assert_int_equal(run_for(world, 175).events[NFK_EVENT_STUCK], 0);
    nfk_world *restarted = restart(world);
    Report report = run_for(restarted, 250);
    assert_int_equal(report.events[NFK_EVENT_STUCK], 2);
    assert_int_equal(report.last[NFK_EVENT_STUCK].vehicle.id, second.id);
    assert_int_equal(report.last[NFK_EVENT_STUCK].other_vehicle.id, first.id);
    assert_int_equal(report.last[NFK_EVENT_STUCK].cause, NFK_CAUSE_SIGNAL);
    nfk_world_destroy(restarted);
    nfk_world_destroy(world);
}

static void test_a_car_that_is_stuck_behind_an_agent_names_it(void **state) {
    nfk_world *world = make_town("{roads: [{name: high, points: [[0, 0], [200, 0]], one_way: true}]}");
    nfk_agent player = add_player(world, XZ(100, 0));
    send_car(world, "high#0", "high#0", 20);
    Report report = run_for(world, 210);
    assert_int_equal(report.events[NFK_EVENT_STUCK], 1);
    assert_int_equal(report.last[NFK_EVENT_STUCK].other.id, player.id);
    assert_int_equal(report.last[NFK_EVENT_STUCK].cause, NFK_CAUSE_BLOCKED);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_cars_and_people_keep_moving_whatever_the_corners_and_lights),
        cmocka_unit_test(test_a_queue_at_a_light_that_stays_red_says_stuck_once),
        cmocka_unit_test(test_a_car_that_is_stuck_behind_an_agent_names_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
