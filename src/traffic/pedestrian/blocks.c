// Obstacles on footways. A pedestrian steps round one within its footway, and takes another way if there is no room.
//
// It claims no crossing that is barred, so it waits for an obstacle only in a refuge. If one is put down in the
// crossing that it has already claimed, it squeezes past after a while, since cars would otherwise wait for good.
#include "traffic/obstacles/obstacles.h"
#include "traffic/pedestrian/pedestrian.h"

// Metres.
#define MAX_ASIDE 1.5
#define CROSSWALK_ASIDE 0.75 // this and the next are what the clearances of network/conflicts.c allow for
#define CORNER_ASIDE 0.5
#define NARROWING 1.5 // before a lane's end, from which a pedestrian keeps within a corner's width
#define GRAZE 0.02    // by which a shoulder may overlap an obstacle, so that a gap of just its width will do
#define STOP_GAP 0.2

// Seconds.
#define HESITATION 1.0 // of standing, before a pedestrian turns round
#define CROSSING_PATIENCE 10.0

#define BLOCK_COST 20.0 // for each metre of the way in sight that is lost; more than any meeting with people costs

double nf_room_aside(const Lane *lane, double along, double radius) {
    double limit = lane->kind == LANE_CROSSWALK ? CROSSWALK_ASIDE : MAX_ASIDE;
    if (is_connector(lane) || lane->length - along < NARROWING) limit = CORNER_ASIDE;
    return clamp(lane->width / 2 - radius, min_of(radius, limit), limit);
}

// `start` is the metres from the pedestrian to the start of the mark's lane.
static Block block_of(const LaneObstacle *mark, double start, double radius) {
    double margin = radius - GRAZE;
    return (Block){start + mark->along - margin, start + far_side(mark) + margin, mark->left - margin,
                   mark->right + margin, mark};
}

static bool covers(const Block *block, double aside) {
    return block->left < aside && aside < block->right;
}

static bool is_clear_beside(const TrafficContext *context, const Block *own, double aside, double radius) {
    for (const LaneObstacle *mark = first_mark(context, own->mark->lane); mark; mark = next_mark(context, mark)) {
        Block other = block_of(mark, 0, radius);
        if (other.begin < own->end + STOP_GAP && other.end + STOP_GAP > own->begin && covers(&other, aside))
            return false;
    }
    return true;
}

bool nf_bars_footway(const TrafficContext *context, const LaneObstacle *mark) {
    double radius = PEDESTRIAN_WIDTH / 2;
    Block own = block_of(mark, 0, radius);
    double room = nf_room_aside(lane_of(context, mark->lane), own.end, radius);
    int steps = (int)(room / SIDE_STEP);
    for (int i = -steps; i <= steps; i++) {
        if (is_clear_beside(context, &own, room * i / max_of(steps, 1), radius)) return false;
    }
    return true;
}

// Moves on to the next lane of the pedestrian's way, if that starts within so many metres.
static bool looks_on(const TrafficContext *context, const Vehicle *pedestrian, LaneAhead *ahead, double metres) {
    return ahead->start + lane_of(context, ahead->lane)->length < metres && next_lane_ahead(context, pedestrian, ahead);
}

const LaneObstacle *nf_barrier_ahead(const TrafficContext *context, const Vehicle *pedestrian, double metres) {
    if (!context->has_obstructions) return NULL;
    LaneAhead ahead = lane_underfoot(pedestrian);
    do {
        for (const LaneObstacle *mark = first_mark(context, ahead.lane); mark; mark = next_mark(context, mark)) {
            if (within(ahead.start + mark->along, 0, metres) && nf_bars_footway(context, mark)) return mark;
        }
    } while (looks_on(context, pedestrian, &ahead, metres));
    return NULL;
}

static void add_block(Blocks *blocks, Block block) {
    if (blocks->count < MAX_BLOCKS) blocks->items[blocks->count++] = block;
}

