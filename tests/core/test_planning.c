// The queue of path requests and the coarse graph, over families of levels, crowds and budgets.
#include "links.h"
#include "nav/query/locate.h"

#define SPEED 6
#define MOST_AGENTS 160

typedef struct {
    nfk_world *world;
    nfk_query *query;
    Random random;
    double side;
    nfk_agent agents[MOST_AGENTS];
    nfk_vec3 starts[MOST_AGENTS], goals[MOST_AGENTS];
    uint32_t count;
} Field;

static nfk_vec3 anywhere(Field *field) {
    return xz(random_between(&field->random, 1, field->side - 1), random_between(&field->random, 1, field->side - 1));
}

// A place that can be reached from the middle, which is kept clear.
static nfk_vec3 open_place(Field *field) {
    const Mesh *mesh = &field->world->content.meshes.items[0];
    NavLocation middle;
    NavLocation location;
    assert_true(nf_locate(mesh, xz(field->side / 2, field->side / 2), 1, &middle));
    for (;;) {
        if (nf_locate(mesh, anywhere(field), 0.1, &location) && island_of(mesh, location) == island_of(mesh, middle))
            return position_of(mesh, location);
    }
}

static void add_mud(Field *field, nfk_vec3 at, double width) {
    const nfk_vec3 square[] = {at, xz(at.x + width, at.z), xz(at.x + width, at.z + width), xz(at.x, at.z + width)};
    nfk_area_def area = nfk_area_defaults(field->world);
    area.points = square;
    area.point_count = 4;
    area.terrain = "mud";
    assert_ok(nfk_terrain_set_cost(field->world, NULL, "mud", 5));
    assert_ok(nfk_area_create(field->world, &area, NULL));
}

// Slanted walls, and with odd seeds mud and links too.
static void make_field(Field *field, uint64_t seed, double side) {
    *field = (Field){.world = make_room(30, 0, 0, side, side), .random = {seed}, .side = side};
    for (int i = 0; i < side * side / 500; i++) {
        nfk_vec3 at = anywhere(field);
        Vec2 along = scale(nf_direction(random_between(&field->random, 0, PI)), random_between(&field->random, 3, 22));
        Vec2 across = scale(left_of(unit_or(along, along)), 2);
        const nfk_vec3 wall[] = {at, moved(at, along), moved(at, add(along, across)), moved(at, across)};
        if (distance3(at, xz(side / 2, side / 2)) > 26) assert_ok(nfk_level_add_wall(field->world, wall, 4, 3));
    }
    field->query = make_query(field->world, 0.5);
    for (int i = 0; i < 3 && seed % 2; i++) {
        nfk_vec3 from = open_place(field);
        add_link(field->world, link_between(NFK_LINK_TELEPORTER, from, open_place(field)));
        add_mud(field, anywhere(field), 20);
    }
}

static void free_field(Field *field) {
    nfk_query_destroy(field->query);
    nfk_world_destroy(field->world);
}

static void send_all(Field *field, uint32_t count, bool to_one_goal) {
    for (uint32_t i = 0; i < count; i++) {
        field->starts[i] = open_place(field);
        field->goals[i] = to_one_goal && i > 0 ? field->goals[0] : open_place(field);
        field->agents[i] = send_walker(field->world, field->starts[i], field->goals[i], SPEED);
    }
    field->count = count;
}

static const Walker *walker_named(const nfk_world *world, nfk_agent agent) {
    return &world->content.state.crowd.walkers.items[slot_of(&world->content.state.entities, agent)];
}

// Returns the work of planning.
static uint64_t step_once(nfk_world *world) {
    assert_ok(nfk_world_step(world));
    return world->phases[PHASE_PLAN].work;
}

static uint32_t count_waiting(const Field *field) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < field->count; i++)
        count += steering_of(field->world, field->agents[i]).activity == NFK_ACTIVITY_PLANNING;
    return count;
}

// Walks every leg of a coarse path, and returns its cost in metres.
static double walk_coarse_path(const CoarseSearch *search) {
    const Mesh *mesh = search->filter.mesh;
    double cost = 0;
    for (uint32_t i = 0; i + 1 < search->path.count; i++) {
        NavLocation location = search->path.items[i];
        WalkCost walked = {.weights = search->weights};
        if (!search->legs.items[i].link.id)
            assert_true(nf_walk_for_cost(mesh, &location, search->path.items[i + 1].at, &walked));
        cost += search->legs.items[i].cost + to_metres(walked.cost);
    }
    return cost;
}

