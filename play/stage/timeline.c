#include "stage/timeline.h"

#include <string.h>

#include "stage/figures.h"

#define SHORTEST_INTERVAL 0.2         // seconds between moments
#define FIGURES_PER_SECOND_APART 4000 // a large world is kept less often, so that memory stays about the same
#define MOST_MOMENTS 304              // a minute at the shortest interval, its ends, and the present
#define SAME_TIME 1e-6

typedef struct {
    double time;
    nfk_checkpoint *checkpoint;
    void *state;
    Errands errands;
} Moment;

// A ring. Slots out of use keep their memory.
struct Timeline {
    Moment moments[MOST_MOMENTS];
    uint32_t first, count;
    uint32_t shown; // the moment that was gone to, counted from 1; 0 once the world has changed
};

static Moment *moment_at(Timeline *timeline, uint32_t index) {
    return &timeline->moments[(timeline->first + index) % MOST_MOMENTS];
}

static double last_time(Timeline *timeline) {
    return timeline->count ? moment_at(timeline, timeline->count - 1)->time : -HUGE_VAL;
}

Timeline *timeline_create(void) {
    return allocate_zeroed(1, sizeof(Timeline));
}

void timeline_destroy(Timeline *timeline) {
    for (Moment *moment = timeline->moments; moment < timeline->moments + MOST_MOMENTS; moment++) {
        nfk_checkpoint_destroy(moment->checkpoint);
        free(moment->state);
    }
    free(timeline);
}

// Its memory goes to the slot that will be used next.
static void forget_first(Timeline *timeline) {
    Moment *first = moment_at(timeline, 0), *spare = moment_at(timeline, timeline->count), swapped = *first;
    *first = *spare;
    *spare = swapped;
    timeline->first = (timeline->first + 1) % MOST_MOMENTS;
    timeline->count--;
}

static void keep_present(Stage *stage) {
    Timeline *timeline = stage->timeline;
    double now = nfk_world_time(stage->world);
    while (timeline->count == MOST_MOMENTS ||
           (timeline->count > 1 && moment_at(timeline, 1)->time <= now - TIMELINE_SECONDS)) {
        forget_first(timeline);
    }
    Moment *moment = moment_at(timeline, timeline->count);
    if (!moment->checkpoint && nfk_checkpoint_create(stage->world, &moment->checkpoint) != NFK_OK) return;
    if (nfk_checkpoint_take(moment->checkpoint) != NFK_OK) return;
    if (!moment->state) moment->state = allocate_zeroed(1, stage->page->state_size);
    memcpy(moment->state, stage->state, stage->page->state_size);
    moment->errands = stage->errands;
    moment->time = now;
    timeline->count++;
}

// An edit replaces a moment of its own time, but never the first, or there would be no way back to before it.
void timeline_record(Stage *stage) {
    Timeline *timeline = stage->timeline;
    double now = nfk_world_time(stage->world);
    if (timeline->shown) timeline->count = timeline->shown;
    timeline->shown = 0;
    while (timeline->count > 1 && last_time(timeline) > now - SAME_TIME) timeline->count--;
    double interval = fmax(SHORTEST_INTERVAL, (double)stage->figures.count / FIGURES_PER_SECOND_APART);
    double since = now - last_time(timeline);
    if (since < SAME_TIME || since > interval - SAME_TIME) keep_present(stage);
}

double timeline_start(const Stage *stage) {
    return stage->timeline->count ? moment_at(stage->timeline, 0)->time : nfk_world_time(stage->world);
}

double timeline_end(const Stage *stage) {
    return fmax(last_time(stage->timeline), nfk_world_time(stage->world));
}

void timeline_go_to(Stage *stage, double time) {
    Timeline *timeline = stage->timeline;
    stage->paused = true;
    if (nfk_world_time(stage->world) > last_time(timeline) + SAME_TIME) keep_present(stage);
    if (!timeline->count) return;
    uint32_t index = time < timeline_start(stage) + SAME_TIME ? 0 : timeline->count - 1;
    while (index > 0 && moment_at(timeline, index)->time > time + SAME_TIME) index--;
    uint32_t present = timeline->shown ? timeline->shown : timeline->count;
    if (index + 1 == present) return;
    const Moment *moment = moment_at(timeline, index);
    if (nfk_checkpoint_restore(moment->checkpoint) != NFK_OK) {
        stage_say(stage, "The game cannot go back that far");
        timeline->count = timeline->shown = 0;
        return;
    }
    timeline->shown = index + 1;
    memcpy(stage->state, moment->state, stage->page->state_size);
    stage->errands = moment->errands;
    stage->over_for = 0;
    figures_jump(stage);
    if (stage->is_dug) stage_rebuild_scenery(stage);
}
