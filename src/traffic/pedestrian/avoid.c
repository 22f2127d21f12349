// Pedestrians keep clear of each other, and of agents, by stepping aside within their footpath and by slowing down.
//
// None waits for another for long, so this cannot undo the argument of junction/waits.c. There are two exceptions. A
// pedestrian queues behind another that waits for the same crossing and is nearer to it, and such a queue has a head.
// It also stays behind one that stands where it would itself have to stop, but only for as long as it would have to.
// Anyone else that stays in the way is squeezed past.
#include <string.h>

#include "traffic/pedestrian/pedestrian.h"

// Metres.
#define CELL (2 * PEDESTRIAN_SIGHT)
#define ELBOW_ROOM 0.1
#define STOREY 2.0

// Seconds.
#define HORIZON 3.0
#define FOLLOWING 0.4
#define PATIENCE 0.6

// Metres a second.
#define SIDEWAYS 0.8
#define SQUEEZING_SPEED 0.6

#define WRONG_SIDE 1.5 // the cost of each metre into the left half of a crossing

#define MAX_NEAR 8
#define MAX_TRIED 96 // so that the cost is bounded in any crush

// Someone on foot, as it was when the step began.
struct Person {
    Vec3 position;
    Vec2f facing, velocity;
    float radius;
    uint32_t next; // in its bucket
    uint32_t slot; // of the pedestrian, or NONE for an agent
};

// Another person, as a pedestrian sees it.
typedef struct {
    double ahead, right;      // metres
    double onward, rightward; // metres a second
    double apart;             // metres between their middles when they touch
    uint32_t slot;
} Near;

typedef struct {
    Near items[MAX_NEAR];
    uint32_t count;
} Nearby;

static uint32_t bucket_count(uint32_t people) {
    uint32_t count = 64;
    while (count < people) count *= 2;
    return count;
}

uint64_t nf_people_scratch_bytes(const TrafficContext *context, uint32_t present) {
    uint32_t bodies = context->step.entities->bodies.count;
    if (context->network->roaming_pavements.count == 0) return 0;
    return arena_bytes(present + bodies, sizeof(Person)) +
           arena_bytes(bucket_count(present + bodies), sizeof(uint32_t)) + arena_bytes(bodies, sizeof(bool));
}

static int64_t cell_along(double coordinate) {
    return (int64_t)floor(coordinate / CELL);
}

static uint32_t *bucket_at(const People *people, int64_t column, int64_t row) {
    return &people->buckets[((uint64_t)column * 73856093U ^ (uint64_t)row * 19349663U) & people->mask];
}

static void add_person(People *people, uint32_t index, Person person) {
    uint32_t *bucket = bucket_at(people, cell_along(person.position.x), cell_along(person.position.z));
    person.next = *bucket;
    people->items[index] = person;
    *bucket = index;
}

static Person person_of_body(const Body *body, uint32_t slot) {
    return (Person){body->pose.position, narrow(body->pose.facing), body->velocity, (float)body->radius, .slot = slot};
}

static Person person_of(const TrafficContext *context, const Vehicle *pedestrian) {
    uint32_t slot = slot_of(context->step.entities, pedestrian->body);
    if (slot != NONE) return person_of_body(&context->step.entities->bodies.items[slot], pedestrian->slot);
    VehiclePose pose = nf_vehicle_pose(context, pedestrian, 0, 0);
    return (Person){pose.position, narrow(pose.facing), narrow(scale(pose.facing, pedestrian->speed)),
                    pedestrian->width / 2, .slot = pedestrian->slot};
}

// The first pedestrian to move in a step gathers them all, so traffic without pedestrians pays nothing.
static void gather_people(TrafficContext *context) {
    const Entities *entities = context->step.entities;
    People *people = &context->people;
    uint32_t present = context->traffic->present.count, bodies = entities->bodies.count, count = 0;
    people->mask = bucket_count(present + bodies) - 1;
    people->items = ARENA_TAKE(context->step.arena, Person, present + bodies);
    people->buckets = ARENA_TAKE(context->step.arena, uint32_t, people->mask + 1);
    bool *is_listed = ARENA_TAKE(context->step.arena, bool, bodies);
    memset(people->buckets, 0xff, (people->mask + 1) * sizeof *people->buckets);
    memset(is_listed, 0, bodies * sizeof *is_listed);
    for (uint32_t i = 0; i < present; i++) {
        const Vehicle *vehicle = vehicle_at(context, context->traffic->present.items[i]);
        if (vehicle->type != NFK_VEHICLE_PEDESTRIAN || !is_on_lane(vehicle) || is_away(vehicle) ||
            vehicle->wait == NFK_WAIT_DEAD)
            continue;
        add_person(people, count++, person_of(context, vehicle));
        if (slot_of(entities, vehicle->body) != NONE) is_listed[slot_of(entities, vehicle->body)] = true;
    }
    for (uint32_t slot = 0; slot < bodies; slot++) {
        const Body *body = &entities->bodies.items[slot];
        if (body->exists && !body->dead && !is_listed[slot]) add_person(people, count++, person_of_body(body, NONE));
    }
}

