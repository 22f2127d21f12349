// A steam locomotive and its wagons. All are made 18 m by 3 m.
#include "models/figures.h"
#include "models/vehicles.h"

#define LIVERY 0x2c7a5bffU

static void add_axle(Mesh *mesh, float x, float radius, Colour colour) {
    mesh_cylinder(mesh, V3(x, radius, -1.2f), V3(x, radius, 1.2f), radius, radius, 10, colour);
}

static void add_underframe(Mesh *mesh) {
    mesh_box(mesh, V3(0, 1.1f, 0), V3(18, 0.3f, 2.7f), CHARCOAL);
    mesh_box(mesh, V3(0, 1, 0), V3(19.2f, 0.2f, 0.4f), CHARCOAL); // couplings
    static const float axles[] = {-7, -5.4f, 5.4f, 7};
    for (uint32_t i = 0; i < COUNT_OF(axles); i++) add_axle(mesh, axles[i], 0.5f, SLATE);
}

static void add_boiler(Mesh *mesh) {
    mesh_cylinder(mesh, V3(-0.5f, 2.7f, 0), V3(6.2f, 2.7f, 0), 1.2f, 1.2f, 10, LIVERY);
    mesh_cylinder(mesh, V3(6.2f, 2.7f, 0), V3(7.9f, 2.7f, 0), 1.25f, 1.2f, 10, CHARCOAL);
    for (int band = 0; band < 3; band++) {
        float x = 1.2f + 2.4f * (float)band;
        mesh_cylinder(mesh, V3(x, 2.7f, 0), V3(x + 0.2f, 2.7f, 0), 1.26f, 1.26f, 10, GOLD);
    }
    mesh_cylinder(mesh, V3(7, 3.7f, 0), V3(7, 5.1f, 0), 0.35f, 0.62f, 8, CHARCOAL);
    mesh_sphere(mesh, V3(2.6f, 3.9f, 0), V3(0.6f, 0.7f, 0.6f), 7, GOLD);
    mesh_cylinder(mesh, V3(7.9f, 2.9f, 0), V3(8.2f, 2.9f, 0), 0.3f, 0.36f, 8, GLOWING(CREAM));
}

static void locomotive(Mesh *mesh) {
    mesh_box(mesh, V3(-0.4f, 1.5f, 0), V3(17.2f, 0.25f, 2.2f), CHARCOAL);
    add_boiler(mesh);
    mesh_taper(mesh, V3(8.3f, 0.25f, 0), V2(1.5f, 2.8f), V3(7.9f, 1.6f, 0), V2(0.6f, 2.6f), RED); // the cowcatcher
    // The cab.
    mesh_box(mesh, V3(-2, 2.9f, 0), V3(3, 2.7f, 2.9f), LIVERY);
    mesh_box(mesh, V3(-2, 3.5f, 0), V3(1.7f, 0.9f, 2.96f), GLASS);
    mesh_taper(mesh, V3(-2.2f, 4.25f, 0), V2(3.8f, 3.1f), V3(-2.2f, 4.6f, 0), V2(3.8f, 1.6f), CHARCOAL);
    // The tender.
    mesh_box(mesh, V3(-6.6f, 2.3f, 0), V3(4.7f, 2, 2.9f), LIVERY);
    mesh_taper(mesh, V3(-6.6f, 3.3f, 0), V2(4.2f, 2.5f), V3(-6.2f, 4, 0), V2(1.6f, 0.8f), CHARCOAL);
    for (int i = 0; i < 3; i++) add_axle(mesh, -0.8f + 2.2f * (float)i, 1, RED);
    mesh_box(mesh, V3(1.4f, 0.8f, 0), V3(4.8f, 0.16f, 2.56f), STEEL);
    add_axle(mesh, 6.3f, 0.55f, RED);
    add_axle(mesh, -5.3f, 0.55f, RED);
    add_axle(mesh, -7.9f, 0.55f, RED);
}

static void carriage(Mesh *mesh) {
    add_underframe(mesh);
    mesh_box(mesh, V3(0, 1.8f, 0), V3(17.8f, 1.1f, 2.9f), 0xa8403cffU);
    mesh_box(mesh, V3(0, 3, 0), V3(17.8f, 1.3f, 2.9f), CREAM);
    add_row(mesh, V3(0, 2.95f, 0), V3(1.2f, 0.8f, 2.96f), 9, 1.85f, 0x34485fffU);
    mesh_taper(mesh, V3(0, 3.65f, 0), V2(18, 3), V3(0, 4.15f, 0), V2(17.6f, 1.5f), SLATE);
}

static void container_wagon(Mesh *mesh) {
    add_underframe(mesh);
    add_row(mesh, V3(0, 2.5f, 0), V3(8.4f, 2.5f, 2.6f), 2, 8.8f, TINT);
    add_row(mesh, V3(0, 2.5f, 0), V3(0.2f, 2.56f, 2.7f), 10, 1.8f, TINTED(STONE));
}

static void tank_wagon(Mesh *mesh) {
    add_underframe(mesh);
    mesh_cylinder(mesh, V3(-8.2f, 2.6f, 0), V3(8.2f, 2.6f, 0), 1.4f, 1.4f, 10, STEEL);
    mesh_cylinder(mesh, V3(-1.2f, 2.6f, 0), V3(1.2f, 2.6f, 0), 1.45f, 1.45f, 10, TINT);
    mesh_cylinder(mesh, V3(0, 3.8f, 0), V3(0, 4.35f, 0), 0.55f, 0.55f, 8, CHARCOAL);
}

// The puffs rise and thin out by the distance run, so they hang still while the train does.
static void draw_steam(Draw *draw, const Figure *figure, Place place) {
    enum { PUFFS = 9 };
    float drift = fminf(figure->speed, 12);
    for (int i = 0; i < PUFFS; i++) {
        float age = ((float)i + fmodf(fabsf(figure->travelled) / 3, 1)) / PUFFS;
        vec3s at = place_point(place, V3(7 - 2 * drift * age, 5.3f + 4.5f * sqrtf(age), 0));
        draw_puff(draw, at, 1.3f + 3 * age, faded(WHITE, 1 - age));
    }
}

void draw_rolling_stock(Draw *draw, const Figure *figure) {
    static const Colour paints[] = {ORANGE, BLUE, TEAL, TERRACOTTA};
    Place place = vehicle_place(figure, 18, 3);
    Model *freight = figure->wagon % 2 ? container_wagon : tank_wagon;
    Model *wagon = figure->length >= 18 ? carriage : freight;
    draw_model(draw, figure->wagon ? wagon : locomotive, place, PICK(paints, figure->seed + figure->wagon));
    if (!figure->wagon) draw_steam(draw, figure, place);
}
