// The SIMD kernel for agents that just walk on steers them as the general rules would.
#include "crowd/follow/progress.h"
#include "support.h"

enum { AGENTS = 60, STEPS = 150 };

typedef struct {
    AvoidanceInput inputs[AGENTS];
    Progress progress[AGENTS];
} Steered;

static nfk_vec3 random_place(Random *random) {
    return xz(random_between(random, -18, 18), (random_below(random, 2) ? 1 : -1) * random_between(random, 5, 18));
}

static nfk_agent_def random_agent(nfk_world *world, Random *random) {
    nfk_agent_def def = walker_at(world, random_place(random), random_between(random, 0.5, 5));
    def.radius = random_below(random, 2) ? 0.5 : 0.3;
    def.priority = (int32_t)random_below(random, 3) - 1;
    def.team = random_below(random, 3);
    def.stop_distance = random_below(random, 3);
    def.acceleration = 2.9 * random_below(random, 2);
    return def;
}

static nfk_world *make_square(uint64_t seed) {
    static const double rates[] = {10, 30, 60};
    Random random = {scramble(seed)};
    nfk_world *world = make_room(rates[seed % COUNT_OF(rates)], -20, -20, 20, 20);
    add_box(world, -14, -3, -2, 3);
    add_box(world, 3, -2, 12, 2);
    nfk_agent last = {0};
    for (int i = 0; i < AGENTS; i++) {
        nfk_agent agent = add_agent(world, random_agent(world, &random));
        assert_ok(i % 4 == 3 ? nfk_agent_follow(world, agent, last)
                             : nfk_agent_go_to(world, agent, random_place(&random)));
        if (i % 5 == 0) assert_ok(nfk_agent_set_detail(world, agent, NFK_DETAIL_LOW));
        last = agent;
    }
    return world;
}

static void steer(nfk_world *world, bool cruises, Steered *steered) {
    world->crowd_scratch.cruises = cruises;
    assert_ok(nfk_world_step(world));
    CrowdStep step = nf_crowd_step(world);
    for (uint32_t slot = 0; slot < AGENTS; slot++) {
        steered->inputs[slot] = *avoidance_input_of(&step, slot);
        steered->progress[slot] = step.crowd->walkers.items[slot].progress;
    }
}

static void assert_same_input(const AvoidanceInput *a, const AvoidanceInput *b) {
    const int32_t merit = MERIT_MASK << MERIT_SHIFT;
    assert_true(a->x == b->x && a->z == b->z && a->radius == b->radius && a->speed == b->speed);
    assert_true(a->velocity_x == b->velocity_x && a->velocity_z == b->velocity_z);
    assert_int_equal(a->news, b->news);
    assert_int_equal(a->authority & ~merit, b->authority & ~merit);
    assert_in_range(((a->authority >> MERIT_SHIFT) - (b->authority >> MERIT_SHIFT) + 1) & MERIT_MASK, 0, 2);
    const float pairs[][2] = {{a->push_x, b->push_x},           {a->push_z, b->push_z},
                              {a->bottom, b->bottom},           {a->top, b->top},
                              {a->preferred_x, b->preferred_x}, {a->preferred_z, b->preferred_z},
                              {a->comfort, b->comfort},         {a->inverse_horizon, b->inverse_horizon}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) assert_near(pairs[i][0], pairs[i][1], 1e-3);
}

static void assert_same_progress(const Progress *a, const Progress *b) {
    assert_int_equal(a->stalled_steps, b->stalled_steps);
    assert_int_equal(a->overdue_steps, b->overdue_steps);
    assert_int_equal(a->confined_steps, b->confined_steps);
    assert_int_equal(a->jammed_steps, b->jammed_steps);
    assert_true(same_point(a->stall_centre, b->stall_centre));
    assert_near(a->least_left, b->least_left, 1e-3);
}

// Rounding may decide whether an agent has gained just enough.
static bool is_toss_up(const Progress *a, const Progress *b) {
    return fabs(fabsf(a->least_left - b->least_left) - MIN_PROGRESS) < 1e-4;
}

// Only the kernel's rounding shows that it has run.
static void both_ways_of_steering_agree(void **state) {
    uint32_t rounded = 0;
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        nfk_world *world = make_square(seed);
        nfk_checkpoint *checkpoint;
        assert_ok(nfk_checkpoint_create(world, &checkpoint));
        for (int step = 0; step < STEPS; step++) {
            Steered general, cruising;
            assert_ok(nfk_checkpoint_take(checkpoint));
            steer(world, false, &general);
            assert_ok(nfk_checkpoint_restore(checkpoint));
            steer(world, true, &cruising);
            for (int i = 0; i < AGENTS; i++) {
                if (is_toss_up(&general.progress[i], &cruising.progress[i])) continue;
                assert_same_input(&general.inputs[i], &cruising.inputs[i]);
                assert_same_progress(&general.progress[i], &cruising.progress[i]);
                rounded += general.inputs[i].preferred_x != cruising.inputs[i].preferred_x;
            }
        }
        nfk_checkpoint_destroy(checkpoint);
        nfk_world_destroy(world);
    }
    assert_true(rounded > seed_count() * STEPS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_ways_of_steering_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
