// It replays: across SIMD widths, threads, floating-point modes, checkpoints and saves.
#include <fenv.h>

#include "crowd/kernels.h"
#include "save/container.h"
#include "support.h"

// Two blocks that swap ends through a gap, with a follower, on a budget that keeps a search always under way.
static nfk_world *make_bustle(uint32_t count) {
    nfk_world *world = make_room(30, -40, -20, 40, 20);
    Random random = {3};
    add_box(world, -1, -21, 1, -4);
    add_box(world, -1, 4, 1, 21);
    world->content.settings.path_budget = count / 4;
    nfk_agent last = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = i / 50;
        nfk_vec3 from = xz((i % 2 ? 1 : -1) * (3 + 1.4 * rank), 1.4 * (i % 25) - 17);
        last = send_walker(world, from, xz(-from.x, -from.z), random_between(&random, 2, 4));
    }
    nfk_agent_def def = walker_at(world, xz(-38, 0), 3);
    def.name = "Zoë";
    assert_ok(nfk_agent_follow(world, add_agent(world, def), last));
    assert_ok(nfk_kind_set(world, "page", &def));
    assert_ok(nfk_blob_set(world, "quest", "dragon", 7));
    return world;
}

// Digests the events too.
static uint64_t hash_after(nfk_world *world, int steps) {
    uint64_t hash = 0;
    for (int step = 0; step < steps; step++) {
        assert_ok(nfk_world_step(world));
        nfk_events events = nfk_world_events(world);
        for (uint32_t i = 0; i < events.count; i++) {
            const nfk_event *event = nfk_event_at(events, i);
            hash = scramble(hash + event->type + 16 * (uint64_t)event->who.id + nfk_world_steps(world));
        }
    }
    return hash ^ nfk_world_hash(world);
}

static uint64_t final_hash(nfk_world *world, int steps) {
    uint64_t hash = hash_after(world, steps);
    nfk_world_destroy(world);
    return hash;
}

static void every_simd_width_gives_the_same_bits(void **state) {
    uint64_t widest = final_hash(make_bustle(150), 200);
    for (uint32_t lanes = 1; lanes <= 4; lanes *= 4) {
        nfk_world *world = make_bustle(150);
        world->crowd_scratch.kernels = lanes == 1 ? nf_kernels_1() : nf_kernels_4();
        assert_int_equal(final_hash(world, 200), widest);
    }
}

static void run_backwards(void *context, nfk_task *task, void *data, uint32_t count) {
    ++*(int *)context;
    while (count-- > 0) task(data, count);
}

static void any_job_system_gives_the_same_bits(void **state) {
    uint64_t alone = final_hash(make_bustle(600), 60);
    nfk_pool *pool = nfk_pool_create(3);
    int jobs = 0;
    const nfk_tasks systems[] = {nfk_pool_tasks(pool), {run_backwards, &jobs}};
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        nfk_world *world = make_bustle(600);
        world->tasks = systems[i];
        assert_int_equal(final_hash(world, 60), alone);
    }
    assert_true(jobs >= 60);
    nfk_pool_destroy(pool);
}

static void count_call(void *data, uint32_t index) {
    ((int *)data)[index]++;
}

static void a_pool_runs_each_task_once_however_they_divide(void **state) {
    enum { MAX_TASKS = 40 };
    for (uint32_t threads = 2; threads <= 5; threads++) {
        nfk_pool *pool = nfk_pool_create(threads);
        nfk_tasks tasks = nfk_pool_tasks(pool);
        for (uint32_t count = 0; count < MAX_TASKS; count++) {
            int calls[MAX_TASKS] = {0};
            tasks.run(tasks.context, count_call, calls, count);
            for (uint32_t i = 0; i < MAX_TASKS; i++) assert_int_equal(calls[i], i < count);
        }
        nfk_pool_destroy(pool);
    }
}

static void the_hosts_rounding_mode_changes_nothing_and_is_kept(void **state) {
    uint64_t usual = final_hash(make_bustle(60), 100);
    nfk_world *world = make_bustle(60);
    fesetround(FE_UPWARD);
    uint64_t odd = final_hash(world, 100);
    int kept = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(kept, FE_UPWARD);
    assert_int_equal(odd, usual);
}

