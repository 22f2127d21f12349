// The stock look of agents and pedestrians.
#include "models/costume.h"
#include "models/figures.h"

#define COSTUME_DETAIL 8 // points a metre, below which a character is a pawn

static void pawn(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, 0, 0), V3(0, 1.3f, 0), 0.3f, 0.38f, 4, TINT);
    mesh_cone(mesh, V3(0, 1.3f, 0), V3(0, 1.85f, 0), 0.28f, 4, SKIN);
}

void draw_character(Draw *draw, const Figure *figure) {
    static const Colour clothes[] = {TEAL, ORANGE, VIOLET, PINK, GOLD, CREAM, GREEN, TERRACOTTA, SKY};

    Posture posture = posture_of(figure, figure->team ? team_colour(figure->team) : PICK(clothes, figure->seed));
    float size = glms_vec3_norm(posture.place.up);
    float detail = size * draw_detail(draw, raised(figure->at, size), 2 * size);
    if (detail >= COSTUME_DETAIL) {
        const Costume costumes[] = {townsman, townswoman, farmhand, townsman, townswoman};
        draw_costume(draw, &PICK(costumes, figure->seed + 1), posture);
    } else if (detail > 0) {
        draw_model(draw, pawn, place_pitched(posture.place, figure->fallen * TURN / 4), posture.colour);
    }
}
