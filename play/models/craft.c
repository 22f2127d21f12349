// Ships and planes.
#include "models/costume.h"
#include "models/vehicles.h"

#define PORTHOLE 0x34485fffU

// Ships are made 40 m by 10 m. The hull goes under the water, so that a heel shows no gap.
static void add_hull(Mesh *mesh, Colour colour) {
    const vec2s deck[] = {V2(20, 0),      V2(15, 3.4f), V2(8, 5),  V2(-17, 5),   V2(-20, 3.2f),
                          V2(-20, -3.2f), V2(-17, -5),  V2(8, -5), V2(15, -3.4f)};
    Place whole = mesh->place;
    mesh_prism(mesh, deck, COUNT_OF(deck), 0.9f, 3, colour);
    mesh->place = place_stretched(whole, V3(0.96f, 1, 0.92f));
    mesh_prism(mesh, deck, COUNT_OF(deck), -2.5f, 0.9f, 0x9c3a36ffU);
    mesh_floor(mesh, deck, COUNT_OF(deck), 3.06f, SAND);
    mesh->place = whole;
}

static void add_deckhouse(Mesh *mesh, vec3s centre, vec3s size, int windows) {
    mesh_box(mesh, centre, size, WHITE);
    add_row(mesh, raised(centre, 0.2f), V3(1.3f, 0.9f, size.z + 0.1f), windows, size.x / (float)windows, PORTHOLE);
    mesh_box(mesh, raised(centre, 0.2f), V3(size.x + 0.1f, 0.9f, size.z - 1.4f), PORTHOLE);
    mesh_box(mesh, raised(centre, size.y / 2), V3(size.x + 1, 0.2f, size.z + 0.7f), CREAM);
}

static void add_funnel(Mesh *mesh, vec3s base, Colour colour) {
    vec3s top = V3(base.x - 0.6f, base.y + 3.4f, 0);
    mesh_cylinder(mesh, base, top, 1.6f, 1.4f, 8, colour);
    mesh_cylinder(mesh, top, V3(top.x - 0.15f, top.y + 0.8f, 0), 1.45f, 1.4f, 8, CHARCOAL);
}

static void ferry(Mesh *mesh) {
    add_hull(mesh, 0x27477affU);
    add_deckhouse(mesh, V3(-3, 4.3f, 0), V3(26, 2.5f, 8), 10);
    add_deckhouse(mesh, V3(-2, 6.8f, 0), V3(19, 2.4f, 6.6f), 7);
    add_deckhouse(mesh, V3(4.5f, 9.1f, 0), V3(4.4f, 2.1f, 5.6f), 2);
    add_funnel(mesh, V3(-2, 8, 0), RED);
    add_funnel(mesh, V3(-7.5f, 8, 0), RED);
    mesh_cylinder(mesh, V3(14, 3, 0), V3(14, 10, 0), 0.2f, 0.1f, 4, WHITE);
}

static void tug(Mesh *mesh) {
    add_hull(mesh, CHARCOAL);
    add_deckhouse(mesh, V3(2, 4.3f, 0), V3(17, 2.5f, 6), 4);
    add_deckhouse(mesh, V3(6, 6.9f, 0), V3(7, 2.6f, 4.8f), 2);
    add_funnel(mesh, V3(-2.5f, 5.5f, 0), ORANGE);
    add_row(mesh, V3(-4, 2, 0), V3(2, 1.2f, 10.6f), 5, 5, ORANGE);
}

static void draw_wake(Draw *draw, const Figure *figure) {
    Place level = place_facing(raised(figure->at, GROUND_LIFT), figure->facing);
    float stern = -figure->length / 2, length = 5 * figure->speed, half = figure->width / 2;
    vec3s rim[] = {place_point(level, V3(stern, 0, -1.3f * half)), place_point(level, V3(stern - length, 0, -2 * half)),
                   place_point(level, V3(stern - length, 0, 2 * half)), place_point(level, V3(stern, 0, 1.3f * half))};
    draw_fan(draw, place_point(level, V3(stern + 1, 0, 0)), rim, COUNT_OF(rim),
             faded(WHITE, fminf(figure->speed / 5, 0.8f)), faded(WHITE, 0));
}

void draw_ship(Draw *draw, const Figure *figure) {
    draw_model(draw, figure->length < 25 ? tug : ferry, vehicle_place(figure, 40, 10), WHITE);
    draw_wake(draw, figure);
}

