#include "gl/shaders.h"

#include <stdio.h>

#include "base/fail.h"

// clang-format off
#define GLSL(...) #__VA_ARGS__

// Colours are 0xRRGGBBAA in a little-endian word, so they arrive backwards.
static const char COMMON[] = GLSL(
    precision highp float;
    layout(std140) uniform Uniforms {
        mat4 to_screen, to_shadow;
        vec4 forward, up, right;
        vec4 sun, sunlight, shade, sky, haze;
        float haze_from, haze_to, shadow_texel, time;
        vec2 window;
        float ripples;
    };
);

static const char INSTANCED[] = GLSL(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec4 colour;
    layout(location = 3) in mat4x3 place;
    layout(location = 7) in vec4 tint;
);

static const char SHADOW_VERTEX[] = GLSL(
    void main() {
        gl_Position = to_shadow * vec4(place * vec4(position, 1.0), 1.0);
    }
);

static const char SHADOW_FRAGMENT[] = GLSL(void main() {});

// Faces are flat, so all light is worked out here, and a pixel only chooses between sun and shade.
static const char SOLID_VERTEX[] = GLSL(
    flat out vec3 lit;
    flat out vec4 unlit;  // w: how mottled
    out vec4 in_shadow;   // w: how hazy
    out vec2 plan;        // metres along the face, in blocks if it is mottled

    void main() {
        vec3 world = place * vec4(position, 1.0);
        vec3 stretch = vec3(dot(place[0], place[0]), dot(place[1], place[1]), dot(place[2], place[2]));
        vec3 facing = normalize(mat3(place) * (normal / stretch));
        int finish = colour.x == 1.0 ? 0 : int(colour.x * 255.0 + 0.5);
        vec3 paint = colour.wzy * ((finish & 1) != 0 ? tint.wzy : vec3(1.0));

        float sunny = dot(facing, sun.xyz);
        vec3 ambient = shade.rgb * (0.9 + 0.1 * facing.y + 0.07 * facing.z - 0.03 * facing.x);
        vec3 direct = mix(ambient, sunlight.rgb * 1.04, clamp(sunny * 1.25, 0.0, 1.06));
        bool glows = (finish & 2) != 0;
        lit = glows ? paint : paint * direct;
        unlit = vec4(glows ? paint : paint * ambient, (finish & 4) != 0 ? 1.0 : 0.0);

        gl_Position = to_screen * vec4(world, 1.0);
        vec3 clear_of_face = world + facing * shadow_texel * (0.6 + 0.7 * float(TAPS));
        in_shadow.xyz = (to_shadow * vec4(clear_of_face, 1.0)).xyz * 0.5 + 0.5;
        in_shadow.w = (gl_Position.w - haze_from) / (haze_to - haze_from);
        plan = abs(facing.y) > 0.5 ? world.xz * 0.5 + 0.013
                                   : vec2(dot(world.xz, normalize(vec2(facing.z, -facing.x))), world.y * 2.0) + 0.013;
    }
);

static const char SHADED[] = GLSL(
    uniform highp sampler2DShadow shadows;
    flat in vec3 lit;
    flat in vec4 unlit;
    in vec4 in_shadow;
    in vec2 plan;
    out vec4 pixel;

    // Shadows fade out towards the edge of their map.
    float sunshine() {
        float sum = 0.0;
        for (int i = 0; i < TAPS * TAPS; i++) {
            vec2 offset = vec2(i % TAPS, i / TAPS) - 0.5 * float(TAPS - 1);
            sum += textureLod(shadows, vec3(in_shadow.xy + offset / float(SHADOW_SIDE), in_shadow.z), 0.0);
        }
        vec2 edge = abs(in_shadow.xy - 0.5);
        return max(sum / float(TAPS * TAPS), clamp(max(edge.x, edge.y) * 20.0 - 8.8, 0.0, 1.0));
    }

    float noise(vec2 cell) {
        vec2 mixed = fract(cell * vec2(0.3183, 0.3679) + 0.17) * 23.0;
        return fract(mixed.x * mixed.y * (mixed.x + mixed.y));
    }

    void finish(vec3 colour) {
        pixel = vec4(mix(colour, haze.rgb, clamp(in_shadow.w, 0.0, 1.0)), 1.0);
    }
);

static const char SOLID_FRAGMENT[] = GLSL(
    void main() {
        float row = floor(plan.y);
        float tone = noise(vec2(floor(plan.x + 0.5 * row), row)) - 0.5;
        float nearness = min(gl_FragCoord.w * 90.0, 1.0);
        finish(mix(unlit.rgb, lit, sunshine()) * (TAPS > 1 ? 1.0 + 0.06 * tone * unlit.w * nearness : 1.0));
    }
);

