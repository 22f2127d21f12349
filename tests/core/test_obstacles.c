// Obstacles, doors, terrain and digging, by example.
#include "support.h"

static nfk_obstacle_def slab_at(nfk_world *world, nfk_vec3 position, double length, double width) {
    nfk_obstacle_def def = nfk_obstacle_defaults(world);
    def.position = position;
    def.length = length;
    def.width = width;
    return def;
}

static nfk_obstacle add_obstacle(nfk_world *world, nfk_obstacle_def def) {
    nfk_obstacle obstacle;
    assert_ok(nfk_obstacle_create(world, &def, &obstacle));
    return obstacle;
}

static nfk_area add_area(nfk_world *world, const char *terrain, double x0, double z0, double x1, double z1) {
    const nfk_vec3 points[] = {xz(x0, z0), xz(x1, z0), xz(x1, z1), xz(x0, z1)};
    nfk_area_def def = {sizeof def, 4, points, terrain, 1};
    nfk_area area;
    assert_ok(nfk_area_create(world, &def, &area));
    return area;
}

static nfk_query *query_for(nfk_world *world, uint32_t team, const char *profile) {
    nfk_query *query;
    nfk_query_def def = nfk_query_defaults(world);
    def.team = team;
    def.cost_profile = profile;
    assert_ok(nfk_navmesh_bake(world, def.radius));
    assert_ok(nfk_query_create(world, &def, &query));
    return query;
}

static nfk_status path_status(nfk_query *query, nfk_vec3 from, nfk_vec3 to) {
    const nfk_path *path;
    return nfk_query_path(query, from, to, NULL, &path);
}

static bool plans_again(nfk_world *world, nfk_agent agent) {
    const Walker *walker = &world->content.state.crowd.walkers.items[slot_of(&world->content.state.entities, agent)];
    return walker->planning.need != NEED_NOTHING || walker->planning.doubt != DOUBT_NONE;
}

static void the_next_query_sees_each_edit(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    nfk_query *query = make_query(world, 0);
    nfk_obstacle_def def = slab_at(world, xz(0, 0), 2, 8);
    nfk_obstacle crate = add_obstacle(world, def);
    assert_near(path_length(query, xz(-4, 0), xz(4, 0)), 5 + 2 + 5, 1e-4);
    def.position.z = 4;
    assert_ok(nfk_obstacle_set_def(world, crate, &def));
    assert_near(path_length(query, xz(-4, 4), xz(4, 4)), 12, 1e-4);
    def.shape = NFK_SHAPE_CYLINDER;
    def.radius = 2;
    assert_ok(nfk_obstacle_set_def(world, crate, &def));
    assert_near(path_length(query, xz(-4, 4), xz(4, 4)), 2 * sqrt(12) + 2 * PI / 3, 0.02);
    assert_ok(nfk_obstacle_destroy(world, crate));
    assert_true(path_length(query, xz(-4, 4), xz(4, 4)) == 8);
    assert_int_equal(world->content.meshes.items[0].carved_tiles, 0);
    assert_int_equal(nfk_obstacle_destroy(world, crate), NFK_STALE);
    nfk_query_destroy(query);
    nfk_world_destroy(world);
}

