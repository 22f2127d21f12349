#include "draw/camera.h"

#define LEAST_PITCH 0.06f
#define MOST_PITCH 1.55f
#define NEAREST 2.0f // metres
#define FARTHEST 60000.0f
#define GLIDE_RATE 12.0f     // a second
#define ORBIT_RATE 0.006f    // radians for each point dragged
#define ZOOM_PER_NOTCH 0.87f // of the distance

void camera_jump(Camera *camera, View view) {
    camera->wanted = camera->shown = view;
}

static float narrowness(vec2s size) {
    return fmaxf(16.0f / 9 * size.y / size.x, 1);
}

void camera_resize(Camera *camera, vec2s size) {
    float factor = narrowness(size) / narrowness(camera->size);
    camera->wanted.distance *= factor;
    camera->shown.distance *= factor;
    camera->size = size;
}

// The distance, in the interface's points, from the eye to the screen.
static float focal_length(const Camera *camera) {
    return camera->size.y / 2 / tanf(CAMERA_FOV / 2);
}

static Place place_of(View view) {
    Place place = place_facing(view.target, V3(-sinf(view.yaw), 0, -cosf(view.yaw)));
    return place_moved(place_pitched(place, -view.pitch), V3(-view.distance, 0, 0));
}

Place camera_place(const Camera *camera) {
    return place_of(camera->shown);
}

View camera_view_of(const Camera *camera, Bounds bounds, float yaw, float pitch) {
    View view = {bounds_centre(bounds), yaw, pitch, 0};
    Place axes = place_of(view);
    float across = 2 * focal_length(camera) / camera->size.x, down = 2 * focal_length(camera) / camera->size.y;
    for (int i = 0; i < 8; i++) {
        vec3s corner = V3(i & 1 ? bounds.low.x : bounds.high.x, i & 2 ? bounds.low.y : bounds.high.y,
                          i & 4 ? bounds.low.z : bounds.high.z);
        vec3s offset = glms_vec3_sub(corner, view.target);
        float depth = fmaxf(fabsf(glms_vec3_dot(offset, axes.right)) * across * 1.02f,
                            fabsf(glms_vec3_dot(offset, axes.up)) * down * 1.1f); // clear of the bars
        view.distance = fmaxf(view.distance, depth - glms_vec3_dot(offset, axes.forward));
    }
    view.distance = glm_clamp(view.distance, NEAREST, FARTHEST);
    return view;
}

float camera_yaw_behind(const Camera *camera, vec3s facing) {
    return camera->shown.yaw + remainderf(atan2f(-facing.x, -facing.z) - camera->shown.yaw, TURN);
}

void camera_glide(Camera *camera, float seconds) {
    float share = 1 - expf(-GLIDE_RATE * seconds);
    View *shown = &camera->shown, wanted = camera->wanted;
    shown->target = glms_vec3_lerp(shown->target, wanted.target, share);
    shown->yaw = glm_lerp(shown->yaw, wanted.yaw, share);
    shown->pitch = glm_lerp(shown->pitch, wanted.pitch, share);
    shown->distance *= powf(wanted.distance / shown->distance, share);
}

static vec3s along_ground(const Camera *camera, vec2s way) {
    vec3s ahead = V3(-sinf(camera->shown.yaw), 0, -cosf(camera->shown.yaw));
    return stepped(glms_vec3_scale(ahead, way.y), right_hand(ahead), way.x);
}

vec3s camera_way(const Camera *camera, vec2s arrows) {
    return glms_vec3_normalize(along_ground(camera, arrows));
}

static bool drags(const Input *input, MouseButton button) {
    return !input->over_ui && input->buttons[button].down && input->buttons[button].dragged;
}

bool camera_control(Camera *camera, const Input *input, float seconds, Panning panning) {
    View *view = &camera->wanted;
    bool arrows_pan = panning == PAN_BY_DRAGS_AND_ARROWS;
    vec2s pan = arrows_pan ? glms_vec2_scale(input_arrows(input), 0.7f * view->distance * seconds) : V2(0, 0);
    bool drags_left = drags(input, MOUSE_LEFT), drags_other = drags(input, MOUSE_RIGHT) || drags(input, MOUSE_MIDDLE);
    if (panning != PAN_NEVER && (drags_other || (drags_left && input->held[KEY_SHIFT]))) {
        float metres = view->distance / focal_length(camera);
        pan = V2(-input->motion.x * metres, input->motion.y * metres / fmaxf(sinf(view->pitch), 0.3f));
    } else if (drags_left || drags_other) {
        view->yaw -= input->motion.x * ORBIT_RATE;
        view->pitch = glm_clamp(view->pitch + input->motion.y * ORBIT_RATE, LEAST_PITCH, MOST_PITCH);
    }
    view->target = glms_vec3_add(view->target, along_ground(camera, pan));
    view->yaw += 1.6f * seconds * (float)(input->held['E'] - input->held['Q']);
    float notches = 8 * seconds * (float)(input->held[KEY_PAGE_UP] - input->held[KEY_PAGE_DOWN]);
    if (!input->over_ui) notches += input->wheel;
    view->distance = glm_clamp(view->distance * powf(ZOOM_PER_NOTCH, notches), NEAREST, FARTHEST);
    return pan.x != 0 || pan.y != 0;
}

bool camera_project(const Camera *camera, vec3s point, vec2s *screen) {
    Place eye = camera_place(camera);
    vec3s offset = glms_vec3_sub(point, eye.at);
    float depth = glms_vec3_dot(offset, eye.forward);
    if (depth < 0.1f) return false;
    float scale = focal_length(camera) / depth;
    *screen = V2(camera->margin + camera->size.x / 2 + glms_vec3_dot(offset, eye.right) * scale,
                 camera->size.y / 2 - glms_vec3_dot(offset, eye.up) * scale);
    return true;
}

vec3s camera_ray(const Camera *camera, vec2s screen) {
    Place axes = camera_place(camera);
    axes.at = V3(0, 0, 0);
    vec3s through =
        V3(focal_length(camera), camera->size.y / 2 - screen.y, screen.x - camera->margin - camera->size.x / 2);
    return glms_vec3_normalize(place_point(axes, through));
}

bool camera_ground(const Camera *camera, vec2s screen, float height, vec3s *point) {
    vec3s eye = camera_place(camera).at, ray = camera_ray(camera, screen);
    if (fabsf(ray.y) < 1e-4f || (height - eye.y) / ray.y < 0) return false;
    *point = stepped(eye, ray, (height - eye.y) / ray.y);
    point->y = height;
    return true;
}

float camera_hit(const Camera *camera, vec2s screen, vec3s centre, float radius) {
    vec3s ray = camera_ray(camera, screen), offset = glms_vec3_sub(centre, camera_place(camera).at);
    float along = glms_vec3_dot(offset, ray);
    float inside = radius * radius - glms_vec3_norm2(stepped(offset, ray, -along));
    return inside < 0 ? -1 : along - sqrtf(inside);
}
