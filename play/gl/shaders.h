// The shader programs. Each takes what it needs from one block of uniforms.
#pragma once

#include <GLES3/gl3.h>
#include <cglm/types.h>

typedef enum {
    PROGRAM_SHADOW,
    PROGRAM_SOLID,
    PROGRAM_WATER,
    PROGRAM_SKY,
    PROGRAM_FLAT,
    PROGRAM_UI,
    PROGRAM_COUNT
} Program;

// Laid out as std140.
typedef struct {
    mat4 to_screen, to_shadow;
    vec4 forward, up, right; // the last two reach the edges of the view
    vec4 sun, sunlight, shade, sky, haze;
    float haze_from, haze_to; // depths
    float shadow_texel;       // metres
    float time;
    float width, height; // pixels
    float ripples;       // how fine they are
    float padding;
} Uniforms;

enum { UNIT_SHADOW, UNIT_ATLAS }; // texture units

// `shadow_taps` is 1, 2 or 3 each way. With 1, surfaces are not mottled either.
void programs_create(GLuint programs[PROGRAM_COUNT], int shadow_side, int shadow_taps);
void programs_destroy(GLuint programs[PROGRAM_COUNT]);