static void coarse_paths_can_be_walked_and_are_nearly_the_cheapest(void **state) {
    static Field field;
    enum { TRIPS = 30 };
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        make_field(&field, seed, 90 + 20 * (double)(seed % 6));
        Content *content = &field.world->content;
        assert_true(nf_crowd_prepare_planning(field.world));
        QueryFilter filter = {content->meshes.items, .links = &content->state.links,
                              .dynamic = &content->state.dynamic};
        LinkConnectivity connectivity = {.memory = &field.world->memory};
        CoarseSearch search = {.memory = &field.world->memory};
        double rough = 0;
        double best = 0;
        NavLocation ends[2];
        for (int trip = 0; trip < TRIPS; trip++) {
            const nfk_path *path;
            bool shares = trip % 3 == 2;
            for (int end = 0; end <= !shares; end++)
                assert_true(nf_locate(filter.mesh, open_place(&field), 1, &ends[end]));
            assert_true(shares || nf_coarse_begin(&search, &connectivity, &filter, ends[1]));
            assert_ok(nf_coarse_path_from(&search, ends[0], HUGE_VAL, UINT64_MAX));
            assert_true(same_point(search.path.items[0].at, ends[0].at) && search.sketched == 0);
            assert_true(same_point(search.path.items[search.path.count - 1].at, ends[1].at));
            assert_ok(nfk_query_path(field.query, position_of(filter.mesh, ends[0]), position_of(filter.mesh, ends[1]),
                                     NULL, &path));
            rough += walk_coarse_path(&search);
            best += path->cost;
        }
        assert_between(rough / best, 0.99, seed % 2 ? 1.25 : 1.1);
        nf_coarse_free(&search);
        nf_connectivity_free(&connectivity);
        free_field(&field);
    }
}

static void the_wait_to_set_off_follows_the_budget_and_not_the_area(void **state) {
    static Field field;
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        uint32_t count = 40 << seed % 3;
        uint32_t budget = 1500 << seed / 2 % 3;
        make_field(&field, seed, 120 + 60 * (double)(seed % 4));
        field.world->content.settings.path_budget = budget;
        send_all(&field, count, false);
        for (uint32_t step = 0; step <= 400 * count / budget; step++)
            assert_in_range(step_once(field.world), 0, budget + 100);
        assert_int_equal(count_waiting(&field), 0);
        free_field(&field);
    }
}

// Doubts are wiped, as if the budget never stretched to them, so most trips are walked on a sketch to their end.
static void all_arrive_on_rough_routes_without_going_far_round(void **state) {
    static Field field;
    for (uint64_t seed = 0; seed < seed_count(); seed += 2) {
        make_field(&field, seed, 160 + 10 * (double)(seed % 8));
        field.world->content.settings.path_budget = 800;
        send_all(&field, 12, false);
        double best = 0;
        double walked = 0;
        uint32_t arrivals = 0;
        for (uint32_t i = 0; i < field.count; i++) best += path_length(field.query, field.starts[i], field.goals[i]);
        for (int step = 0; step < 30 * 80 && arrivals < field.count; step++) {
            for (uint32_t i = 0; i < field.count; i++) {
                Walker *walker = &field.world->content.state.crowd.walkers.items[i];
                walker->planning.doubt = DOUBT_NONE;
                walked += length3(pose_of(field.world, field.agents[i]).velocity) / 30;
            }
            field.world->content.state.crowd.request.active = false;
            arrivals += run_for(field.world, 1.0 / 30).events[NFK_EVENT_ARRIVED];
        }
        assert_int_equal(arrivals, field.count);
        assert_between(walked / best, 0.99, 1.08);
        free_field(&field);
    }
}

static void a_lone_agent_takes_the_shortest_path(void **state) {
    static Field field;
    for (uint64_t seed = 0; seed < seed_count(); seed += 2) {
        make_field(&field, seed, 200);
        nfk_agent agent = add_agent(field.world, walker_at(field.world, open_place(&field), SPEED));
        for (int trip = 0; trip < 10; trip++) {
            nfk_vec3 goal = open_place(&field);
            assert_ok(nfk_agent_go_to(field.world, agent, goal));
            run_for(field.world, 0.3);
            double best = path_length(field.query, pose_of(field.world, agent).position, goal);
            assert_near(steering_of(field.world, agent).distance_left, best, 0.05);
        }
        free_field(&field);
    }
}

