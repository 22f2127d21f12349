// Finding one's way on a ribbon: see ribbon.h.
#include "crowd/groups/ribbon.h"

#define GOLDEN_SHARE 0.3819660112501051
#define STAGGERING 0.25 // the loss of density by which ranks have become fully staggered

typedef enum { BY_METRES, BY_DEPTH, BY_SPAN } Measure;

static inline uint32_t last_not_beyond(Ribbon ribbon, double value, Measure measure) {
    uint32_t low = 0;
    for (uint32_t size = ribbon.count; size > 1; size -= size / 2) {
        const Station *station = &ribbon.stations[low + size / 2];
        double own = measure == BY_METRES ? station->metres : station->depth;
        if ((measure == BY_SPAN ? station->span : own) <= value) low += size / 2;
    }
    return low;
}

uint32_t nf_station_at(Ribbon ribbon, double metres) {
    return last_not_beyond(ribbon, metres, BY_METRES);
}

double nf_depth_at(Ribbon ribbon, double metres) {
    const Station *station = &ribbon.stations[nf_station_at(ribbon, metres)];
    double past = metres - station->metres;
    if (past <= 0 || station == ribbon_end(ribbon)) return station->depth + past * station->density;
    return station->depth + past / (station[1].metres - station->metres) * (station[1].depth - station->depth);
}

double nf_metres_at(Ribbon ribbon, double depth) {
    const Station *station = &ribbon.stations[last_not_beyond(ribbon, depth, BY_DEPTH)];
    double past = depth - station->depth;
    if (past <= 0 || station == ribbon_end(ribbon)) return station->metres + past / station->density;
    return station->metres + past / (station[1].depth - station->depth) * (station[1].metres - station->metres);
}

double nf_slot_offset(Ribbon ribbon, uint32_t station, const Slot *slot) {
    const Station *at = &ribbon.stations[station];
    double play = (double)at->high - at->low - slot->pitch;
    double full_play = ribbon.width - slot->pitch;
    double squeeze = play < full_play ? max_of(play, 0) / max_of(full_play, slot->pitch / 2.0) : 1;
    return ((double)at->low + at->high) / 2 + slot->offset.z * squeeze;
}

Vec2 nf_slot_point(Ribbon ribbon, uint32_t station, const Slot *slot) {
    const Station *at = &ribbon.stations[station];
    return add(metres_of(at->at.at), scale(widen(at->left), nf_slot_offset(ribbon, station, slot)));
}

// A rank cannot get narrower and stay abreast. So where the formation is drawn out, each file drops behind its
// neighbour by the golden share of a pitch. That makes a Fibonacci lattice, whose points stay apart however far it is
// drawn out.
double nf_slot_depth(Ribbon ribbon, const Slot *slot, double middle) {
    double depth = middle + slot->offset.x;
    double density = ribbon.stations[last_not_beyond(ribbon, depth, BY_DEPTH)].density;
    double files = slot->offset.z / slot->pitch * GOLDEN_SHARE;
    return depth + (files - floor(files + 0.5)) * slot->pitch * min_of((1 - density) / STAGGERING, 1);
}

Vec2 nf_unroll(Ribbon ribbon, uint32_t station, Vec2 point) {
    const Station *at = &ribbon.stations[station];
    Vec2 away = sub(point, metres_of(at->at.at));
    return (Vec2){at->metres + dot(away, heading_at(at)), dot(away, widen(at->left))};
}

// A station that is some metres farther than the nearest so far rules out those within that span of it.
uint32_t nf_nearest_station(Ribbon ribbon, Vec3 point) {
    uint32_t nearest = 0;
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < ribbon.count; i++) {
        double away = distance3(metres_of3(ribbon.stations[i].at), point);
        if (away < least) {
            least = away;
            nearest = i;
        } else {
            i = last_not_beyond(ribbon, ribbon.stations[i].span + (away - least), BY_SPAN);
        }
    }
    return nearest;
}
