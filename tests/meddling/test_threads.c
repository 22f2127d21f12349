// A large battle gives the same events and state under any job system.
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "everything.h"

#include <cmocka.h>

#define STEPS 45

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_battle_is_the_same_on_any_job_system_and_allocates_only_on_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
