// Times navfolk's walkers and guards beside DetourCrowd's walkers, on one thread and one level.
// The four take turns, a simulated second at a time, so that a busy machine slows them alike.
#include <math.h>

#include "bench.h"
#include "detour_peer.h"

enum { WARM_UP_SECONDS = 4, TIMED_SECONDS = 6, CASTS = 3 };

static double mean_speed(nfk_world *world) {
    static nfk_agent agents[GUARDS];
    static nfk_pose poses[GUARDS];
    nfk_agent_list(world, agents, GUARDS);
    nfk_agent_get_poses(world, agents, GUARDS, poses, sizeof *poses);
    double sum = 0;
    for (int i = 0; i < GUARDS; i++) sum += hypot(poses[i].velocity.x, poses[i].velocity.z);
    return sum / GUARDS;
}

void bench_crowd(const char *folder) {
    (void)folder;
    static const char *const names[CASTS] = {"navfolk: walkers", "navfolk: patrolling and looking",
                                             "navfolk: stock guards, fighting"};
    nfk_world *worlds[CASTS] = {barracks_create(CAST_WALKERS), barracks_create(CAST_WATCHMEN),
                                barracks_create(CAST_GUARDS)};
    Peer *peer = peer_create();
    double spent[CASTS + 1] = {0}; // the peer's is last
    for (int second = -WARM_UP_SECONDS; second < TIMED_SECONDS; second++) {
        for (int runner = 0; runner <= CASTS; runner++) {
            double start = cpu_milliseconds();
            for (int step = 0; step < STEP_RATE; step++) {
                if (runner == CASTS) peer_step(peer);
                if (runner < CASTS) require_ok(worlds[runner], nfk_world_step(worlds[runner]));
            }
            if (second >= 0) spent[runner] += (cpu_milliseconds() - start) / (STEP_RATE * TIMED_SECONDS);
        }
    }

    PRINT_HEADING("10,000 agents", "ms a step", "times peer", "mean m/s");
    PRINT_ROW("DetourCrowd: walkers", spent[CASTS], 1.0, peer_mean_speed(peer));
    for (int i = 0; i < CASTS; i++) {
        PRINT_ROW(names[i], spent[i], spent[CASTS] / spent[i], mean_speed(worlds[i]));
        nfk_world_destroy(worlds[i]);
    }
    peer_destroy(peer);
}
