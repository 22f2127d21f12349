// The view kernel, with one neighbour in each SIMD lane. It is compiled once for each width. lane.h says what the
// delays are for.
#pragma once

#include "base/records.h"
#include "crowd/flow/view.h"

#define SUM_UNITS 4096.0F // in a unit, since sums must be of whole numbers
#define MAX_TERM 1000     // for one neighbour, so that a sum cannot overflow

#define CLOSE 1.6F     // times the two radii
#define FOLLOWING 2.2F // times the two radii, within which an agent takes on the momentum of one ahead,
#define STREAMING 0.3F // if that moves at this share of its pace

// Delays are in metres of walking, for each metre of the two radii.
#define BODY_DELAY 0.1F       // for any body on the way
#define SLOW_DELAY 1.4F       // besides, for one that stands
#define ONCOMING_DELAY 1.7F   // besides, for one that wants to go the other way
#define WRONG_SIDE_DELAY 1.5F // for passing such a one on the wrong side
#define CUTTING_DELAY 1.5F    // for closing in on a neighbour that does not

// Widths are in those two radii.
#define BODY_WIDTH 1.6F
#define WRONG_SIDE_WIDTH 7.0F
#define CUTTING_WIDTH 2.0F
#define SPREAD 0.08F // metres that a ray widens by for each metre, so that far bodies fall between none

typedef struct {
    Vectors at, velocity, wish;
    Floats radii;
} Sighted;

static inline Vectors in_all_lanes(Vec2f v) {
    return (Vectors){all(v.x), all(v.z)};
}

static inline Vectors in_frame(Vectors forward, Vectors v) {
    return (Vectors){dots(forward, v), crosses(forward, v)};
}

static inline Ints wants_to_walk(const Sighted *other) {
    return (other->wish.x != 0.0F) | (other->wish.z != 0.0F);
}

static inline Sighted sight(const Outlook *outlook, const AvoidanceInput *own, const Floats *words) {
    Vectors forward = in_all_lanes(narrow(outlook->forward));
    Vectors away = {to_floats(as_ints(WORD(words, x)) - own->x), to_floats(as_ints(WORD(words, z)) - own->z)};
    Vectors velocity = {WORD(words, velocity_x), WORD(words, velocity_z)};
    Vectors preferred = {WORD(words, preferred_x), WORD(words, preferred_z)};
    return (Sighted){in_frame(forward, times(away, all((float)to_metres(1)))),
                     in_frame(forward, times(velocity, all((float)(1 / outlook->pace)))),
                     in_frame(forward, times(preferred, 1.0F / lengths(preferred))), WORD(words, radius) + own->radius};
}

static inline void store_sighted(Seen *seen, uint32_t first, const Sighted *other) {
    store_floats(&seen->x[first], other->at.x);
    store_floats(&seen->z[first], other->at.z);
    store_floats(&seen->velocity_x[first], other->velocity.x);
    store_floats(&seen->velocity_z[first], other->velocity.z);
    store_floats(&seen->wish_x[first], other->wish.x);
    store_floats(&seen->wish_z[first], other->wish.z);
    store_floats(&seen->radii[first], other->radii);
}

static inline Sighted load_sighted(const Seen *seen, uint32_t first) {
    return (Sighted){{load_floats(&seen->x[first]), load_floats(&seen->z[first])},
                     {load_floats(&seen->velocity_x[first]), load_floats(&seen->velocity_z[first])},
                     {load_floats(&seen->wish_x[first]), load_floats(&seen->wish_z[first])},
                     load_floats(&seen->radii[first])};
}

#define INPUT_INT(records, field) INT_FIELD(records, AvoidanceInput, field)
#define INPUT_FLOAT(records, field) FLOAT_FIELD(records, AvoidanceInput, field)

