// An agent's body: where it is, how large, and how healthy. Every agent has one, whatever else it can do.
#pragma once

#include "base/compact.h"

#define DEFAULT_RADIUS 0.5 // metres
#define DEFAULT_HEIGHT 1.8
#define MAX_HEALTH 1e12
#define RESTING 0.1 // m/s: a slower body is at rest

typedef struct {
    Vec3 position; // of its feet
    Vec2 facing;   // a unit vector
} Pose;

// How a pose changed in the last step, for smooth drawing. All zeros after a teleport.
typedef struct {
    Vec2f way, turn;
    float rise;
} PoseChange;

typedef struct {
    Pose pose;
    Vec2f velocity;
    bool exists; // this and the next two are copies from the entity table and the presence, to spare loops a lookup
    uint8_t team;
    bool conspicuous : 1;
    uint8_t detail : 2; // that the game has asked for
    uint8_t turn : 4;   // 0 with full detail; otherwise 1 more than the phase of its turns: see crowd/detail.h
    bool dead;
    float stoop; // the share of its height that it has lost by crouching: see silhouette.h
    double radius, height;
    PoseChange stride;
    uint32_t presence;
} Body;

// What others can tell of an agent. The fields are those of nfk_agent_def, in metres.
typedef struct {
    double full_health, visibility, footstep_range, crouch_height, crouch_speed;
    uint32_t team, unit_class, captures, conspicuous;
} Presence;

// A point in time: the number of steps that had run by then, plus one, or 0 for never. It wraps round, which matters
// only to an age of more than 2^32 steps.
typedef uint32_t Tick;

// The part of a body that moving a crowd never reads.
typedef struct {
    double health;
    Tick died;   // 0 to respawn at once
    Point3 home; // where it started
    Heading home_facing;
} Life;

static inline bool are_rivals(uint32_t team, uint32_t other) {
    return team != other && team != 0 && other != 0;
}

static inline PoseChange stride_between(Pose from, Pose to) {
    Vec3 way = sub3(to.position, from.position);
    return (PoseChange){narrow(ground_of(way)), narrow(sub(to.facing, from.facing)), (float)way.y};
}

// The body's pose as it was this share of a step ago.
static inline Pose pose_before(const Body *body, double share) {
    Vec3 way = at_height(widen(body->stride.way), body->stride.rise);
    Vec2 facing = sub(body->pose.facing, scale(widen(body->stride.turn), share));
    return (Pose){sub3(body->pose.position, scale3(way, share)), unit_or(facing, body->pose.facing)};
}

static inline bool is_at_rest(const Body *body) {
    return dot(widen(body->velocity), widen(body->velocity)) < RESTING * RESTING;
}

// Whether the two overlap in height.
static inline bool share_storey(const Body *a, const Body *b) {
    return a->pose.position.y < b->pose.position.y + b->height && b->pose.position.y < a->pose.position.y + a->height;
}
