// Shortest paths between random cells: Detour, and navfolk without its index, with it, and with crates in its way.
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "detour_paths.h"

enum { TRIPS = 2000, BATCH = 200, ROUNDS = 3, CRATES = 100 };
enum { DETOUR, SEARCH, INDEX, CRATED, RUNNERS };

static const char *const RUNNER_NAMES[] = {"Detour", "navfolk", "navfolk, indexed",
                                           "navfolk, indexed, among 100 crates"};

typedef struct {
    nfk_vec3 start, goal;
} Journey;

// Detour has a peer and the others a query; one that could not bake has neither.
typedef struct {
    PathPeer *peer;
    nfk_world *world;
    nfk_query *query;
    int64_t bytes;
    double bake_ms;
    double batch_ms[TRIPS / BATCH], trip_ms[TRIPS]; // each the least of its rounds
    double metres[TRIPS];                           // 0 where it found no path
} Runner;

// Of the ratios to Detour's speed, for their geometric mean.
typedef struct {
    double log_sums[RUNNERS];
    int counts[RUNNERS];
} Scores;

static double length_by(Runner *runner, Journey trip) {
    if (runner->peer) return path_peer_length(runner->peer, trip.start, trip.goal);
    const nfk_path *path;
    return nfk_query_path(runner->query, trip.start, trip.goal, NULL, &path) == NFK_OK ? path->length : 0;
}

static nfk_vec3 draw_open_cell(const GridMap *map, uint64_t *state) {
    for (;;) {
        int column = draw_below(state, map->columns);
        int row = draw_below(state, map->rows);
        if (map->open[row * map->columns + column]) return (nfk_vec3){column + 0.5, 0, row + 0.5};
    }
}

static void add_crates(nfk_world *world, const GridMap *map) {
    uint64_t state = 5;
    for (int i = 0; i < CRATES; i++) {
        nfk_obstacle_def crate = nfk_obstacle_defaults(world);
        crate.position = draw_open_cell(map, &state);
        crate.length = crate.width = 2;
        require_ok(world, nfk_obstacle_create(world, &crate, NULL));
    }
}

static void start_navfolk(Runner *runner, int which, const GridMap *map) {
    nfk_world_def def = nfk_world_defaults();
    def.allocator = counting_allocator(&runner->bytes);
    nfk_world *world = runner->world = nfk_world_create(&def, NULL);
    nfk_grid_def grid = nfk_grid_defaults(world);
    grid.columns = (uint32_t)map->columns;
    grid.rows = (uint32_t)map->rows;
    grid.walkable = map->open;
    double start = cpu_milliseconds();
    require_ok(world, nfk_level_set_grid(world, &grid));
    require_ok(world, nfk_navmesh_bake(world, 0));
    nfk_status indexing = which == SEARCH ? NFK_OK : nfk_navmesh_bake_index(world, 0);
    if (indexing == NFK_LIMIT) return;
    require_ok(world, indexing);
    runner->bake_ms = cpu_milliseconds() - start;
    if (which == CRATED) add_crates(world, map);
    nfk_query_def query = nfk_query_defaults(world);
    query.radius = 0;
    require_ok(world, nfk_query_create(world, &query, &runner->query));
}

static void start_detour(Runner *runner, const GridMap *map) {
    double start = cpu_milliseconds();
    runner->peer = path_peer_create(map);
    runner->bake_ms = cpu_milliseconds() - start;
    if (runner->peer) runner->bytes = (int64_t)path_peer_bytes(runner->peer);
}

static bool is_running(const Runner *runner) {
    return runner->peer || runner->query;
}

// Both ends lie on one island: Detour would search all of the start's before it gave up.
static void draw_trips(Runner *navfolk, const GridMap *map, Journey *trips) {
    uint64_t state = 4;
    for (int count = 0; count < TRIPS;) {
        trips[count].start = draw_open_cell(map, &state);
        trips[count].goal = draw_open_cell(map, &state);
        const nfk_path *path;
        count += nfk_query_path(navfolk->query, trips[count].start, trips[count].goal, NULL, &path) == NFK_OK;
    }
}

static void keep_least(double *least, double start, int round) {
    double spent = cpu_milliseconds() - start;
    if (round == 0 || spent < *least) *least = spent;
}

