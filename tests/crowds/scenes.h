// Random scenes that can be solved: a level (levels.h), and agents of mixed sizes, speeds and priorities on it. Some
// stand idle. The others make one trip, to places of their own or to one that they share, or get ever new goals.
#pragma once

#include "levels.h"

#define MAX_TRAVELLERS 100

typedef struct {
    nfk_agent agent;
    double radius, speed;
    nfk_vec3 start, goal;
    uint32_t trips_left; // that it must still finish; with ever new goals it goes on after that
    double set_off;      // when its trip began, in seconds
    bool was_stuck;
} Traveller;

typedef struct {
    nfk_world *world;
    nfk_query *query; // for the largest agent
    Random random;
    Level level;
    Family family;
    bool is_endless, shares_goal;
    Traveller travellers[MAX_TRAVELLERS];
    uint32_t count;
    uint32_t unfinished; // travellers with trips left
    uint32_t stuck;      // that have said so
    uint32_t refusals;   // events of `no_path`
    double longest_trip; // in seconds, finished or not
} Scene;

// The seed picks the family too. A scene must stay where it was made.
void make_scene(Scene *scene, uint64_t seed);
void step_scene(Scene *scene);
void destroy_scene(Scene *scene);

// The seconds that a trip may take: a bound that only a deadlock or starvation breaks.
double trip_limit(const Scene *scene);
