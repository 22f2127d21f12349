// Draws the boat and its passengers, and finds what the mouse is over.
#include "view.h"

#include "models/costume.h"

#define FIGURE_SCALE 1.1f
#define BOAT_BEAM 1.9f // metres

// A plank from one rib of the hull to the next, on its right side. A rib is (x, height, half its width).
static void add_strake(Mesh *mesh, vec3s aft, vec3s fore) {
    const float levels[] = {-0.3f, 0.45f, 0.78f, 1}; // shares of a rib's height
    const Colour colours[] = {WOOD, TEAL, CREAM};
    for (int i = 0; i < 3; i++) {
        vec3s corners[4];
        for (int corner = 0; corner < 4; corner++) {
            vec3s rib = corner == 1 || corner == 2 ? fore : aft;
            float level = levels[i + corner / 2], flare = 0.72f + 0.28f * level;
            corners[corner] = V3(rib.x * (0.86f + 0.14f * level), rib.y * level, rib.z * flare);
        }
        mesh_sheet(mesh, corners, 4, colours[i]);
    }
    mesh_cylinder(mesh, aft, fore, 0.06f, 0.06f, 4, DARK_WOOD);
}

// It is pointed at both ends, since it never turns round, and is made 4.5 m long.
static void half_hull(Mesh *mesh) {
    const vec3s ribs[] = {V3(-2.25f, 0.85f, 0),           V3(-1.7f, 0.66f, 0.62f), V3(-0.8f, 0.55f, BOAT_BEAM / 2),
                          V3(0.8f, 0.55f, BOAT_BEAM / 2), V3(1.7f, 0.66f, 0.62f),  V3(2.25f, 0.85f, 0)};
    vec2s boards[COUNT_OF(ribs)];
    for (uint32_t i = 0; i < COUNT_OF(ribs); i++) {
        if (i > 0) add_strake(mesh, ribs[i - 1], ribs[i]);
        boards[i] = V2(0.88f * ribs[i].x, 0.77f * ribs[i].z);
    }
    mesh_floor(mesh, boards, COUNT_OF(boards), 0.12f, DARK_WOOD);
}

static void boat(Mesh *mesh) {
    add_pair(mesh, half_hull);
    for (int end = -1; end <= 1; end += 2) {
        mesh_cylinder(mesh, V3(1.9f * (float)end, -0.1f, 0), V3(2.34f * (float)end, 1.1f, 0), 0.08f, 0.07f, 4,
                      DARK_WOOD);
        mesh_box(mesh, V3(1.5f * (float)end, 0.42f, 0), V3(0.35f, 0.06f, 1.2f), WOOD);
    }
}

static void oar(Mesh *mesh) {
    mesh_cylinder(mesh, V3(0, 0, -0.35f), V3(0, 0, 1.1f), 0.04f, 0.04f, 4, SAND);
    mesh_box(mesh, V3(0, 0, 1.35f), V3(0.24f, 0.06f, 0.6f), SAND);
}

static void pointer(Mesh *mesh) {
    mesh_cone(mesh, V3(0, 0.5f, 0), V3(0, 0, 0), 0.28f, 4, GLOWING_TINT);
}

static void draw_pointer(Draw *draw, vec3s above, Colour colour, float time) {
    draw_model(draw, pointer, place_yawed(place_at(raised(above, 0.12f * sinf(6 * time))), 2 * time), colour);
}

static void draw_boat(Draw *draw, const Ferry *ferry, float time) {
    float way = ferry->boat == BANK_NEAR ? 1 : -1, crossed = (float)ferry->crossed, pace = 4 * crossed * (1 - crossed);
    Place place = place_rolled(place_at(boat_position(ferry)), 0.03f * sinf(1.7f * time));
    draw_model(draw, boat, place_stretched(place, V3(boat_length(ferry) / 4.5f, 1, 1)), WHITE);
    for (int side = -1; side <= 1; side += 2) {
        Place lock = place_moved(place, V3(0, 0.62f, (float)side * BOAT_BEAM / 2));
        lock = place_yawed(lock, (side < 0 ? TURN / 2 : 0) + 0.6f * way * (float)side * sinf(2 * TURN * crossed));
        draw_model(draw, oar, place_rolled(lock, 0.42f - 0.2f * pace * cosf(2 * TURN * crossed)), WHITE);
    }
    for (int i = 0; i < 4 && pace > 0; i++) {
        float age = fmodf(3 * crossed + (float)i / 4, 1);
        vec3s at = V3(place.at.x - way * (boat_length(ferry) / 3 + 1.5f * age * pace), GROUND_LIFT, 0);
        draw_ring(draw, at, 0.5f + 0.9f * age, 0.1f, 1, faded(WHITE, 0.7f * pace * (1 - age)));
    }
}

