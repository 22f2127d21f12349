// Road vehicles. Which body one gets depends on its length.
#include "models/figures.h"
#include "models/vehicles.h"

#define WINDOW 0x34485fffU
// Points a metre.
#define BODY_DETAIL 3
#define WHEEL_DETAIL 12

typedef struct {
    Model *body;
    float length, width; // at which it is made
    float axle;          // from the middle
    float wheel_radius;
} Chassis;

static void add_lamps(Mesh *mesh, float length, float width) {
    for (int side = -1; side <= 1; side += 2) {
        float z = (float)side * (width / 2 - 0.3f);
        mesh_box(mesh, V3(length / 2 - 0.04f, 0.66f, z), V3(0.12f, 0.16f, 0.36f), GLOWING(CREAM));
        mesh_box(mesh, V3(0.04f - length / 2, 0.7f, z), V3(0.12f, 0.14f, 0.36f), 0x8c2630ffU);
    }
    mesh_box(mesh, V3(0, 0.36f, 0), V3(length + 0.06f, 0.18f, width - 0.1f), CHARCOAL);
}

// A bonnet and a boot, and glass from `back` to `front` under a roof.
static void add_car(Mesh *mesh, float back, float front, float roof_back) {
    const vec2s side[] = {V2(-2.25f, 0.3f), V2(2.25f, 0.3f), V2(2.25f, 0.76f), V2(1.2f, 0.94f), V2(-2.2f, 0.96f)};
    mesh_extrude(mesh, side, COUNT_OF(side), -0.88f, 0.88f, TINT);
    float roof_front = front - 0.7f;
    vec3s roof = V3((roof_back + roof_front) / 2, 1.46f, 0);
    mesh_taper(mesh, V3((back + front) / 2, 0.93f, 0), V2(front - back, 1.68f), roof, V2(roof_front - roof_back, 1.4f),
               WINDOW);
    mesh_box(mesh, raised(roof, 0.02f), V3(roof_front - roof_back + 0.08f, 0.08f, 1.46f), TINT);
    mesh_taper(mesh, V3(-0.3f, 0.93f, 0), V2(0.14f, 1.72f), V3(-0.3f, 1.46f, 0), V2(0.12f, 1.44f), TINT);
    add_lamps(mesh, 4.5f, 1.8f);
}

static void saloon(Mesh *mesh) {
    add_car(mesh, -1.55f, 1.15f, -1.05f);
}

static void estate(Mesh *mesh) {
    add_car(mesh, -2.15f, 1.15f, -1.9f);
}

static void van(Mesh *mesh) {
    add_car(mesh, -0.4f, 1.5f, -0.4f);
    mesh_box(mesh, V3(-1.1f, 1.42f, 0), V3(2.26f, 1, 1.78f), CREAM);
}

static void bus(Mesh *mesh) {
    mesh_box(mesh, V3(0, 0.95f, 0), V3(12, 1.2f, 2.46f), TINT);
    mesh_box(mesh, V3(0, 2.05f, 0), V3(11.9f, 1, 2.38f), WINDOW);
    add_row(mesh, V3(-0.2f, 2.05f, 0), V3(0.2f, 1, 2.44f), 8, 1.62f, TINT);
    mesh_taper(mesh, V3(0, 2.55f, 0), V2(12, 2.46f), V3(0, 3, 0), V2(11.6f, 2.1f), CREAM);
    add_row(mesh, V3(-1, 3.1f, 0), V3(2, 0.2f, 1.3f), 2, 5, STEEL);
    add_lamps(mesh, 12, 2.5f);
}

static void distant_car(Mesh *mesh) {
    mesh_box(mesh, V3(0, 0.5f, 0), V3(1, 0.9f, 1), TINT);
    mesh_box(mesh, V3(-0.08f, 1.15f, 0), V3(0.5f, 0.5f, 0.85f), TINTED(STEEL));
}

// Of radius 1, with a spoke to show that it turns.
static void wheel(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, 0, -0.36f), V3(0, 0, 0.36f), 1, 1, 10, CHARCOAL);
    mesh_cylinder(mesh, V3(0, 0, -0.4f), V3(0, 0, 0.4f), 0.56f, 0.56f, 5, STEEL);
}

