// Points and placements: metres, Y up, right-handed. A model faces +X, so +Z is its right. Angles are radians.
// The arithmetic is cglm's: glms_vec3_add, _sub, _scale, _lerp, _dot, _cross, _normalize, _distance; glm_clamp,
// glm_lerp.
#pragma once

#include <cglm/struct/vec2.h>
#include <cglm/struct/vec3.h>
#include <stdint.h>

#define V2(x, y) ((vec2s){{x, y}})
#define V3(x, y, z) ((vec3s){{x, y, z}})
#define TURN (2 * GLM_PIf)

// Where a model stands: its three axes, which carry its scale, and its origin.
typedef struct {
    vec3s forward, up, right, at;
} Place;

Place place_at(vec3s at);

// Upright, and turned to a direction along the ground.
Place place_facing(vec3s at, vec3s facing);

// Each of these acts in the place's own axes, so they chain from a body out to its limbs:
//     Place leg = place_pitched(place_moved(body, V3(0, 0.8f, 0.15f)), swing);
Place place_moved(Place place, vec3s offset);
Place place_yawed(Place place, float angle);   // nose to the left
Place place_pitched(Place place, float angle); // nose up
Place place_rolled(Place place, float angle);  // right side down
Place place_scaled(Place place, float factor);
Place place_stretched(Place place, vec3s factors); // all above 0

// A point in the place's own axes, as the world sees it.
vec3s place_point(Place place, vec3s point);

static inline vec3s raised(vec3s point, float by) {
    return V3(point.x, point.y + by, point.z);
}

static inline vec3s stepped(vec3s point, vec3s direction, float distance) {
    return V3(point.x + direction.x * distance, point.y + direction.y * distance, point.z + direction.z * distance);
}

// The unit direction along the ground from one point to another, and the one to the right of it.
vec3s heading_to(vec3s from, vec3s to);

static inline vec3s right_hand(vec3s facing) {
    return V3(-facing.z, 0, facing.x);
}

// A number from 0 to 1 that looks random, and is the same for the same seed.
float scatter(uint32_t seed);

// A box along the axes. BOUNDS_EMPTY holds nothing.
typedef struct {
    vec3s low, high;
} Bounds;

#define BOUNDS_EMPTY ((Bounds){{{FLT_MAX, FLT_MAX, FLT_MAX}}, {{-FLT_MAX, -FLT_MAX, -FLT_MAX}}})

void bounds_add(Bounds *bounds, vec3s point);

static inline vec3s bounds_centre(Bounds bounds) {
    return glms_vec3_center(bounds.low, bounds.high);
}

static inline vec3s bounds_size(Bounds bounds) {
    return glms_vec3_sub(bounds.high, bounds.low);
}
