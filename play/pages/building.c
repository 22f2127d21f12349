#include "pages/building.h"

#include "pages/mishaps.h"

#define TOP_STOREY 4
#define NEARLY 0.1f // metres: positions within this are the same

static const vec3s WAYS[] = {{{1, 0, 0}}, {{0, 0, 1}}, {{-1, 0, 0}}, {{0, 0, -1}}};

// Which of the four ways is nearest to that from one point to another.
static uint32_t way_between(vec3s from, vec3s to) {
    vec3s offset = glms_vec3_sub(to, from);
    if (fabsf(offset.x) >= fabsf(offset.z)) return offset.x >= 0 ? 0 : 2;
    return offset.z >= 0 ? 1 : 3;
}

// The middle of the square that holds a point, on the storey that the point stands in.
static vec3s square_at(vec3s point) {
    return V3(PIECE_SIDE * (floorf(point.x / PIECE_SIDE) + 0.5f), STOREY * floorf((point.y + NEARLY) / STOREY),
              PIECE_SIDE * (floorf(point.z / PIECE_SIDE) + 0.5f));
}

// A ramp or a floor carries on from the top of a ramp, a floor from the nearest side of a floor, and a wall from the
// top of a wall. Anything else stands on the square under the mouse, or covers it.
static Piece first_piece(const Stage *stage, const Editor *editor, vec2s mouse) {
    PieceKind kind = (PieceKind)(editor->tool - TOOL_RAMP);
    Piece under;
    vec3s point = editor->ground;
    bool is_on_piece = piece_under(stage, mouse, &under, &point);
    if (is_on_piece && under.kind == PIECE_RAMP && kind != PIECE_WALL)
        return (Piece){kind, raised(stepped(under.at, under.facing, PIECE_SIDE), STOREY), .facing = under.facing};
    if (is_on_piece && under.kind == PIECE_WALL && kind == PIECE_WALL)
        return (Piece){kind, raised(under.at, STOREY), .facing = under.facing};
    bool is_on_floor = is_on_piece && under.kind == PIECE_FLOOR;
    vec3s square = is_on_floor ? under.at : square_at(point), side = WAYS[way_between(square, point)];
    if (kind == PIECE_RAMP) return (Piece){kind, square, .facing = WAYS[editor->ramp_way]};
    if (kind == PIECE_WALL) return (Piece){kind, stepped(square, side, PIECE_SIDE / 2), .facing = right_hand(side)};
    return (Piece){kind, is_on_floor ? stepped(square, side, PIECE_SIDE) : raised(square, STOREY), .facing = WAYS[0]};
}

// A stroke turns a ramp its way, and lays floors or walls in a row. It is measured at the height where it began.
static void follow_stroke(const Stage *stage, Editor *editor, vec2s mouse) {
    vec3s end;
    if (!editor->has_moved || !camera_ground(&stage->camera, mouse, editor->start.y, &end)) return;
    Piece *first = &editor->plan[0];
    uint32_t way = way_between(editor->start, end);
    if (first->kind == PIECE_RAMP) {
        editor->ramp_way = way;
        first->facing = WAYS[way];
        return;
    }
    vec3s along = first->kind == PIECE_WALL ? first->facing : WAYS[way];
    float length = glms_vec3_dot(glms_vec3_sub(end, editor->start), along);
    editor->plan_count = 1 + (uint32_t)fminf(roundf(fabsf(length) / PIECE_SIDE), LONGEST_ROW - 1);
    for (uint32_t i = 1; i < editor->plan_count; i++) {
        editor->plan[i] = *first;
        editor->plan[i].at = stepped(first->at, along, copysignf(PIECE_SIDE * (float)i, length));
    }
}

void building_aim(Stage *stage, Editor *editor, Input *input) {
    if (editor->is_stroking) {
        follow_stroke(stage, editor, input->mouse);
        return;
    }
    if (input_take_key(input, TURN_KEY)) editor->ramp_way = (editor->ramp_way + 1) % COUNT_OF(WAYS);
    editor->plan_count = editor->has_ground ? 1 : 0;
    if (editor->has_ground) editor->plan[0] = first_piece(stage, editor, input->mouse);
}

static bool is_same_place(vec3s a, vec3s b) {
    return glms_vec3_distance(a, b) < NEARLY;
}