// Once an agent is under way, no new route may point it more than a right angle from where the last did.
static void the_exact_path_comes_without_turning_anyone_back(void **state) {
    static Field field;
    for (uint64_t seed = 0; seed < seed_count(); seed += 2) {
        Vec2 headings[40] = {0};
        uint32_t doubts = 0;
        make_field(&field, seed, 240);
        field.world->content.settings.path_budget = 600;
        send_all(&field, COUNT_OF(headings), false);
        for (int step = 0; step < 30 * 15; step++) {
            step_once(field.world);
            doubts = 0;
            for (uint32_t i = 0; i < field.count; i++) {
                const Walker *walker = walker_named(field.world, field.agents[i]);
                Vec2 heading = metres_of(offset(walker->location.at, walker->route.point.place.at));
                if (walker->route.ahead == NONE || length(heading) < 4) heading = (Vec2){0};
                assert_true(dot(heading, headings[i]) >= 0);
                headings[i] = heading;
                doubts += walker->planning.doubt != DOUBT_NONE;
            }
        }
        assert_in_range(doubts, 0, 2);
        free_field(&field);
    }
}

// The work until all have a route, when `count` set out from one corner for the other.
static uint64_t work_to_set_off(uint32_t count, double goal_spacing, bool follows) {
    static Field field;
    make_field(&field, 2, 260);
    nfk_vec3 start = open_place(&field);
    nfk_vec3 goal = open_place(&field);
    while (distance3(start, goal) < 200) {
        start = goal;
        goal = open_place(&field);
    }
    nfk_agent leader = add_agent(field.world, walker_at(field.world, goal, SPEED));
    field.world->content.settings.path_budget = 3000;
    for (; field.count < count; field.count++) {
        nfk_agent agent = field.agents[field.count] = add_agent(field.world, walker_at(field.world, start, SPEED));
        assert_ok(follows ? nfk_agent_follow(field.world, agent, leader)
                          : nfk_agent_go_to(field.world, agent, xz(goal.x + goal_spacing * field.count, goal.z)));
    }
    uint64_t work = 0;
    while (count_waiting(&field) > 0) work += step_once(field.world);
    free_field(&field);
    return work;
}

static void agents_with_one_goal_or_one_leader_share_a_search(void **state) {
    uint64_t apart = work_to_set_off(100, 1e-4, false);
    assert_in_range(work_to_set_off(100, 0, false), 0, apart * 2 / 3);
    assert_in_range(work_to_set_off(100, 0, true), 0, apart * 2 / 3);
}

static void a_goal_that_moves_a_little_keeps_the_route_up_to_its_last_corner(void **state) {
    nfk_world *world = make_room(30, 0, 0, 300, 30);
    for (int i = 1; i < 28; i++) add_box(world, 10 * i, i % 2 ? -1 : 8, 10 * i + 1, i % 2 ? 22 : 31);
    nfk_query *query = make_query(world, 0.5);
    nfk_agent agent = send_walker(world, xz(2, 2), xz(295, 5), 0);
    run_for(world, 0.5);
    uint32_t ahead = walker_named(world, agent)->route.ahead;
    world->content.settings.path_budget = 80; // too little for any whole search
    for (int i = 1; i <= 5; i++) {
        assert_ok(nfk_agent_go_to(world, agent, xz(295, 5 + i)));
        step_once(world);
        assert_int_equal(walker_named(world, agent)->route.ahead, ahead);
        assert_near(steering_of(world, agent).distance_left, path_length(query, xz(2, 2), xz(295, 5 + i)), 0.01);
    }
    nfk_query_destroy(query);
    nfk_world_destroy(world);
}

// A wall divides the seam between two tiles, so each tile has a gate on either side of it, and one way between them.
static void the_coarse_graph_is_drawn_round_walls(void **state) {
    nfk_world *world = make_room(30, 20, 2, 44, 14);
    add_box(world, 28, 6, 36, 10);
    nfk_query *query = make_query(world, 0.5);
    const nfk_drawing *drawing;
    assert_ok(nfk_world_draw(world, NFK_DRAW_GATES, 0, &drawing));
    assert_true(drawing->line_count >= 4 && drawing->triangle_count > 0);
    for (uint32_t i = 0; i < drawing->line_count; i++)
        assert_ok(nfk_query_line(query, drawing->lines[i].a, drawing->lines[i].b, NULL));
    nfk_query_destroy(query);
    nfk_world_destroy(world);
}

