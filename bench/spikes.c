// Work that comes all at once, against an ordinary step: a checkpoint, a restore, new goals for everyone, a mass
// spawn and an alarm.
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "barracks.h"
#include "bench.h"

enum { WARM_UP_SECONDS = 4, REPEATS = 90, SMALL_ACROSS = 6, PATH_SECONDS = 2 };
enum { REPLAYS = 3, TIMED_STEPS = (1 + PATH_SECONDS) * STEP_RATE };
enum { BURST_ACROSS = 14, BURST_STEPS = 3 * STEP_RATE, ARMY_SIDE = 50, FIELD_SIDE = 240 };

// As in a game with rollback, a step runs before each checkpoint and each restore, and displaces the caches.
static void time_rollback(const char *name, Cast cast) {
    nfk_world *world = barracks_create(NULL, SMALL_ACROSS);
    nfk_checkpoint *checkpoint;
    Tally steps = {0};
    Tally takes = {0};
    Tally restores = {0};
    barracks_fill(world, SMALL_ACROSS, cast);
    run_steps(world, WARM_UP_SECONDS * STEP_RATE, NULL);
    require_ok(world, nfk_checkpoint_create(world, &checkpoint));
    require_ok(world, nfk_checkpoint_take(checkpoint));
    for (int i = 0; i < REPEATS; i++) {
        run_steps(world, 1, &steps);
        double start = cpu_milliseconds();
        require_ok(world, nfk_checkpoint_take(checkpoint));
        tally_since(&takes, start);
        run_steps(world, 1, &steps);
        start = cpu_milliseconds();
        require_ok(world, nfk_checkpoint_restore(checkpoint));
        tally_since(&restores, start);
    }
    PRINT_ROW(name, nfk_agent_list(world, NULL, 0), tally_mean(&steps), tally_mean(&takes), tally_mean(&restores));
    nfk_checkpoint_destroy(checkpoint);
    nfk_world_destroy(world);
}

static double share_with_paths(nfk_world *world, const nfk_agent *agents) {
    static nfk_steering steering[GUARDS];
    require_ok(world, nfk_agent_get_steering(world, agents, GUARDS, steering, sizeof *steering));
    double served = 0;
    for (int i = 0; i < GUARDS; i++) served += steering[i].activity != NFK_ACTIVITY_PLANNING;
    return served / GUARDS;
}

// Each walker is sent to the goal of another walker that began in the same room.
static void give_new_goals(nfk_world *world, const nfk_agent *agents) {
    for (int i = 0; i < GUARDS; i++) {
        Trip trip = barracks_trip(ROOMS_ACROSS, (i + 3 * ROOMS_ACROSS * ROOMS_ACROSS) % GUARDS);
        require_ok(world, nfk_agent_go_to(world, agents[i], trip.goal));
    }
}

// A second of ordinary steps, and then the orders, which are timed with the step that follows them. Every replay does
// the same work, so each step counts at its best, and the worst is not just the one that the machine interrupted.
static void replay_new_goals(nfk_world *world, const nfk_agent *agents, double best[TIMED_STEPS]) {
    nfk_checkpoint *checkpoint;
    require_ok(world, nfk_checkpoint_create(world, &checkpoint));
    require_ok(world, nfk_checkpoint_take(checkpoint));
    for (int replay = 0; replay < REPLAYS; replay++) {
        require_ok(world, nfk_checkpoint_restore(checkpoint));
        for (int step = 0; step < TIMED_STEPS; step++) {
            double start = cpu_milliseconds();
            if (step == STEP_RATE) give_new_goals(world, agents);
            run_steps(world, 1, NULL);
            best[step] = fmin(cpu_milliseconds() - start, replay ? best[step] : INFINITY);
        }
    }
    nfk_checkpoint_destroy(checkpoint);
}

static void time_new_goals(void) {
    static nfk_agent agents[GUARDS];
    double best[TIMED_STEPS];
    nfk_world *world = barracks_create(NULL, ROOMS_ACROSS);
    barracks_fill(world, ROOMS_ACROSS, CAST_WALKERS);
    nfk_agent_list(world, agents, GUARDS);
    run_steps(world, (WARM_UP_SECONDS - 1) * STEP_RATE, NULL);
    replay_new_goals(world, agents, best);
    Tally ordinary = {0};
    Tally busy = {0};
    for (int step = 0; step < TIMED_STEPS; step++) tally_add(step < STEP_RATE ? &ordinary : &busy, best[step]);
    PRINT_HEADING("New goals for all at once", "ms a step before", "Mean ms after", "Worst ms after",
                  "% with a path in 2 s");
    PRINT_ROW("10,000 walkers", tally_mean(&ordinary), tally_mean(&busy), busy.worst,
              100 * share_with_paths(world, agents));
    nfk_world_destroy(world);
}