static void a_restore_replays_the_same_steps_and_events(void **state) {
    nfk_world *world = make_bustle(60);
    nfk_checkpoint *checkpoint;
    assert_ok(nfk_checkpoint_create(world, &checkpoint));
    assert_int_equal(nfk_checkpoint_restore(checkpoint), NFK_INVALID);
    for (int round = 0; round < 40; round++) {
        assert_ok(nfk_checkpoint_take(checkpoint));
        uint64_t first = hash_after(world, 8);
        nfk_agent zoe = nfk_agent_find(world, "Zoë");
        assert_ok(nfk_agent_destroy(world, zoe));
        assert_ok(nfk_blob_set(world, "quest", NULL, 0));
        hash_after(world, 1);
        assert_ok(nfk_checkpoint_restore(checkpoint));
        assert_string_equal(nfk_agent_name(world, zoe), "Zoë");
        assert_int_equal(hash_after(world, 8), first);
    }
    assert_ok(nfk_navmesh_bake(world, 0.7));
    assert_int_equal(nfk_checkpoint_restore(checkpoint), NFK_STALE);
    nfk_checkpoint_destroy(checkpoint);
    nfk_world_destroy(world);
}

static void a_save_at_any_step_goes_on_the_same(void **state) {
    nfk_world *world = make_bustle(60);
    int mid_search = 0;
    for (int round = 0; round < 40; round++) {
        mid_search += world->content.state.crowd.request.active;
        nfk_world *copy = reload(world);
        nfk_agent_def page;
        assert_int_equal(nfk_world_hash(copy), nfk_world_hash(world));
        assert_string_equal(nfk_blob_get(copy, "quest", NULL), "dragon");
        assert_ok(nfk_kind_get(copy, nfk_kind_name(copy, 0), &page, sizeof page));
        assert_int_equal(final_hash(copy, 9), hash_after(world, 9));
    }
    assert_true(mid_search > 0);
    nfk_world_destroy(world);
}

static nfk_world *make_war(uint32_t count) {
    nfk_world *world = make_room(30, 0, 0, 40, 20);
    add_box(world, 19, -1, 21, 12);
    add_war(world, count);
    return world;
}

// Waits, searches, wind-ups, shots in flight and the dead are all caught at some step.
static void a_war_replays_from_a_save_or_a_checkpoint_at_any_step(void **state) {
    nfk_world *world = make_war(20);
    nfk_checkpoint *checkpoint;
    uint32_t shots = 0, fallen = 0;
    assert_ok(nfk_checkpoint_create(world, &checkpoint));
    for (int round = 0; round < 80; round++) {
        shots += world->content.state.combat.shots.count;
        fallen += world->content.state.combat.fallen.count;
        assert_ok(nfk_checkpoint_take(checkpoint));
        uint64_t from_save = final_hash(reload(world), 11);
        assert_int_equal(hash_after(world, 11), from_save);
        assert_ok(nfk_checkpoint_restore(checkpoint));
        assert_int_equal(hash_after(world, 11), from_save);
    }
    assert_true(shots > 20 && fallen > 20);
    nfk_checkpoint_destroy(checkpoint);
    nfk_world_destroy(world);
}

static void a_war_is_the_same_on_threads(void **state) {
    nfk_pool *pool = nfk_pool_create(3);
    nfk_world *world = make_war(300);
    world->tasks = nfk_pool_tasks(pool);
    assert_int_equal(final_hash(world, 60), final_hash(make_war(300), 60));
    nfk_pool_destroy(pool);
}

static void the_hash_notices_a_setting_but_not_a_user_value(void **state) {
    nfk_world *world = make_bustle(4);
    nfk_agent zoe = nfk_agent_find(world, "Zoë");
    nfk_agent_def def;
    uint64_t before = nfk_world_hash(world);
    assert_ok(nfk_agent_get_def(world, zoe, &def, sizeof def));
    def.user = 0xfeed;
    assert_ok(nfk_agent_set_def(world, zoe, &def));
    assert_int_equal(nfk_world_hash(world), before);
    def.speed += 1e-9;
    assert_ok(nfk_agent_set_def(world, zoe, &def));
    assert_int_not_equal(nfk_world_hash(world), before);
    nfk_world *copy = reload(world);
    assert_ok(nfk_agent_get_def(copy, zoe, &def, sizeof def));
    assert_int_equal(def.user, 0xfeed);
    nfk_world_destroy(copy);
    nfk_world_destroy(world);
}