// A block is only a box round what it stands for, so a pedestrian within it may yet be clear of a car that stands
// askew. It is then blocked ahead, or to either side, if a step that way would touch the car.
static void feel_for_car(const TrafficContext *context, const Vehicle *pedestrian, const LaneObstacle *mark,
                         double radius, Blocks *blocks) {
    const Vehicle *car = vehicle_by_id(context, mark->who);
    if (!car || car->free_pose == NONE) return;
    VehiclePose own = nf_vehicle_pose(context, pedestrian, 0, 0);
    double aside = pedestrian->driver.aside, gap = gap_to_car(car, free_pose_of(context, car), own.position);
    const Vec2 ways[] = {own.facing, right_of(own.facing), scale(right_of(own.facing), -1)};
    const Block walls[] = {
        {0, 1, -INFINITY, INFINITY, mark}, {-1, 1, aside, INFINITY, mark}, {-1, 1, -INFINITY, aside, mark}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        double next = gap_to_car(car, free_pose_of(context, car), moved(own.position, scale(ways[i], STOP_GAP)));
        if (next < min_of(gap, radius + STOP_GAP)) add_block(blocks, walls[i]);
    }
}

// A pedestrian on whom an obstacle has been put down walks out of it, but not through one that is still before it.
void nf_find_blocks(const TrafficContext *context, const Vehicle *pedestrian, double radius, Blocks *blocks) {
    blocks->count = 0;
    if (context->scratch->outlines.count == 0) return;
    bool is_mirrored = false;
    LaneAhead ahead = lane_underfoot(pedestrian);
    do {
        for (const LaneObstacle *mark = first_mark(context, ahead.lane); mark; mark = next_mark(context, mark)) {
            Block block = block_of(mark, ahead.start, radius);
            if (is_mirrored) block = (Block){block.begin, block.end, -block.right, -block.left, mark};
            if (block.end <= 0 || block.begin >= PEDESTRIAN_SIGHT) continue;
            if (block.begin >= 0 || !covers(&block, pedestrian->driver.aside)) {
                add_block(blocks, block);
            } else if (mark->who) {
                feel_for_car(context, pedestrian, mark, radius, blocks);
            } else if (ahead.start + mark->along >= 0) {
                add_block(blocks, (Block){0, block.end, block.left, block.right, mark});
            }
        }
        is_mirrored ^= is_turnabout(context, lane_of(context, ahead.lane));
    } while (looks_on(context, pedestrian, &ahead, PEDESTRIAN_SIGHT));
}

// The nearest block in the way of a pedestrian that keeps to one place across the footway, or null.
static const Block *first_in_line(const Blocks *blocks, double aside) {
    const Block *first = NULL;
    for (const Block *block = blocks->items; block < blocks->items + blocks->count; block++) {
        if (covers(block, aside) && (!first || block->begin < first->begin)) first = block;
    }
    return first;
}

double nf_cost_of_blocks(const Blocks *blocks, double from, double to) {
    for (const Block *block = blocks->items; block < blocks->items + blocks->count; block++) {
        if (block->begin < 0 && block->left < max_of(from, to) && block->right > min_of(from, to)) return INFINITY;
    }
    const Block *first = first_in_line(blocks, to);
    return first ? BLOCK_COST * (1 + PEDESTRIAN_SIGHT - first->begin) : 0;
}

// A car that a change of the roads has left in a crossing plans its way out round the pedestrian.
static bool will_leave(const TrafficContext *context, const LaneObstacle *mark) {
    const Vehicle *car = vehicle_by_id(context, mark->who);
    return car && car->stage == STAGE_PARKED && car->orders.leave_at < context->time + CROSSING_PATIENCE;
}

double nf_slow_for_blocks(const TrafficContext *context, Vehicle *pedestrian, const Blocks *blocks, double speed) {
    const Block *first = first_in_line(blocks, pedestrian->driver.aside);
    if (!first) return speed;
    double limit = max_of(first->begin - STOP_GAP, 0) / context->step.seconds;
    if (limit >= speed) return speed;
    if (pedestrian->claims != NONE && !will_leave(context, first->mark)) {
        bool has_waited = seconds_stood(context, pedestrian) > CROSSING_PATIENCE;
        if (has_waited) pedestrian->stroll.squeezing = SQUEEZE;
        if (has_waited || (pedestrian->stroll.squeezing > 0 && nf_bars_footway(context, first->mark))) return speed;
    }
    wait_for_obstacle(pedestrian, first->mark);
    return limit;
}