static void an_obstacle_keeps_to_its_storey(void **state) {
    nfk_world *world = make_two_storeys();
    nfk_query *query;
    assert_ok(nfk_query_create(world, NULL, &query));
    const struct {
        double y, height;
        bool blocks_ground, blocks_deck;
    } cases[] = {
        {0, 2, true, false}, {3, 2, false, true}, {0, 5, true, true}, {0, 0.2, false, false}, {2, 0.5, false, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        nfk_obstacle_def def = slab_at(world, (nfk_vec3){6, cases[i].y, 12}, 2, 2);
        def.height = cases[i].height;
        nfk_obstacle crate = add_obstacle(world, def);
        assert_int_equal(path_length(query, xz(2, 12), xz(10, 12)) > 8.1, cases[i].blocks_ground);
        assert_int_equal(path_length(query, (nfk_vec3){2, 3, 12}, (nfk_vec3){10, 3, 12}) > 8.1, cases[i].blocks_deck);
        assert_ok(nfk_obstacle_destroy(world, crate));
    }
    add_obstacle(world, slab_at(world, (nfk_vec3){18, 1.5, 2}, 1, 6)); // across the ramp
    assert_int_equal(path_status(query, xz(28, 12), (nfk_vec3){2, 3, 12}), NFK_UNREACHABLE);
    nfk_query_destroy(query);
    nfk_world_destroy(world);
}

static void only_those_concerned_plan_again(void **state) {
    nfk_world *world = make_room(30, -40, -40, 40, 40);
    nfk_agent blocked = send_walker(world, xz(-10, 0), xz(10, 0), 3);
    nfk_agent near = send_walker(world, xz(-10, -10), xz(10, 30), 3);
    nfk_agent far = send_walker(world, xz(-10, -30), xz(10, -30), 3);
    run_for(world, 0.2);
    nfk_obstacle crate = add_obstacle(world, slab_at(world, xz(0, 0), 2, 2));
    assert_true(plans_again(world, blocked) && !plans_again(world, near) && !plans_again(world, far));
    run_for(world, 0.2);
    double round_it = steering_of(world, blocked).distance_left;
    assert_ok(nfk_obstacle_destroy(world, crate));
    assert_true(plans_again(world, blocked) && !plans_again(world, near) && !plans_again(world, far));
    assert_ok(nfk_world_step(world));
    assert_true(steering_of(world, blocked).distance_left < round_it - 0.2);
    assert_int_equal(run_for(world, 20).events[NFK_EVENT_ARRIVED], 3);
    nfk_world_destroy(world);
}

static void a_door_far_away_concerns_only_those_whom_a_teleporter_brings_there(void **state) {
    nfk_world *world = make_room(30, -100, -100, 100, 100);
    add_box(world, -1, -30, 1, 30);
    nfk_agent by_teleporter = send_walker(world, xz(-5, 0), xz(5, 0), 3);
    nfk_agent elsewhere = send_walker(world, xz(-90, -90), xz(-80, -90), 3);
    nfk_obstacle door = add_obstacle(world, slab_at(world, xz(90, 90), 6, 6));
    nfk_link_def link = nfk_link_defaults();
    link.type = NFK_LINK_TELEPORTER;
    for (int side = -1; side <= 1; side += 2) {
        link.from = xz(6 * side, 0);
        link.to = xz(90 + 4 * side, 90);
        assert_ok(nfk_link_create(world, &link, NULL));
    }
    assert_ok(nfk_world_step(world));
    assert_ok(nfk_obstacle_destroy(world, door));
    assert_true(plans_again(world, by_teleporter) && !plans_again(world, elsewhere));
    nfk_world_destroy(world);
}

static void an_obstacle_pushes_nobody_through_a_wall(void **state) {
    nfk_world *world = make_room(30, -20, -20, 20, 20);
    add_box(world, -0.1, -20, 0, 20);
    nfk_agent agent = add_agent(world, walker_at(world, xz(0.6, 0), 3));
    add_obstacle(world, slab_at(world, xz(3, 0), 6, 8));
    nfk_vec3 position = pose_of(world, agent).position;
    assert_true(position.x > 0 && distance3(position, xz(0.6, 0)) < 6.5);
    run_for(world, 1);

    nfk_obstacle_def flood = slab_at(world, xz(0, 0), 100, 100);
    add_obstacle(world, flood);
    assert_int_equal(await_event(world, NFK_EVENT_STRANDED, 0.1).cause, NFK_CAUSE_COVERED);
    nfk_world_destroy(world);
}

static void an_obstacle_pushes_nobody_through_a_shut_door(void **state) {
    for (int side = -1; side <= 1; side += 2) {
        nfk_world *world = make_room(30, -20, -5, 20, 5);
        add_obstacle(world, slab_at(world, xz(0, 0), 0.2, 10));
        nfk_agent agent = add_agent(world, walker_at(world, xz(0.7 * side, 0), 3));
        add_obstacle(world, slab_at(world, xz(1.2 * side, 0), 2, 3));
        assert_true(pose_of(world, agent).position.x * side > 0.5);
        run_for(world, 0.2);
        nfk_world_destroy(world);
    }
}

static void one_who_changes_team_in_the_air_lands(void **state) {
    nfk_world *world = make_room(30, -20, -5, 20, 5);
    add_box(world, -3, -5, 3, 5);
    nfk_agent agent = send_walker(world, xz(-6, 0), xz(10, 0), 3);
    nfk_link_def jump = nfk_link_defaults();
    jump.from = xz(-4, 0);
    jump.to = xz(4, 0);
    assert_ok(nfk_link_create(world, &jump, NULL));
    while (pose_of(world, agent).position.x < 0 && nfk_world_time(world) < 10) assert_ok(nfk_world_step(world));
    assert_int_equal(steering_of(world, agent).activity, NFK_ACTIVITY_CROSSING);
    nfk_agent_def def;
    assert_ok(nfk_agent_get_def(world, agent, &def, sizeof def));
    def.team = 2;
    assert_ok(nfk_agent_set_def(world, agent, &def));
    assert_near(pose_of(world, agent).position.x, 4, 1e-3);
    assert_int_equal(run_for(world, 5).events[NFK_EVENT_ARRIVED], 1);
    nfk_world_destroy(world);
}

static bool link_is_drawn_open(nfk_world *world) {
    const nfk_drawing *drawing;
    assert_ok(nfk_world_draw(world, NFK_DRAW_WAYPOINTS, 0, &drawing));
    assert_int_equal(drawing->line_count, 1);
    uint32_t colour = drawing->lines[0].colour;
    return (colour >> 16 & 0xff) > colour >> 24; // more green than red
}

static void waypoints_are_linked_through_the_door_of_their_patroller(void **state) {
    const double radii[] = {0.5, 0.1}; // the second tests its links on the navmesh of the first
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        nfk_world *world = nfk_world_create(NULL, NULL);
        assert_ok(nfk_level_set_floor(world, (nfk_vec3[]){xz(-10, -3), xz(10, -3), xz(10, 3), xz(-10, 3)}, 4));
        assert_ok(nfk_navmesh_bake(world, radii[i]));
        assert_ok(nfk_navmesh_bake(world, radii[0]));
        assert_ok(nfk_waypoints_set(world, NULL, (nfk_vec3[]){xz(-8, 0), xz(8, 0)}, 2));
        nfk_obstacle_def door = slab_at(world, xz(0, 0), 0.2, 6);
        door.open_to = 1 << 1;
        add_obstacle(world, door);
        assert_false(link_is_drawn_open(world));

        nfk_agent_def def = member_at(world, xz(-6, 0), 1);
        def.radius = radii[i];
        def.brain = "guard";
        nfk_agent guard = add_agent(world, def);
        assert_true(link_is_drawn_open(world));
        assert_ok(nfk_agent_destroy(world, guard));
        def.team = 2;
        add_agent(world, def);
        assert_false(link_is_drawn_open(world));
        nfk_world_destroy(world);
    }
}