typedef void Burst(nfk_world *world);

// The burst itself is the game's calls, and is not timed. Each step counts at its best. This destroys the world.
static void time_burst(const char *name, nfk_world *world, Burst *burst) {
    double best[BURST_STEPS];
    Tally before = {0};
    run_steps(world, nfk_agent_list(world, NULL, 0) ? STEP_RATE : 0, &before);
    burst(world);
    nfk_checkpoint *checkpoint;
    require_ok(world, nfk_checkpoint_create(world, &checkpoint));
    require_ok(world, nfk_checkpoint_take(checkpoint));
    for (int replay = 0; replay < REPLAYS; replay++) {
        require_ok(world, nfk_checkpoint_restore(checkpoint));
        for (int step = 0; step < BURST_STEPS; step++) {
            Tally one = {0};
            run_steps(world, 1, &one);
            best[step] = fmin(one.total, replay ? best[step] : INFINITY);
        }
    }
    Tally after = {0};
    for (int step = 0; step < BURST_STEPS; step++) tally_add(&after, best[step]);
    PRINT_ROW(name, nfk_agent_list(world, NULL, 0), before.count ? tally_mean(&before) : NAN, tally_mean(&after),
              after.worst, after.worst / tally_mean(&after));
    nfk_checkpoint_destroy(checkpoint);
    nfk_world_destroy(world);
}

static void spawn_garrison(nfk_world *world) {
    barracks_fill(world, BURST_ACROSS, CAST_PATROLLERS);
}

static void sound_alarm(nfk_world *world) {
    nfk_noise_def alarm = nfk_noise_defaults(world);
    alarm.position = (nfk_vec3){ROOM_SIDE * BURST_ACROSS / 2.0 + 5, 0, ROOM_SIDE * BURST_ACROSS / 2.0 + 5};
    alarm.range = NFK_MAX_SENSE_RANGE;
    require_ok(world, nfk_world_make_noise(world, &alarm));
}

static bool is_open_field(int column, int row) {
    (void)column, (void)row;
    return true;
}

// Two blocks with 2 m between neighbours, which face each other across 20 m.
static void spawn_armies(nfk_world *world) {
    nfk_agent_def def = nfk_agent_defaults(world);
    def.brain = "guard";
    def.sight_range = def.weapon_range = 60;
    def.alert_range = 30;
    for (int i = 0; i < 2 * ARMY_SIDE * ARMY_SIDE; i++) {
        int side = i % 2 ? 1 : -1;
        int rank = i / 2 / ARMY_SIDE;
        def.team = 1 + (uint32_t)i % 2;
        def.position = (nfk_vec3){FIELD_SIDE / 2.0 + side * (10 + 2 * rank), 0, 10 + 2 * (i / 2 % ARMY_SIDE)};
        def.facing = (nfk_vec3){-side, 0, 0};
        require_ok(world, nfk_agent_create(world, &def, NULL));
    }
}

static void time_bursts(void) {
    PRINT_HEADING("All at once", "Agents", "ms a step before", "Mean ms after", "Worst ms after", "Worst over mean");
    time_burst("A garrison spawns", barracks_create(NULL, BURST_ACROSS), spawn_garrison);
    time_burst("Two armies spawn in sight", grid_world_create(NULL, FIELD_SIDE, is_open_field), spawn_armies);
    nfk_world *world = barracks_create(NULL, BURST_ACROSS);
    spawn_garrison(world);
    run_steps(world, (WARM_UP_SECONDS - 1) * STEP_RATE, NULL);
    time_burst("The garrison hears an alarm", world, sound_alarm);
}

void bench_spikes(const char *folder) {
    (void)folder;
    PRINT_HEADING("Rollback", "Agents", "ms a step", "ms to take a checkpoint", "ms to restore it");
    time_rollback("Stock guards, fighting", CAST_FIGHTERS);
    time_rollback("Stock guards, patrolling", CAST_PATROLLERS);
    time_new_goals();
    time_bursts();
}
