// Results are the same under any job system, and whichever worker gets which work.
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "everything.h"
#include "world/world.h"

#include <cmocka.h>

#define STEPS 45
#define SHUFFLED_STEPS 200
#define WALKERS 100

static void *allocate_on_caller(void *context, uint64_t bytes) {
    if (!pthread_equal(pthread_self(), *(const pthread_t *)context)) abort();
    return malloc(bytes);
}

static void release_on_caller(void *context, void *block, uint64_t bytes) {
    if (!pthread_equal(pthread_self(), *(const pthread_t *)context)) abort();
    free(block);
}

static void run_backwards(void *context, nfk_task *task, void *data, uint32_t count) {
    while (count-- > 0) task(data, count);
}

static void a_battle_is_the_same_on_any_job_system_and_allocates_only_on_the_caller(void **state) {
    pthread_t caller = pthread_self();
    nfk_pool *pool = nfk_pool_create(3);
    for (uint32_t budget = 0; budget <= 700; budget += 700) { // the default, and one that every phase uses up
        nfk_world_def def = nfk_world_defaults();
        def.allocator = (nfk_allocator){allocate_on_caller, release_on_caller, &caller};
        def.path_budget = budget;
        uint64_t alone = fight_battle(&def, STEPS);
        def.tasks = nfk_pool_tasks(pool);
        assert_int_equal(fight_battle(&def, STEPS), alone);
        def.tasks = (nfk_tasks){.run = run_backwards};
        assert_int_equal(fight_battle(&def, STEPS), alone);
    }
    nfk_pool_destroy(pool);
}

// Without threads the first worker does all. This gives it another's scratch, which may be new, too small, or left from
// before an edit, as it would be if that worker had not had a turn for long.
static void shuffle_scratch(nfk_world *world, Random *random) {
    Planner *planners = world->crowd_scratch.planners;
    Planner *other = &planners[random_below(random, MAX_WORKERS)];
    if (random_below(random, 4) == 0) {
        const Memory *memory = other->memory;
        nf_planner_free(other);
        nf_planner_init(other, memory);
    }
    Planner first = planners[0];
    planners[0] = *other;
    *other = first;
}

// Fresh orders keep the planners busy.
static void play_with_orders(nfk_world *world, Random random) {
    nfk_agent agents[WALKERS];
    nfk_agent_list(world, agents, WALKERS);
    for (int i = 0; i < 20; i++) {
        double x = random_between(&random, 0, 60);
        nfk_vec3 goal = ground(x, random_between(&random, 0, 40));
        nfk_agent_go_to(world, agents[random_below(&random, WALKERS)], goal); // a player refuses, in both worlds
    }
    play_everything(world);
}

static void no_result_depends_on_what_a_workers_scratch_holds(void **state) {
    nfk_world_def def = nfk_world_defaults();
    def.tasks = (nfk_tasks){.run = run_backwards};
    nfk_world *alone = nfk_world_create(NULL, NULL);
    nfk_world *shuffled = nfk_world_create(&def, NULL);
    build_everything(alone, WALKERS);
    build_everything(shuffled, WALKERS);
    Random random = {1};
    for (uint64_t step = 0; step < SHUFFLED_STEPS; step++) {
        shuffle_scratch(shuffled, &random);
        play_with_orders(alone, (Random){scramble(step)});
        play_with_orders(shuffled, (Random){scramble(step)});
        assert_int_equal(nfk_world_hash(shuffled), nfk_world_hash(alone));
    }
    nfk_world_destroy(alone);
    nfk_world_destroy(shuffled);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_battle_is_the_same_on_any_job_system_and_allocates_only_on_the_caller),
        cmocka_unit_test(no_result_depends_on_what_a_workers_scratch_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
