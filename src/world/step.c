#include "agent/fight.h"
#include "base/tasks.h"
#include "crowd/detail.h"
#include "world/world.h"

#define USUAL_EVENTS 64 // events that the queue has room for before any is posted

typedef struct {
    nfk_world *world;
    double last; // the clock's reading when the phase before ended
} Stopwatch;

static double read_clock(const nfk_world *world) {
    return world->clock.now ? world->clock.now(world->clock.context) : 0;
}

static void end_phase(Stopwatch *watch, Phase phase) {
    double now = read_clock(watch->world);
    watch->world->phases[phase].seconds = now - watch->last;
    watch->last = now;
}

// The most of the arena that the phases hold at one time.
static uint64_t scratch_bytes(const nfk_world *world) {
    uint32_t slot_count = world->content.state.entities.bodies.count;
    uint64_t bytes = world->content.state.senses.observers.count ? nf_sense_scratch_bytes(slot_count) : 0;
    bytes = larger(bytes, nf_brain_scratch_bytes(slot_count, world->content.state.combat.zones.count));
    bytes = larger(bytes, nf_fight_scratch_bytes(world->content.state.combat.fighters.count));
    bytes = larger(bytes, nf_crowd_scratch_bytes(slot_count));
    bytes = larger(bytes, nf_traffic_scratch_bytes(world));
    return bytes;
}

// Reserves memory beforehand, so that the parallel phases need not allocate and a step that starts always finishes.
static bool make_room(nfk_world *world) {
    State *state = &world->content.state;
    uint32_t slot_count = state->entities.bodies.count;
    return nf_spatial_reserve(&world->memory, &world->spatial, slot_count) &&
           (slot_count == 0 || nf_crowd_prepare_planning(world)) &&
           nf_crowd_scratch_reserve(&world->memory, &world->crowd_scratch, slot_count) &&
           nf_arena_reserve(&world->memory, &world->arena, scratch_bytes(world)) && nf_traffic_prepare(world) &&
           ARRAY_MAKE_ROOM(&world->memory, &state->events, USUAL_EVENTS) &&
           ARRAY_MAKE_ROOM(&world->memory, &world->published.events, USUAL_EVENTS);
}

static void publish_events(nfk_world *world, StepContext *context) {
    context->out_of_memory |= !nf_events_publish(&world->memory, context->events, context->symbols, &world->published,
                                                 world->frame, nfk_world_time(world));
}

// Brains' own searches take from the path budget, but never more than half of it.
static uint64_t plan_budget(const nfk_world *world) {
    uint64_t budget = nf_path_budget(&world->content);
    uint64_t used = world->phases[PHASE_THINK].work;
    return budget - (used < budget / 2 ? used : budget / 2);
}

static void run_fight(FightStep *fight, BrainStep *brains) {
    nf_fight_shoot(fight);
    nf_fight_land_blows(fight);
    nf_combat_hold_zones(&fight->combat);
    nf_brains_stop_dead(brains);
}

static void run_planning(nfk_world *world, CrowdStep *crowd) {
    world->phases[PHASE_PLAN].work = 0;
    nf_groups_run(nf_group_step(world, crowd), plan_budget(world) / 2);
    nf_crowd_resolve(crowd);
    nf_crowd_take_turns(crowd);
    nf_crowd_plan(crowd, plan_budget(world));
    nf_crowd_choose_routes(crowd, plan_budget(world));
    if (nf_crowd_serve_links(crowd)) nf_crowd_sort(crowd, &world->spatial);
}

// After a failure, the step does not run.
static nfk_status prepare_step(nfk_world *world) {
    TRY(nf_bake_within_budget(world));
    if (!make_room(world)) return FAIL(&world->error, NFK_NO_MEMORY, "out of memory; the step did not run");
    pay_for_baking(&world->content.state.dynamic.streaming);
    return NFK_OK;
}