static void a_door_opens_to_some_teams(void **state) {
    nfk_world *world = make_room(30, -10, -3, 10, 3);
    nfk_agent agents[2];
    for (uint32_t i = 0; i < 2; i++) agents[i] = add_agent(world, member_at(world, xz(-8, 2.0 * i - 1), i + 1));
    nfk_obstacle_def def = slab_at(world, xz(0, 0), 0.2, 6);
    def.name = "gate";
    def.open_to = 1 << 1;
    add_obstacle(world, def);
    for (uint32_t team = 0; team < 3; team++) {
        nfk_query *query = query_for(world, team, NULL);
        assert_int_equal(path_status(query, xz(-8, 0), xz(8, 0)), team == 1 ? NFK_OK : NFK_UNREACHABLE);
        nfk_query_destroy(query);
    }
    for (uint32_t i = 0; i < 2; i++) assert_ok(nfk_agent_go_to(world, agents[i], xz(8, 2.0 * i - 1)));
    Tally tally = run_for(world, 8);
    assert_true(tally.events[NFK_EVENT_ARRIVED] == 1 && tally.events[NFK_EVENT_NO_PATH] == 1);

    assert_ok(nfk_navmesh_bake(world, 0.25)); // a later size has the door too
    assert_int_equal(nfk_navmesh_list(world, NULL, 0, 0), 2);
    nfk_query *small = make_query(world, 0.25);
    assert_int_equal(path_status(small, xz(-8, 0), xz(8, 0)), NFK_UNREACHABLE);
    def.open_to = NFK_ALL_TEAMS;
    assert_ok(nfk_obstacle_set_def(world, nfk_obstacle_find(world, "gate"), &def));
    assert_ok(path_status(small, xz(-8, 0), xz(8, 0)));
    assert_int_equal(run_for(world, 8).last_event.who.id, agents[1].id);
    assert_int_equal(steering_of(world, agents[1]).activity, NFK_ACTIVITY_ARRIVED);
    nfk_query_destroy(small);
    nfk_world_destroy(world);
}

