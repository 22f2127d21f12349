// Every agent arrives in every random scene. NAVFOLK_SEEDS sets how many scenes are tried, and NAVFOLK_FIRST_SEED where
// they start. Build it optimised for a long run.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "scenes.h"

#define TOUCHING 0.005 // metres of overlap that rounding may leave
#define AUDIT_PERIOD 7 // steps

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

// Agents on a link may pass over or through others.
static double worst_overlap(const Scene *scene) {
    nfk_pose poses[MAX_TRAVELLERS];
    double worst = 0;
    for (uint32_t i = 0; i < scene->count; i++) {
        const Traveller *traveller = &scene->travellers[i];
        nfk_steering steering;
        assert_int_equal(nfk_agent_get_poses(scene->world, &traveller->agent, 1, &poses[i], sizeof *poses), NFK_OK);
        assert_int_equal(nfk_agent_get_steering(scene->world, &traveller->agent, 1, &steering, sizeof steering),
                         NFK_OK);
        if (steering.activity == NFK_ACTIVITY_CROSSING) poses[i].position.y = 100.0 * (i + 1);
        for (uint32_t j = 0; j < i; j++) {
            double apart = distance3(poses[i].position, poses[j].position);
            worst = max_of(worst, traveller->radius + scene->travellers[j].radius - apart);
        }
    }
    return worst;
}

static bool is_solved(uint64_t seed, bool has_low_detail) {
    Scene scene;
    double overlap = 0;
    make_scene(&scene, seed);
    nfk_interest around_one = {.radius = 6, .agent = scene.travellers[0].agent};
    assert_int_equal(nfk_world_set_interests(scene.world, &around_one, has_low_detail, sizeof around_one), NFK_OK);
    for (uint64_t step = 0; scene.unfinished > 0 && scene.longest_trip < trip_limit(&scene); step++) {
        step_scene(&scene);
        if (step % AUDIT_PERIOD == 0) overlap = max_of(overlap, worst_overlap(&scene));
    }
    bool holds = scene.unfinished == 0 && scene.refusals == 0 && overlap <= TOUCHING;
    if (!holds) {
        print_error("seed %llu (%s): %u of %u have not arrived, %u said no_path, %u stuck; overlap %.3f m\n",
                    (unsigned long long)seed, family_name(scene.family), scene.unfinished, scene.count, scene.refusals,
                    scene.stuck, overlap);
    }
    destroy_scene(&scene);
    return holds;
}

static uint64_t count_failures(bool has_low_detail) {
    uint64_t first = setting("NAVFOLK_FIRST_SEED", 0);
    uint64_t failures = 0;
    for (uint64_t seed = first; seed < first + setting("NAVFOLK_SEEDS", FAMILY_COUNT); seed++)
        failures += !is_solved(seed, has_low_detail);
    return failures;
}

static void all_arrive_without_touching(void **state) {
    assert_int_equal(count_failures(false), 0);
}

static void so_do_they_with_low_detail(void **state) {
    assert_int_equal(count_failures(true), 0);
}

// In these, goals never end. Unless older orders come first, traffic drives the same agents up and down a maze, and
// newcomers keep taking the front of the queue at a link.
static void endless_traffic_starves_nobody(void **state) {
    static const uint64_t seeds[] = {501369, 502617, 701519};
    for (size_t i = 0; i < sizeof seeds / sizeof *seeds; i++) assert_true(is_solved(seeds[i], false));
}

// In these, an agent is pressed into the very corner at which a slanted wall crosses a seam between tiles, or into
// the sliver of a polygon beside it.
static void nobody_is_caught_at_a_seam(void **state) {
    assert_true(is_solved(800008, false));
    assert_true(is_solved(801088, false));
    assert_true(is_solved(901887, false));
    assert_true(is_solved(1000695, false));
}

static void a_crowd_at_one_goal_may_fill_the_top_of_a_ladder(void **state) {
    assert_true(is_solved(1000798, false));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_arrive_without_touching),
        cmocka_unit_test(so_do_they_with_low_detail),
        cmocka_unit_test(endless_traffic_starves_nobody),
        cmocka_unit_test(nobody_is_caught_at_a_seam),
        cmocka_unit_test(a_crowd_at_one_goal_may_fill_the_top_of_a_ladder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
