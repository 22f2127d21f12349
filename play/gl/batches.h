// Meshes and their instances, on the graphics card.
#pragma once

#include <GLES3/gl3.h>

#include "draw/lists.h"

typedef struct {
    uint64_t identity; // of its mesh: the slot, under a count of uploads. 0 in a free slot
    uint64_t last_frame;
    GLuint vertices, indices;
} Upload;

typedef struct {
    uint32_t upload, index_count;
    uint32_t first_instance, instance_count;
    Surface surface;
} Call;

typedef struct {
    GLuint layout, instance_buffer;
    uint64_t frame, upload_count;
    LIST(Upload) uploads;
    LIST(Instance) instances;
    LIST(Call) calls;
} Batches;

void batches_open(Batches *batches);
void batches_close(Batches *batches);

// Uploads the frame's instances and any new meshes, and lets go of meshes that have long been out of use.
void batches_prepare(Batches *batches, Draw *draw);

// One instanced call for each batch of that surface.
void batches_draw(const Batches *batches, Surface surface);

// Points an attribute at floats, or at four bytes, of the bound buffer.
void point_attribute(GLuint location, GLint count, GLenum type, size_t stride, size_t offset);
