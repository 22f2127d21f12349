// The topic `traffic`: navfolk and SUMO drive the same cars over the same network. docs/performance.md has the method.
#include <limits.h>
#include <math.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "navfolk/import.h"

enum { CARS = 10000, SIDE = 20, ROUTE = 12, SPOTS = 14, RATE = 10, SECONDS = 60 };

#define NETWORK "grid.net.xml"
#define TRIPS "grid.rou.xml"
#define SCENE "navfolk: 1\ntraffic: {network: " NETWORK ", trips: [" TRIPS "]}"
#define RESULTS "trips.xml"

extern char **environ;

typedef struct {
    int column, row;
} Junction;

typedef struct {
    double milliseconds, bytes;
} Usage;

static void give_up(const char *what) {
    fprintf(stderr, "navfolk-bench: %s\n", what);
    exit(1);
}

// The command's words are separated by single spaces.
static Usage run_program(const char *command) {
    char text[1024], *words[64], *rest = NULL;
    snprintf(text, sizeof text, "%s", command);
    int count = 0, status = 0;
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) words[count++] = word;
    words[count] = NULL;
    pid_t child = 0;
    struct rusage usage;
    if (count == 0 || posix_spawnp(&child, words[0], NULL, NULL, words, environ) != 0) give_up("SUMO is not installed");
    if (wait4(child, &status, 0, &usage) != child || status != 0) give_up("one of SUMO's programs failed");
    double seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec);
    double microseconds = (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    return (Usage){1e3 * seconds + microseconds / 1e3, 1024.0 * (double)usage.ru_maxrss};
}

static uint32_t draw(uint64_t *random, uint32_t count) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*random >> 33) % count;
}