static bool is_reverse_of(const Network *network, uint32_t lane, uint32_t other) {
    if (other >= network->lanes.count || lane_at(network, other)->kind != lane_at(network, lane)->kind) return false;
    const Lane *there = lane_at(network, lane), *back = lane_at(network, other);
    return distance3(nf_lane_point(network, there, 0), nf_lane_point(network, back, back->length)) < GRAZE &&
           distance3(nf_lane_point(network, back, 0), nf_lane_point(network, there, there->length)) < GRAZE &&
           fabs(there->length - back->length) < GRAZE;
}

// The two lanes of a footpath are neighbours in the list.
static uint32_t reverse_of_footpath(const Network *network, uint32_t lane) {
    if (is_reverse_of(network, lane, lane + 1)) return lane + 1;
    return is_reverse_of(network, lane, lane - 1) ? lane - 1 : NONE;
}

// The lane that runs the other way over the same ground, or NONE.
static uint32_t reverse_of(const Network *network, uint32_t index) {
    const Lane *lane = lane_at(network, index);
    if (!is_connector(lane)) return reverse_of_footpath(network, index);
    uint32_t from = reverse_of_footpath(network, lane->to), to = reverse_of_footpath(network, lane->from);
    for (uint32_t i = 0; from != NONE && i < lane_at(network, from)->exits.count; i++) {
        uint32_t corner = connector_in(network, lane_at(network, from)->exits, i);
        if (lane_at(network, corner)->to == to) return corner;
    }
    return NONE;
}

// Whether the route that was just found ends before it meets a bar on its first lane, from `along` on.
static bool starts_free(const TrafficContext *context, const Vehicle *pedestrian, uint32_t lane, double along) {
    bool ends_here =
        context->scratch->found.count == 1 && has_checkpoints(pedestrian) && !is_connector(lane_of(context, lane));
    double end = ends_here ? nf_goal_along(context, pedestrian, lane_of(context, lane)->road) : INFINITY;
    for (const LaneObstacle *mark = first_mark(context, lane); mark; mark = next_mark(context, mark)) {
        if (mark->kind >= OBSTACLE_STANDING && within(mark->along, along, end) && nf_bars_footway(context, mark))
            return false;
    }
    return true;
}

void nf_turn_from_blocks(TrafficContext *context, Vehicle *pedestrian) {
    if (pedestrian->wait != NFK_WAIT_OBSTACLE || pedestrian->claims != NONE ||
        seconds_stood(context, pedestrian) < HESITATION || !falls_due(context, pedestrian->slot, HESITATION))
        return;
    uint32_t back = reverse_of(context->network, pedestrian->lane);
    if (back == NONE || !spend_retry(context)) return;
    const Lane *lane = lane_of(context, back);
    uint32_t destination = is_connector(lane) ? lane->to : back;
    double along = clamp(lane->length - pedestrian->at, 0, lane->length);
    RouteStart start = {lane_of(context, destination)->road, back == destination ? along : 0};
    if (nf_job_search(context, pedestrian, start) != NFK_CAUSE_NONE || !nf_found_route_is_free(context, pedestrian) ||
        !starts_free(context, pedestrian, back, along))
        return;
    pedestrian->lane = back;
    pedestrian->at = along;
    pedestrian->driver.aside = -pedestrian->driver.aside;
    pedestrian->driver.shadow_lane = NONE;
    pedestrian->driver.destination_lane = destination;
    nf_job_adopt(context, pedestrian);
    nf_post_traffic_event(context, pedestrian, NFK_EVENT_REROUTED, NFK_CAUSE_BLOCKED, 0);
}
