// Marking the lanes with what stands in them, and finding the marks that are in a car's way.
#include <string.h>

#include "traffic/obstacles/obstacles.h"

// Seconds.
#define FORESIGHT 1.0     // a moving agent also blocks the place where it is about to be
#define LEAVING_SOON 10.0 // a parked car that will pull out within this time is not worth passing

#define ENTRY_CLEARANCE 20.0 // metres round a car that is made between steps, within which an obstacle puts that off

void nf_lane_mark(TrafficScratch *scratch, LaneObstacle obstacle) {
    NF_ASSERT(scratch->obstacles.count < scratch->obstacles.capacity);
    LaneScratch *note = &scratch->lanes.items[obstacle.lane];
    obstacle.next = note->obstacle_stamp == scratch->stamp ? note->obstacles : NONE;
    note->obstacle_stamp = scratch->stamp;
    note->obstacles = scratch->obstacles.count;
    scratch->obstacles.items[scratch->obstacles.count++] = obstacle;
}

typedef struct {
    TrafficContext *context;
    Vec3 centre;
    double radius;
    Vec2 lead; // from an agent to the centre, if that is where it is about to be
    LaneObstacle obstacle;
    bool out_of_memory;
} Marking;

static bool make_room(Marking *marking, uint32_t count) {
    TrafficContext *context = marking->context;
    marking->out_of_memory |= !ARRAY_MAKE_ROOM(context->step.memory, &context->scratch->obstacles, count);
    return !marking->out_of_memory;
}

// What is only crossing a junction matters just to the cars that have been let into it.
static void mark_lane(void *argument, uint32_t index) {
    Marking *marking = argument;
    const Lane *lane = lane_of(marking->context, index);
    bool is_unused = is_connector(lane) && lane_state(marking->context, index)->claims == NONE;
    if (is_footway(lane) || (is_unused && !may_stay(&marking->obstacle))) return;
    Projection foot = nf_lane_project(marking->context->network, lane, marking->centre);
    if (foot.distance - marking->radius > WIDEST_CAR || fabs(foot.rise) > HEADROOM || !make_room(marking, 1)) return;
    LaneObstacle obstacle = marking->obstacle;
    double beyond =
        foot.along > lane->length - 1e-9 ? sqrt(max_of(foot.distance * foot.distance - foot.aside * foot.aside, 0)) : 0;
    obstacle.along = foot.along + beyond - marking->radius;
    obstacle.depth = 2 * marking->radius;
    obstacle.aside = foot.distance - marking->radius;
    obstacle.left = (float)(foot.aside - marking->radius);
    obstacle.right = (float)(foot.aside + marking->radius);
    obstacle.lane = index;
    if (marking->lead.x != 0 || marking->lead.z != 0)
        obstacle.lag =
            (float)max_of(dot(marking->lead, nf_lane_direction(marking->context->network, lane, foot.along)), 0);
    nf_lane_mark(marking->context->scratch, obstacle);
}

static void mark_disc(Marking *marking, Vec3 centre) {
    marking->centre = centre;
    nf_cells_visit(marking->context->network, centre, marking->radius + WIDEST_CAR, mark_lane, marking);
}

// A row of discs, and the corners that those leave out.
static void mark_free_car(Marking *marking, const Vehicle *car) {
    const FreePose *pose = free_pose_of(marking->context, car);
    double spine = max_of(car->length - car->width, 0);
    uint32_t gaps = (uint32_t)min_of(spine / car->width, 30) + 1;
    marking->radius = car->width / 2;
    marking->obstacle = (LaneObstacle){.who = id_of(car), .kind = (uint8_t)kind_of_free_car(car)};
    for (uint32_t i = 0; i <= gaps; i++)
        mark_disc(marking, moved(pose->position, scale(pose->facing, spine * ((double)i / gaps - 0.5))));
    marking->radius = 0;
    for (int i = 0; i < 4; i++) {
        Vec2 corner = {(i % 2 - 0.5) * car->length, i < 2 ? car->width / 2 : -car->width / 2};
        mark_disc(marking, moved(pose->position, rotate(corner, pose->facing)));
    }
}

void nf_mark_parked_car(TrafficContext *context, const Vehicle *car) {
    LaneStretch stretch = {car->at - car->length, car->at};
    bool stays = car->wait == NFK_WAIT_NO_ROUTE ||
                 (car->wait != NFK_WAIT_MAKING_WAY && car->orders.leave_at > context->time + LEAVING_SOON);
    uint8_t kind = stays ? OBSTACLE_FIXED : OBSTACLE_LEAVING;
    if (is_turning(car)) {
        nf_lane_mark(context->scratch, nf_oncoming_mark(context, car));
        stretch = nf_turning_stretch(car);
        kind = OBSTACLE_RESERVED;
    }
    nf_lane_mark(context->scratch, (LaneObstacle){stretch.begin, 0, stretch.end - stretch.begin, .lane = car->lane,
                                                  .who = id_of(car), .kind = kind});
}

