// The geometry of sight, which the step, the API and debug drawing share.
#pragma once

#include "entity/silhouette.h"
#include "sense/sense.h"

// An observer, with the body and settings that it looks with.
typedef struct {
    uint32_t slot;
    const Body *body;
    Observer *observer;
    const Sensing *sensing;
    const EyePose *eye_pose; // null if the agent looks the way it faces
} Viewpoint;

static inline Viewpoint viewpoint_at(const Senses *senses, const Entities *entities, uint32_t slot) {
    NF_ASSERT(observer_at(senses, slot));
    Observer *observer = &senses->observers.items[slot];
    bool is_posed = slot < senses->eye_poses.count && senses->eye_poses.items[slot].is_set;
    return (Viewpoint){slot, &entities->bodies.items[slot], observer, sensing_of(senses, observer),
                       is_posed ? &senses->eye_poses.items[slot] : NULL};
}

static inline Vec3 eyes_of(const Viewpoint *viewpoint) {
    const Body *body = viewpoint->body;
    if (viewpoint->eye_pose) return add3(body->pose.position, viewpoint->eye_pose->offset);
    double height = viewpoint->sensing->eye_height;
    return height > 0 ? raised_by(body->pose.position, height * (1 - body->stoop)) : head_of(body);
}

// Whether rays of a kind reach a fair part of a body: its head, or a point to either side of its chest by this share of
// its radius.
static inline bool body_shows(Obstructions obstructions, RayKind kind, Vec3 eyes, const Body *body, double side) {
    return nf_cast_ray(obstructions, kind, eyes, head_of(body)).share == 1 ||
           nf_cast_ray(obstructions, kind, eyes, side_of(body, eyes, side)).share == 1 ||
           nf_cast_ray(obstructions, kind, eyes, side_of(body, eyes, -side)).share == 1;
}

// The cosine of the angle between the gaze and the direction to a target.
double nf_gaze_cosine(const Viewpoint *viewpoint, const Body *target);

// The first reason why the target cannot be seen, or NFK_SIGHT_CLEAR if only a ray is left to cast.
uint32_t nf_view_reason(const Viewpoint *viewpoint, const Entities *entities, uint32_t target);
