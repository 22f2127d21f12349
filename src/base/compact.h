// Compact forms of a position and a direction, for values that every agent keeps and that need not be exact.
#pragma once

#include "base/fields.h"

#define ROUGH_BITS 10 // the low bits of a lattice coordinate, which are dropped
#define AXIS_BITS (31 - ROUGH_BITS)

// A place, to 1/64 m. All zeros is the origin.
typedef struct {
    uint32_t low, high;
} Whereabouts;

static inline uint64_t rough_axis(int32_t units) {
    return ((uint32_t)units + (1U << (ROUGH_BITS - 1))) >> ROUGH_BITS & ((1U << AXIS_BITS) - 1);
}

static inline int32_t fine_axis(uint64_t bits) {
    const int32_t sign = 1 << (AXIS_BITS - 1);
    return (((int32_t)(bits & ((1U << AXIS_BITS) - 1)) ^ sign) - sign) * (1 << ROUGH_BITS);
}

static inline Whereabouts whereabouts_of(Point3 place) {
    uint64_t bits = rough_axis(place.at.x) | rough_axis(place.at.z) << AXIS_BITS | rough_axis(place.y) << 2 * AXIS_BITS;
    return (Whereabouts){(uint32_t)bits, (uint32_t)(bits >> 32)};
}

static inline Point3 point3_at(Whereabouts whereabouts) {
    uint64_t bits = (uint64_t)whereabouts.high << 32 | whereabouts.low;
    return (Point3){{fine_axis(bits), fine_axis(bits >> AXIS_BITS)}, fine_axis(bits >> 2 * AXIS_BITS)};
}

static inline void named_whereabouts(Archive *archive, const char *name, Whereabouts *whereabouts) {
    Point3 place = point3_at(*whereabouts);
    nf_named_point3(archive, name, &place);
    if (is_reading(archive)) *whereabouts = whereabouts_of(place);
}

// A unit vector, to 0.002 degrees.
typedef struct {
    int16_t x, z;
} Heading;

static inline Heading heading_of(Vec2 unit) {
    return (Heading){(int16_t)round_units(clamp(unit.x, -1, 1) * INT16_MAX),
                     (int16_t)round_units(clamp(unit.z, -1, 1) * INT16_MAX)};
}

static inline Vec2 unit_of(Heading heading) {
    return (Vec2){heading.x / (double)INT16_MAX, heading.z / (double)INT16_MAX};
}

static inline void serialise_heading(Archive *archive, Heading *heading) {
    int32_t parts[] = {heading->x, heading->z};
    for (int i = 0; i < 2; i++) nf_serialise_i32(archive, &parts[i], -INT16_MAX, INT16_MAX);
    if (is_reading(archive)) *heading = (Heading){(int16_t)parts[0], (int16_t)parts[1]};
}

static inline void named_heading(Archive *archive, const char *name, Heading *heading) {
    Vec2 unit = unit_of(*heading);
    nf_named_vec2(archive, name, &unit, 1.001);
    if (is_reading(archive)) *heading = heading_of(unit);
}