static void mark_car(Marking *marking, const Vehicle *car) {
    if (is_free_car(car)) {
        mark_free_car(marking, car);
    } else if (car->stage == STAGE_PARKED && make_room(marking, 2)) {
        nf_mark_parked_car(marking->context, car);
    } else if (car->has_duty && is_passing(car) && make_room(marking, 1)) {
        nf_lane_mark(marking->context->scratch, nf_oncoming_mark(marking->context, car));
    }
}

// Pedestrians on footpaths are left out, since they cross under claims. So are dead agents, which would block a road
// for good.
static void mark_cars_and_agents(Marking *marking) {
    TrafficContext *context = marking->context;
    const Traffic *traffic = context->traffic;
    const Entities *entities = context->step.entities;
    bool *is_pedestrian = ARENA_TAKE(context->step.arena, bool, entities->bodies.count);
    memset(is_pedestrian, 0, entities->bodies.count * sizeof *is_pedestrian);
    for (uint32_t i = 0; i < traffic->present.count; i++) {
        const Vehicle *vehicle = vehicle_at(context, traffic->present.items[i]);
        if (vehicle->type == NFK_VEHICLE_CAR) {
            mark_car(marking, vehicle);
        } else if (slot_of(entities, vehicle->body) != NONE && is_on_footway(context, vehicle)) {
            is_pedestrian[slot_of(entities, vehicle->body)] = true;
        }
    }
    for (uint32_t slot = 0; slot < entities->bodies.count; slot++) {
        const Body *body = &entities->bodies.items[slot];
        if (!body->exists || body->dead || is_pedestrian[slot]) continue;
        marking->radius = body->radius;
        marking->obstacle = (LaneObstacle){.who = handle_of(entities, slot).id,
                                           .is_agent = true,
                                           .kind = is_at_rest(body) ? OBSTACLE_STANDING : OBSTACLE_MOVING};
        mark_disc(marking, body->pose.position);
        if (is_at_rest(body)) continue;
        marking->lead = scale(widen(body->velocity), FORESIGHT);
        mark_disc(marking, moved(body->pose.position, marking->lead));
        marking->lead = (Vec2){0};
    }
    nf_arena_give_back(context->step.arena, is_pedestrian);
}

// Makes one list of two that are in order along their lane.
static uint32_t merged(LaneObstacle *marks, uint32_t earlier, uint32_t later) {
    uint32_t first, *end = &first;
    while (earlier != NONE && later != NONE) {
        uint32_t *nearer = marks[later].along < marks[earlier].along ? &later : &earlier;
        *end = *nearer;
        end = &marks[*nearer].next;
        *nearer = *end;
    }
    *end = earlier != NONE ? earlier : later;
    return first;
}

// A stable merge sort. The runs that wait to be merged are as long as the bits that are set in `count`.
static void sort_marks(LaneObstacle *marks, uint32_t *list) {
    uint32_t runs[32], waiting = 0;
    for (uint32_t count = 1; *list != NONE; count++) {
        uint32_t run = *list;
        *list = marks[run].next;
        marks[run].next = NONE;
        for (uint32_t bits = count; bits % 2 == 0 && waiting > 0; bits /= 2) run = merged(marks, runs[--waiting], run);
        runs[waiting++] = run;
    }
    while (waiting > 0) *list = merged(marks, runs[--waiting], *list);
}

static bool list_obstructed_lanes(TrafficContext *context) {
    TrafficScratch *scratch = context->scratch;
    if (scratch->obstacles.count == 0) return true;
    for (uint32_t i = 0; i < scratch->obstacles.count; i++) {
        const LaneObstacle *mark = &scratch->obstacles.items[i], *lasting = mark;
        scratch->has_obstructions |= may_stay(mark);
        if (mark != first_mark(context, mark->lane) || is_footway(lane_of(context, mark->lane))) continue;
        while (lasting && !may_stay(lasting)) lasting = next_mark(context, lasting);
        if (lasting && !ARRAY_PUSH(context->step.memory, &scratch->obstructed, mark->lane)) return false;
    }
    for (uint32_t i = 0; i < scratch->obstructed.count; i++)
        sort_marks(scratch->obstacles.items, &scratch->lanes.items[scratch->obstructed.items[i]].obstacles);
    return true;
}

