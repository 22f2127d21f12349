// The passes of a frame: shadows, solids, water, sky, translucent shapes and the interface.
#include "gl/renderer.h"

#include <string.h>

#include "gl/batches.h"
#include "gl/uniforms.h"

typedef struct {
    int shadow_side, shadow_taps, samples;
} Effort;

static const Effort EFFORTS[QUALITY_COUNT] = {{1024, 1, 0}, {2048, 2, 2}, {4096, 3, 4}};

// A multisampled picture can only be copied to one of its own format, which the window's need not be.
enum { FRAME_SHADOW, FRAME_SAMPLED, FRAME_RESOLVED, FRAME_COUNT };
enum { STORE_SAMPLED, STORE_DEPTH, STORE_RESOLVED, STORE_COUNT };

struct Renderer {
    Quality quality; // that the programs and targets were made for
    int width, height;
    GLuint programs[PROGRAM_COUNT];
    GLuint frames[FRAME_COUNT], stores[STORE_COUNT];
    GLuint shadow_map, atlas;
    GLuint uniform_buffer, stream_buffer, stream_layout, empty_layout;
    Batches batches;
};

static GLuint create_texture(GLenum unit, GLenum format, int side, GLint filter) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, side, side);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    return texture;
}

Renderer *renderer_create(void) {
    Renderer *renderer = allocate_zeroed(1, sizeof *renderer);
    renderer->quality = QUALITY_COUNT;
    renderer->atlas = create_texture(UNIT_ATLAS, GL_R8, ATLAS_SIDE, GL_NEAREST);
    glGenFramebuffers(FRAME_COUNT, renderer->frames);
    glGenRenderbuffers(STORE_COUNT, renderer->stores);
    glGenBuffers(1, &renderer->uniform_buffer);
    glGenBuffers(1, &renderer->stream_buffer);
    glGenVertexArrays(1, &renderer->stream_layout);
    glGenVertexArrays(1, &renderer->empty_layout);
    batches_open(&renderer->batches);
    return renderer;
}

// The context's end frees the rest.
void renderer_destroy(Renderer *renderer) {
    batches_close(&renderer->batches);
    free(renderer);
}

bool renderer_is_software(void) {
    const char *name = (const char *)glGetString(GL_RENDERER);
    return strstr(name, "llvmpipe") || strstr(name, "softpipe") || strstr(name, "SwiftShader");
}

static void set_quality(Renderer *renderer, Quality quality) {
    renderer->quality = quality;
    renderer->width = 0;
    programs_destroy(renderer->programs);
    programs_create(renderer->programs, EFFORTS[quality].shadow_side, EFFORTS[quality].shadow_taps);
    glDeleteTextures(1, &renderer->shadow_map);
    renderer->shadow_map = create_texture(UNIT_SHADOW, GL_DEPTH_COMPONENT32F, EFFORTS[quality].shadow_side, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->frames[FRAME_SHADOW]);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, renderer->shadow_map, 0);
}

static void attach_store(const Renderer *renderer, int store, GLenum attachment, int samples) {
    GLenum format = attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT24 : GL_RGBA8;
    glBindRenderbuffer(GL_RENDERBUFFER, renderer->stores[store]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, renderer->width, renderer->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderer->stores[store]);
}

static void set_size(Renderer *renderer, int width, int height) {
    renderer->width = width;
    renderer->height = height;
    int samples = EFFORTS[renderer->quality].samples;
    if (!samples) return;
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->frames[FRAME_SAMPLED]);
    attach_store(renderer, STORE_SAMPLED, GL_COLOR_ATTACHMENT0, samples);
    attach_store(renderer, STORE_DEPTH, GL_DEPTH_ATTACHMENT, samples);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->frames[FRAME_RESOLVED]);
    attach_store(renderer, STORE_RESOLVED, GL_COLOR_ATTACHMENT0, 0);
}

static void draw_shadows(const Renderer *renderer) {
    int side = EFFORTS[renderer->quality].shadow_side;
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->frames[FRAME_SHADOW]);
    glViewport(0, 0, side, side);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(renderer->programs[PROGRAM_SHADOW]);
    batches_draw(&renderer->batches, SURFACE_SOLID);
}