// Which of the agents from this sorted index on are on the ground that an agent sees. It ignores walkers that are to
// give way to it.
static INLINED Ints are_in_view(const AvoidanceInput *inputs, Ints sorted, const AvoidanceInput *own, Point centre,
                                float reach) {
    Records others = RECORDS_OF(inputs, sorted);
    Vectors away = {to_floats(INPUT_INT(others, x) - centre.x), to_floats(INPUT_INT(others, z) - centre.z)};
    Ints authority = INPUT_INT(others, authority);
    Ints has_rank = (authority & ((1 << ROLE_SHIFT) - 1)) >> PRIORITY_SHIFT >= input_priority(own) + MAX_PRIORITY;
    Ints shares_storey = (own->bottom < INPUT_FLOAT(others, top)) & (own->top > INPUT_FLOAT(others, bottom));
    return (dots(away, away) < reach * reach) & shares_storey & (sorted != (int32_t)(own - inputs)) &
           (has_rank | (authority >> ROLE_SHIFT == ROLE_STANDS));
}

// The ground that it sees is a disc that reaches a little way behind it. Returns how many neighbours it has listed.
static inline uint32_t gather(const CrowdStep *step, const AvoidanceInput *own, const Outlook *outlook,
                              int32_t *sorted) {
    const SpatialIndex *spatial = step->context.spatial;
    const AvoidanceInput *inputs = step->scratch->avoidance.inputs;
    Vec2 middle = add(outlook->here, scale(outlook->forward, outlook->range / 3));
    Point centre = point_of(middle);
    Box box = box_around(middle, outlook->range * 2 / 3);
    float reach = (float)to_units(outlook->range * 2 / 3);
    uint32_t count = 0;
    for (SortedRange rows = rows_in(spatial, box); rows.begin < rows.end; rows.begin++) {
        SortedRange run = range_in(spatial, rows.begin, box);
        for (; run.begin < run.end && count < MAX_SEEN; run.begin += LANES) {
            Ints each = lane_numbers() + (int32_t)run.begin;
            Ints is_in_run = each < (int32_t)run.end;
            each = choose_ints(is_in_run, each, all_ints((int32_t)run.begin));
            uint32_t is_seen = lanes_where(is_in_run & are_in_view(inputs, each, own, centre, reach), LANES);
            UNROLLED
            for (uint32_t i = 0; i < LANES; i++) {
                sorted[count] = (int32_t)(run.begin + i);
                count += is_seen >> i & 1; // no predictor could learn a branch
            }
        }
    }
    count = count < MAX_SEEN ? count : MAX_SEEN;
    for (uint32_t i = 0; i < LANES; i++) sorted[count + i] = (int32_t)(own - inputs);
    return count;
}

static void see(const CrowdStep *step, const AvoidanceInput *own, Outlook *outlook) {
    const AvoidanceInput *inputs = step->scratch->avoidance.inputs;
    int32_t sorted[MAX_SEEN + LANES];
    outlook->seen.count = gather(step, own, outlook, sorted);
    Ints oncoming = {0}, inside_area = {0}, opponents = {0}, is_close = {0};
    Floats contest = all(0), momentum = all(0);
    for (uint32_t first = 0; first < outlook->seen.count; first += LANES) {
        Floats words[INPUT_WORDS];
        Records records = RECORDS_OF(inputs, load_ints(&sorted[first]));
        load_words(&records, 0, sizeof *inputs, words);
        Ints is_present = lane_numbers() < (int32_t)(outlook->seen.count - first);
        Sighted other = sight(outlook, own, words);
        other.radii = choose(is_present, other.radii, all(0));
        store_sighted(&outlook->seen, first, &other);

        Floats away = lengths(other.at);
        oncoming += rounded(choose(is_present, max(-other.wish.x, all(0)) * SUM_UNITS, all(0)));
        opponents += is_present & wants_to_walk(&other) & (other.wish.x < SAME_WAY) & 1;
        is_close |= away < CLOSE * other.radii;
        Floats diameter = 2.0F * WORD(words, radius);
        Ints is_inside = is_present & (other.wish.x >= SAME_WAY) & (other.at.z * (float)outlook->turn > 0.0F);
        inside_area += rounded(choose(is_inside, min(diameter * diameter, all(MAX_TERM)) * SUM_UNITS, all(0)));
        Ints leads = is_present & (other.wish.x >= SAME_WAY) & (other.at.x > 0.0F);
        Ints streams = leads & (other.velocity.x > STREAMING) & (away < FOLLOWING * other.radii);
        Ints news = as_ints(WORD(words, news));
        contest = max(contest, choose(leads, to_floats(news >> NEWS_CONTEST_SHIFT & MAX_CONTEST), all(0)));
        Floats passed_on = to_floats(news >> NEWS_MOMENTUM_SHIFT & UINT8_MAX) / 4.0F - away / 2.0F;
        momentum = max(choose(streams, passed_on, all(0)), momentum);
    }
    outlook->oncoming = sum_of_lanes(oncoming) / (double)SUM_UNITS;
    outlook->inside_area = sum_of_lanes(inside_area) / (double)SUM_UNITS;
    outlook->opponents = (uint32_t)sum_of_lanes(opponents);
    outlook->is_close = any(is_close);
    outlook->contest = (uint8_t)max_of_lanes(contest);
    outlook->momentum = max_of_lanes(momentum);
}

