// A stage's life and clock.
#include "stage/stage.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/embedded.h"
#include "scenery/fixtures.h"
#include "scenery/scenery.h"
#include "stage/figures.h"
#include "stage/timeline.h"

#define NOTICE_SECONDS 3.5f
#define FAR_OUT 4000 // metres from the origin, beyond which floats are too coarse to draw with

static double read_clock(void *context) {
    (void)context;
    return clock_seconds();
}

static nfk_world *load_world(const void *save, size_t size) {
    nfk_world_def def = nfk_world_defaults();
    def.clock.now = read_clock;
    nfk_error error;
    nfk_world *world = nfk_world_create(&def, &error);
    if (!world) fail("%s", error.message);
    if (save && nfk_world_load(world, save, size) != NFK_OK) fail("%s", nfk_world_error(world));
    return world;
}

// A point of the world's content, if that lies far out.
static nfk_vec3 origin_for(nfk_world *world) {
    nfk_vec3 point = {0};
    if (!nfk_lane_get_points(world, 0, &point, 1) && !nfk_level_get_floor(world, &point, 1)) {
        nfk_vec3 corners[3] = {0};
        nfk_level_get_triangles(world, corners, 1);
        point = corners[0];
    }
    point = nfk_world_to_metres(world, point);
    return fmax(fabs(point.x), fabs(point.z)) > FAR_OUT ? (nfk_vec3){round(point.x), 0, round(point.z)} : (nfk_vec3){0};
}

Stage *stage_open_save(const Page *page, StageSetting setting, const void *save, size_t size) {
    Stage *stage = allocate_zeroed(1, sizeof *stage);
    *stage = (Stage){.page = page, .settings = setting.settings, .is_backdrop = setting.is_backdrop, .speed = 1};
    stage->world = load_world(save, size);
    nfk_world_def def;
    nfk_world_get_def(stage->world, &def, sizeof def);
    stage->step_seconds = 1 / def.step_rate;
    stage->units_per_metre = def.units_per_metre;
    stage->origin = origin_for(stage->world);
    stage->state = allocate_zeroed(1, page->state_size);
    stage->cast = cast_create();
    stage->fixtures = fixtures_create();
    stage->timeline = timeline_create();
    stage->camera.size = setting.window;
    figures_jump(stage);
    stage_rebuild_scenery(stage);
    camera_jump(&stage->camera, camera_view_of(&stage->camera, stage->bounds, 0, 0.9f));
    if (page->open) page->open(stage);
    stage->home = stage->camera.wanted;
    figures_jump(stage);
    if (!stage->is_backdrop) timeline_record(stage);
    return stage;
}

Stage *stage_open(const Page *page, void *settings, vec2s window, bool is_backdrop) {
    const Embedded *scene = embedded_scenes;
    while (scene->name && (!page->scene || strcmp(scene->name, page->scene) != 0)) scene++;
    if (page->scene && !scene->name) fail("no scene named %s was compiled in", page->scene);
    return stage_open_save(page, (StageSetting){settings, window, is_backdrop}, scene->bytes, scene->size);
}

void stage_close(Stage *stage) {
    if (!stage) return;
    if (stage->page->close) stage->page->close(stage);
    timeline_destroy(stage->timeline);
    scenery_destroy(stage->scenery);
    cast_destroy(stage->cast);
    fixtures_destroy(stage->fixtures);
    stop_lines_free(&stage->stop_lines);
    nfk_world_destroy(stage->world);
    LIST_FREE(&stage->figures);
    free(stage->state);
    free(stage);
}

void stage_rebuild_scenery(Stage *stage) {
    scenery_destroy(stage->scenery);
    stage->scenery = scenery_create(stage, &stage->bounds);
}

Outcome stage_outcome(const Stage *stage) {
    const char *why;
    return stage->page->outcome && !stage->is_backdrop ? stage->page->outcome(stage, &why) : OUTCOME_NONE;
}

