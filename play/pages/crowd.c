// Ten thousand people in four colours. Each colour makes for one side of a square, and then for the next.
#include "scenery/props.h"
#include "stage/stage.h"

#define PEOPLE 10000
#define SIDE 100    // people along each side of the square in which they start
#define SPACING 1.9 // metres between them there
#define HALF 112.0  // of the floor's side
#define RADIUS 0.35
#define PILLARS 6     // along each side
#define CLOSE_UP 9.0f // points a metre, from which people have limbs

typedef struct {
    uint32_t arrivals;
} Tally;

static nfk_vec3 home_of(uint32_t person) {
    uint32_t row = person / SIDE, column = person % SIDE;
    return (nfk_vec3){SPACING * (column - (SIDE - 1) / 2.0), 0, SPACING * (row - (SIDE - 1) / 2.0)};
}

// The teams whose colours are red, blue, green and violet.
static uint32_t team_at(nfk_vec3 home) {
    static const uint32_t teams[2][2] = {{1, 2}, {3, 5}};
    return teams[home.z > 0][home.x > 0];
}

static void build_square(Stage *stage) {
    const nfk_vec3 floor[] = {{-HALF, 0, -HALF}, {HALF, 0, -HALF}, {HALF, 0, HALF}, {-HALF, 0, HALF}};
    stage_require(stage, nfk_level_set_floor(stage->world, floor, 4));
    for (int i = 0; i < PILLARS * PILLARS; i++) {
        int row = i / PILLARS;
        double x = 16 * SPACING * (i % PILLARS - 2.5), z = 16 * SPACING * (row - 2.5), reach = 1.5;
        const nfk_vec3 plinth[] = {{x - reach, 0, z}, {x, 0, z - reach}, {x + reach, 0, z}, {x, 0, z + reach}};
        stage_require(stage, nfk_level_add_wall(stage->world, plinth, 4, 1));
    }
    stage_require(stage, nfk_navmesh_bake(stage->world, RADIUS));
    stage_rebuild_scenery(stage);
}

static bool build_planter(Mesh *mesh, const WallShape *wall) {
    vec2s middle = glms_vec2_lerp(wall->outline[0], wall->outline[2], 0.5f);
    mesh_prism(mesh, wall->outline, wall->count, 0, wall->height, STONE);
    mesh_add(mesh, leafy_tree,
             place_scaled(place_yawed(place_at(V3(middle.x, 0.5f, middle.y)), (float)wall->index), 1.5f), LEAF);
    return true;
}

// Its own place in the quarter that comes next, clockwise.
static void send_on(Stage *stage, nfk_agent agent, nfk_vec3 from) {
    nfk_agent_go_to(stage->world, agent, (nfk_vec3){-from.z, 0, from.x});
}

static void open(Stage *stage) {
    build_square(stage);
    nfk_agent_def def = nfk_agent_defaults(stage->world);
    def.radius = RADIUS;
    for (uint32_t i = 0; i < PEOPLE; i++) {
        nfk_agent agent;
        def.position = home_of(i);
        def.team = team_at(def.position);
        def.speed = 2.2 + 0.8 * scatter(i);
        stage_require(stage, nfk_agent_create(stage->world, &def, &agent));
        send_on(stage, agent, def.position);
    }
    camera_jump(&stage->camera, (View){V3(4, 0, 10), 0.5f, 0.62f, 170});
}

static void after_step(Stage *stage) {
    Tally *tally = stage->state;
    nfk_events events = nfk_world_events(stage->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const nfk_event *event = nfk_event_at(events, i);
        if (event->type != NFK_EVENT_ARRIVED && event->type != NFK_EVENT_NO_PATH) continue;
        tally->arrivals += event->type == NFK_EVENT_ARRIVED;
        send_on(stage, event->who, event->position);
    }
}

// A body that widens to the shoulders, and a head: six faces in all.
static void speck(Mesh *mesh) {
    const vec3s shoulders[] = {V3(0.5f, 1.3f, 0), V3(-0.3f, 1.3f, -0.5f), V3(-0.3f, 1.3f, 0.5f)};
    for (int i = 0; i < 3; i++) {
        mesh_face(mesh, (vec3s[]){shoulders[i], shoulders[(i + 1) % 3], V3(0, 1.9f, 0)}, 3, TINT);
        mesh_face(mesh, (vec3s[]){shoulders[(i + 1) % 3], shoulders[i], V3(0, -0.5f, 0)}, 3, TINT);
    }
}

static bool draw_figure(Stage *stage, Draw *draw, const Figure *figure) {
    (void)stage;
    if (draw_detail(draw, figure->at, 2) > CLOSE_UP) return false;
    draw_model(draw, speck, place_facing(figure->at, figure->facing), team_colour(figure->team));
    return true;
}

static void hud(Stage *stage, Ui *ui, Rect area) {
    const Tally *tally = stage->state;
    Rect panel = rect_within(area, 190, 76, 0, 0), inside = rect_inset(panel, 12);
    ui_panel(ui, panel);
    ui_text(ui, cut_top(&inside, 30), (Style){.size = 24, .heading = true}, "%u,%03u agents",
            stage->figures.count / 1000, stage->figures.count % 1000);
    ui_text(ui, inside, (Style){.colour = FAINT}, "%u journeys made", tally->arrivals);
}

static void report(const Stage *stage, Report *report) {
    report_value(report, "arrivals", "%u", ((const Tally *)stage->state)->arrivals);
}

const Page crowd_page = {
    .name = "crowd",
    .title = "Crowd",
    .blurb = "Ten thousand people, each with a path of its own, on one thread.",
    .rules = "Everyone walks to the next quarter of the square, and then on to the one after. Each plans its own "
             "path and avoids its neighbours.\n\nZoom in to see them, click one to follow it, and watch what each "
             "phase of the step costs.",
    .keys = {{"Click", "Inspect"}, {"Right-click", "Send"}},
    .opens_tools = true,
    .scenery = {.floor = 0xe6ddc8ffU, .build_wall = build_planter},
    .state_size = sizeof(Tally),
    .open = open,
    .after_step = after_step,
    .draw_figure = draw_figure,
    .hud = hud,
    .report = report,
};