bool nf_obstacles_gather(TrafficContext *context) {
    const Traffic *traffic = context->traffic;
    TrafficScratch *scratch = context->scratch;
    Marking marking = {.context = context};
    scratch->obstacles.count = scratch->obstructed.count = 0;
    scratch->has_obstructions = false;
    if (context->network->lanes.count == 0) return true;
    if (!nf_outlines_update(context) || !make_room(&marking, scratch->outlines.count)) return false;
    for (uint32_t i = 0; i < scratch->outlines.count; i++) nf_lane_mark(scratch, scratch->outlines.items[i]);
    if (agent_count(context->step.entities) > 0 || traffic->free_poses.count > 0 || traffic->may_have_passers)
        mark_cars_and_agents(&marking);
    return !marking.out_of_memory && list_obstructed_lanes(context) &&
           make_room(&marking, 2 * scratch->obstructed.count + scratch->obstacles.count);
}

const LaneObstacle *nf_mark_within(const TrafficContext *context, uint32_t lane, LaneStretch stretch, double width,
                                   ObstacleKind least) {
    const LaneObstacle *nearest = NULL;
    for (const LaneObstacle *mark = first_mark(context, lane); mark; mark = next_mark(context, mark)) {
        if (mark->kind >= least && is_in_way(mark, width) && overlaps(mark, stretch))
            nearest = nearer_mark(nearest, mark);
    }
    return nearest;
}

const LaneObstacle *nf_mark_on_line(const TrafficContext *context, uint32_t lane, LaneStretch stretch, double width,
                                    ObstacleKind least, double side) {
    const LaneObstacle *nearest = NULL;
    for (const LaneObstacle *mark = first_mark(context, lane); mark; mark = next_mark(context, mark)) {
        if (mark->kind >= least && is_on_line(mark, width, side) && overlaps(mark, stretch))
            nearest = nearer_mark(nearest, mark);
    }
    return nearest;
}

const LaneObstacle *nf_intruder_within(const TrafficContext *context, uint32_t lane, LaneStretch stretch) {
    for (const LaneObstacle *mark = first_mark(context, lane); mark; mark = next_mark(context, mark)) {
        if (mark->aside >= lane_of(context, lane)->width / 2 || !overlaps(mark, stretch)) continue;
        if (mark->is_agent || (mark->who && is_free_car(vehicle_by_id(context, mark->who)))) return mark;
    }
    return NULL;
}

bool nf_agent_is_at_flank(const TrafficContext *context, const Vehicle *car, uint32_t lane, double side) {
    const Entities *entities = context->step.entities;
    for (const LaneObstacle *mark = first_mark(context, lane); mark && car->speed < CAREFUL_SPEED;
         mark = next_mark(context, mark)) {
        uint32_t slot = mark->is_agent ? slot_of(entities, (nfk_agent){mark->who}) : NONE;
        if (slot == NONE) continue;
        const Body *body = &entities->bodies.items[slot];
        VehiclePose pose = nf_vehicle_pose(context, car, 0, 0);
        double gap =
            gap_to_car(car, &(FreePose){.position = pose.position, .facing = pose.facing}, body->pose.position);
        double right = cross(pose.facing, sub(ground_of(body->pose.position), ground_of(pose.position)));
        if (gap < body->radius + SIDE_ROOM && right * side > car->width / 2 * fabs(side)) return true;
    }
    return false;
}

// A car that is moving into its lane keeps behind what stands on the line, until it is clear of that.
static const LaneObstacle *on_line_ahead(const TrafficContext *context, const Vehicle *car) {
    const LaneObstacle *nearest = NULL;
    for (const LaneObstacle *mark = first_mark(context, car->lane); mark; mark = next_mark(context, mark)) {
        if (mark->along > car->at && is_on_line(mark, car->width, car->driver.aside) &&
            is_in_way(mark, car->width + 2 * fabs(car->driver.aside)))
            nearest = nearer_mark(nearest, mark);
    }
    return nearest;
}

// passing.c sees to what a car is passing.
const LaneObstacle *nf_obstacle_search(const TrafficContext *context, const Vehicle *car, uint32_t lane, double along) {
    if (!has_marks(context, lane)) return NULL;
    bool is_out = is_passing(car) && !car->manoeuvre.is_returning && lane == car->lane;
    LaneStretch ahead = {is_out ? car->manoeuvre.until : along - car->length / 2, INFINITY};
    const LaneObstacle *obstacle = nf_mark_within(context, lane, ahead, car->width, OBSTACLE_MOVING);
    if (is_out) return obstacle && obstacle->along < ahead.begin ? NULL : obstacle;
    return lane == car->lane && car->driver.aside != 0 ? nearer_mark(obstacle, on_line_ahead(context, car)) : obstacle;
}

// A car stands off from what may stay, unless it would have to brake hard for that.
double nf_obstacle_speed(const TrafficContext *context, const Vehicle *car, const LaneObstacle *obstacle,
                         double metres) {
    double seconds = context->step.seconds, closest = safe_speed(metres - OBSTACLE_GAP, car->braking, seconds);
    if (!may_stay(obstacle) || obstacle->lane != car->lane || car->claims != NONE) return closest;
    return max_of(safe_speed(metres - STAND_OFF, car->braking, seconds),
                  min_of(closest, car->speed - car->braking * seconds));
}

