// The search for a car's moves to a berth: A* over short arcs, which keeps one exact pose for each cell of place and
// heading (hybrid A*: Dolgov, Thrun, Montemerlo and Diebel, 2008).
#include "traffic/rejoin/rejoin.h"

// Metres.
#define SETTLING 0.6 // from a berth, within which a car settles into it
#define BERTH_SPACING 3.0
#define CELL 0.5
#define GEAR_CHANGE 2.0 // this and the next are costs
#define STEERING 0.1

#define ALIGNED 0.99  // the cosine between a car and a berth that it settles into
#define REVERSING 1.5 // the cost of a metre
#define GREED 2.0     // the weight of the estimate: any way will do, and it should be found soon
#define HEADINGS 12   // cells for each unit of a facing's coordinates
#define MAX_AIMS 16
#define MAX_POSES 4096

typedef struct {
    Pose pose;
    double cost;
    uint32_t previous;
    uint8_t move; // that led here
} Reached;

typedef struct {
    TrafficContext *context;
    const Vehicle *car;
    Pose start;
    Indices lanes;           // in reach
    ARRAY(Hindrance) things; // that stand
    Indices near;            // those of the things that the next move could touch
    ARRAY(Reached) reached;  // the first is the start
    ARRAY(uint64_t) cells;   // a hash set of the cells that have been reached
    Heap open;               // of places in `reached`
    Pose aims[MAX_AIMS];     // the nearest berths that are free, which guide the search
    double aim_costs[MAX_AIMS];
    uint32_t aim_count;
    uint32_t closest; // the place in `reached` with the lowest estimate
    double least_estimate;
    bool out_of_memory;
} Shunting;

Pose nf_pose_after(const Vehicle *car, Pose pose, uint8_t move, double metres) {
    double radius = turning_radius(car), forwards = gear_of(move) * metres;
    if (steering_of(move) == 0) return (Pose){moved(pose.position, scale(pose.facing, forwards)), pose.facing};
    Vec2 turn = nf_direction(steering_of(move) * forwards / radius);
    Vec2 chord = scale((Vec2){turn.z, 1 - turn.x}, steering_of(move) * radius);
    return (Pose){moved(pose.position, rotate(chord, pose.facing)), unit_or(rotate(pose.facing, turn), pose.facing)};
}

// `middle` is the metres along the lane to the car's middle.
static Berth berth_on(const TrafficContext *context, const Vehicle *car, uint32_t index, double middle) {
    const Lane *lane = lane_of(context, index);
    if (lane_state(context, index)->closed || !within(middle, car->length / 2, lane->length - car->length / 2))
        return (Berth){.lane = NONE};
    Vec3 rear = nf_lane_point(context->network, lane, middle - 0.3 * car->length);
    Vec3 front = nf_lane_point(context->network, lane, middle + 0.3 * car->length);
    return (Berth){
        index, middle + car->length / 2, {nf_lane_point(context->network, lane, middle), heading(rear, front)}};
}

Berth nf_berth_at(const TrafficContext *context, const Vehicle *car, Pose pose) {
    LaneSearch near = {pose.position, pose.facing, car->users, SETTLING, car->length};
    uint32_t lane = nf_lane_nearest(context->network, near);
    if (lane == NONE) return (Berth){.lane = NONE};
    double middle = nf_lane_project(context->network, lane_of(context, lane), pose.position).along;
    Berth berth = berth_on(context, car, lane, middle);
    return dot(berth.pose.facing, pose.facing) > ALIGNED ? berth : (Berth){.lane = NONE};
}

static void note_lane(void *argument, uint32_t index) {
    Shunting *search = argument;
    const Lane *lane = lane_of(search->context, index);
    if (lane->kind != LANE_ROAD || !(lane->users & search->car->users) || lane->length < search->car->length) return;
    for (uint32_t i = 0; i < search->lanes.count; i++) {
        if (search->lanes.items[i] == index) return;
    }
    if (nf_lane_project(search->context->network, lane, search->start.position).distance < BERTH_REACH)
        search->out_of_memory |= !ARRAY_PUSH(search->context->step.memory, &search->lanes, index);
}

