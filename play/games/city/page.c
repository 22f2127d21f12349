// City as a page: the camera that rides along with anything, and the player's panels.
#include <stdio.h>

#include "games/games.h"
#include "games/kit/agents.h"
#include "games/kit/hud.h"
#include "models/costume.h"
#include "rules.h"

#define RUSH_HOUR 70     // cars beyond the scene's own, so that there is always one in view
#define BUMP_SECONDS 0.6 // of sparks
#define WALKING_PITCH 0.62f
#define WALKING_DISTANCE 30.0f // metres
#define OVERVIEW ((View){V3(0, 0, -4), 0.22f, 0.62f, 105})

typedef struct {
    Visit visit;
    float heading;  // of whatever is followed, in the last frame
    bool is_riding; // the camera turns with it
    bool was_aboard;
    vec3s pointer; // the ground under the mouse
} City;

static float heading_of(const Figure *figure) {
    return atan2f(-figure->facing.x, -figure->facing.z);
}

// `angle` is how far round from behind it the camera sits.
static void ride_with(Stage *stage, const Figure *figure, float angle, float pitch, float distance) {
    City *city = stage->state;
    stage->followed = (Subject){figure->agent, figure->vehicle};
    stage->camera.wanted =
        (View){figure->at, camera_yaw_behind(&stage->camera, figure->facing) + angle, pitch, distance};
    city->heading = heading_of(figure);
    city->is_riding = true;
}

// The next of that type after the one that is followed, so that asking again goes through them all.
static void follow_next(Stage *stage, uint32_t type) {
    const Figure *first = NULL, *next = NULL, *followed = stage_figure(stage, stage->followed);
    FOR_EACH(const Figure, figure, stage->figures) {
        if (!figure->vehicle.id || figure->type != type || figure->wagon) continue;
        if (!first) first = figure;
        if (!next && followed && figure > followed) next = figure;
    }
    if (!first) return;
    if (!next) next = first;
    visit_watch(stage);
    // A car is seen from over its street, where no house is in the way; the rest, with the town behind them.
    static const vec2s angles[] = {[NFK_VEHICLE_CAR] = {{0.16f, 0.36f}},
                                   [NFK_VEHICLE_TRAIN] = {{-2.3f, 0.36f}},
                                   [NFK_VEHICLE_SHIP] = {{1.1f, 0.2f}},
                                   [NFK_VEHICLE_PLANE] = {{-0.9f, 0.3f}}};
    ride_with(stage, next, angles[type].x, angles[type].y, 12 + 2.2f * next->length);
}

static void open_page(Stage *stage) {
    for (int i = 0; i < RUSH_HOUR; i++) nfk_vehicle_create(stage->world, NULL, NULL);
    rides_open(stage);
    camera_jump(&stage->camera, OVERVIEW);
}

static void take_input(Stage *stage, Input *input) {
    City *city = stage->state;
    Visit *visit = &city->visit;
    bool takes_fare = is_aboard(visit) && visit->ride.is_taxi;
    if (camera_ground(&stage->camera, input->mouse, 0, &city->pointer) && (visit->tool || takes_fare) &&
        input_take_click(input, MOUSE_LEFT)) {
        if (visit->tool == TOOL_BARRICADE) works_toggle_barricade(stage, city->pointer);
        if (visit->tool == TOOL_ROAD) works_mark_road(stage, city->pointer);
        if (visit->tool == TOOL_NONE) ride_send_taxi(stage, city->pointer);
        stage_refresh(stage);
    }
    if (is_aboard(visit) || !stage_figure(stage, visit_player(visit))) return;
    visit->pedals = input_arrows(input);
    hero_listen(&visit->walker, stage, input, true);
}

static void aim_camera(Stage *stage, float seconds) {
    (void)seconds;
    City *city = stage->state;
    stage->steers = city->visit.car.id || city->visit.walker.agent.id;
    stage->holds_camera = stage->steers || is_aboard(&city->visit);
    if (stage->holds_camera) stage->followed = visit_player(&city->visit);
    const Figure *figure = stage_figure(stage, stage->followed);
    if (figure && city->was_aboard != is_aboard(&city->visit)) {
        city->was_aboard = !city->was_aboard;
        stage->camera.wanted.pitch = city->was_aboard ? 0.9f : WALKING_PITCH;
        stage->camera.wanted.distance = !city->was_aboard ? WALKING_DISTANCE : city->visit.ride.is_taxi ? 220 : 60;
    }
    city->is_riding &= figure && !figure_walks(figure);
    if (!city->is_riding) return;
    stage->camera.wanted.yaw += remainderf(heading_of(figure) - city->heading, TURN);
    city->heading = heading_of(figure);
}