static void forbidden_terrain_stops_some_kinds(void **state) {
    nfk_world *world = make_room(30, -10, -10, 10, 10);
    add_area(world, "water", -2, -10, 2, 10);
    assert_ok(nfk_terrain_set_cost(world, NULL, "water", NFK_FORBIDDEN));
    assert_ok(nfk_terrain_set_cost(world, "swimmer", "water", 1));
    assert_ok(nfk_terrain_set_cost(world, "fish", "water", 1));
    assert_ok(nfk_terrain_set_cost(world, "fish", "ground", NFK_FORBIDDEN));
    nfk_query *queries[] = {query_for(world, 0, NULL), query_for(world, 0, "swimmer"), query_for(world, 0, "fish")};
    const char *terrain;
    assert_int_equal(path_status(queries[0], xz(-5, 0), xz(5, 0)), NFK_UNREACHABLE);
    assert_near(path_length(queries[1], xz(-5, 0), xz(5, 0)), 10, 1e-4);
    assert_int_equal(path_status(queries[2], xz(0, 0), xz(5, 0)), NFK_OFF_MESH);
    assert_ok(nfk_query_terrain(queries[1], xz(0, 0), &terrain));
    assert_string_equal(terrain, "water");

    nfk_area ford = add_area(world, "ground", -3, 4, 3, 6);
    assert_near(path_length(queries[0], xz(-5, 0), xz(5, 0)), 5 + 4 + 5, 1e-4);
    assert_ok(nfk_area_destroy(world, ford));
    assert_int_equal(path_status(queries[0], xz(-5, 0), xz(5, 0)), NFK_UNREACHABLE);

    nfk_agent_def def = walker_at(world, xz(1.5, 0), 3);
    def.cost_profile = "swimmer";
    nfk_agent swimmer = add_agent(world, def);
    assert_ok(nfk_terrain_set_cost(world, "swimmer", "water", NFK_FORBIDDEN));
    assert_near(pose_of(world, swimmer).position.x, 2, 1e-3);
    def.cost_profile = "flyer";
    assert_int_equal(nfk_agent_create(world, &def, NULL), NFK_NOT_FOUND);
    for (int i = 0; i < 3; i++) nfk_query_destroy(queries[i]);
    nfk_world_destroy(world);
}

static void a_wall_can_be_dug_through_and_seen_through(void **state) {
    nfk_world *world = make_grid((const char *[]){"...#...", "...#...", "...#...", NULL});
    nfk_agent miner = send_walker(world, xz(0.5, 1.5), xz(6.5, 1.5), 3);
    nfk_query *query;
    nfk_query_def def = nfk_query_defaults(world);
    def.sight = 1;
    assert_ok(nfk_query_create(world, &def, &query));
    nfk_vec3 end;
    assert_int_equal(nfk_query_sight(query, (nfk_vec3){6, 1, 1.5}, (nfk_vec3){1, 1, 1.5}, &end), NFK_BLOCKED);
    assert_near(end.x, 4, 1e-9);
    assert_int_equal(run_for(world, 1).events[NFK_EVENT_NO_PATH], 1);
    assert_ok(nfk_level_set_cells(world, 3, 1, 1, 1, (uint8_t[]){1}));
    assert_ok(nfk_query_sight(query, (nfk_vec3){6, 1, 1.5}, (nfk_vec3){1, 1, 1.5}, NULL));
    run_for(world, 4);
    assert_int_equal(steering_of(world, miner).activity, NFK_ACTIVITY_ARRIVED);
    assert_ok(nfk_level_set_cells(world, 3, 0, 1, 3, (uint8_t[]){0, 0, 0}));
    assert_int_equal(path_status(query, xz(1, 1.5), xz(6, 1.5)), NFK_UNREACHABLE);
    assert_int_equal(world->content.state.dynamic.flipped_cells.count, 0);
    assert_int_equal(nfk_level_set_cells(world, 6, 0, 2, 1, (uint8_t[]){0, 0}), NFK_INVALID);
    nfk_query_destroy(query);
    nfk_world_destroy(world);
}