static double distance_squared(const Near *near) {
    return near->ahead * near->ahead + near->right * near->right;
}

// Keeps the nearest, in order. Those behind look out for themselves.
static void notice(Nearby *nearby, const Person *own, const Person *other) {
    Vec2 facing = widen(own->facing), away = sub(ground_of(other->position), ground_of(own->position));
    if (dot(away, away) > PEDESTRIAN_SIGHT * PEDESTRIAN_SIGHT || other->slot == own->slot ||
        fabs(other->position.y - own->position.y) > STOREY)
        return;
    Vec2 right = right_of(facing), velocity = widen(other->velocity);
    Near near = {dot(away, facing),           dot(away, right), dot(velocity, facing), dot(velocity, right),
                 own->radius + other->radius, other->slot};
    if (near.ahead < -near.apart) return;
    uint32_t at = nearby->count;
    nearby->count += nearby->count < MAX_NEAR;
    for (; at > 0 && distance_squared(&nearby->items[at - 1]) > distance_squared(&near); at--) {
        if (at < MAX_NEAR) nearby->items[at] = nearby->items[at - 1];
    }
    if (at < MAX_NEAR) nearby->items[at] = near;
}

// Two cells may share a bucket, so each person is taken only in its own.
static void look_round(const People *people, const Person *own, Nearby *nearby) {
    int64_t first_column = cell_along(own->position.x - PEDESTRIAN_SIGHT),
            first_row = cell_along(own->position.z - PEDESTRIAN_SIGHT);
    for (int i = 0; i < 4; i++) {
        int64_t column = first_column + i % 2, row = first_row + i / 2;
        uint32_t index = *bucket_at(people, column, row);
        for (int tried = 0; index != NONE && tried < MAX_TRIED; index = people->items[index].next, tried++) {
            const Person *other = &people->items[index];
            if (within(other->position.x - (double)column * CELL, 0, CELL) &&
                within(other->position.z - (double)row * CELL, 0, CELL))
                notice(nearby, own, other);
        }
    }
}

// How much it would matter to meet this person while `shift` metres to the right of here.
static double cost_of_meeting(const Near *near, double shift, double speed) {
    double closing = speed - near->onward, gap = max_of(near->ahead - near->apart, 0);
    if (gap > 0 && gap >= closing * HORIZON) return 0;
    double seconds = gap > 0 ? gap / closing : 0, right = near->right + near->rightward * min_of(seconds, 1);
    // Someone who is abreast cannot be passed on the other side.
    bool is_beyond = fabs(near->ahead) < near->apart && fabs(right) > near->apart / 2 && (right - shift) * right < 0;
    double overlap = is_beyond ? 1 : 1 - fabs(right - shift) / (near->apart + ELBOW_ROOM);
    return overlap > 0 ? (0.3 + overlap) / (seconds + 0.5) : 0;
}

// Each keeps to the right, by a little more or less, and so oncoming people mostly miss each other as they are. At a
// crossing they come in two crowds, and each must leave the other its half.
static double choose_aside(const Vehicle *pedestrian, const Nearby *nearby, const Blocks *blocks, double room,
                           double speed, bool is_at_crossing) {
    double aside = pedestrian->driver.aside,
           usual = min_of(0.3 + 0.01 * (double)(scramble(pedestrian->slot) % 16), room);
    if (nearby->count + blocks->count == 0) return speed > 0 ? usual : clamp(aside, -room, room);
    double best = aside, least = INFINITY;
    int steps = (int)(room / SIDE_STEP);
    for (int i = -steps - 2; i <= steps; i++) {
        double place = i >= -steps ? room * i / max_of(steps, 1) : i == -steps - 1 ? usual : clamp(aside, -room, room);
        double cost = 0.15 * fabs(place - aside) + (speed > 0 ? 0.2 * fabs(place - usual) : 0);
        if (is_at_crossing) cost += WRONG_SIDE * max_of(-place, 0);
        if (blocks->count > 0) cost += nf_cost_of_blocks(blocks, aside, place);
        for (uint32_t j = 0; j < nearby->count && cost < least; j++)
            cost += cost_of_meeting(&nearby->items[j], place - aside, speed);
        if (cost >= least) continue;
        least = cost;
        best = place;
    }
    return best;
}