// Planes are made 30 m by 28 m, standing on their wheels.
static void add_fuselage(Mesh *mesh, float radius) {
    mesh_cylinder(mesh, V3(-5, 3.6f, 0), V3(10.5f, 3.6f, 0), radius, radius, 8, WHITE);
    mesh_cylinder(mesh, V3(-15, 4.4f, 0), V3(-4.8f, 3.6f, 0), 0.45f, radius, 8, WHITE);
    mesh_cylinder(mesh, V3(10.4f, 3.6f, 0), V3(14.2f, 3.4f, 0), radius, 0.8f, 8, TINT);
    const vec2s fin[] = {V2(-14.6f, 4.4f), V2(-9.5f, 4.6f), V2(-13.6f, 10), V2(-15.4f, 10)};
    mesh_extrude(mesh, fin, COUNT_OF(fin), -0.2f, 0.2f, TINT);
    mesh_cylinder(mesh, V3(10, 0.6f, -0.25f), V3(10, 0.6f, 0.25f), 0.6f, 0.6f, 8, CHARCOAL);
    mesh_box(mesh, V3(10, 1.5f, 0), V3(0.25f, 1.6f, 0.25f), STEEL);
}

static void add_tailplane_and_wheel(Mesh *mesh) {
    const vec2s tailplane[] = {V2(-11.2f, 0), V2(-13.4f, 5.2f), V2(-15, 5.2f), V2(-14.6f, 0)};
    mesh_prism(mesh, tailplane, COUNT_OF(tailplane), 4.3f, 4.6f, TINT);
    mesh_cylinder(mesh, V3(1.5f, 0.75f, 2.6f), V3(1.5f, 0.75f, 3.3f), 0.75f, 0.75f, 8, CHARCOAL);
    mesh_cylinder(mesh, V3(1.5f, 0.75f, 2.7f), V3(1.5f, 2.8f, 1.4f), 0.15f, 0.2f, 4, STEEL);
}

static void swept_wing(Mesh *mesh) {
    const vec2s wing[] = {V2(5, 0), V2(-3, 14), V2(-4.8f, 14), V2(-1.6f, 4), V2(-1.6f, 0)};
    mesh_prism(mesh, wing, COUNT_OF(wing), 2.7f, 3.1f, STEEL);
    mesh_cylinder(mesh, V3(0.8f, 1.8f, 5.4f), V3(4.4f, 1.8f, 5.4f), 0.7f, 1, 8, TINT);
    add_tailplane_and_wheel(mesh);
}

static void airliner(Mesh *mesh) {
    add_fuselage(mesh, 1.8f);
    add_row(mesh, V3(2.5f, 4, 0), V3(0.5f, 0.5f, 3.5f), 12, 1.2f, PORTHOLE);
    mesh_box(mesh, V3(11.4f, 4.5f, 0), V3(1.4f, 0.7f, 2), PORTHOLE);
    add_pair(mesh, swept_wing);
}

static void straight_wing(Mesh *mesh) {
    const vec2s wing[] = {V2(7, 0), V2(6.4f, 11.5f), V2(2, 11.5f), V2(0.6f, 0)};
    const vec2s tip[] = {V2(6.4f, 11.5f), V2(5.6f, 14), V2(3, 14), V2(2, 11.5f)};
    mesh_prism(mesh, wing, COUNT_OF(wing), 2.5f, 3, WHITE);
    mesh_prism(mesh, tip, COUNT_OF(tip), 2.5f, 3, TINT);
    add_tailplane_and_wheel(mesh);
}

static void light_plane(Mesh *mesh) {
    add_fuselage(mesh, 1.7f);
    mesh_sphere(mesh, V3(4, 4.9f, 0), V3(4.4f, 1.5f, 1.25f), 8, GLASS);
    mesh_box(mesh, V3(2.5f, 3.6f, 0), V3(15, 0.5f, 3.46f), TINT);
    add_pair(mesh, straight_wing);
}

static void propeller(Mesh *mesh) {
    mesh_box(mesh, V3(0, 0, 0), V3(0.2f, 5.6f, 0.5f), CHARCOAL);
    mesh_cone(mesh, V3(-0.2f, 0, 0), V3(1.2f, 0, 0), 0.6f, 6, STEEL);
}

void draw_plane(Draw *draw, const Figure *figure) {
    Place place = vehicle_place(figure, 30, 28);
    bool is_light = figure->length < 15;
    draw_model(draw, is_light ? light_plane : airliner, place, is_light ? RED : BLUE);
    if (is_light)
        draw_model(draw, propeller, place_rolled(place_moved(place, V3(14.4f, 3.4f, 0)), figure->travelled), WHITE);
}
