#include "models/costume.h"

#define ARM_LENGTH 0.48f
#define LIMB_DETAIL 9 // points a metre, below which arms are left out

void sleeved_arm(Mesh *mesh) {
    mesh_taper(mesh, V3(0, -0.42f, 0), V2(0.17f, 0.17f), V3(0, 0.05f, 0), V2(0.15f, 0.14f), TINT);
    mesh_box(mesh, V3(0, -ARM_LENGTH, 0), V3(0.12f, 0.12f, 0.12f), SKIN);
}

void bare_arm(Mesh *mesh) {
    mesh_taper(mesh, V3(0, -0.42f, 0), V2(0.1f, 0.1f), V3(0, 0.05f, 0), V2(0.16f, 0.15f), TINT);
    mesh_box(mesh, V3(0, -ARM_LENGTH, 0), V3(0.15f, 0.15f, 0.13f), TINT);
}

// It is a metre long, and is stretched to the hip's height.
void booted_leg(Mesh *mesh) {
    mesh_taper(mesh, V3(0, -0.82f, 0), V2(0.14f, 0.14f), V3(0, 0.05f, 0), V2(0.2f, 0.19f), TINT);
    mesh_box(mesh, V3(0.05f, -0.9f, 0), V3(0.28f, 0.2f, 0.17f), CHARCOAL);
}

void add_head(Mesh *mesh, vec3s centre, float radius, Colour skin, Colour eyes) {
    mesh_sphere(mesh, centre, V3(radius, radius, radius), 8, skin);
    for (int side = -1; side <= 1; side += 2) {
        vec3s eye = stepped(centre, V3(0.84f, 0.02f, 0.33f * (float)side), radius);
        mesh_box(mesh, eye, V3(0.2f * radius, 0.26f * radius, 0.18f * radius), eyes);
    }
}

void add_pair(Mesh *mesh, Model *right_side) {
    Place whole = mesh->place;
    right_side(mesh);
    mesh->place = whole;
    mesh->place.right = glms_vec3_negate(whole.right);
    right_side(mesh);
    mesh->place = whole;
}

Posture posture_of(const Figure *figure, Colour colour) {
    float size = (figure->height > 0 ? figure->height : COSTUME_HEIGHT) / COSTUME_HEIGHT;
    return (Posture){
        .place = place_scaled(place_facing(figure->at, figure->facing), size),
        .colour = colour,
        .stride = figure->travelled / size * TURN / 2.1f,
        .gait = glm_clamp(sqrtf(figure->speed / size / 4), 0, 1),
        .reach = figure->winding_up ? 1 : 0,
        .crouch = figure->crouched ? 1 : 0,
        .fallen = figure->fallen,
    };
}

// It topples backwards, faster and faster, and comes to lie on the ground and not in it.
static Place toppled(Place place, float fallen) {
    float share = fallen * fallen;
    return place_pitched(place_moved(place, V3(0.6f * share, 0.24f * share, 0)), share * TURN / 4);
}

static void draw_legs(Draw *draw, const Costume *costume, Posture posture, Place feet, float hip_height) {
    Colour colour = costume->trousers ? costume->trousers : posture.colour;
    for (int side = -1; side <= 1; side += 2) {
        Place leg = place_moved(feet, V3(0, hip_height, costume->hip.y * (float)side));
        leg = place_pitched(leg, 0.75f * posture.gait * sinf(posture.stride) * (float)side);
        draw_model(draw, costume->leg, place_stretched(leg, V3(1, hip_height, 1)), colour);
    }
}

static void draw_arms(Draw *draw, const Costume *costume, Posture posture, Place body) {
    Colour colour = costume->sleeves ? costume->sleeves : posture.colour;
    for (int side = -1; side <= 1; side += 2) {
        float swing = -0.8f * posture.gait * sinf(posture.stride) * (float)side;
        if (side > 0 && costume->carry > 0) swing = costume->carry + 0.1f * swing;
        if (side > 0 && costume->carry < 1.2f) swing = glm_lerp(swing, 2.3f, posture.reach);
        float rest = side > 0 && costume->carry > 0 && costume->carry < 1.2f ? 0.45f : 0.16f; // a staff clears the face
        float spread = rest + 2.3f * posture.cheer + 0.9f * posture.fallen;
        Place arm = place_moved(body, V3(0, costume->shoulder.x, costume->shoulder.y * (float)side));
        arm = place_rolled(place_pitched(arm, swing * (1 - posture.fallen)), -spread * (float)side);
        draw_model(draw, costume->arm, arm, colour);
        if (side < 0 || !costume->held) continue;
        Place hand = place_rolled(place_moved(arm, V3(0, -ARM_LENGTH, 0)), rest + 2.3f * posture.cheer);
        draw_model(draw, costume->held, place_pitched(hand, -costume->carry * (1 - posture.fallen)), posture.colour);
    }
}

void draw_costume(Draw *draw, const Costume *costume, Posture posture) {
    float size = glms_vec3_norm(posture.place.up);
    float detail = size * draw_detail(draw, raised(posture.place.at, size), 2 * size);
    if (detail == 0) return;
    posture.colour = shaded(posture.colour, 1 - 0.3f * posture.fallen);
    Place feet = toppled(posture.place, posture.fallen);
    float bounce = 0.06f * posture.gait * fabsf(cosf(posture.stride));
    float hip_height = costume->hip.x * (1 - 0.35f * posture.crouch) + bounce;
    float lean = (costume->stoop + 0.12f * posture.gait + 0.45f * posture.crouch) * (1 - posture.fallen);

    Place hips = place_pitched(place_moved(feet, V3(0, hip_height, 0)), -lean);
    Place body =
        place_moved(place_rolled(hips, 0.05f * posture.gait * sinf(posture.stride)), V3(0, -costume->hip.x, 0));
    draw_model(draw, costume->body, body, posture.colour);
    draw_legs(draw, costume, posture, feet, hip_height);
    if (detail >= LIMB_DETAIL) draw_arms(draw, costume, posture, body);
}