static void note_thing(void *argument, const Hindrance *hindrance) {
    Shunting *search = argument;
    if (!hindrance->moves)
        search->out_of_memory |= !ARRAY_PUSH(search->context->step.memory, &search->things, *hindrance);
}

static void find_near(Shunting *search, Pose pose) {
    double reach = (search->car->length + search->car->width) / 2 + MOVE_LENGTH + PLANNED_ROOM;
    search->near.count = 0;
    for (uint32_t i = 0; i < search->things.count; i++) {
        const Hindrance *thing = &search->things.items[i];
        if (distance(thing->centre, ground_of(pose.position)) < reach + thing->radius + thing->berth)
            search->near.items[search->near.count++] = i;
    }
}

static bool is_clear(const Shunting *search, Pose from, Pose to) {
    for (uint32_t i = 0; i < search->near.count; i++) {
        if (!nf_keeps_clear(search->car, from, to, &search->things.items[search->near.items[i]], PLANNED_ROOM))
            return false;
    }
    return true;
}

static bool has_gap(const Shunting *search, Berth berth) {
    return berth.lane != NONE && nf_gap_is_safe(search->context, search->car, berth.lane, berth.front);
}

// Roughly the cost of the way from one pose to another, with nothing between: a turn, a straight run and a turn. Close
// to the goal, the two turns become one.
static double estimate(const Shunting *search, Pose from, Pose to) {
    Vec2 ahead = heading(from.position, to.position), back = scale(ahead, -1);
    double metres = ground_distance(from.position, to.position), radius = turning_radius(search->car);
    double far = min_of(metres / (2 * radius), 1);
    double forwards = metres + far * radius * (distance(from.facing, ahead) + distance(ahead, to.facing));
    double backwards = metres * REVERSING + far * radius * (distance(from.facing, back) + distance(back, to.facing));
    return min_of(forwards, backwards) + (1 - far) * radius * distance(from.facing, to.facing);
}

static void offer_aim(Shunting *search, Berth berth) {
    if (berth.lane == NONE) return;
    double cost = estimate(search, search->start, berth.pose);
    bool is_full = search->aim_count == MAX_AIMS;
    if ((is_full && cost >= search->aim_costs[MAX_AIMS - 1]) || !has_gap(search, berth)) return;
    uint32_t at = is_full ? MAX_AIMS - 1 : search->aim_count++;
    for (; at > 0 && search->aim_costs[at - 1] > cost; at--) {
        search->aims[at] = search->aims[at - 1];
        search->aim_costs[at] = search->aim_costs[at - 1];
    }
    search->aims[at] = berth.pose;
    search->aim_costs[at] = cost;
}

static void find_aims(Shunting *search) {
    const TrafficContext *context = search->context;
    for (uint32_t i = 0; i < search->lanes.count; i++) {
        uint32_t lane = search->lanes.items[i];
        double nearest = nf_lane_project(context->network, lane_of(context, lane), search->start.position).along;
        for (int place = -(int)(BERTH_REACH / BERTH_SPACING); place * BERTH_SPACING <= BERTH_REACH; place++)
            offer_aim(search, berth_on(context, search->car, lane, nearest + place * BERTH_SPACING));
    }
}

// Returns false if the pose's cell has been reached before.
static bool claim_cell(Shunting *search, Pose pose) {
    Vec2 offset = sub(ground_of(pose.position), ground_of(search->start.position));
    const double parts[] = {offset.x / CELL, offset.z / CELL, pose.facing.x * HEADINGS, pose.facing.z * HEADINGS};
    uint64_t cell = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) cell = cell << 16 | (uint16_t)(floor(parts[i] + 0.5) + INT16_MAX);
    uint32_t at = (uint32_t)(scramble(cell) % search->cells.count);
    while (search->cells.items[at] != 0 && search->cells.items[at] != cell) at = (at + 1) % search->cells.count;
    bool is_new = search->cells.items[at] == 0;
    search->cells.items[at] = cell;
    return is_new;
}

