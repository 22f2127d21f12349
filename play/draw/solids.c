// The view, and the batches of instances in it.
#include "draw/lists.h"

#define LONGEST_SHADOW 20.0f // metres beyond the view from which something may still shade it

Draw *draw_create(void) {
    return allocate_zeroed(1, sizeof(Draw));
}

void draw_destroy(Draw *draw) {
    for (ModelBatch *slot = draw->models; slot < draw->models + MOST_MODELS; slot++) {
        if (!slot->model) continue;
        mesh_free(slot->batch.mesh);
        free(slot->batch.mesh);
        LIST_FREE(&slot->batch.instances);
    }
    FOR_EACH(Batch, batch, draw->meshes) LIST_FREE(&batch->instances);
    LIST_FREE(&draw->meshes);
    LIST_FREE(&draw->flats);
    free(draw);
}

void draw_begin(Draw *draw, const Camera *camera, double time) {
    draw->eye = camera_place(camera);
    draw->distance = camera->shown.distance;
    draw->slope = V2(tanf(CAMERA_FOV / 2) * camera->size.x / camera->size.y, tanf(CAMERA_FOV / 2));
    draw->focal_length = camera->size.y / 2 / draw->slope.y;
    draw->left_slope = draw->slope.x + camera->margin / draw->focal_length;
    draw->near = draw->distance / 16;
    draw->far = 4 * draw->distance + 420;
    draw->time = (float)fmod(time, 3600);
    draw->weather = (Weather){V3(-0.52f, 0.74f, 0.43f), 0xfff4dcffU, 0xa3aecfffU, SKY, HAZE};
    for (int i = 0; i < MOST_MODELS; i++) draw->models[i].batch.instances.count = 0;
    draw->mesh_count = draw->flats.count = 0;
}

Weather *draw_weather(Draw *draw) {
    return &draw->weather;
}

static bool is_in_view(const Draw *draw, vec3s centre, float radius) {
    vec3s offset = glms_vec3_sub(centre, draw->eye.at);
    float depth = glms_vec3_dot(offset, draw->eye.forward);
    float across = glms_vec3_dot(offset, draw->eye.right), side_slope = across < 0 ? draw->left_slope : draw->slope.x;
    // 1 + slope / 2 is at least the secant of the edge's angle, for slopes up to 4/3.
    return depth > -radius && depth < draw->far + radius &&
           fabsf(across) < depth * side_slope + radius * (1 + side_slope / 2) &&
           fabsf(glms_vec3_dot(offset, draw->eye.up)) < depth * draw->slope.y + radius * (1 + draw->slope.y / 2);
}

static float with_shadow(float radius) {
    return radius + fminf(1.5f * radius, LONGEST_SHADOW);
}

float draw_detail(const Draw *draw, vec3s centre, float radius) {
    if (!is_in_view(draw, centre, with_shadow(radius))) return 0;
    return draw->focal_length / fmaxf(depth_of(draw, centre), draw->near);
}

static void start_batch(Batch *batch, Mesh *mesh, Surface surface) {
    batch->mesh = mesh;
    batch->surface = surface;
    batch->instances.count = 0;
    if (!mesh->indices.count) return;
    batch->centre = bounds_centre(mesh->bounds);
    batch->radius = glms_vec3_norm(bounds_size(mesh->bounds)) / 2;
}

static void add_instance(const Draw *draw, Batch *batch, Place place, Colour tint) {
    float stretch =
        glm_max(glms_vec3_norm2(place.forward), glm_max(glms_vec3_norm2(place.up), glms_vec3_norm2(place.right)));
    float radius = batch->radius * sqrtf(stretch);
    if (batch->surface == SURFACE_SOLID) radius = with_shadow(radius);
    if (!batch->mesh->indices.count || !is_in_view(draw, place_point(place, batch->centre), radius)) return;
    LIST_PUSH(&batch->instances, (Instance){place, tint});
}

static Batch *batch_of(Draw *draw, Model *model) {
    uint32_t start = (uint32_t)(uintptr_t)model * 0x9e3779b9U >> 16;
    for (uint32_t i = 0; i < MOST_MODELS; i++) {
        ModelBatch *slot = &draw->models[(start + i) % MOST_MODELS];
        if (!slot->model) {
            Mesh *mesh = allocate_zeroed(1, sizeof *mesh);
            *mesh = mesh_empty();
            model(mesh);
            slot->model = model;
            start_batch(&slot->batch, mesh, SURFACE_SOLID);
        }
        if (slot->model == model) return &slot->batch;
    }
    fail("there are more than %d models", MOST_MODELS);
}

void draw_model(Draw *draw, Model *model, Place place, Colour tint) {
    add_instance(draw, batch_of(draw, model), place, tint);
}

static void add_mesh(Draw *draw, Mesh *mesh, Surface surface, Place place, Colour tint) {
    if (draw->mesh_count == draw->meshes.count) LIST_PUSH(&draw->meshes, (Batch){0});
    Batch *batch = &draw->meshes.items[draw->mesh_count];
    start_batch(batch, mesh, surface);
    add_instance(draw, batch, place, tint);
    draw->mesh_count += batch->instances.count;
}

void draw_mesh(Draw *draw, Mesh *mesh, Place place, Colour tint) {
    add_mesh(draw, mesh, SURFACE_SOLID, place, tint);
}

void draw_ground(Draw *draw, Mesh *mesh) {
    add_mesh(draw, mesh, SURFACE_GROUND, place_at(V3(0, 0, 0)), WHITE);
}

void draw_water(Draw *draw, Mesh *mesh) {
    add_mesh(draw, mesh, SURFACE_WATER, place_at(V3(0, 0, 0)), WHITE);
}