static void distant_axle(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, 0, -0.51f), V3(0, 0, 0.51f), 1, 1, 6, CHARCOAL);
}

static void lamp(Mesh *mesh) {
    mesh_box(mesh, V3(0, 0, 0), V3(0.16f, 0.2f, 0.4f), GLOWING_TINT);
}

static void draw_wheels(Draw *draw, const Figure *figure, const Chassis *chassis, float detail) {
    float radius = chassis->wheel_radius * figure->width / chassis->width;
    for (int end = -1; end <= 1; end += 2) {
        float x = (float)end * chassis->axle * figure->length / chassis->length;
        Place axle = place_moved(figure_place(figure), V3(x, radius, 0));
        if (detail < WHEEL_DETAIL) {
            draw_model(draw, distant_axle, place_stretched(axle, V3(radius, radius, figure->width)), WHITE);
            continue;
        }
        for (int side = -1; side <= 1; side += 2) {
            Place hub = place_moved(axle, V3(0, 0, (float)side * (figure->width / 2 - 0.25f * radius)));
            hub = place_pitched(place_yawed(hub, end > 0 ? -figure->steering : 0), -figure->travelled / radius);
            draw_model(draw, wheel, place_scaled(hub, radius), WHITE);
        }
    }
}

// The two lamps take turns as the car goes.
static void draw_siren(Draw *draw, const Figure *figure, Place place) {
    for (int side = -1; side <= 1; side += 2) {
        Place at = place_moved(place, V3(-0.2f, 1.65f, 0.3f * (float)side));
        Colour colour = side < 0 ? 0x2f6bffffU : 0xff3b30ffU;
        draw_model(draw, lamp, place_scaled(at, 1.5f), colour);
        if ((fmodf(figure->travelled, 6) < 3) == (side < 0)) draw_glow(draw, at.at, 1.6f, colour);
    }
}

static void draw_lights(Draw *draw, const Figure *figure, const Chassis *chassis, Place place) {
    if (figure->lights & NFK_LIGHT_SIREN) draw_siren(draw, figure, place);
    for (int side = -1; side <= 1; side += 2) {
        vec3s back = V3(-chassis->length / 2, 0.7f, (float)side * (chassis->width / 2 - 0.3f));
        if (figure->lights & NFK_LIGHT_BRAKE) draw_model(draw, lamp, place_moved(place, back), 0xff3b30ffU);
        if (!(figure->lights & (side < 0 ? NFK_LIGHT_LEFT : NFK_LIGHT_RIGHT))) continue;
        for (int end = -1; end <= 1; end += 2) {
            vec3s corner = V3((float)end * (chassis->length / 2 - 0.03f), 0.86f, back.z + (float)side * 0.14f);
            draw_model(draw, lamp, place_moved(place, corner), GOLD);
        }
    }
}

void draw_car(Draw *draw, const Figure *figure, float detail) {
    static const Colour paints[] = {RED, BLUE, CREAM, TEAL, ORANGE, STEEL, GOLD, VIOLET, WHITE, SLATE, GREEN};
    static const Chassis coach = {bus, 12, 2.5f, 3.7f, 0.5f};
    static const Chassis cars[] = {{saloon, 4.5f, 1.8f, 1.4f, 0.37f},
                                   {estate, 4.5f, 1.8f, 1.4f, 0.37f},
                                   {saloon, 4.5f, 1.8f, 1.4f, 0.37f},
                                   {van, 4.5f, 1.8f, 1.4f, 0.37f}};
    const Chassis *chassis = figure->length > 8                 ? &coach
                             : figure->lights & NFK_LIGHT_SIREN ? cars
                                                                : &PICK(cars, figure->seed + 1);
    Colour paint = chassis == &coach ? RED : PICK(paints, figure->seed);
    if (figure->lights & NFK_LIGHT_SIREN) paint = WHITE;
    if (detail < BODY_DETAIL) {
        Place box = place_stretched(figure_place(figure), V3(figure->length, figure->width / 1.8f, figure->width));
        draw_model(draw, distant_car, box, paint);
        return;
    }
    Place place = vehicle_place(figure, chassis->length, chassis->width);
    draw_model(draw, chassis->body, place, paint);
    draw_wheels(draw, figure, chassis, detail);
    draw_lights(draw, figure, chassis, place);
}
