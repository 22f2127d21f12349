#include "scenes.h"

#include <stdlib.h>

#define ENDLESS_TRIPS 2
#define PLACING_TRIES 200

static void require(nfk_status status) {
    if (status != NFK_OK) abort();
}

// A place on the largest agent's navmesh. With a `side` of 1 or -1, it is towards that end of the level.
static nfk_vec3 random_place(Scene *scene, int side) {
    const Level *level = &scene->level;
    for (;;) {
        double x = side ? side * random_between(&scene->random, 0.3, 1) : random_between(&scene->random, -1, 1);
        double z = random_between(&scene->random, -1, 1);
        double y = level->top * random_below(&scene->random, 2);
        nfk_vec3 place;
        if (nfk_query_nearest(scene->query, level_point(level, x * level->half.x, y, z * level->half.z), 0.3, &place,
                              NULL) == NFK_OK)
            return place;
    }
}

// Places of one kind, starts or goals, are kept apart. Returns false if none was found.
static bool find_free_place(Scene *scene, Traveller *traveller, bool is_goal, int side) {
    nfk_vec3 *place = is_goal ? &traveller->goal : &traveller->start;
    for (int tries = 0; tries < PLACING_TRIES; tries++) {
        bool is_free = true;
        *place = random_place(scene, side);
        for (const Traveller *other = scene->travellers; other < traveller; other++)
            is_free &=
                distance3(*place, is_goal ? other->goal : other->start) > 1.1 * (other->radius + traveller->radius);
        if (is_free) return true;
    }
    return false;
}

static void add_traveller(Scene *scene, nfk_agent_def def, int side) {
    Traveller *traveller = &scene->travellers[scene->count];
    bool idles = random_below(&scene->random, 10) == 0 && scene->count > 0;
    *traveller = (Traveller){.radius = def.radius, .speed = def.speed};
    if (!find_free_place(scene, traveller, false, side) || !find_free_place(scene, traveller, true, -side)) return;
    if (scene->shares_goal) traveller->goal = scene->travellers[0].goal;
    if (idles) traveller->goal = traveller->start;
    def.position = traveller->start;
    require(nfk_agent_create(scene->world, &def, &traveller->agent));
    scene->count++;
    if (idles) return;
    require(nfk_agent_go_to(scene->world, traveller->agent, traveller->goal));
    traveller->trips_left = scene->is_endless ? ENDLESS_TRIPS : 1;
    scene->unfinished++;
}

static void add_travellers(Scene *scene, const double *radii, uint32_t sizes) {
    Random *random = &scene->random;
    uint32_t count = 2 + (uint32_t)(scene->level.room * random_between(random, 0.3, 1));
    double speed = scene->level.width * random_between(random, 1.2, 5);
    double speed_spread = random_below(random, 2) ? 0.5 : 0;
    uint32_t priorities = random_below(random, 2) ? 3 : 1;
    uint32_t pattern = scene->family == MAZE ? 0 : random_below(random, 4); // at random, one way, or mostly both ways
    for (uint32_t i = 0; i < count && scene->count < MAX_TRAVELLERS; i++) {
        nfk_agent_def def = nfk_agent_defaults(scene->world);
        def.radius = radii[random_below(random, sizes)];
        def.speed = speed * (1 - speed_spread * random_share(random));
        def.priority = (int32_t)random_below(random, priorities);
        add_traveller(scene, def, pattern == 0 ? 0 : pattern == 1 || i % 2 ? 1 : -1);
    }
}

void make_scene(Scene *scene, uint64_t seed) {
    static const double rates[] = {10, 20, 30, 30, 60};
    *scene = (Scene){.random = {scramble(seed)}, .family = (Family)(seed % FAMILY_COUNT)};
    Random *random = &scene->random;
    nfk_world_def def = nfk_world_defaults();
    def.step_rate = rates[random_below(random, sizeof rates / sizeof *rates)];
    scene->world = nfk_world_create(&def, NULL);
    double largest = 0.25 + 0.05 * random_below(random, 12);
    const double radii[] = {largest, 0.75 * largest, 0.5 * largest};
    uint32_t sizes = random_below(random, 2) ? 1 : 2 + random_below(random, 2);
    scene->level = (Level){scene->world, random, .width = 2 * largest};
    build_level(&scene->level, scene->family);
    for (uint32_t i = 0; i < sizes && i < sizeof radii / sizeof *radii; i++) {
        nfk_bake_def bake = nfk_bake_defaults(scene->world);
        bake.radius = radii[i];
        require(nfk_bake(scene->world, &bake));
    }
    nfk_query_def query = nfk_query_defaults(scene->world);
    query.radius = largest;
    require(nfk_query_create(scene->world, &query, &scene->query));
    scene->is_endless = random_below(random, 3) == 0;
    scene->shares_goal = !scene->is_endless && scene->family != LINKS && random_below(random, 8) == 0;
    add_travellers(scene, radii, sizes);
}

static void end_trip(Scene *scene, Traveller *traveller) {
    if (traveller->trips_left > 0 && --traveller->trips_left == 0) scene->unfinished--;
    traveller->set_off = nfk_world_time(scene->world);
    if (scene->is_endless) require(nfk_agent_go_to(scene->world, traveller->agent, random_place(scene, 0)));
}

void step_scene(Scene *scene) {
    require(nfk_world_step(scene->world));
    nfk_events events = nfk_world_events(scene->world);
    for (Traveller *traveller = scene->travellers; traveller < scene->travellers + scene->count; traveller++) {
        if (traveller->trips_left > 0)
            scene->longest_trip = max_of(scene->longest_trip, nfk_world_time(scene->world) - traveller->set_off);
        for (uint32_t i = 0; i < events.count; i++) {
            const nfk_event *event = nfk_event_at(events, i);
            if (event->who.id != traveller->agent.id) continue;
            if (event->type == NFK_EVENT_ARRIVED) end_trip(scene, traveller);
            scene->refusals += event->type == NFK_EVENT_NO_PATH;
            scene->stuck += event->type == NFK_EVENT_STUCK && !traveller->was_stuck;
            traveller->was_stuck |= event->type == NFK_EVENT_STUCK;
        }
    }
}

// The slowest could cross the level and back six times, after a wait of 10 s for each of the others.
double trip_limit(const Scene *scene) {
    double slowest = HUGE_VAL;
    for (uint32_t i = 0; i < scene->count; i++) slowest = min_of(slowest, scene->travellers[i].speed);
    return 120 + 10.0 * scene->count + 24 * (scene->level.half.x + scene->level.half.z) / slowest;
}

void destroy_scene(Scene *scene) {
    nfk_query_destroy(scene->query);
    nfk_world_destroy(scene->world);
}
