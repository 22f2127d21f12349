#include "models/vehicles.h"

#include "models/figures.h"

Place vehicle_place(const Figure *figure, float length, float width) {
    float across = figure->width / width;
    return place_stretched(figure_place(figure), V3(figure->length / length, across, across));
}

void add_row(Mesh *mesh, vec3s centre, vec3s size, int count, float spacing, Colour colour) {
    for (int i = 0; i < count; i++) {
        mesh_box(mesh, stepped(centre, V3(1, 0, 0), spacing * ((float)i - (float)(count - 1) / 2)), size, colour);
    }
}

void draw_vehicle(Draw *draw, const Figure *figure) {
    float detail = draw_detail(draw, figure->at, fmaxf(figure->length, figure->width));
    if (detail == 0) return;
    switch (figure->type) {
    case NFK_VEHICLE_TRAIN: draw_rolling_stock(draw, figure); break;
    case NFK_VEHICLE_SHIP: draw_ship(draw, figure); break;
    case NFK_VEHICLE_PLANE: draw_plane(draw, figure); break;
    default: draw_car(draw, figure, detail); break;
    }
}
