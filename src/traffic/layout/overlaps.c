// Streets that are drawn along each other, or meet at too sharp an angle for their junction to part them. As in
// network/overlaps.c, the nearer junction takes over the stretch that they share, so claims keep its users apart.
#include "traffic/layout/layout.h"

#define MIN_OVERLAP 0.5 // metres; less is two segments that meet end to end
#define STUB 0.001      // the share of a lane that is always left

// Metres from the centre line to the flank of a bus or a train.
static double vehicle_reach(const Street *street) {
    return street->rail ? 1.5 : half_width(street) - 0.3;
}

// In the frame of segment `a`, segment `b` is a line that is `aside` at 0 and leaves with `slope`.
bool nf_layout_note_overlap(Layout *layout, uint32_t one, const Vertex *a, uint32_t other, const Vertex *b) {
    Street *own = &layout->streets.items[one], *theirs = &layout->streets.items[other];
    Vec2 way = heading(a->at, a[1].at);
    Vec2 start = sub(ground_of(b->at), ground_of(a->at)), run = sub(ground_of(b[1].at), ground_of(b->at));
    double first = dot(way, start), span = dot(way, run), metres = ground_distance(a->at, a[1].at);
    double slope = cross(way, run) / span, aside = cross(way, start) - slope * first;
    double reach = vehicle_reach(own) + vehicle_reach(theirs) * length(run) / fabs(span) +
                   (own->pavements || theirs->pavements ? PAVEMENT_WIDTH : 0);
    slope = copysign(max_of(fabs(slope), 1e-9), slope);
    double low = max_of(max_of(min_of(first, first + span), 0), -aside / slope - reach / fabs(slope));
    double high = min_of(min_of(max_of(first, first + span), metres), -aside / slope + reach / fabs(slope));
    double middle = (low + high) / 2, stretch = (a[1].along - a->along) / metres;
    double rise = mix3(a->at, a[1].at, middle / metres).y - mix3(b->at, b[1].at, (middle - first) / span).y;
    if (high - low < MIN_OVERLAP || fabs(rise) >= SAME_LEVEL || (own->rail && theirs->rail)) return true;
    Overlap overlap = {a->along + low * stretch, a->along + high * stretch, own->overlaps};
    own->overlaps = layout->overlaps.count + 1;
    return ARRAY_PUSH(layout->sketch.memory, &layout->overlaps, overlap);
}

// Only a two-way road has a turn at a dead end.
static bool has_turns(const Layout *layout, const RoadSection *section, int end) {
    const Street *street = &layout->streets.items[section->street];
    return layout->nodes.items[section->nodes[end]].end_count > 1 || !(street->one_way || street->rail);
}

static void take_over(const Layout *layout, RoadSection *section) {
    double begin = section->along[0] + section->trim[0], end = section->along[1] - section->trim[1];
    double *taken = section->taken;
    for (uint32_t next = layout->streets.items[section->street].overlaps; next;) {
        Overlap overlap = layout->overlaps.items[next - 1];
        double needed[] = {overlap.end - begin, end - overlap.begin};
        int nearer = needed[1] < needed[0], side = has_turns(layout, section, nearer) ? nearer : !nearer;
        if (needed[nearer] > 0 && has_turns(layout, section, side))
            taken[side] = max_of(taken[side], needed[side] + PEDESTRIAN_ROOM);
        next = overlap.next;
    }
    double room = (1 - STUB) * (end - begin), wanted = taken[0] + taken[1];
    section->is_all_taken = wanted > room;
    for (int i = 0; i < 2 && wanted > room; i++) taken[i] *= room / wanted;
}

static uint32_t users_of(const Street *street) {
    return street->rail ? 0 : NFK_USER_CAR | (street->pavements ? NFK_USER_PEDESTRIAN : 0);
}

// Nobody can start in a junction, so none takes anything over if that would leave cars or people no street at all.
void nf_layout_take_over(Layout *layout) {
    RoadSection *sections = layout->sections.items;
    uint32_t served = 0, still_served = 0;
    for (uint32_t i = 0; i < layout->sections.count; i++) {
        RoadSection *section = &sections[i];
        double metres = section->along[1] - section->along[0] - section->trim[0] - section->trim[1];
        uint32_t users = users_of(&layout->streets.items[section->street]);
        take_over(layout, section);
        if (metres >= MIN_STREET) served |= users;
        if (metres - section->taken[0] - section->taken[1] >= MIN_STREET) still_served |= users;
    }
    for (uint32_t i = 0; i < layout->sections.count && still_served != served; i++) {
        sections[i].taken[0] = sections[i].taken[1] = 0;
        sections[i].is_all_taken = false;
    }
}