// Waves that bend each other, with a pale crest where they add up.
static const char WATER_FRAGMENT[] = GLSL(
    float wave(float phase) {
        float saw = abs(fract(phase) * 2.0 - 1.0);
        return saw * saw * (3.0 - 2.0 * saw) - 0.5;
    }

    void main() {
        vec2 at = plan * ripples;
        float gust = wave(at.x * 0.043 - at.y * 0.071 + time * 0.02);
        float bend = wave(at.x * 0.23 + at.y * 0.11 + gust * 0.9 + time * 0.11);
        float swell = wave(at.y * 0.8 + at.x * 0.13 + bend * 0.5 + gust * 1.3 - time * 0.2);
        float chop = wave(at.x * 0.37 - at.y * 0.29 + gust * 0.7 + time * 0.16);
        float crest = smoothstep(0.8, 0.95, swell + chop * 0.6 + bend * 0.3 + gust * 0.25);
        float nearness = clamp(gl_FragCoord.w * 90.0 / ripples - 0.35, 0.0, 1.0);
        vec3 water = mix(unlit.rgb, lit, 0.35 + 0.65 * sunshine()) * (1.0 + 0.04 * gust + (0.05 * swell + 0.03 * chop) * nearness);
        finish(mix(water, haze.rgb, 0.35 * crest * nearness));
    }
);

// One triangle that covers the window, behind everything.
static const char SKY_VERTEX[] = GLSL(
    out vec3 ray;

    void main() {
        vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
        ray = forward.xyz + corner.x * right.xyz + corner.y * up.xyz;
        gl_Position = vec4(corner, 1.0, 1.0);
    }
);

static const char SKY_FRAGMENT[] = GLSL(
    in vec3 ray;
    out vec4 pixel;

    void main() {
        float height = clamp(normalize(ray).y * 3.5, 0.0, 1.0);
        pixel = vec4(mix(haze.rgb, sky.rgb, height * (2.0 - height)), 1.0);
    }
);

static const char FLAT_VERTEX[] = GLSL(
    layout(location = 0) in vec3 position;
    layout(location = 2) in vec4 colour;
    out vec4 ink;

    void main() {
        ink = colour.wzyx;
        gl_Position = to_screen * vec4(position, 1.0);
    }
);

static const char FLAT_FRAGMENT[] = GLSL(
    in vec4 ink;
    out vec4 pixel;

    void main() {
        pixel = ink;
    }
);

static const char UI_VERTEX[] = GLSL(
    layout(location = 0) in vec2 position;
    layout(location = 1) in vec2 texel;
    layout(location = 2) in vec4 colour;
    out vec4 ink;
    out vec2 in_atlas;

    void main() {
        ink = colour.wzyx;
        in_atlas = texel;
        gl_Position = vec4((position / window * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    }
);

static const char UI_FRAGMENT[] = GLSL(
    uniform mediump sampler2D atlas;
    in vec4 ink;
    in vec2 in_atlas;
    out vec4 pixel;

    void main() {
        pixel = ink * texelFetch(atlas, ivec2(in_atlas), 0).r;
    }
);
// clang-format on

typedef struct {
    const char *vertex[2], *fragment[2];
} Sources;

static const Sources SOURCES[PROGRAM_COUNT] = {
    [PROGRAM_SHADOW] = {{INSTANCED, SHADOW_VERTEX}, {"", SHADOW_FRAGMENT}},
    [PROGRAM_SOLID] = {{INSTANCED, SOLID_VERTEX}, {SHADED, SOLID_FRAGMENT}},
    [PROGRAM_WATER] = {{INSTANCED, SOLID_VERTEX}, {SHADED, WATER_FRAGMENT}},
    [PROGRAM_SKY] = {{"", SKY_VERTEX}, {"", SKY_FRAGMENT}},
    [PROGRAM_FLAT] = {{"", FLAT_VERTEX}, {"", FLAT_FRAGMENT}},
    [PROGRAM_UI] = {{"", UI_VERTEX}, {"", UI_FRAGMENT}},
};

static void attach(GLuint program, GLenum type, const char *header, const char *const parts[2]) {
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 4, (const char *[]){header, COMMON, parts[0], parts[1]}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint link(const Sources *sources, const char *header) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, header, sources->vertex);
    attach(program, GL_FRAGMENT_SHADER, header, sources->fragment);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) return program;
    char log[2048] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    fail("the graphics driver refused a shader: %s", log);
}

void programs_create(GLuint programs[PROGRAM_COUNT], int shadow_side, int shadow_taps) {
    char header[128];
    snprintf(header, sizeof header, "#version 300 es\n#define SHADOW_SIDE %d\n#define TAPS %d\n", shadow_side,
             shadow_taps);
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        programs[i] = link(&SOURCES[i], header);
        glUseProgram(programs[i]);
        glUniformBlockBinding(programs[i], glGetUniformBlockIndex(programs[i], "Uniforms"), 0);
        glUniform1i(glGetUniformLocation(programs[i], "shadows"), UNIT_SHADOW);
        glUniform1i(glGetUniformLocation(programs[i], "atlas"), UNIT_ATLAS);
    }
}

void programs_destroy(GLuint programs[PROGRAM_COUNT]) {
    for (int i = 0; i < PROGRAM_COUNT; i++) glDeleteProgram(programs[i]);
}
