// The taxi, the bus and the police: vehicles that the player gives orders to, or is chased by.
#include "games/kit/agents.h"
#include "rules.h"

// Metres.
#define BOARDING_REACH 25.0f
#define ARREST_REACH 20.0f
#define LONGEST_TAXI 6.0f
#define NOTICE_METRES 15.0f // that a taxi needs to get into the kerb lane
#define WAY_ROUND 250.0f    // that a car drives to come back to a place, or to its other side
#define POLICE_START 120.0f // from the player
#define DOOR 1.6f           // from a vehicle's side to where its passenger is set down

// Seconds.
#define BUS_WAIT 6.0
#define NOTICE 4.0f // that a taxi needs to pull up

const vec3s bus_stops[BUS_STOP_COUNT] = {
    {{60, 0, 7.6f}}, {{235.6f, 0, 70}}, {{60, 0, 125.6f}}, {{-235.6f, 0, 70}}, {{-180, 0, 7.6f}}};

static nfk_vehicle_info info_of(const Stage *stage, nfk_vehicle vehicle) {
    nfk_vehicle_info info = {0};
    nfk_vehicle_get_info(stage->world, vehicle, &info, sizeof info);
    return info;
}

void rides_open(Stage *stage) {
    nfk_vec3 points[BUS_STOP_COUNT];
    double waits[BUS_STOP_COUNT];
    for (int i = 0; i < BUS_STOP_COUNT; i++) {
        points[i] = stage_world_point(stage, bus_stops[i]);
        waits[i] = BUS_WAIT;
    }
    nfk_vehicle_def def = nfk_vehicle_defaults(stage->world, NFK_VEHICLE_CAR);
    def.job = NFK_JOB_CIRCUIT;
    def.points = points;
    def.waits = waits;
    def.point_count = BUS_STOP_COUNT;
    stage_require(stage, nfk_vehicle_set_job(stage->world, nfk_vehicle_find(stage->world, "bus"), &def));
}

void ride_end(Stage *stage) {
    Ride *ride = &((Visit *)stage->state)->ride;
    if (ride->is_taxi) nfk_vehicle_set_job(stage->world, ride->vehicle, NULL);
    *ride = (Ride){0};
}

// The car that will soonest pull up at a point: one that has it ahead, and on its right.
static nfk_vehicle find_taxi(const Stage *stage, vec3s point) {
    nfk_vehicle taxi = {0};
    float least = INFINITY;
    FOR_EACH(const Figure, figure, stage->figures) {
        if (!figure->vehicle.id || figure->type != NFK_VEHICLE_CAR || figure->length > LONGEST_TAXI ||
            figure->lights & NFK_LIGHT_SIREN || info_of(stage, figure->vehicle).wait == NFK_WAIT_HOST)
            continue;
        vec3s offset = glms_vec3_sub(point, figure->at);
        float ahead = glms_vec3_dot(offset, figure->facing), right = glms_vec3_dot(offset, right_hand(figure->facing));
        bool is_on_its_way = ahead > NOTICE_METRES + NOTICE * figure->speed && right > 0;
        float metres = fabsf(ahead) + 4 * fabsf(right) + (is_on_its_way ? 0 : WAY_ROUND);
        if (metres >= least) continue;
        least = metres;
        taxi = figure->vehicle;
    }
    return taxi;
}

void ride_hail_taxi(Stage *stage) {
    Visit *visit = stage->state;
    ride_end(stage);
    nfk_vehicle taxi = find_taxi(stage, feet_of(stage, visit->walker.agent));
    if (!taxi.id) return;
    if (nfk_vehicle_go_to(stage->world, taxi, stage_world_point(stage, feet_of(stage, visit->walker.agent))) ==
        NFK_OK) {
        visit->ride = (Ride){taxi, RIDE_WAITING, .is_taxi = true};
    } else {
        stage_say(stage, "Walk nearer to a street to hail a taxi");
    }
}

void ride_catch_bus(Stage *stage) {
    nfk_vehicle bus = nfk_vehicle_find(stage->world, "bus");
    if (!bus.id || info_of(stage, bus).wait == NFK_WAIT_HOST) { // the player may have left it in a field
        stage_say(stage, "The bus is out of service");
        return;
    }
    visit_walk_from(stage, bus_stops[info_of(stage, bus).next_checkpoint]);
    ((Visit *)stage->state)->ride = (Ride){bus, RIDE_WAITING, .is_taxi = false};
}

