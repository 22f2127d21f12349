// The shapes that a world gives back for drawing.
#include "support.h"

static nfk_world *make_world(uint32_t axes) {
    nfk_world_def def = nfk_world_defaults();
    def.axes = axes;
    def.units_per_metre = 64;
    return nfk_world_create(&def, NULL);
}

static void assert_among(nfk_vec3 point, const nfk_vec3 *points, uint32_t count) {
    for (const nfk_vec3 *other = points; other < points + count; other++) {
        if (other->x == point.x && other->y == point.y && other->z == point.z) return;
    }
    fail_msg("(%g, %g, %g) was not given back", point.x, point.y, point.z);
}

static void a_level_comes_back_in_any_axes(void **state) {
    for (uint32_t axes = 0; axes <= NFK_AXES_Y_DOWN_2D; axes++) {
        nfk_world *world = make_world(axes);
        nfk_vec3 given[] = {{1, 2, 3}, {9, 2, 3}, {1, 2, 8}}, floor[3], wall[3];
        for (int i = 0; i < 3; i++) given[i] = nfk_world_from_metres(world, given[i]);
        assert_ok(nfk_level_set_floor(world, given, 3));
        assert_ok(nfk_level_add_wall(world, given, 3, 96));
        double height;
        assert_int_equal(nfk_level_get_floor(world, floor, 3), 3);
        assert_int_equal(nfk_level_get_wall(world, 0, wall, 3, &height), 3);
        assert_near(height, 96, 0);
        for (int i = 0; i < 3; i++) assert_among(given[i], floor, 3), assert_among(given[i], wall, 3);
        assert_int_equal(nfk_level_get_wall(world, 1, wall, 3, NULL), 0);

        nfk_grid_def grid = nfk_grid_defaults(world), back;
        assert_int_equal(nfk_level_get_grid(world, &back, sizeof back), NFK_NOT_FOUND);
        grid.columns = 3, grid.rows = 2, grid.origin = given[0];
        grid.walkable = (uint8_t[]){1, 1, 1, 1, 0, 1};
        assert_ok(nfk_level_set_grid(world, &grid));
        assert_ok(nfk_level_get_grid(world, &back, sizeof back));
        assert_among(grid.origin, &back.origin, 1);
        assert_true(back.columns == 3 && back.rows == 2 && back.cell_size == 64 && back.wall_height == 192);
        assert_int_equal(nfk_level_get_floor(world, NULL, 0), 0);
        nfk_world_destroy(world);
    }
}

static void lanes_know_their_neighbours_on_either_side_of_the_road(void **state) {
    for (uint32_t left_hand = 0; left_hand <= 1; left_hand++) {
        nfk_world *world = make_world(NFK_AXES_Y_UP);
        nfk_road_def road = {
            .points = (nfk_vec3[]){xz(0, 0), xz(12800, 0)}, .point_count = 2, .lanes = 2, .one_way = 1};
        nfk_roads_def def = nfk_roads_defaults();
        def.roads = &road, def.road_count = 1, def.road_stride = sizeof road, def.left_hand = left_hand;
        assert_ok(nfk_roads_set(world, &def));
        nfk_lane_info info;
        nfk_vec3 first;
        for (uint32_t lane = 0; lane < 2; lane++) {
            assert_true(nfk_lane_get_points(world, lane, &first, 1) >= 2);
            assert_ok(nfk_lane_get_info(world, lane, &info, sizeof info));
            assert_int_equal(info.type, NFK_LANE_ROAD);
            assert_near(info.width, 3.2 * 64, 1e-9);
            assert_int_equal(info.lanes_to_left, first.z > 0); // towards +X, the right is +Z
            assert_int_equal(info.lanes_to_right, first.z < 0);
        }
        assert_int_equal(nfk_lane_get_points(world, 1000, NULL, 0), 0);
        assert_int_equal(nfk_lane_get_info(world, 1000, &info, sizeof info), NFK_NOT_FOUND);
        nfk_world_destroy(world);
    }
}

static void a_ship_gives_back_its_trajectory(void **state) {
    nfk_world *world = make_world(NFK_AXES_Y_UP);
    nfk_vec3 given[] = {xz(0, 0), xz(64000, 0), xz(0, 64000)}, back[3];
    nfk_vehicle_def def = nfk_vehicle_defaults(world, NFK_VEHICLE_SHIP);
    def.points = given, def.point_count = 3;
    nfk_vehicle ship;
    assert_ok(nfk_vehicle_create(world, &def, &ship));
    assert_int_equal(nfk_vehicle_get_trajectory(world, ship, back, 3), 3);
    for (int i = 0; i < 3; i++) assert_among(given[i], &back[i], 1);
    assert_int_equal(nfk_vehicle_get_trajectory(world, (nfk_vehicle){0}, back, 3), 0);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_comes_back_in_any_axes),
        cmocka_unit_test(lanes_know_their_neighbours_on_either_side_of_the_road),
        cmocka_unit_test(a_ship_gives_back_its_trajectory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