static Junction beside(Junction junction, uint32_t way) {
    static const Junction steps[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return (Junction){junction.column + steps[way].column, junction.row + steps[way].row};
}

static bool is_on_grid(Junction junction) {
    return junction.column >= 0 && junction.row >= 0 && junction.column < SIDE && junction.row < SIDE;
}

// A random walk with no U-turn. netgenerate names an edge after its two junctions: A0B0.
static void write_route(FILE *file, Junction from, uint32_t way, uint64_t *random) {
    for (int i = 0; i < ROUTE; i++) {
        Junction to = beside(from, way);
        fprintf(file, "%s%c%d%c%d", i ? " " : "", 'A' + from.column, from.row, 'A' + to.column, to.row);
        uint32_t back = (way + 2) % 4;
        do way = draw(random, 4);
        while (way == back || !is_on_grid(beside(to, way)));
        from = to;
    }
}

// Each car gets a spot of its own, of seven on each of two lanes.
static void write_trips(void) {
    static bool is_taken[SIDE][SIDE][4][SPOTS];
    FILE *file = fopen(TRIPS, "w");
    if (!file) give_up("cannot write " TRIPS);
    uint64_t random = 1;
    fputs("<routes>\n", file);
    for (int car = 0; car < CARS;) {
        Junction from = {0};
        from.column = (int)draw(&random, SIDE);
        from.row = (int)draw(&random, SIDE);
        uint32_t way = draw(&random, 4), spot = draw(&random, SPOTS);
        if (!is_on_grid(beside(from, way)) || is_taken[from.column][from.row][way][spot]) continue;
        is_taken[from.column][from.row][way][spot] = true;
        fprintf(file, "<vehicle id='v%d' depart='0' departLane='%u' departPos='%u'><route edges='", car++, spot % 2,
                10 + 20 * (spot / 2));
        write_route(file, from, way, &random);
        fputs("'/></vehicle>\n", file);
    }
    fputs("</routes>\n", file);
    if (fclose(file) != 0) give_up("cannot write " TRIPS);
}

// navfolk makes no search for collisions between its cars, so SUMO's is off too. Neither teleports a car, and in both
// every driver wants the speed limit.
static Usage run_sumo(const char *more_options) {
    char command[1024];
    snprintf(command, sizeof command,
             "sumo --xml-validation never --xml-validation.net never --xml-validation.routes never --no-step-log "
             "--no-warnings --time-to-teleport -1 --collision.action none --default.speeddev 0 --step-length %g "
             "-n " NETWORK " %s",
             1.0 / RATE, more_options);
    return run_program(command);
}

static double mean_route_length(void) {
    static const char key[] = "routeLength=\"";
    FILE *file = fopen(RESULTS, "r");
    if (!file) give_up("SUMO wrote no " RESULTS);
    double metres = 0;
    for (char line[1024]; fgets(line, sizeof line, file);) {
        if (strstr(line, key)) metres += strtod(strstr(line, key) + strlen(key), NULL);
    }
    (void)fclose(file);
    return metres / CARS;
}

// Returns its milliseconds a step. The first step, in which it loads and places the cars, is left out.
static double measure_sumo(void) {
    char options[256];
    snprintf(options, sizeof options,
             "-r " TRIPS " --end %d --tripinfo-output " RESULTS " --tripinfo-output.write-unfinished", SECONDS);
    Usage empty = run_sumo("--end 0.1"), started = run_sumo("-r " TRIPS " --end 0.1"), ended = run_sumo(options);
    double step = (ended.milliseconds - started.milliseconds) / (SECONDS * RATE - 1);
    PRINT_ROW("SUMO", step, NAN, 1, (ended.bytes - empty.bytes) / CARS, mean_route_length());
    return step;
}

// One step is taken, in which the cars are placed.
static nfk_world *start_world(const char *scene, int64_t *bytes, nfk_tasks tasks) {
    nfk_world_def def = nfk_world_defaults();
    def.step_rate = RATE;
    def.tasks = tasks;
    def.allocator = counting_allocator(bytes);
    nfk_world *world = nfk_world_create(&def, NULL);
    nfk_import_def import = nfk_import_defaults();
    import.bytes = scene;
    import.byte_count = strlen(scene);
    require_ok(world, nfk_import(world, "grid.yaml", &import));
    require_ok(world, nfk_world_step(world));
    return world;
}

static double total_speed(nfk_world *world) {
    static nfk_vehicle cars[CARS];
    static nfk_vehicle_pose poses[CARS];
    uint32_t count = nfk_vehicle_list(world, cars, CARS);
    require_ok(world, nfk_vehicle_get_poses(world, cars, count, poses, sizeof *poses));
    double total = 0;
    for (uint32_t i = 0; i < count; i++) total += poses[i].speed;
    return total;
}

static void measure_navfolk(double sumo_step) {
    int64_t empty_bytes = 0, bytes = 0;
    nfk_world *empty = start_world("navfolk: 1\ntraffic: {network: " NETWORK "}", &empty_bytes, (nfk_tasks){0});
    nfk_world *world = start_world(SCENE, &bytes, (nfk_tasks){0});
    Tally steps = {0};
    double metres = 0;
    for (int step = 1; step < SECONDS * RATE; step++) {
        double start = cpu_milliseconds();
        require_ok(world, nfk_world_step(world));
        tally_since(&steps, start);
        if (step % RATE == RATE / 2) metres += total_speed(world) / CARS; // each speed stands for its second
    }
    PRINT_ROW("navfolk", tally_mean(&steps), steps.worst, sumo_step / tally_mean(&steps),
              (double)(bytes - empty_bytes) / CARS, metres);
    nfk_world_destroy(world);
    nfk_world_destroy(empty);
}

// The worlds take turns ten simulated seconds at a time. The last has no threads, and times what it could give them.
static void measure_threads(void) {
    int64_t bytes = 0;
    Tally jobs = {0}, steps = {0};
    nfk_pool *pool = nfk_pool_create(2);
    nfk_world *worlds[] = {start_world(SCENE, &bytes, (nfk_tasks){0}), start_world(SCENE, &bytes, nfk_pool_tasks(pool)),
                           start_world(SCENE, &bytes, (nfk_tasks){run_and_time, &jobs})};
    double milliseconds[2] = {0};
    jobs = (Tally){0};
    for (int turn = 0; turn < SECONDS / 10; turn++) {
        for (int i = 0; i < 2; i++) {
            double start = wall_milliseconds();
            run_steps(worlds[i], 10 * RATE, NULL);
            milliseconds[i] += (wall_milliseconds() - start) / (SECONDS * RATE);
        }
        run_steps(worlds[2], 10 * RATE, &steps);
    }
    if (nfk_world_hash(worlds[0]) != nfk_world_hash(worlds[1])) give_up("threads changed the cars' result");
    PRINT_HEADING("10,000 cars on threads", "ms a step, by the clock", "Speed", "% on the calling thread");
    PRINT_ROW("One thread", milliseconds[0], 1, NAN);
    PRINT_ROW("Two threads", milliseconds[1], milliseconds[0] / milliseconds[1], 100 * (1 - jobs.total / steps.total));
    for (int i = 0; i < 3; i++) nfk_world_destroy(worlds[i]);
    nfk_pool_destroy(pool);
}

void bench_traffic(const char *folder) {
    (void)folder;
    char home[PATH_MAX], scratch[] = "/tmp/navfolk-bench-XXXXXX";
    if (!getcwd(home, sizeof home) || !mkdtemp(scratch) || chdir(scratch) != 0) give_up("cannot make a folder in /tmp");
    run_program("netgenerate --xml-validation never --no-turnarounds --grid --grid.number 20 --grid.length 200 -L 2 "
                "-j traffic_light -o " NETWORK);
    write_trips();
    PRINT_HEADING("10,000 cars", "ms a step", "Worst ms", "Times SUMO's speed", "Bytes a car",
                  "Metres that a car drove");
    measure_navfolk(measure_sumo());
    measure_threads();
    bool is_clean = remove(NETWORK) == 0 && remove(TRIPS) == 0 && remove(RESULTS) == 0;
    if (!is_clean || chdir(home) != 0 || rmdir(scratch) != 0) give_up("cannot remove its folder in /tmp");
}