static void cells_follow_the_games_rows(void **state) {
    nfk_world_def settings = nfk_world_defaults();
    settings.axes = NFK_AXES_Z_UP;
    nfk_world *world = nfk_world_create(&settings, NULL);
    nfk_grid_def grid = {sizeof grid, 2, 3, (uint8_t[]){1, 1, 1, 1, 1, 1}, 4, xz(0, 0), 3};
    uint8_t cells[6];
    assert_ok(nfk_level_set_grid(world, &grid));
    nfk_query *query = make_query(world, 0);
    assert_ok(nfk_level_set_cells(world, 0, 0, 2, 2, (uint8_t[]){0, 1, 1, 0}));
    assert_ok(nfk_level_get_cells(world, 0, 0, 2, 3, cells));
    assert_memory_equal(cells, ((uint8_t[]){0, 1, 1, 0, 1, 1}), 6);
    for (int i = 0; i < 6; i++) {
        int row = i / 2;
        nfk_vec3 middle = {2 + 4 * (i % 2), 2 + 4 * row, 0};
        assert_int_equal(nfk_query_nearest(query, middle, 0.1, NULL, NULL) == NFK_OK, cells[i]);
    }
    nfk_query_destroy(query);
    nfk_world_destroy(world);
}

static void every_shape_stops_sight_and_is_drawn(void **state) {
    nfk_world *world = make_room(30, -10, -10, 10, 10);
    nfk_query *query;
    nfk_query_def sees = nfk_query_defaults(world);
    sees.sight = 1;
    assert_ok(nfk_query_create(world, &sees, &query));
    nfk_obstacle_def def = slab_at(world, xz(0, 0), 2, 2);
    def.radius = 1;
    def.point_count = 3;
    memcpy(def.points, (nfk_vec3[]){xz(-1, 0), xz(1, 1), xz(1, -1)}, 3 * sizeof(nfk_vec3));
    const double met_at[] = {-1, -0.8, 0.2}; // by shape
    for (def.shape = 0; def.shape < COUNT_OF(met_at); def.shape++) {
        nfk_obstacle obstacle = add_obstacle(world, def);
        const nfk_drawing *drawing;
        nfk_vec3 end;
        assert_int_equal(nfk_query_sight(query, (nfk_vec3){-5, 1, 0.6}, (nfk_vec3){5, 1, 0.6}, &end), NFK_BLOCKED);
        assert_near(end.x, met_at[def.shape], 1e-4);
        assert_ok(nfk_query_sight(query, (nfk_vec3){-5, 2.1, 0}, (nfk_vec3){5, 2.1, 0}, NULL));
        assert_ok(nfk_world_draw(world, NFK_DRAW_OBSTACLES, 0, &drawing));
        assert_true(drawing->line_count >= 9 && drawing->triangle_count >= 1);
        assert_ok(nfk_obstacle_destroy(world, obstacle));
    }
    def.shape = NFK_SHAPE_POLYGON;
    def.points[def.point_count++] = xz(0.5, -0.2);
    assert_int_equal(nfk_obstacle_create(world, &def, NULL), NFK_INVALID);
    assert_string_equal(nfk_world_error(world), "the obstacle is not convex");
    nfk_query_destroy(query);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_next_query_sees_each_edit),
        cmocka_unit_test(an_obstacle_keeps_to_its_storey),
        cmocka_unit_test(only_those_concerned_plan_again),
        cmocka_unit_test(a_door_far_away_concerns_only_those_whom_a_teleporter_brings_there),
        cmocka_unit_test(an_obstacle_pushes_nobody_through_a_wall),
        cmocka_unit_test(an_obstacle_pushes_nobody_through_a_shut_door),
        cmocka_unit_test(one_who_changes_team_in_the_air_lands),
        cmocka_unit_test(waypoints_are_linked_through_the_door_of_their_patroller),
        cmocka_unit_test(a_door_opens_to_some_teams),
        cmocka_unit_test(forbidden_terrain_stops_some_kinds),
        cmocka_unit_test(a_wall_can_be_dug_through_and_seen_through),
        cmocka_unit_test(cells_follow_the_games_rows),
        cmocka_unit_test(every_shape_stops_sight_and_is_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
