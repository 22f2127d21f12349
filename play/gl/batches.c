#include "gl/batches.h"

#include <string.h>

#define KEPT_FRAMES 240
enum { AT_POSITION, AT_NORMAL, AT_COLOUR, AT_PLACE, AT_TINT = AT_PLACE + 4 };

void point_attribute(GLuint location, GLint count, GLenum type, size_t stride, size_t offset) {
    glEnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
    glVertexAttribPointer(location, count, type, type != GL_FLOAT, (GLsizei)stride, (const void *)offset);
}

void batches_open(Batches *batches) {
    glGenVertexArrays(1, &batches->layout);
    glGenBuffers(1, &batches->instance_buffer);
    glBindVertexArray(batches->layout);
    for (GLuint location = AT_PLACE; location <= AT_TINT; location++) glVertexAttribDivisor(location, 1);
}

static void let_go(Upload *upload) {
    glDeleteBuffers(1, &upload->vertices);
    glDeleteBuffers(1, &upload->indices);
    *upload = (Upload){0};
}

void batches_close(Batches *batches) {
    FOR_EACH(Upload, upload, batches->uploads) let_go(upload);
    glDeleteVertexArrays(1, &batches->layout);
    glDeleteBuffers(1, &batches->instance_buffer);
    LIST_FREE(&batches->uploads);
    LIST_FREE(&batches->instances);
    LIST_FREE(&batches->calls);
}

static GLuint filled_buffer(GLenum target, const void *items, size_t bytes) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)bytes, items, GL_STATIC_DRAW);
    return buffer;
}

static uint32_t slot_of(Batches *batches, Mesh *mesh) {
    uint32_t slot = (uint32_t)mesh->identity;
    if (mesh->identity && batches->uploads.items[slot].identity == mesh->identity) return slot;
    slot = 0;
    while (slot < batches->uploads.count && batches->uploads.items[slot].identity) slot++;
    if (slot == batches->uploads.count) LIST_PUSH(&batches->uploads, (Upload){0});
    mesh->identity = ++batches->upload_count << 32 | slot;
    batches->uploads.items[slot] = (Upload){
        .identity = mesh->identity,
        .vertices = filled_buffer(GL_ARRAY_BUFFER, mesh->vertices.items, mesh->vertices.count * sizeof(MeshVertex)),
        .indices = filled_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices.items, mesh->indices.count * sizeof(uint32_t)),
    };
    return slot;
}

static void add_call(Batches *batches, const Batch *batch) {
    uint32_t first = batches->instances.count, count = batch->instances.count;
    if (!count) return;
    Call call = {slot_of(batches, batch->mesh), batch->mesh->indices.count, first, count, batch->surface};
    batches->uploads.items[call.upload].last_frame = batches->frame;
    LIST_PUSH(&batches->calls, call);
    LIST_RESIZE(&batches->instances, first + count);
    memcpy(batches->instances.items + first, batch->instances.items, count * sizeof(Instance));
}

void batches_prepare(Batches *batches, Draw *draw) {
    glBindVertexArray(batches->layout);
    batches->frame++;
    batches->calls.count = batches->instances.count = 0;
    for (int i = 0; i < MOST_MODELS; i++) add_call(batches, &draw->models[i].batch);
    for (uint32_t i = 0; i < draw->mesh_count; i++) add_call(batches, &draw->meshes.items[i]);
    FOR_EACH(Upload, upload, batches->uploads) {
        if (upload->identity && upload->last_frame + KEPT_FRAMES < batches->frame) let_go(upload);
    }
    glBindBuffer(GL_ARRAY_BUFFER, batches->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batches->instances.count * sizeof(Instance)), batches->instances.items,
                 GL_STREAM_DRAW);
}

void batches_draw(const Batches *batches, Surface surface) {
    glBindVertexArray(batches->layout);
    FOR_EACH(const Call, call, batches->calls) {
        if (call->surface != surface) continue;
        const Upload *upload = &batches->uploads.items[call->upload];
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, upload->indices);
        glBindBuffer(GL_ARRAY_BUFFER, upload->vertices);
        point_attribute(AT_POSITION, 3, GL_FLOAT, sizeof(MeshVertex), offsetof(MeshVertex, at));
        point_attribute(AT_NORMAL, 4, GL_BYTE, sizeof(MeshVertex), offsetof(MeshVertex, normal));
        point_attribute(AT_COLOUR, 4, GL_UNSIGNED_BYTE, sizeof(MeshVertex), offsetof(MeshVertex, colour));
        size_t first = call->first_instance * sizeof(Instance);
        glBindBuffer(GL_ARRAY_BUFFER, batches->instance_buffer);
        for (GLuint i = 0; i < 4; i++)
            point_attribute(AT_PLACE + i, 3, GL_FLOAT, sizeof(Instance), first + i * sizeof(vec3s));
        point_attribute(AT_TINT, 4, GL_UNSIGNED_BYTE, sizeof(Instance), first + offsetof(Instance, tint));
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)call->index_count, GL_UNSIGNED_INT, NULL,
                                (GLsizei)call->instance_count);
    }
}