bool nf_fits_before_obstacles(const TrafficContext *context, const Vehicle *car, uint32_t connector) {
    uint32_t lane = lane_of(context, connector)->to;
    const LaneScratch *note = &context->scratch->lanes.items[lane];
    if (note->stop_stamp == context->scratch->stamp &&
        nf_booked_up_to(context, lane, note->stop_at + 1) + car->length + STAND_OFF - car->gap > note->stop_at)
        return false;
    if (context->scratch->obstacles.count == 0) return true;
    if (nf_mark_within(context, connector, (LaneStretch){-INFINITY, INFINITY}, car->width, OBSTACLE_LEAVING))
        return false;
    const LaneObstacle *obstacle =
        nf_mark_within(context, lane, (LaneStretch){-car->length / 2, INFINITY}, car->width, OBSTACLE_MOVING);
    return !obstacle || nf_booked_up_to(context, lane, far_side(obstacle)) + car->length +
                                (may_stay(obstacle) ? STAND_OFF : OBSTACLE_GAP) <=
                            obstacle->along;
}

// Whether anything that could leave a mark is near. The marks themselves are good only within a step.
static bool is_near_obstacle(const TrafficContext *context, const Vehicle *car, Vec3 point, double reach) {
    for (uint32_t i = 0; i < context->obstacles->count; i++) {
        if (stops_traffic_near(&context->obstacles->items[i], point, reach)) return true;
    }
    for (uint32_t i = 0; i < context->traffic->free_poses.count; i++) {
        if (i != car->free_pose &&
            distance3(context->traffic->free_poses.items[i].position, point) < reach + ENTRY_CLEARANCE)
            return true;
    }
    return false;
}

static bool has_agent_within(const TrafficContext *context, const Vehicle *car, const Lane *lane, LaneStretch stretch) {
    const Entities *entities = context->step.entities;
    Vec3 end = nf_lane_point(context->network, lane, stretch.end);
    for (uint32_t slot = 0; slot < entities->bodies.count; slot++) {
        const Body *body = &entities->bodies.items[slot];
        double reach = stretch.end - stretch.begin + WIDEST_CAR + body->radius;
        if (!body->exists || body->dead || distance3(body->pose.position, end) > reach) continue;
        Projection foot = nf_lane_project(context->network, lane, body->pose.position);
        LaneObstacle mark = {foot.along - body->radius, foot.distance - body->radius, .depth = 2 * body->radius};
        if (is_in_way(&mark, car->width) && overlaps(&mark, stretch)) return true;
    }
    return false;
}

static bool is_in_passers_way(const TrafficContext *context, uint32_t lane, LaneStretch stretch) {
    for (uint32_t i = 0; context->traffic->may_have_passers && i < context->traffic->present.count; i++) {
        const Vehicle *other = vehicle_at(context, context->traffic->present.items[i]);
        if (!is_passing(other)) continue;
        LaneObstacle mark = nf_oncoming_mark(context, other);
        if (other->lane == lane ? nf_passer_over(context, lane, stretch) != NULL
                                : mark.lane == lane && overlaps(&mark, stretch))
            return true;
    }
    return false;
}

static bool is_own(const Vehicle *car, const LaneObstacle *mark) {
    return car->stage == STAGE_PARKED && !mark->is_agent && mark->who == id_of(car);
}

// Between steps the answer errs towards no for a new car, which then departs in the next step. Where the host has put a
// car is the host's affair.
bool nf_is_clear_of_obstacles(const TrafficContext *context, const Vehicle *car, uint32_t lane, double along) {
    double ahead = stopping_distance(car->speed, car->braking) + OBSTACLE_GAP;
    LaneStretch stretch = {along - car->length - OBSTACLE_GAP, along + ahead};
    if (context->is_stepping) {
        for (const LaneObstacle *mark = first_mark(context, lane); mark; mark = next_mark(context, mark)) {
            if (!is_own(car, mark) && is_in_way(mark, car->width) && overlaps(mark, stretch)) return false;
        }
        return !has_marks(context, lane) || !nf_passer_over(context, lane, stretch);
    }
    // Only a car that was given its place looks for agents, which would be slow for a whole city's cars.
    if (car->stage == STAGE_WAITING && car->lane != NONE &&
        has_agent_within(context, car, lane_of(context, lane), stretch))
        return false;
    Vec3 front = nf_lane_point(context->network, lane_of(context, lane), along);
    return !is_in_passers_way(context, lane, stretch) &&
           (car->stage == STAGE_HOSTED || !is_near_obstacle(context, car, front, car->length + ahead + WIDEST_CAR));
}