void ride_send_taxi(Stage *stage, vec3s goal) {
    Ride *ride = &((Visit *)stage->state)->ride;
    if (nfk_vehicle_go_to(stage->world, ride->vehicle, stage_world_point(stage, goal)) == NFK_OK) {
        ride->stage = RIDE_ALIGHTING;
        ride->goal = goal;
    } else {
        stage_say(stage, "No street runs near there");
    }
}

static void follow_ride(Visit *visit, Stage *stage) {
    Ride *ride = &visit->ride;
    const Figure *figure = stage_figure(stage, (Subject){.vehicle = ride->vehicle});
    uint32_t wait = info_of(stage, ride->vehicle).wait;
    if (!figure || figure->speed > 0 || wait != (ride->is_taxi ? NFK_WAIT_PARKED : NFK_WAIT_CHECKPOINT)) return;
    if (ride->stage == RIDE_ALIGHTING) {
        visit_walk_from(stage, stepped(figure->at, right_hand(figure->facing), figure->width / 2 + DOOR));
    } else if (ride->stage == RIDE_WAITING &&
               glms_vec3_distance(feet_of(stage, visit->walker.agent), figure->at) < BOARDING_REACH) {
        nfk_agent_destroy(stage->world, visit->walker.agent);
        visit->walker = (Hero){0};
        ride->stage = RIDE_ABOARD;
    }
}

void chase_end(Stage *stage) {
    Chase *chase = &((Visit *)stage->state)->chase;
    if (chase->police.id) nfk_vehicle_destroy(stage->world, chase->police);
    *chase = (Chase){0};
}

// The police set out from a street nearby, and from behind the player if there is one.
static void place_police(Stage *stage, const Figure *quarry, nfk_vehicle_def *def) {
    for (int i = 0; i < 12 && !def->placed; i++) {
        Place way = place_yawed(place_facing(quarry->at, quarry->facing), TURN * (float)i / 12);
        LanePlace lane;
        if (!lane_place_near(stage, stepped(quarry->at, way.forward, -POLICE_START), &lane)) continue;
        def->placed = 1;
        def->position = stage_world_point(stage, lane.at);
        def->facing = stage_world_point(stage, way.forward);
    }
}

void chase_begin(Stage *stage) {
    Chase *chase = &((Visit *)stage->state)->chase;
    nfk_vehicle_def def = nfk_vehicle_defaults(stage->world, NFK_VEHICLE_CAR);
    def.name = "police";
    def.emergency = 1;
    def.acceleration = 4;
    def.braking = 6;
    const Figure *quarry = stage_figure(stage, visit_player(stage->state));
    if (quarry) place_police(stage, quarry, &def);
    chase->began = nfk_world_time(stage->world);
    if (nfk_vehicle_create(stage->world, &def, &chase->police) != NFK_OK)
        stage_say(stage, "The police cannot get here");
}

// The police follow the player into and out of vehicles.
static void follow_chase(Visit *visit, Stage *stage) {
    Chase *chase = &visit->chase;
    Subject player = visit_player(visit);
    const Figure *quarry = stage_figure(stage, player),
                 *police = stage_figure(stage, (Subject){.vehicle = chase->police});
    if ((!player.agent.id && !player.vehicle.id) || player.vehicle.id == chase->police.id) {
        if (player.vehicle.id == 0) nfk_vehicle_destroy(stage->world, chase->police);
        *chase = (Chase){0};
    } else if (player.agent.id != chase->quarry.agent.id || player.vehicle.id != chase->quarry.vehicle.id) {
        chase->quarry = player;
        if (player.agent.id) nfk_vehicle_pursue_agent(stage->world, chase->police, player.agent);
        if (player.vehicle.id) nfk_vehicle_pursue(stage->world, chase->police, player.vehicle);
    } else if (quarry && police && quarry->speed < 1 && police->speed < 1 &&
               glms_vec3_distance(quarry->at, police->at) < ARREST_REACH + quarry->length / 2) {
        if (!chase->has_caught)
            stage_say(stage, "The police caught you after %.0f s. Run for it!",
                      nfk_world_time(stage->world) - chase->began);
        chase->has_caught = true;
    } else if (chase->has_caught && quarry && police && glms_vec3_distance(quarry->at, police->at) > 2 * ARREST_REACH) {
        chase->has_caught = false;
        chase->began = nfk_world_time(stage->world);
    }
}

void rides_before_step(Stage *stage) {
    Visit *visit = stage->state;
    if (visit->ride.vehicle.id) follow_ride(visit, stage);
    if (visit->chase.police.id) follow_chase(visit, stage);
}