static void reach(Shunting *search, Reached reached) {
    if (search->reached.count == MAX_POSES || !claim_cell(search, reached.pose)) return;
    double least = INFINITY;
    for (uint32_t i = 0; i < search->aim_count; i++)
        least = min_of(least, estimate(search, reached.pose, search->aims[i]));
    if (search->reached.count == 0 || least < search->least_estimate - MOVE_LENGTH) {
        search->closest = search->reached.count;
        search->least_estimate = least;
    }
    heap_insert(&search->open, (HeapEntry){reached.cost + GREED * least, search->reached.count}, TIES_BY_INDEX);
    search->reached.items[search->reached.count++] = reached;
}

static void expand(Shunting *search, uint32_t index) {
    Reached from = search->reached.items[index];
    for (uint8_t move = 0; move < MOVE_KINDS; move++) {
        Pose pose = nf_pose_after(search->car, from.pose, move, MOVE_LENGTH);
        double cost = from.cost + MOVE_LENGTH * (gear_of(move) < 0 ? REVERSING : 1);
        if (index > 0 && gear_of(move) != gear_of(from.move)) cost += GEAR_CHANGE;
        if (steering_of(move) != 0) cost += STEERING;
        if (is_clear(search, from.pose, pose)) reach(search, (Reached){pose, cost, index, move});
    }
}

// Returns the place in `reached` from which the car can settle into a berth. If the search runs out, it is the one
// that seems closest.
static uint32_t find_way(Shunting *search) {
    reach(search, (Reached){.pose = search->start});
    while (search->open.count > 0) {
        uint32_t index = heap_remove(&search->open, TIES_BY_INDEX).index;
        Pose pose = search->reached.items[index].pose;
        Berth berth = nf_berth_at(search->context, search->car, pose);
        find_near(search, pose);
        if (has_gap(search, berth) && is_clear(search, pose, berth.pose)) return index;
        expand(search, index);
    }
    return search->closest;
}

// Of a long way, the car keeps the beginning.
static Shunt trace_back(const Shunting *search, uint32_t end) {
    const Reached *reached = search->reached.items;
    Shunt shunt = {.count = 0};
    uint32_t count = 0;
    for (uint32_t index = end; index > 0; index = reached[index].previous) count++;
    for (uint32_t index = end; index > 0; index = reached[index].previous) {
        if (count-- <= MAX_SHUNT_MOVES) shunt.moves[shunt.count++] = reached[index].move;
    }
    return shunt;
}

static Shunt search_for_moves(Shunting *search) {
    const Memory *memory = search->context->step.memory;
    find_aims(search);
    if (search->aim_count == 0) return (Shunt){.count = 0};
    nf_visit_hindrances(search->context, search->car, 1.5 * BERTH_REACH, note_thing, search);
    search->out_of_memory |= !ARRAY_RESERVE(memory, &search->near, search->things.count) ||
                             !ARRAY_RESERVE(memory, &search->reached, MAX_POSES) ||
                             !ARRAY_RESERVE(memory, &search->open, MAX_POSES) ||
                             !ARRAY_RESIZE(memory, &search->cells, 2 * MAX_POSES);
    return trace_back(search, search->out_of_memory ? 0 : find_way(search));
}

bool nf_plan_shunt(TrafficContext *context, Vehicle *car) {
    const Memory *memory = context->step.memory;
    Shunting search = {.context = context, .car = car, .start = pose_of_free_car(context, car)};
    nf_cells_visit(context->network, search.start.position, BERTH_REACH, note_lane, &search);
    free_pose_of(context, car)->shunt = search_for_moves(&search);
    bool has_lanes = search.lanes.count > 0 || search.out_of_memory;
    context->step.out_of_memory |= search.out_of_memory;
    ARRAY_FREE(memory, &search.lanes);
    ARRAY_FREE(memory, &search.things);
    ARRAY_FREE(memory, &search.near);
    ARRAY_FREE(memory, &search.reached);
    ARRAY_FREE(memory, &search.cells);
    ARRAY_FREE(memory, &search.open);
    return has_lanes;
}