static void a_raised_priority_is_served_first(void **state) {
    static Field field;
    make_field(&field, 0, 200);
    field.world->content.settings.path_budget = 1000;
    send_all(&field, 100, false);
    nfk_agent_def def = walker_at(field.world, open_place(&field), SPEED);
    def.priority = 1;
    nfk_agent hero = add_agent(field.world, def);
    assert_ok(nfk_agent_go_to(field.world, hero, open_place(&field)));
    step_once(field.world);
    assert_int_equal(steering_of(field.world, hero).activity, NFK_ACTIVITY_WALKING);
    assert_true(count_waiting(&field) > 50);
    free_field(&field);
}

// The reloaded copy has cold caches and threads, and the world itself is rolled back over an edit.
static void threads_saves_and_rollbacks_give_the_same_bits(void **state) {
    static Field field;
    nfk_pool *pool = nfk_pool_create(3);
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        nfk_checkpoint *checkpoint;
        make_field(&field, seed, 150);
        field.world->content.settings.path_budget = 150 << 2 * (seed % 4);
        send_all(&field, 20 + 20 * (uint32_t)(seed % 5), seed % 3 == 0);
        assert_ok(nfk_checkpoint_create(field.world, &checkpoint));
        for (int round = 0; round < 4; round++) {
            nfk_world *copy = reload(field.world);
            copy->tasks = nfk_pool_tasks(pool);
            assert_ok(nfk_checkpoint_take(checkpoint));
            add_mud(&field, anywhere(&field), 10);
            step_once(field.world);
            assert_ok(nfk_checkpoint_restore(checkpoint));
            for (int step = 0; step < 3 + 10 * round; step++) assert_int_equal(step_once(copy), step_once(field.world));
            assert_int_equal(nfk_world_hash(copy), nfk_world_hash(field.world));
            nfk_world_destroy(copy);
        }
        nfk_checkpoint_destroy(checkpoint);
        free_field(&field);
    }
    nfk_pool_destroy(pool);
}

static void an_agent_uses_the_tightest_navmesh_that_it_fits(void **state) {
    nfk_world *world = make_room(30, 0, 0, 20, 20);
    nfk_agent_def def = walker_at(world, xz(2, 2), SPEED);
    nfk_agent agent;
    assert_ok(nfk_navmesh_bake(world, 1));
    assert_ok(nfk_navmesh_bake(world, 0.6));
    assert_ok(nfk_navmesh_bake(world, 0.2));
    for (int tenths = 1; tenths <= 10; tenths++) {
        def.radius = tenths / 10.0;
        assert_ok(nfk_agent_create(world, &def, &agent));
        double used = world->content.meshes.items[walker_named(world, agent)->mesh].radius;
        assert_near(used, tenths <= 2 ? 0.2 : tenths <= 6 ? 0.6 : 1, 1e-9);
        assert_ok(nfk_agent_go_to(world, agent, xz(18, 18)));
        assert_int_equal(run_for(world, 6).events[NFK_EVENT_ARRIVED], 1);
        assert_ok(nfk_agent_destroy(world, agent));
    }
    def.radius = 1.1;
    assert_int_equal(nfk_agent_create(world, &def, NULL), NFK_NO_NAVMESH);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coarse_paths_can_be_walked_and_are_nearly_the_cheapest),
        cmocka_unit_test(the_wait_to_set_off_follows_the_budget_and_not_the_area),
        cmocka_unit_test(all_arrive_on_rough_routes_without_going_far_round),
        cmocka_unit_test(a_lone_agent_takes_the_shortest_path),
        cmocka_unit_test(the_exact_path_comes_without_turning_anyone_back),
        cmocka_unit_test(agents_with_one_goal_or_one_leader_share_a_search),
        cmocka_unit_test(a_goal_that_moves_a_little_keeps_the_route_up_to_its_last_corner),
        cmocka_unit_test(the_coarse_graph_is_drawn_round_walls),
        cmocka_unit_test(a_raised_priority_is_served_first),
        cmocka_unit_test(threads_saves_and_rollbacks_give_the_same_bits),
        cmocka_unit_test(an_agent_uses_the_tightest_navmesh_that_it_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
