#include "gl/uniforms.h"

#include <cglm/cam.h>
#include <cglm/mat4.h>

static void set_vector(vec4 to, vec3s from) {
    glm_vec4(from.raw, 0, to);
}

static void set_colour(vec4 to, Colour colour) {
    for (int i = 0; i < 4; i++) to[i] = (float)(colour >> (24 - 8 * i) & 0xff) / 255;
}

// The shadow map covers a square round what the camera looks at, and more of the distance when it looks level. It
// changes size by steps and moves by whole texels, so that the edges of shadows keep still.
static void aim_shadows(Uniforms *uniforms, const Draw *draw, vec3s sun, int side) {
    float levelness = 1 - fabsf(draw->eye.forward.y);
    float reach =
        draw->distance * (0.25f + 0.85f * draw->left_slope) * (1 + levelness) + 40 * levelness * levelness * levelness;
    reach = exp2f(ceilf(4 * log2f(reach)) / 4);
    vec3s centre = stepped(draw->eye.at, draw->eye.forward, draw->distance);
    centre = stepped(centre, heading_to(draw->eye.at, centre), 0.5f * levelness * reach);

    mat4 view, projection;
    glm_look((vec3){0, 0, 0}, glms_vec3_negate(sun).raw, (vec3){0, 0, 1}, view);
    glm_mat4_mulv3(view, centre.raw, 1, centre.raw);
    float texel = 2 * reach / (float)side, depth = 3 * reach + 150;
    float x = roundf(centre.x / texel) * texel, y = roundf(centre.y / texel) * texel;
    glm_ortho(x - reach, x + reach, y - reach, y + reach, -centre.z - depth, -centre.z + depth, projection);
    glm_mat4_mul(projection, view, uniforms->to_shadow);
    uniforms->shadow_texel = texel;
}

Uniforms uniforms_for(const Draw *draw, int shadow_side, int width, int height) {
    Uniforms uniforms = {.haze_from = 1.2f * draw->distance + 30,
                         .haze_to = draw->far,
                         .time = draw->time,
                         .width = (float)width,
                         .height = (float)height};
    Place eye = draw->eye;
    mat4 view, projection;
    glm_look(eye.at.raw, eye.forward.raw, eye.up.raw, view);
    float near = draw->near, top = near * draw->slope.y;
    glm_frustum(-near * draw->left_slope, near * draw->slope.x, -top, top, near, draw->far, projection);
    glm_mat4_mul(projection, view, uniforms.to_screen);
    uniforms.ripples = draw->distance < 150 ? 1 : 0.2f;
    set_vector(uniforms.forward, stepped(eye.forward, eye.right, (draw->slope.x - draw->left_slope) / 2));
    set_vector(uniforms.up, glms_vec3_scale(eye.up, draw->slope.y));
    set_vector(uniforms.right, glms_vec3_scale(eye.right, (draw->slope.x + draw->left_slope) / 2));

    vec3s sun = glms_vec3_normalize(draw->weather.sun);
    aim_shadows(&uniforms, draw, sun, shadow_side);
    set_vector(uniforms.sun, sun);
    set_colour(uniforms.sunlight, draw->weather.sunlight);
    set_colour(uniforms.shade, draw->weather.shade);
    set_colour(uniforms.sky, draw->weather.sky);
    set_colour(uniforms.haze, draw->weather.haze);
    return uniforms;
}
