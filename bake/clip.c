#include "clip.h"

#include <string.h>

void nf_bake_start_piece(Piece *piece, const Triangle *triangle) {
    memcpy(piece->corners, triangle->corners, sizeof triangle->corners);
    piece->count = 3;
}

static double along(nfk_vec3 point, Axis axis) {
    return axis == AXIS_X ? point.x : point.z;
}

// Keeps what lies on one side of a line: above it if `side` is 1, below if it is -1.
static void cut(const Piece *whole, Axis axis, double line, double side, Piece *kept) {
    kept->count = 0;
    for (int i = 0; i < whole->count; i++) {
        nfk_vec3 a = whole->corners[i];
        nfk_vec3 b = whole->corners[(i + 1) % whole->count];
        double a_inside = side * (along(a, axis) - line);
        double b_inside = side * (along(b, axis) - line);
        if (a_inside >= 0) kept->corners[kept->count++] = a;
        if (a_inside * b_inside >= 0) continue;
        double t = a_inside / (a_inside - b_inside);
        kept->corners[kept->count++] = (nfk_vec3){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z)};
    }
}

void nf_bake_clip_piece(Piece *piece, Axis axis, double least, double most) {
    Piece half;
    cut(piece, axis, least, 1, &half);
    cut(&half, axis, most, -1, piece);
}