static void a_save_of_a_later_format_says_so(void **state) {
    nfk_world *world = nfk_world_create(NULL, NULL);
    static uint8_t bytes[16384];
    uint64_t size;
    assert_ok(nfk_world_save(world, bytes, sizeof bytes, &size));
    bytes[8] = FORMAT_VERSION + 1;
    reseal(bytes, size);
    assert_int_equal(nfk_world_load(world, bytes, size), NFK_BAD_DATA);
    assert_non_null(strstr(nfk_world_error(world), "needs a later navfolk"));
    nfk_world_destroy(world);
}

// With the checksum made right again, a changed save is either refused or safe to run.
static void a_damaged_save_is_refused_and_changes_nothing(void **state) {
    nfk_world *world = make_bustle(4);
    nfk_world *other = nfk_world_create(NULL, NULL);
    static uint8_t good[16384], bytes[16384];
    uint64_t size;
    hash_after(world, 20);
    uint64_t hash = nfk_world_hash(world);
    assert_int_equal(nfk_world_save(world, good, 100, &size), NFK_LIMIT);
    assert_ok(nfk_world_save(world, good, sizeof good, &size));
    for (uint64_t at = 0; at < size; at++) {
        memcpy(bytes, good, size);
        bytes[at] ^= (uint8_t)(1U << (at * 5 % 8));
        assert_int_equal(nfk_world_load(world, bytes, size), NFK_BAD_DATA);
        assert_int_equal(nfk_world_load(world, good, at), NFK_BAD_DATA);
        reseal(bytes, size);
        if (nfk_world_load(other, bytes, size) == NFK_OK) hash_after(other, 2);
    }
    assert_int_equal(nfk_world_hash(world), hash);
    nfk_world_destroy(other);
    nfk_world_destroy(world);
}

static void a_damaged_war_is_refused_or_safe_to_run(void **state) {
    nfk_world *world = make_war(10);
    static uint8_t good[65536], bytes[65536];
    uint64_t size;
    int refused = 0;
    hash_after(world, 200);
    assert_ok(nfk_world_save(world, good, sizeof good, &size));
    for (uint64_t at = 0; at < size; at += 11) {
        const nfk_drawing *drawing;
        memcpy(bytes, good, size);
        bytes[at] ^= (uint8_t)(1U << (at % 8));
        reseal(bytes, size);
        bool loaded = nfk_world_load(world, bytes, size) == NFK_OK;
        refused += !loaded;
        if (loaded) hash_after(world, 6);
        if (loaded) assert_ok(nfk_world_draw(world, NFK_DRAW_COMBAT | NFK_DRAW_WAYPOINTS, 0, &drawing));
    }
    assert_true(refused > 100);
    nfk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_simd_width_gives_the_same_bits),
        cmocka_unit_test(any_job_system_gives_the_same_bits),
        cmocka_unit_test(a_pool_runs_each_task_once_however_they_divide),
        cmocka_unit_test(the_hosts_rounding_mode_changes_nothing_and_is_kept),
        cmocka_unit_test(a_restore_replays_the_same_steps_and_events),
        cmocka_unit_test(a_save_at_any_step_goes_on_the_same),
        cmocka_unit_test(a_war_replays_from_a_save_or_a_checkpoint_at_any_step),
        cmocka_unit_test(a_war_is_the_same_on_threads),
        cmocka_unit_test(the_hash_notices_a_setting_but_not_a_user_value),
        cmocka_unit_test(a_damaged_save_is_refused_and_changes_nothing),
        cmocka_unit_test(a_save_of_a_later_format_says_so),
        cmocka_unit_test(a_damaged_war_is_refused_or_safe_to_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