static bool draw_figure(Stage *stage, Draw *draw, const Figure *figure) {
    const Visit *visit = stage->state;
    if (!figure->agent.id || figure->agent.id != visit->walker.agent.id) return false;
    draw_costume(draw, &townsman, posture_of(figure, RED));
    return true;
}

static void bus_stop(Mesh *mesh) {
    mesh_box(mesh, V3(0, 1.4f, 0), V3(0.1f, 2.8f, 0.1f), STEEL);
    mesh_box(mesh, V3(0, 2.9f, 0), V3(0.8f, 0.7f, 0.8f), RED);
}

static void draw_plans(Stage *stage, Draw *draw) {
    const City *city = stage->state;
    const Visit *visit = &city->visit;
    for (int i = 0; i < BUS_STOP_COUNT; i++) draw_model(draw, bus_stop, place_at(bus_stops[i]), WHITE);
    float size = fmaxf(stage->camera.shown.distance / 60, 1.2f);
    const Figure *ride = stage_figure(stage, (Subject){.vehicle = visit->ride.vehicle});
    if (ride) draw_ring(draw, raised(ride->at, 0.15f), ride->length / 2 + size, size / 5, 1, GOLD);
    if (visit->ride.is_taxi && visit->ride.stage == RIDE_ALIGHTING)
        draw_ring(draw, raised(visit->ride.goal, 0.3f), size, size / 4, 1, GOLD);
    if (nfk_roads_are_changing(stage->world))
        draw_line(draw, raised(visit->new_road[0], 0.3f), raised(visit->new_road[1], 0.3f), 5, GOLD);
    if (visit->tool == TOOL_NONE) return;
    vec3s end = raised(visit->tool == TOOL_ROAD ? works_snap(stage, city->pointer) : city->pointer, 0.3f);
    draw_ring(draw, end, size, size / 4, 1, ORANGE);
    if (visit->has_road_start) draw_line(draw, raised(visit->road_start, 0.3f), end, 5, ORANGE);
}

static void draw_page(Stage *stage, Draw *draw) {
    const Visit *visit = stage->state;
    draw_plans(stage, draw);
    hero_draw_marks(&visit->walker, stage, draw, GOLD);
    const Figure *car = stage_figure(stage, (Subject){.vehicle = visit->car});
    if (!car) return;
    draw_ring(draw, raised(car->at, 0.15f), car->length / 2 + 0.8f, 0.14f, 1, GOLD);
    if (visit->walker.has_goal) draw_ring(draw, raised(visit->walker.goal, 0.3f), 1.2f, 0.25f, 1, GOLD);
    float age = (float)((stage->time - visit->bump_time) / BUMP_SECONDS);
    if (age >= 0 && age < 1) draw_burst(draw, raised(car->at, 1), car->length, age, (uint32_t)visit->bumps, GOLD);
}

static void show_those_held_up(const Stage *stage, Ui *ui) {
    FOR_EACH(const Figure, figure, stage->figures) {
        vec2s at;
        if (figure->speed > 3 || !visit_holds_up(stage, figure->vehicle)) continue;
        if (camera_project(&stage->camera, raised(figure->at, 2.6f), &at)) ui_tag(ui, at, ORANGE, INK, "Beep!");
    }
}

static const char *doing(const Stage *stage, const Figure *figure) {
    static const char *const reasons[] = {
        [NFK_WAIT_FOLLOWING] = "Keeping its distance",
        [NFK_WAIT_SIGNAL] = "Stopping for a signal",
        [NFK_WAIT_GIVING_WAY] = "Giving way",
        [NFK_WAIT_STOP_SIGN] = "Stopping at a sign",
        [NFK_WAIT_NO_ROOM] = "Keeping a junction clear",
        [NFK_WAIT_PEDESTRIAN] = "Letting people cross",
        [NFK_WAIT_TRAIN] = "Waiting for a train",
        [NFK_WAIT_OBSTACLE] = "Something is in the way",
        [NFK_WAIT_WRONG_LANE] = "Changing lane",
        [NFK_WAIT_TERMINUS] = "Bound for its terminus",
        [NFK_WAIT_NO_ROUTE] = "It can find no way",
        [NFK_WAIT_CHECKPOINT] = "At its stop",
        [NFK_WAIT_PARKED] = "Parked",
        [NFK_WAIT_MAKING_WAY] = "Making way for a siren",
        [NFK_WAIT_TURNING] = "Turning round",
    };
    nfk_vehicle_info info = {0};
    nfk_vehicle_get_info(stage->world, figure->vehicle, &info, sizeof info);
    return info.wait < COUNT_OF(reasons) && reasons[info.wait] ? reasons[info.wait] : "On its way";
}