static inline Floats meeting_delay(const Sighted *other, Course course, bool keeps_side) {
    Vectors ray = in_all_lanes(course.ray), onward = in_all_lanes(course.onward);
    Vectors from_bend = minus(other->at, times(ray, all(course.length)));
    Vectors heading = choose_vectors(dots(plus(ray, onward), from_bend) > 0.0F, onward, ray);
    Floats along = dots(heading, from_bend) + course.length;
    Floats aside = crosses(heading, from_bend);
    Floats opposition = max(-other->wish.x, all(0));
    Floats narrowness = 1.0F / (BODY_WIDTH * other->radii + SPREAD * max(along, all(1e-6F)));
    Floats slowness = max(1.0F - dots(heading, other->velocity), all(0));
    Floats across = aside * narrowness;
    Floats delay = max(1.0F - across * across, all(0)) * (other->radii * narrowness) *
                   (BODY_DELAY + ONCOMING_DELAY * opposition + SLOW_DELAY * slowness);
    if (keeps_side) {
        Floats wrong_side = min(max(across + 1.0F, all(0)), all(2)) * (WRONG_SIDE_DELAY / 2 * opposition);
        delay += choose(aside < WRONG_SIDE_WIDTH * other->radii, wrong_side, all(0));
    }
    return choose(along > 0.0F, delay, all(0));
}

// How much nearer a ray comes to a neighbour, from 0 to 1, if both walk on at one speed.
static inline Floats cutting_in(const Sighted *other, Course course) {
    Vectors closing = minus(in_all_lanes(course.ray), other->wish);
    Floats approach = max(dots(closing, other->at), all(0)) / max(dots(closing, closing), all(1e-6F));
    Vectors miss = minus(other->at, times(closing, min(approach, all(course.length))));
    Floats squared_width = max(CUTTING_WIDTH * CUTTING_WIDTH * other->radii * other->radii, all(1e-12F));
    return (min(dots(other->at, other->at), squared_width) - min(dots(miss, miss), squared_width)) / squared_width;
}

// Sorting into lanes is cutting in, so that costs less as more come the other way.
static inline double delay_on(const Outlook *outlook, Course course) {
    float cutting_delay = CUTTING_DELAY / (float)(1 + outlook->oncoming / 2);
    Ints total = {0};
    for (uint32_t first = 0; first < outlook->seen.count; first += LANES) {
        Sighted other = load_sighted(&outlook->seen, first);
        Ints may_cut_in = (other.wish.x > -0.1F) & wants_to_walk(&other);
        Floats delay = meeting_delay(&other, course, outlook->is_in_street) +
                       choose(may_cut_in, cutting_delay * cutting_in(&other, course), all(0));
        if (outlook->keeps_pace) delay = choose(other.wish.x < SAME_WAY, delay, all(0));
        total += rounded(min(delay * other.radii, all(MAX_TERM)) * SUM_UNITS);
    }
    return sum_of_lanes(total) / (double)SUM_UNITS;
}
