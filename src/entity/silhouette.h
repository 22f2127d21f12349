// The shape that a body shows to eyes and to shots, and crouching, which lowers it. Sight, aiming and the search for
// cover share these points, so an agent can shoot what it sees, and is safe where it believes that it is hidden.
#pragma once

#include "entity/entities.h"

// As shares of a body's stature.
#define HEAD_HEIGHT 0.9
#define CHEST_HEIGHT 0.55

// A point to one side of a body's centre by this share of its radius leaves a seventh of a round body beyond it.
#define SIDE_SHARE 0.6

// The body's height as it stands or crouches now.
static inline double stature_of(const Body *body) {
    return body->height * (1 - body->stoop);
}

static inline bool is_crouched(const Body *body) {
    return body->stoop > 0;
}

static inline float crouched_stoop(const Entities *entities, uint32_t slot) {
    return (float)(1 - presence_of(entities, slot)->crouch_height);
}

static inline void set_crouched(Entities *entities, uint32_t slot, bool crouches) {
    entities->bodies.items[slot].stoop = crouches ? crouched_stoop(entities, slot) : 0;
}

// The share of its top speed that an agent has while it crouches.
static inline double crouched_pace(const Entities *entities, const Body *body) {
    return entities->presences.records.items[body->presence].crouch_speed;
}

static inline Vec3 head_of(const Body *body) {
    return raised_by(body->pose.position, HEAD_HEIGHT * stature_of(body));
}

static inline Vec3 chest_of(const Body *body) {
    return raised_by(body->pose.position, CHEST_HEIGHT * stature_of(body));
}

// A point at the height of the chest, and this share of the radius to the left as seen from `from`.
static inline Vec3 side_of(const Body *body, Vec3 from, double share) {
    Vec2 way = unit_or(sub(ground_of(body->pose.position), ground_of(from)), (Vec2){1, 0});
    return moved(chest_of(body), scale(left_of(way), share * body->radius));
}