// At the end the winners cheer, and outnumbered priests fall.
static void act_out_the_ending(Posture *posture, const Ferry *ferry, int passenger, float time) {
    Party neighbours = puzzle_party_on(ferry->puzzle, ferry_position(ferry), ferry->passengers[passenger].bank);
    bool is_beaten = ferry->ending == FERRY_OUTNUMBERED && puzzle_is_outnumbered(neighbours);
    float since = fminf(2 * (float)ferry->since_end, 1);
    if (is_beaten && !ferry_is_devil(ferry, passenger)) {
        posture->fallen = since;
    } else if (is_beaten || ferry->ending == FERRY_WON) {
        posture->cheer = since;
        posture->place.at.y += 0.45f * since * fabsf(sinf(6 * time + (float)passenger));
    }
}

static void draw_passenger(Draw *draw, const Ferry *ferry, int passenger, float time) {
    const Passenger *who = &ferry->passengers[passenger];
    bool is_devil = ferry_is_devil(ferry, passenger);
    float hop = (float)who->hop, glance = 0.25f * sinf(0.7f * time + 2.4f * (float)passenger);
    vec3s facing = V3(who->bank == BANK_NEAR ? 1 : -1, 0, 2.2f + 2 * glance);
    float breath = 1 + 0.012f * sinf(2.2f * time + (float)passenger);
    Posture posture = {
        .place = place_stretched(place_facing(passenger_position(ferry, passenger), facing),
                                 V3(FIGURE_SCALE, FIGURE_SCALE * breath, FIGURE_SCALE)),
        .colour = is_devil ? RED : VIOLET,
        .stride = TURN / 4,
        .gait = 4 * hop * (1 - hop),
        .cheer = 1.6f * hop * (1 - hop),
    };
    if (ferry->ending != FERRY_PLAYING) act_out_the_ending(&posture, ferry, passenger, time);
    draw_costume(draw, is_devil ? &devil : &priest, posture);
}

void draw_ferry(Draw *draw, const Ferry *ferry, int hovered, float time) {
    draw_boat(draw, ferry, time);
    unsigned hinted = ferry_hinted(ferry);
    for (int i = 0; i < ferry_passenger_count(ferry); i++) {
        draw_passenger(draw, ferry, i, time);
        vec3s at = passenger_position(ferry, i);
        if (hinted >> i & 1) draw_pointer(draw, raised(at, 2.6f), GOLD, time);
        if (i == hovered) draw_ring(draw, raised(at, GROUND_LIFT), 0.75f, 0.12f, 1, WHITE);
    }
    bool must_cross = ferry->remark == REMARK_HINT && !hinted;
    vec3s boat_at = raised(boat_position(ferry), GROUND_LIFT);
    if (must_cross) draw_pointer(draw, raised(boat_at, 3), GOLD, time);
    if (must_cross || hovered == PICKED_BOAT) {
        draw_ring(draw, boat_at, boat_length(ferry) / 2 + 0.3f, 0.12f, 1, must_cross ? GOLD : WHITE);
    }
}

vec3s handle_of(const Ferry *ferry, int picked) {
    if (picked != PICKED_BOAT) return raised(passenger_position(ferry, picked), 1.4f);
    return glms_vec3_add(boat_position(ferry), V3(0, 0.1f, BOAT_BEAM / 2));
}

typedef struct {
    const Camera *camera;
    vec2s screen;
    int picked;
    float distance;
} Picking;

static void try_sphere(Picking *picking, int candidate, vec3s centre, float radius) {
    float distance = camera_hit(picking->camera, picking->screen, centre, radius);
    if (distance < 0 || distance >= picking->distance) return;
    picking->picked = candidate;
    picking->distance = distance;
}

int pick_at(const Ferry *ferry, const Camera *camera, vec2s screen) {
    Picking picking = {camera, screen, PICKED_NOTHING, FLT_MAX};
    for (int i = 0; i < ferry_passenger_count(ferry); i++) {
        for (int part = 0; part < 4; part++) {
            try_sphere(&picking, i, raised(passenger_position(ferry, i), 0.45f + 0.5f * (float)part), 0.52f);
        }
    }
    for (int part = -3; part <= 3; part++) {
        vec3s along = V3((float)part * (boat_length(ferry) - 1.2f) / 6, -0.2f, 0.1f);
        try_sphere(&picking, PICKED_BOAT, glms_vec3_add(boat_position(ferry), along), 1.1f);
    }
    return picking.picked;
}
