// A ribbon is a group's path with a width, as a row of stations. A slot's lane keeps its share of that width.
//
// The formation moves along the ribbon like a fluid that cannot be compressed: where the ribbon is half as wide as the
// formation, the ranks are twice as far apart and walk twice as fast. So a position along the ribbon has two measures:
// `metres` of path, and the `depth` of formation that fits on the ribbon up to there. All slots gain depth at one rate.
#pragma once

#include "crowd/groups/groups.h"

#define LEAST_DENSITY (1.0F / 8192) // a rank of the most members in single file is denser

typedef struct {
    const Station *stations;
    uint32_t count; // at least 1
    double width;   // of the formation
} Ribbon;

static inline Ribbon ribbon_of(const Groups *groups, const Group *group) {
    NF_ASSERT(group->stations.count > 0);
    return (Ribbon){&groups->stations.items[group->stations.first], group->stations.count, group->width};
}

static inline const Station *ribbon_end(Ribbon ribbon) {
    return &ribbon.stations[ribbon.count - 1];
}

static inline Vec2 heading_at(const Station *station) {
    return (Vec2){station->left.z, -station->left.x};
}

// The last station that is not beyond this many metres, or else the first.
uint32_t nf_station_at(Ribbon ribbon, double metres);

// These go on beyond the ribbon's ends.
double nf_depth_at(Ribbon ribbon, double metres);
double nf_metres_at(Ribbon ribbon, double depth);

// How far to the left of a station a slot's lane runs, and where that is.
double nf_slot_offset(Ribbon ribbon, uint32_t station, const Slot *slot);
Vec2 nf_slot_point(Ribbon ribbon, uint32_t station, const Slot *slot);

// The depth of a slot when the formation's middle is at `middle`.
double nf_slot_depth(Ribbon ribbon, const Slot *slot, double middle);

// A point as a station sees it, on a ribbon that has been pulled straight: x along the ribbon, and z to the left.
Vec2 nf_unroll(Ribbon ribbon, uint32_t station, Vec2 point);

uint32_t nf_nearest_station(Ribbon ribbon, Vec3 point);