static bool covers(Piece floor, Piece ramp) {
    return floor.kind == PIECE_FLOOR && ramp.kind == PIECE_RAMP && is_same_place(floor.at, raised(ramp.at, STOREY));
}

// Ramps and floors have posts. A wall needs the ground, the side of a ramp or a floor, or another wall under it.
static bool is_held_up(Piece piece, const Pieces *standing) {
    if (piece.kind != PIECE_WALL || piece.at.y < NEARLY) return true;
    FOR_EACH(const Piece, other, *standing) {
        bool holds = other->kind == PIECE_WALL ? is_same_place(raised(other->at, STOREY), piece.at)
                                               : glms_vec3_distance(other->at, piece.at) < PIECE_SIDE / 2 + NEARLY;
        if (holds) return true;
    }
    return false;
}

// Why a piece cannot be built, or null.
static const char *objection_to(const Stage *stage, Piece piece) {
    Bounds level = stage->bounds;
    if (piece.at.x < level.low.x || piece.at.x > level.high.x || piece.at.z < level.low.z || piece.at.z > level.high.z)
        return "it is outside the garden";
    if (piece.at.y > TOP_STOREY * STOREY + NEARLY) return "it is too high";
    Pieces standing = {0};
    pieces_read(stage, &standing);
    const char *objection = is_held_up(piece, &standing) ? NULL : "nothing would hold it up";
    FOR_EACH(const Piece, other, standing) {
        if (other->kind == piece.kind && is_same_place(other->at, piece.at)) objection = "one stands there already";
        if (covers(piece, *other) || covers(*other, piece)) objection = "a floor would shut off a ramp";
    }
    LIST_FREE(&standing);
    return objection;
}

static void draw_ghost(Draw *draw, Piece piece, Colour colour) {
    Mesh mesh = mesh_empty();
    mesh_piece(&mesh, piece);
    const MeshVertex *all = mesh.vertices.items;
    for (const uint32_t *index = mesh.indices.items; index < mesh.indices.items + mesh.indices.count; index += 3) {
        draw_triangle(draw, all[index[0]].at, all[index[1]].at, all[index[2]].at,
                      faded(colour, all[index[0]].normal[1] > 0 ? 0.5f : 0.08f));
    }
    mesh_free(&mesh);
    if (piece.kind != PIECE_RAMP) return;
    Place place = place_facing(raised(piece.at, GROUND_LIFT), piece.facing);
    float rise = STOREY / PIECE_SIDE;
    draw_triangle(draw, place_point(place, V3(1, STOREY / 2 + rise, 0)),
                  place_point(place, V3(-1, STOREY / 2 - rise, -1)), place_point(place, V3(-1, STOREY / 2 - rise, 1)),
                  WHITE);
}

void building_draw(const Stage *stage, const Editor *editor, Draw *draw) {
    for (uint32_t i = 0; i < editor->plan_count; i++)
        draw_ghost(draw, editor->plan[i], objection_to(stage, editor->plan[i]) ? RED : BLUE);
}

void build_plan(Stage *stage, Editor *editor, vec2s mouse) {
    (void)mouse;
    for (uint32_t i = 0; i < editor->plan_count; i++) {
        const char *objection = objection_to(stage, editor->plan[i]);
        nfk_status status = objection ? NFK_OK : piece_build(stage, editor->plan[i]);
        if (status != NFK_OK) objection = refusal_in_words(status);
        if (objection) stage_say(stage, "Not there: %s", objection);
    }
    editor->plan_count = 0;
}

// False if there was none.
static bool topple_a_wall(Stage *stage) {
    Pieces standing = {0};
    pieces_read(stage, &standing);
    nfk_part loose = {0};
    FOR_EACH(const Piece, piece, standing) {
        if (!is_held_up(*piece, &standing)) loose = piece->part;
    }
    LIST_FREE(&standing);
    return loose.id && nfk_part_destroy(stage->world, loose) == NFK_OK;
}

bool knock_down(Stage *stage, Editor *editor, vec2s mouse) {
    (void)editor;
    Piece piece;
    vec3s point;
    if (!piece_under(stage, mouse, &piece, &point) || nfk_part_destroy(stage->world, piece.part) != NFK_OK)
        return false;
    while (topple_a_wall(stage)) continue;
    mishaps_note_collapse(stage, piece.kind == PIECE_FLOOR ? piece.at : raised(piece.at, STOREY / 2));
    return true;
}