// The times shown are averages, since single steps vary too much to read.
static void note_phases(Stage *stage) {
    nfk_phase phases[MOST_PHASES];
    uint32_t count = nfk_phase_list(stage->world, phases, MOST_PHASES, sizeof *phases);
    double share = stage->phase_count && !stage->paused ? 0.06 : 1;
    stage->phase_count = count < MOST_PHASES ? count : MOST_PHASES;
    for (uint32_t i = 0; i < stage->phase_count; i++) {
        phases[i].seconds = stage->phases[i].seconds + (phases[i].seconds - stage->phases[i].seconds) * share;
        stage->phases[i] = phases[i];
    }
}

static void follow_road_changes(Stage *stage) {
    nfk_events events = nfk_world_events(stage->world);
    for (uint32_t i = 0; i < events.count; i++) {
        if (nfk_event_at(events, i)->type != NFK_EVENT_ROADS_CHANGED) continue;
        stage->is_dug = true;
        stage_rebuild_scenery(stage);
    }
}

static void run_step(Stage *stage) {
    if (stage->page->before_step) stage->page->before_step(stage);
    nfk_status status = nfk_world_step(stage->world);
    if (status != NFK_OK) {
        stage_say(stage, "The game cannot go on: %s", refusal_in_words(status));
        stage->paused = true;
    }
    note_phases(stage);
    errands_follow(stage);
    follow_road_changes(stage);
    if (stage->page->after_step) stage->page->after_step(stage);
    figures_read(stage, (float)stage->step_seconds);
    if (!stage->is_backdrop) timeline_record(stage);
}

void stage_step(Stage *stage) {
    if (stage_outcome(stage) == OUTCOME_NONE) run_step(stage);
    stage->between = 1;
    figures_blend(stage);
}

void stage_advance(Stage *stage, double seconds) {
    double between = stage->between + (stage->paused ? 0 : seconds * stage->speed / stage->step_seconds);
    // The margin keeps rounding from adding a step to frames that make a whole number of them.
    while (between > 1 + 1e-4 && !stage->paused && stage_outcome(stage) == OUTCOME_NONE) {
        run_step(stage);
        between--;
    }
    stage->between = (float)fmin(between, 1);
    figures_blend(stage);
    stage->over_for = stage_outcome(stage) == OUTCOME_NONE ? 0 : stage->over_for + (float)seconds;
    stage->notice_left = fmaxf(stage->notice_left - (float)seconds, 0);
    const Figure *followed = stage_figure(stage, stage->followed);
    if (followed) stage->camera.wanted.target = raised(followed->at, followed->height / 2);
    if (stage->page->frame) stage->page->frame(stage, (float)seconds);
    camera_glide(&stage->camera, (float)seconds);
}

void stage_refresh(Stage *stage) {
    figures_read(stage, 0);
    figures_blend(stage);
    if (!stage->is_backdrop) timeline_record(stage);
}

void stage_require(const Stage *stage, nfk_status status) {
    if (status != NFK_OK) fail("%s", nfk_world_error(stage->world));
}

void stage_say(Stage *stage, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(stage->notice, sizeof stage->notice, format, arguments);
    va_end(arguments);
    stage->notice_left = NOTICE_SECONDS;
}

const char *refusal_in_words(nfk_status status) {
    switch (status) {
    case NFK_NO_MEMORY: return "there is no memory left";
    case NFK_LIMIT: return "that is too far out, or one too many";
    case NFK_STALE: return "it is gone";
    case NFK_NO_NAVMESH:
    case NFK_OFF_MESH: return "there is no room to stand or drive there";
    case NFK_UNREACHABLE: return "no way leads there";
    case NFK_BLOCKED: return "something is in the way";
    default: return "that cannot be done";
    }
}

vec3s stage_point(const Stage *stage, nfk_vec3 point) {
    nfk_vec3 metres = nfk_world_to_metres(stage->world, point);
    return V3((float)(metres.x - stage->origin.x), (float)metres.y, (float)(metres.z - stage->origin.z));
}

nfk_vec3 stage_world_point(const Stage *stage, vec3s point) {
    return nfk_world_from_metres(stage->world,
                                 (nfk_vec3){point.x + stage->origin.x, point.y, point.z + stage->origin.z});
}

vec3s stage_direction(const Stage *stage, nfk_vec3 facing) {
    nfk_vec3 metres = nfk_world_to_metres(stage->world, facing);
    return glms_vec3_normalize(V3((float)metres.x, 0, (float)metres.z));
}