static nfk_status step(nfk_world *world) {
    TRY(prepare_step(world));
    Stopwatch watch = {world, read_clock(world)};
    StepContext context = nf_step_context(world);
    context.now = (double)(context.number + 1) / world->content.settings.step_rate;
    context.tick++;
    SenseStep sense = nf_sense_step(world, &context);
    FightStep fight = nf_fight_step(world, &context);
    BrainStep brains = nf_brain_step(world, &context);
    CrowdStep crowd = nf_crowd_step(world);
    crowd.context = context; // the crowd keeps a copy, which spares its hot loops a pointer

    nf_fight_respawn(&fight);
    nf_crowd_wake_nappers(&crowd);
    nf_crowd_sort(&crowd, &world->spatial);
    nf_crowd_assign_detail(&crowd);
    end_phase(&watch, PHASE_SORT);

    nf_sense(&sense, nf_host_casts_rays(world), nf_path_budget(&world->content));
    end_phase(&watch, PHASE_SENSE);

    world->phases[PHASE_THINK].work = 0;
    nf_brains_think(&brains);
    end_phase(&watch, PHASE_THINK);

    run_fight(&fight, &brains);
    end_phase(&watch, PHASE_FIGHT);

    run_planning(world, &crowd);
    end_phase(&watch, PHASE_PLAN);

    nf_crowd_steer(&crowd);
    end_phase(&watch, PHASE_STEER);

    nf_crowd_avoid_and_move(&crowd);
    end_phase(&watch, PHASE_AVOID);

    nf_crowd_advance_crossings(&crowd);
    nf_crowd_post_events(&crowd);
    context.out_of_memory |= crowd.context.out_of_memory;
    end_phase(&watch, PHASE_MOVE);

    nf_traffic_step(world, &context);
    end_phase(&watch, PHASE_DRIVE);

    world->content.state.steps++;
    note_all_moves(context.entities);
    publish_events(world, &context);
    end_phase(&watch, PHASE_PUBLISH);
    NF_ASSERT(world->arena.used == 0);
    NF_VALIDATE(nf_world_validate_state(world));

    if (!context.out_of_memory) return NFK_OK;
    return FAIL(&world->error, NFK_NO_MEMORY,
                "out of memory; the step ran, but a path, shot or event was put off or lost");
}

static nfk_status run_steps(nfk_world *world, uint32_t count) {
    fenv_t hosts = enter_standard_math();
    nf_published_events_clear(&world->published);
    nfk_status status = NFK_OK;
    for (uint32_t i = 0; i < count && status == NFK_OK; i++) status = step(world);
    leave_standard_math(&hosts);
    return status;
}

nfk_status nfk_world_step(nfk_world *world) {
    REQUIRE_WORLD(world);
    return run_steps(world, 1);
}

nfk_status nfk_world_advance(nfk_world *world, double seconds) {
    REQUIRE_WORLD(world);
    TRY(nf_check_range(&world->error, "seconds", seconds, 0, 1e9));
    double owed = world->steps_owed + seconds * world->content.settings.step_rate;
    double due = floor(owed + 1e-9); // frames that add up to a step must make one, despite rounding
    world->steps_owed = max_of(owed - due, 0);
    return run_steps(world, (uint32_t)min_of(due, world->catch_up_steps));
}

uint32_t nfk_phase_list(const nfk_world *world, nfk_phase *phases, uint32_t capacity, uint32_t stride) {
    static const char *const names[PHASE_COUNT] = {"sort",  "sense", "think", "fight", "plan",
                                                   "steer", "avoid", "move",  "drive", "publish"};
    if (!world || !HAS_STRIDE(phases, stride)) return 0;
    for (uint32_t i = 0; phases && i < PHASE_COUNT && i < capacity; i++) {
        nfk_phase phase = world->phases[i];
        phase.name = names[i];
        phases[i] = phase;
    }
    return PHASE_COUNT;
}