// The next lane on the pedestrian's way that is not a corner, or NONE.
static LaneAhead next_footpath(const TrafficContext *context, const Vehicle *pedestrian) {
    LaneAhead ahead = lane_underfoot(pedestrian);
    do {
        if (!next_lane_ahead(context, pedestrian, &ahead)) return (LaneAhead){.lane = NONE};
    } while (is_connector(lane_of(context, ahead.lane)));
    return ahead;
}

static bool is_waiting(const Vehicle *pedestrian) {
    return pedestrian->wait != NFK_WAIT_NONE && pedestrian->steps_stood > 0;
}

// A pedestrian with claims queues only behind earlier claims, which it would have to wait for as long.
static bool queues_behind(const TrafficContext *context, const Vehicle *pedestrian, const Vehicle *other) {
    bool waits_to_cross = other->wait == NFK_WAIT_SIGNAL || other->wait == NFK_WAIT_TRAIN ||
                          other->wait == NFK_WAIT_GIVING_WAY || other->wait == NFK_WAIT_FOLLOWING;
    const Claim *own = claim_at(context, pedestrian->claims), *theirs = last_claim(context, other);
    if (!waits_to_cross || (own && (!theirs || theirs->sequence > own->sequence))) return false;
    LaneAhead ours = next_footpath(context, pedestrian), others = next_footpath(context, other);
    return ours.lane != NONE && (ours.lane == other->lane || (ours.lane == others.lane && others.start < ours.start));
}

// The highest speed at which the pedestrian does not walk into this person.
static double speed_behind(const Near *near) {
    if (near->ahead <= 0 || fabs(near->right) >= near->apart) return INFINITY;
    double gap = near->ahead - sqrt(near->apart * near->apart - near->right * near->right) - ELBOW_ROOM;
    return max_of(near->onward + gap / FOLLOWING, 0);
}

static double slow_for_others(const TrafficContext *context, Vehicle *pedestrian, const Nearby *nearby, double speed,
                              double room) {
    Stroll *stroll = &pedestrian->stroll;
    double allowed = speed;
    for (uint32_t i = 0; i < nearby->count; i++) {
        const Near *near = &nearby->items[i];
        double limit = speed_behind(near);
        const Vehicle *other = limit < STANDING && near->slot != NONE ? vehicle_at(context, near->slot) : NULL;
        bool has_room_beyond = room > near->ahead + near->apart;
        if (other && limit < speed &&
            (has_room_beyond ? queues_behind(context, pedestrian, other) : is_waiting(other))) {
            set_wait(pedestrian, NFK_WAIT_FOLLOWING, id_of(other));
            stroll->squeezing = 0;
            return limit;
        }
        allowed = min_of(allowed, limit);
    }
    bool is_held = allowed < min_of(speed, STANDING);
    stroll->hindered = is_held ? stroll->hindered + (float)context->step.seconds : 0;
    stroll->squeezing =
        stroll->hindered > PATIENCE ? (float)SQUEEZE : (float)max_of(stroll->squeezing - context->step.seconds, 0);
    stroll->hindered = (float)min_of(stroll->hindered, 2 * PATIENCE);
    return stroll->squeezing > 0 ? max_of(allowed, min_of(speed, SQUEEZING_SPEED)) : allowed;
}

double nf_avoid_others(TrafficContext *context, Vehicle *pedestrian, double speed, double room) {
    if (context->network->roaming_pavements.count == 0) return speed;
    if (!context->people.items) gather_people(context);
    Person own = person_of(context, pedestrian);
    Nearby nearby;
    nearby.count = 0;
    look_round(&context->people, &own, &nearby);
    Blocks blocks;
    nf_find_blocks(context, pedestrian, own.radius, &blocks);
    double room_aside = nf_room_aside(lane_of(context, pedestrian->lane), pedestrian->at, own.radius);
    double wanted = speed > 0 ? pedestrian->top_speed : 0, reach = SIDEWAYS * context->step.seconds;
    bool is_at_crossing =
        lane_of(context, pedestrian->lane)->kind != LANE_PAVEMENT || room < INFINITY || pedestrian->claims != NONE;
    double aside = choose_aside(pedestrian, &nearby, &blocks, room_aside, wanted, is_at_crossing);
    pedestrian->driver.aside += clamp(aside - pedestrian->driver.aside, -reach, reach);
    return slow_for_others(context, pedestrian, &nearby, nf_slow_for_blocks(context, pedestrian, &blocks, speed), room);
}
