// Unlit, translucent shapes, as one list of triangles.
#include "draw/lists.h"

#define RING_SIDES 48
#define PUFF_SIDES 10
#define BURST_PARTICLES 14

static void add_triangle(Draw *draw, FlatVertex a, FlatVertex b, FlatVertex c) {
    LIST_PUSH(&draw->flats, a);
    LIST_PUSH(&draw->flats, b);
    LIST_PUSH(&draw->flats, c);
}

void draw_triangle(Draw *draw, vec3s a, vec3s b, vec3s c, Colour colour) {
    Colour ink = premultiplied(colour);
    add_triangle(draw, (FlatVertex){a, ink}, (FlatVertex){b, ink}, (FlatVertex){c, ink});
}

static void add_fan(Draw *draw, FlatVertex centre, const vec3s *rim, uint32_t count, Colour outer) {
    for (uint32_t i = 1; i < count; i++) {
        add_triangle(draw, centre, (FlatVertex){rim[i - 1], outer}, (FlatVertex){rim[i], outer});
    }
}

void draw_fan(Draw *draw, vec3s centre, const vec3s *rim, uint32_t count, Colour inner, Colour outer) {
    add_fan(draw, (FlatVertex){centre, premultiplied(inner)}, rim, count, premultiplied(outer));
}

// Clockwise from the far side, as a clock's hand goes.
static vec3s on_circle(vec3s centre, float radius, float share) {
    return V3(centre.x + radius * sinf(TURN * share), centre.y, centre.z - radius * cosf(TURN * share));
}

// Fewer for a circle that looks small, and none for one out of sight.
static uint32_t sides_for(const Draw *draw, vec3s centre, float radius) {
    float points = draw_detail(draw, centre, radius) * radius;
    return points > 0 ? (uint32_t)glm_clamp(5 * sqrtf(points), 8, RING_SIDES) : 0;
}

void draw_disc(Draw *draw, vec3s centre, float radius, Colour colour) {
    vec3s rim[RING_SIDES + 1];
    uint32_t sides = sides_for(draw, centre, radius);
    if (!sides) return;
    for (uint32_t i = 0; i <= sides; i++) rim[i] = on_circle(centre, radius, (float)i / (float)sides);
    draw_fan(draw, centre, rim, sides + 1, colour, colour);
}

static void draw_quad(Draw *draw, vec3s a, vec3s b, vec3s c, vec3s d, Colour colour) {
    draw_triangle(draw, a, b, c, colour);
    draw_triangle(draw, a, c, d, colour);
}

void draw_ring(Draw *draw, vec3s centre, float radius, float width, float share, Colour colour) {
    uint32_t sides = sides_for(draw, centre, radius);
    for (uint32_t i = 0; i < sides && (float)i < share * (float)sides; i++) {
        float from = (float)i / (float)sides, to = fminf((float)(i + 1) / (float)sides, share);
        draw_quad(draw, on_circle(centre, radius, from), on_circle(centre, radius, to),
                  on_circle(centre, radius - width, to), on_circle(centre, radius - width, from), colour);
    }
}

// Moves an end that is behind the near plane up to it.
static vec3s clipped(const Draw *draw, vec3s end, vec3s other) {
    float depth = depth_of(draw, end);
    if (depth >= draw->near) return end;
    return glms_vec3_lerp(end, other, (draw->near - depth) / (depth_of(draw, other) - depth));
}

// Towards the eye, which changes nothing on the screen but keeps a line's width from sinking into the ground.
static vec3s nearer(const Draw *draw, vec3s point) {
    return glms_vec3_lerp(point, draw->eye.at, 0.004f);
}

void draw_line(Draw *draw, vec3s from, vec3s to, float width, Colour colour) {
    if (depth_of(draw, from) <= draw->near && depth_of(draw, to) <= draw->near) return;
    if (draw_detail(draw, glms_vec3_center(from, to), glms_vec3_distance(from, to) / 2) == 0) return;
    vec3s a = nearer(draw, clipped(draw, from, to)), b = nearer(draw, clipped(draw, to, from));
    vec3s side = glms_vec3_normalize(glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(a, draw->eye.at)));
    float half_a = width / 2 * depth_of(draw, a) / draw->focal_length;
    float half_b = width / 2 * depth_of(draw, b) / draw->focal_length;
    draw_quad(draw, stepped(a, side, half_a), stepped(b, side, half_b), stepped(b, side, -half_b),
              stepped(a, side, -half_a), colour);
}

static void add_sprite(Draw *draw, FlatVertex centre, float radius, Colour outer) {
    if (draw_detail(draw, centre.at, radius) == 0) return;
    vec3s rim[PUFF_SIDES + 1];
    for (int i = 0; i <= PUFF_SIDES; i++) {
        float angle = TURN * (float)i / PUFF_SIDES;
        rim[i] = stepped(stepped(centre.at, draw->eye.right, radius * cosf(angle)), draw->eye.up, radius * sinf(angle));
    }
    add_fan(draw, centre, rim, PUFF_SIDES + 1, outer);
}

void draw_puff(Draw *draw, vec3s centre, float radius, Colour colour) {
    Colour ink = premultiplied(colour);
    add_sprite(draw, (FlatVertex){centre, ink}, radius, blended(0, ink, 0.35f));
}

void draw_glow(Draw *draw, vec3s centre, float radius, Colour colour) {
    add_sprite(draw, (FlatVertex){centre, faded(premultiplied(colour), 0)}, radius, 0);
}

void draw_burst(Draw *draw, vec3s centre, float radius, float age, uint32_t seed, Colour colour) {
    if (age < 0 || age >= 1) return;
    float flown = radius * (1 - (1 - age) * (1 - age));
    for (uint32_t i = 0; i < BURST_PARTICLES; i++) {
        uint32_t own = 4 * (seed * BURST_PARTICLES + i);
        vec3s at = on_circle(centre, flown * (0.3f + 0.7f * scatter(own)), scatter(own + 1));
        at.y += flown * scatter(own + 2) - 0.5f * radius * age * age;
        draw_puff(draw, at, radius * (0.1f + 0.12f * scatter(own + 3)) * (1 - age * age), colour);
    }
}