static void show_dashboard(const Stage *stage, Ui *ui, Rect area, const Figure *figure) {
    const Visit *visit = stage->state;
    Rect card = hud_card(ui, area, 210, HUD_ROW + 26, 0, 0), row = hud_row(&card);
    ui_text(ui, row, (Style){.size = 26, .heading = true, .align = ALIGN_RIGHT}, "%.0f km/h",
            3.6f * fabsf(figure->speed));
    ui_text(ui, cut_left(&row, 90), (Style){.colour = ACCENT}, "%s",
            stage->steers ? "You" : nfk_vehicle_name(stage->world, figure->vehicle));
    Style small = {.size = 14, .colour = FAINT};
    int held_up = visit_held_up(stage);
    if (stage->steers) {
        ui_text(ui, card, small, "%d waiting for you, %d bump%s", held_up, visit->bumps, plural(visit->bumps));
    } else if (figure->type == NFK_VEHICLE_SHIP || figure->type == NFK_VEHICLE_PLANE) {
        ui_text(ui, card, small, figure->type == NFK_VEHICLE_SHIP ? "Heeling %.0f°" : "Banking %.0f°",
                glm_deg(fabsf(figure->roll)));
    } else {
        ui_text(ui, card, small, "%s", doing(stage, figure));
    }
}

static void start_walking(Stage *stage) {
    visit_walk(stage, stage->camera.shown.target);
    stage_refresh(stage);
    stage->camera.wanted.pitch = WALKING_PITCH;
    stage->camera.wanted.distance = WALKING_DISTANCE;
}

static void start_driving(Stage *stage) {
    const Figure *selected = stage_figure(stage, stage->selected);
    visit_drive(stage, selected ? selected->at : stage->camera.shown.target);
    const Figure *car = stage_figure(stage, visit_player(stage->state));
    if (car) ride_with(stage, car, 0, 0.3f, 12 + 2 * car->length);
    stage->selected = (Subject){0};
}

static const char *advice(const Stage *stage) {
    const Visit *visit = stage->state;
    const Ride *ride = &visit->ride;
    bool awaits_road = nfk_roads_are_changing(stage->world) && !ride->vehicle.id && !visit->has_road_start;
    if (awaits_road && visit->tool != TOOL_BARRICADE) return "The new road opens when the traffic has cleared";
    if (visit->tool == TOOL_BARRICADE) return "Click a street to put up a barricade, or one to take it away";
    if (visit->tool == TOOL_ROAD)
        return visit->has_road_start ? "Click where the road ends" : "Click where the road starts";
    if (!ride->vehicle.id) return NULL;
    if (ride->stage == RIDE_WAITING) return ride->is_taxi ? "Your taxi is on its way" : "Wait here for the bus";
    if (ride->stage == RIDE_ABOARD) return ride->is_taxi ? "Click where you want to go" : "Press Bus to get off";
    return ride->is_taxi ? NULL : "You get off at the next stop";
}

static void tag_vehicle(const Stage *stage, Ui *ui, nfk_vehicle vehicle, Colour colour, const char *label) {
    const Figure *figure = stage_figure(stage, (Subject){.vehicle = vehicle});
    vec2s at;
    if (figure && camera_project(&stage->camera, raised(figure->at, figure->height + 1.5f), &at))
        ui_tag(ui, at, colour, INK, label);
}

static void order_ride(Stage *stage, bool is_taxi) {
    Visit *visit = stage->state;
    visit->tool = TOOL_NONE;
    if (visit->ride.vehicle.id && visit->ride.is_taxi == is_taxi) {
        if (is_aboard(visit)) visit->ride.stage = RIDE_ALIGHTING;
        if (!is_aboard(visit)) ride_end(stage);
        return;
    }
    if (!visit->walker.agent.id) start_walking(stage);
    (is_taxi ? ride_hail_taxi : ride_catch_bus)(stage);
    stage_refresh(stage);
}

