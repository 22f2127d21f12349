// The stage: a running world with its clock, its last minute, its scenery and figures, a camera and a selection.
// It needs no window, so a test can open any page, give it input and run it.
#pragma once

#include "models/stop_lines.h"
#include "stage/errands.h"
#include "stage/page.h"

#define MOST_PHASES 16

typedef struct Cast Cast;
typedef struct Fixtures Fixtures;
typedef struct Timeline Timeline;
typedef struct Scenery Scenery;

// An agent or a vehicle, or neither.
typedef struct {
    nfk_agent agent;
    nfk_vehicle vehicle;
} Subject;

struct Stage {
    // For pages to use.
    nfk_world *world;
    void *state;    // see Page
    void *settings; // see Page
    void *own;      // whatever else the page keeps, such as meshes and queries; free it in `close`
    Camera camera;
    Subject selected;   // whom the inspector shows
    Subject followed;   // whom the camera keeps in its middle
    bool steers;        // the page uses W A S D and the arrows, so they do not pan; nor does panning end `followed`
    bool holds_camera;  // the page keeps the view on someone, so the drags that would pan it orbit instead
    bool takes_drags;   // the page uses the left button's drags, so they do not orbit
    bool hides_keys;    // the page's own keys do nothing for now
    bool wants_restart; // set it to have the page opened afresh after this frame
    uint32_t overlays;  // NFK_DRAW_ layers
    double clock_from;  // if above 0, the bar's clock counts down from that many seconds

    // For pages to read.
    const Page *page;
    bool is_backdrop; // of the menu: nobody is playing
    bool paused;
    float speed;
    double step_seconds;
    double time;    // to draw by: it runs smoothly from one step behind nfk_world_time up to it
    float between;  // how far that is from the step before the last (0) to the last (1)
    float over_for; // real seconds since the game was won or lost, for a last animation
    Bounds bounds;  // of the level and roads
    LIST(Figure) figures;

    // The stage's own.
    nfk_vec3 origin; // metres; not 0 only for a world so far out that floats would be too coarse
    Timeline *timeline;
    Scenery *scenery;
    StopLines stop_lines;
    double units_per_metre;
    Cast *cast;
    Fixtures *fixtures;
    bool is_dug; // cells or roads have changed, so a rewind may change the scenery
    Errands errands;
    View home; // as the page opened
    nfk_phase phases[MOST_PHASES];
    uint32_t phase_count;
    char notice[256];
    float notice_left; // seconds
};

// Opens a page with its own scene. `settings` is the caller's, of the page's `settings_size`.
Stage *stage_open(const Page *page, void *settings, vec2s window, bool is_backdrop);
void stage_close(Stage *stage);

typedef struct {
    void *settings;
    vec2s window;
    bool is_backdrop;
} StageSetting;

// Opens it with the bytes of a save instead, or with null for an empty world.
Stage *stage_open_save(const Page *page, StageSetting setting, const void *save, size_t size);

// Gives a frame's input to the page, and what that leaves to the selection and the camera.
void stage_input(Stage *stage, Input *input, float seconds);

// A frame of real time: runs the steps that are due at its speed, unless it is paused, and moves figures and camera.
void stage_advance(Stage *stage, double seconds);

// One step, even while paused.
void stage_step(Stage *stage);

Outcome stage_outcome(const Stage *stage);

// Draws the scenery, the figures, the page's own things, the overlays and the selection.
void stage_draw(Stage *stage, Draw *draw);

// Call it after changing the world's level or roads.
void stage_rebuild_scenery(Stage *stage);

// Call it after changing the world between steps, so that this shows, and is in the timeline, even while paused.
void stage_refresh(Stage *stage);

// Whether the scenery has put a house or water there, which the world knows nothing of.
bool stage_is_built_on(const Stage *stage, vec3s point);

// Has the camera close in on a figure and keep to it, or with null let go.
void stage_follow(Stage *stage, const Figure *figure);

// Whom it attends to or attacks, or null.
nfk_agent stage_target_of(const Stage *stage, nfk_agent agent);

// Ends the program with the world's message, unless a call that sets the page up has succeeded.
void stage_require(const Stage *stage, nfk_status status);

// Tells the player something, for a few seconds.
__attribute__((format(printf, 2, 3))) void stage_say(Stage *stage, const char *format, ...);

// Why the library refused something, in a player's words, such as "something is in the way".
const char *refusal_in_words(nfk_status status);

// Between the world's points and those that are drawn. They are the same numbers in every game.
vec3s stage_point(const Stage *stage, nfk_vec3 point);
nfk_vec3 stage_world_point(const Stage *stage, vec3s point);

// A unit direction along the ground.
vec3s stage_direction(const Stage *stage, nfk_vec3 facing);

static inline float stage_length(const Stage *stage, double units) {
    return (float)(units / stage->units_per_metre);
}

// Null if it is gone. Good until the stage next advances.
const Figure *stage_figure(const Stage *stage, Subject subject);

// The figure at a point of the screen, or null; and the ground there, or false.
const Figure *stage_figure_at(const Stage *stage, vec2s screen);
bool stage_ground_at(const Stage *stage, vec2s screen, vec3s *point);

// Draws NFK_DRAW_ layers as the library gives them, such as NFK_DRAW_SENSES.
void stage_draw_layers(Stage *stage, Draw *draw, uint32_t layers);