// Reading the clock takes as long as a short lookup, so the mean comes from whole batches.
static void run_round(Runner *runner, const Journey *trips, int round) {
    for (int batch = 0; batch < TRIPS / BATCH; batch++) {
        double start = cpu_milliseconds();
        for (int i = batch * BATCH; i < (batch + 1) * BATCH; i++) runner->metres[i] = length_by(runner, trips[i]);
        keep_least(&runner->batch_ms[batch], start, round);
    }
    for (int i = 0; i < TRIPS; i++) {
        double start = cpu_milliseconds();
        length_by(runner, trips[i]);
        keep_least(&runner->trip_ms[i], start, round);
    }
}

static double mean_microseconds(const Runner *runner) {
    double total = 0;
    for (int batch = 0; batch < TRIPS / BATCH; batch++) total += runner->batch_ms[batch];
    return is_running(runner) ? 1e3 * total / TRIPS : NAN;
}

static void print_runner(const Runner *runners, int which, Scores *scores) {
    const Runner *runner = &runners[which];
    double worst_ms = 0;
    double metres = 0;
    double shortest = 0;
    for (int i = 0; i < TRIPS; i++) {
        worst_ms = fmax(worst_ms, runner->trip_ms[i]);
        metres += runner->metres[i];
        shortest += runner->metres[i] > 0 ? runners[SEARCH].metres[i] : 0;
    }
    double ratio = mean_microseconds(&runners[DETOUR]) / mean_microseconds(runner);
    if (!isnan(ratio)) {
        scores->log_sums[which] += log(ratio);
        scores->counts[which]++;
    }
    double excess = round(1e4 * (metres / shortest - 1)) / 100 + 0.0; // adding 0 turns -0 into 0
    PRINT_ROW(RUNNER_NAMES[which], mean_microseconds(runner), 1e3 * worst_ms, ratio, excess,
              (double)runner->bytes / 1e6, runner->bake_ms / 1e3);
}

static void race_on(const char *name, GridMap map, Scores *scores) {
    static Runner runners[RUNNERS];
    static Journey trips[TRIPS];
    memset(runners, 0, sizeof runners);
    start_detour(&runners[DETOUR], &map);
    for (int i = SEARCH; i < RUNNERS; i++) start_navfolk(&runners[i], i, &map);
    draw_trips(&runners[SEARCH], &map, trips);
    for (int turn = 0; turn < ROUNDS * RUNNERS; turn++) {
        if (is_running(&runners[turn % RUNNERS])) run_round(&runners[turn % RUNNERS], trips, turn / RUNNERS);
    }
    PRINT_HEADING(name, "us a path", "worst us", "x Detour", "% longer", "MB", "bake s");
    for (int i = 0; i < RUNNERS; i++) {
        if (is_running(&runners[i])) {
            print_runner(runners, i, scores);
        } else {
            printf("%s: the map is beyond its limits\n", RUNNER_NAMES[i]);
        }
    }
    for (int i = 0; i < RUNNERS; i++) {
        path_peer_destroy(runners[i].peer);
        nfk_query_destroy(runners[i].query);
        nfk_world_destroy(runners[i].world);
    }
    free(map.open);
}

static void print_scores(const char *title, const Scores *scores) {
    PRINT_HEADING(title, "x Detour");
    for (int i = SEARCH; i < RUNNERS; i++) PRINT_ROW(RUNNER_NAMES[i], exp(scores->log_sums[i] / scores->counts[i]));
}

static int is_map(const struct dirent *entry) {
    const char *ending = strrchr(entry->d_name, '.');
    return ending && strcasecmp(ending, ".map") == 0;
}

static void race_on_folder(const char *folder) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_map, alphasort);
    if (count <= 0) {
        fprintf(stderr, "navfolk-bench: %s: %s\n", folder, count < 0 ? strerror(errno) : "it holds no .map file");
        exit(1);
    }
    Scores scores = {0};
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name);
        race_on(entries[i]->d_name, read_grid_map(path), &scores);
        free(entries[i]);
    }
    free(entries);
    print_scores("Paths: geometric mean of the folder's maps", &scores);
}

void bench_paths(const char *folder) {
    Scores scores = {0};
    race_on("Paths: caves", generate_caves(), &scores);
    race_on("Paths: rooms", generate_rooms(), &scores);
    race_on("Paths: town", generate_town(), &scores);
    print_scores("Paths: geometric mean of those maps", &scores);
    if (folder) race_on_folder(folder);
}