static void show_pastimes(Stage *stage, Ui *ui, Rect area) {
    enum { TAXI, BUS, POLICE, BARRICADE, ROAD };
    Visit *visit = stage->state;
    Choice choices[] = {{"Taxi", 'X', 0}, {"Bus", 'U', 0}, {"Police", 'J', 0}, {"Barricade", 'N', 0}, {"Road", 'M', 0}};
    if (visit->ride.vehicle.id) choices[visit->ride.is_taxi ? TAXI : BUS].look = BUTTON_LIT;
    if (visit->chase.police.id) choices[POLICE].look = BUTTON_LIT;
    if (visit->tool) choices[visit->tool == TOOL_ROAD ? ROAD : BARRICADE].look = BUTTON_LIT;
    if (advice(stage)) hud_banner(ui, area, GOLD, advice(stage));
    if (!is_aboard(visit)) tag_vehicle(stage, ui, visit->ride.vehicle, GOLD, visit->ride.is_taxi ? "Taxi" : "Bus");
    tag_vehicle(stage, ui, visit->chase.police, WHITE, "Police");

    cut_bottom(&area, HUD_ROW + 12);
    int chosen = hud_choices(ui, area, choices, COUNT_OF(choices));
    if (chosen == TAXI || chosen == BUS) order_ride(stage, chosen == TAXI);
    if (chosen == POLICE) {
        if (!visit->chase.police.id && !stage_figure(stage, visit_player(visit))) start_driving(stage);
        (visit->chase.police.id ? chase_end : chase_begin)(stage);
    }
    if (chosen != BARRICADE && chosen != ROAD) return;
    CityTool tool = chosen == ROAD ? TOOL_ROAD : TOOL_BARRICADE;
    visit->tool = visit->tool == tool ? TOOL_NONE : tool;
    visit->has_road_start = false;
}

static void show_hud(Stage *stage, Ui *ui, Rect area) {
    const Visit *visit = stage->state;
    const Figure *followed = stage_figure(stage, stage->followed);
    if (stage->steers) show_those_held_up(stage, ui);
    if (followed) show_dashboard(stage, ui, area, followed);
    show_pastimes(stage, ui, area);

    enum { WATCH, CAR, TRAIN, SHIP, PLANE, WALK, DRIVE };
    static const uint32_t types[] = {
        [CAR] = NFK_VEHICLE_CAR, [TRAIN] = NFK_VEHICLE_TRAIN, [SHIP] = NFK_VEHICLE_SHIP, [PLANE] = NFK_VEHICLE_PLANE};
    Choice choices[] = {{"Watch", 'O', 0}, {"Car", 'C', 0},  {"Train", 'L', 0}, {"Ship", 'B', 0},
                        {"Plane", 'F', 0}, {"Walk", 'K', 0}, {"Drive", 'V', 0}};
    int lit = visit->car.id ? DRIVE : WATCH;
    for (int i = CAR; i <= PLANE && followed && !stage->steers; i++) lit = followed->type == types[i] ? i : lit;
    if (!is_aboard(visit)) choices[visit->walker.agent.id ? WALK : lit].look = BUTTON_LIT;

    int chosen = hud_choices(ui, area, choices, COUNT_OF(choices));
    if (chosen == WALK) start_walking(stage);
    if (chosen == DRIVE) start_driving(stage);
    if (chosen >= CAR && chosen <= PLANE) follow_next(stage, types[chosen]);
    if (chosen != WATCH) return;
    visit_watch(stage);
    stage->followed = (Subject){0};
    stage->camera.wanted = OVERVIEW;
    stage->camera.wanted.yaw = stage->camera.shown.yaw;
}

static void report(const Stage *stage, Report *report) {
    const Visit *visit = stage->state;
    const Figure *followed = stage_figure(stage, stage->followed);
    hero_report(&visit->walker, stage, report, V3(1, 0, 0));
    report_value(report, "riding", "%s",
                 followed && followed->vehicle.id ? nfk_vehicle_type_name(followed->type) : "nothing");
    report_value(report, "pastime", "%s", visit->chase.police.id ? "chase" : visit->ride.vehicle.id ? "ride" : "none");
    report_value(report, "car speed", "%.2f", visit->car.id ? visit->speed : 0);
}

const Page city_page = {
    .name = "city",
    .title = "City",
    .blurb = "Ride along with the traffic, or get in its way.",
    .rules = "Nothing here is scripted: cars find their own routes, obey signals, give way, and stop for people and "
             "for the train.\n\n"
             "Ride along with a car, the train, a ship or the plane; press again for the next one. Click anything to "
             "see why it waits.\n\n"
             "Walk into the street, or take the wheel of the nearest car, and see how the traffic copes.\n\n"
             "Hail a taxi, ride the bus, or set the police on yourself. Put up barricades, and draw roads. There is "
             "nothing to win.",
    .keys = {{"W A S D", "Walk or drive"}, {"Click", "Go there"}, {"Shift", "Sprint"}},
    .scene = "city",
    .state_size = sizeof(City),
    .open = open_page,
    .input = take_input,
    .before_step = visit_before_step,
    .frame = aim_camera,
    .draw = draw_page,
    .draw_figure = draw_figure,
    .hud = show_hud,
    .report = report,
};