// What is likely to be in front goes first, so that fewer pixels are shaded.
static void draw_opaque(const Renderer *renderer, const Uniforms *uniforms) {
    glViewport(0, 0, renderer->width, renderer->height);
    glClearColor(uniforms->haze[0], uniforms->haze[1], uniforms->haze[2], 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(renderer->programs[PROGRAM_SOLID]);
    batches_draw(&renderer->batches, SURFACE_SOLID);
    batches_draw(&renderer->batches, SURFACE_GROUND);
    glUseProgram(renderer->programs[PROGRAM_WATER]);
    batches_draw(&renderer->batches, SURFACE_WATER);
    if (uniforms->forward[1] + uniforms->up[1] <= 0) return; // the horizon is above the window
    glUseProgram(renderer->programs[PROGRAM_SKY]);
    glBindVertexArray(renderer->empty_layout);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void stream(const Renderer *renderer, Program program, const void *vertices, size_t bytes) {
    glUseProgram(renderer->programs[program]);
    glBindVertexArray(renderer->stream_layout);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->stream_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, vertices, GL_STREAM_DRAW);
}

static void draw_flats(const Renderer *renderer, const Draw *draw) {
    if (!draw->flats.count) return;
    stream(renderer, PROGRAM_FLAT, draw->flats.items, draw->flats.count * sizeof(FlatVertex));
    point_attribute(0, 3, GL_FLOAT, sizeof(FlatVertex), offsetof(FlatVertex, at));
    glDisableVertexAttribArray(1);
    point_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(FlatVertex), offsetof(FlatVertex, colour));
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)draw->flats.count);
}

static void copy_frame(const Renderer *renderer, GLuint from, GLuint to) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    int width = renderer->width, height = renderer->height;
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void upload_glyphs(Atlas *atlas) {
    if (atlas->changed_from >= atlas->changed_to) return;
    glActiveTexture(GL_TEXTURE0 + UNIT_ATLAS);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, atlas->changed_from, ATLAS_SIDE, atlas->changed_to - atlas->changed_from,
                    GL_RED, GL_UNSIGNED_BYTE, &atlas->pixels[atlas->changed_from * ATLAS_SIDE]);
    atlas->changed_from = ATLAS_SIDE;
    atlas->changed_to = 0;
}

static void draw_interface(const Renderer *renderer, const Ui *ui) {
    stream(renderer, PROGRAM_UI, ui->vertices.items, ui->vertices.count * sizeof(UiVertex));
    point_attribute(0, 2, GL_FLOAT, sizeof(UiVertex), offsetof(UiVertex, at));
    point_attribute(1, 2, GL_FLOAT, sizeof(UiVertex), offsetof(UiVertex, texel));
    point_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(UiVertex), offsetof(UiVertex, colour));
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)ui->vertices.count);
}

static void set_translucent(bool on) {
    (on ? glEnable : glDisable)(GL_BLEND);
    (on ? glDisable : glEnable)(GL_CULL_FACE);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(!on);
}

void renderer_frame(Renderer *renderer, Draw *draw, Ui *ui, Quality quality, int width, int height) {
    if (quality != renderer->quality) set_quality(renderer, quality);
    if (width != renderer->width || height != renderer->height) set_size(renderer, width, height);
    Effort effort = EFFORTS[quality];
    Uniforms uniforms = uniforms_for(draw, effort.shadow_side, width, height);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->uniform_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof uniforms, &uniforms, GL_STREAM_DRAW);
    batches_prepare(&renderer->batches, draw);
    upload_glyphs(&ui->atlas);

    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    set_translucent(false);
    draw_shadows(renderer);
    glBindFramebuffer(GL_FRAMEBUFFER, effort.samples ? renderer->frames[FRAME_SAMPLED] : 0);
    draw_opaque(renderer, &uniforms);
    set_translucent(true);
    draw_flats(renderer, draw);
    if (effort.samples) {
        copy_frame(renderer, renderer->frames[FRAME_SAMPLED], renderer->frames[FRAME_RESOLVED]);
        copy_frame(renderer, renderer->frames[FRAME_RESOLVED], 0);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    }
    glDisable(GL_DEPTH_TEST);
    draw_interface(renderer, ui);
}
