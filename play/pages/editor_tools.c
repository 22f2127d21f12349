// What each of the editor's tools does to the world.
#include "pages/building.h"
#include "scenery/fixtures.h"

#define CRATE_SIDE 1.5    // metres
#define SHORTEST_STROKE 1 // that draws a door or a link
#define LONGEST_DOOR 12
#define LINK_REACH 1.2f // of a click from a link's end
#define BLOT_RADIUS 1.5f
#define BLOT_CORNERS 8
#define MUD_COST 5

static bool succeeds(Stage *stage, nfk_status status) {
    if (status != NFK_OK) stage_say(stage, "Not there: %s", refusal_in_words(status));
    return status == NFK_OK;
}

static nfk_vec3 world_direction(const Stage *stage, vec3s direction) {
    return nfk_world_from_metres(stage->world, (nfk_vec3){direction.x, direction.y, direction.z});
}

static bool is_long(const Editor *editor) {
    return editor->has_moved && glms_vec3_distance(editor->start, editor->ground) >= SHORTEST_STROKE;
}

// Walkers.

static void add_walker(Stage *stage, Editor *editor, vec2s mouse) {
    const Figure *figure = stage_figure_at(stage, mouse);
    stage->selected = figure ? (Subject){figure->agent, figure->vehicle} : (Subject){0};
    if (figure) return;
    nfk_navmesh_info mesh = {0};
    nfk_navmesh_list(stage->world, &mesh, 1, sizeof mesh);
    nfk_agent_def def = nfk_agent_defaults(stage->world);
    def.position = stage_world_point(stage, editor->ground);
    def.radius = mesh.radius;
    if (mesh.height > 0) def.height = mesh.height;
    succeeds(stage, nfk_agent_create(stage->world, &def, &stage->selected.agent));
}

static bool remove_walker(Stage *stage, Editor *editor, vec2s mouse) {
    (void)editor;
    const Figure *figure = stage_figure_at(stage, mouse);
    return figure && nfk_agent_destroy(stage->world, figure->agent) == NFK_OK;
}

// Crates and doors.

// How far along the mouse's ray it enters the box, by the method of slabs; FLT_MAX if it misses.
static float distance_to_box(const Camera *camera, vec2s mouse, Place place, vec3s reach) {
    vec3s ray = camera_ray(camera, mouse), eye = glms_vec3_sub(camera_place(camera).at, raised(place.at, reach.y));
    const vec3s axes[] = {place.forward, place.up, place.right};
    float enters = 0, leaves = FLT_MAX;
    for (int i = 0; i < 3; i++) {
        float from = glms_vec3_dot(eye, axes[i]), rate = glms_vec3_dot(ray, axes[i]), half = fmaxf(reach.raw[i], 0.4f);
        rate = copysignf(fmaxf(fabsf(rate), 1e-9f), rate);
        enters = fmaxf(enters, fminf((-half - from) / rate, (half - from) / rate));
        leaves = fminf(leaves, fmaxf((-half - from) / rate, (half - from) / rate));
    }
    return enters <= leaves ? enters : FLT_MAX;
}

static float distance_to_obstacle(const Stage *stage, vec2s mouse, const nfk_obstacle_def *def) {
    float least = distance_to_box(&stage->camera, mouse, obstacle_place(stage, def), obstacle_reach(stage, def));
    for (int side = -1; side <= 1 && is_door(stage, def); side += 2) {
        DoorLeaf leaf = door_leaf(stage, def, side);
        Place middle = place_moved(leaf.hinge, V3(leaf.width / 2, 0, 0));
        least = fminf(least, distance_to_box(&stage->camera, mouse, middle, V3(leaf.width / 2, leaf.height / 2, 0)));
    }
    return least;
}

static nfk_obstacle obstacle_under(Stage *stage, vec2s mouse, bool wants_door, nfk_obstacle_def *found) {
    nfk_obstacle *all = allocate_zeroed(NFK_MAX_OBSTACLES, sizeof *all), nearest = {0};
    uint32_t count = nfk_obstacle_list(stage->world, all, NFK_MAX_OBSTACLES);
    float least = FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        nfk_obstacle_def def;
        nfk_obstacle_get_def(stage->world, all[i], &def, sizeof def);
        float distance = distance_to_obstacle(stage, mouse, &def);
        if (is_door(stage, &def) != wants_door || distance >= least) continue;
        least = distance;
        nearest = all[i];
        *found = def;
    }
    free(all);
    return nearest;
}

static void take_crate(Stage *stage, Editor *editor, vec2s mouse) {
    nfk_obstacle_def def = nfk_obstacle_defaults(stage->world);
    editor->held = obstacle_under(stage, mouse, false, &def);
    if (!editor->held.id) {
        def.position = stage_world_point(stage, editor->ground);
        def.length = def.width = def.height = CRATE_SIDE * stage->units_per_metre;
        succeeds(stage, nfk_obstacle_create(stage->world, &def, &editor->held));
    }
    editor->grip = glms_vec3_sub(stage_point(stage, def.position), editor->ground);
}

static void carry_crate(Stage *stage, Editor *editor) {
    nfk_obstacle_def def;
    if (nfk_obstacle_get_def(stage->world, editor->held, &def, sizeof def) != NFK_OK) return;
    def.position = stage_world_point(stage, glms_vec3_add(editor->ground, editor->grip));
    succeeds(stage, nfk_obstacle_set_def(stage->world, editor->held, &def));
}

static void end_door(Stage *stage, Editor *editor, vec2s mouse) {
    nfk_obstacle_def def = nfk_obstacle_defaults(stage->world);
    if (is_long(editor)) {
        vec3s way = heading_to(editor->start, editor->ground);
        float length = fminf(glms_vec3_distance(editor->start, editor->ground), LONGEST_DOOR);
        def.position = stage_world_point(stage, stepped(editor->start, way, length / 2));
        def.facing = world_direction(stage, way);
        def.length = length * stage->units_per_metre;
        def.width = 0.3 * stage->units_per_metre;
        succeeds(stage, nfk_obstacle_create(stage->world, &def, NULL));
        return;
    }
    nfk_obstacle door = obstacle_under(stage, mouse, true, &def);
    def.open_to = def.open_to == NFK_ALL_TEAMS ? 0 : NFK_ALL_TEAMS;
    if (door.id) succeeds(stage, nfk_obstacle_set_def(stage->world, door, &def));
}

static bool remove_obstacle(Stage *stage, Editor *editor, vec2s mouse) {
    nfk_obstacle_def def;
    return nfk_obstacle_destroy(stage->world, obstacle_under(stage, mouse, editor->tool == TOOL_DOOR, &def)) == NFK_OK;
}

// Links.

static nfk_link link_near(Stage *stage, vec3s point, nfk_link_def *found) {
    nfk_link *all = allocate_zeroed(NFK_MAX_LINKS, sizeof *all), nearest = {0};
    uint32_t count = nfk_link_list(stage->world, all, NFK_MAX_LINKS);
    float least = LINK_REACH;
    for (uint32_t i = 0; i < count; i++) {
        nfk_link_def def;
        nfk_link_get_def(stage->world, all[i], &def, sizeof def);
        float distance = fminf(glms_vec3_distance(stage_point(stage, def.from), point),
                               glms_vec3_distance(stage_point(stage, def.to), point));
        if (distance >= least) continue;
        least = distance;
        nearest = all[i];
        *found = def;
    }
    free(all);
    return nearest;
}

static void end_link(Stage *stage, Editor *editor, vec2s mouse) {
    (void)mouse;
    nfk_link_def def = nfk_link_defaults();
    if (is_long(editor)) {
        def.from = stage_world_point(stage, editor->start);
        def.to = stage_world_point(stage, editor->ground);
        succeeds(stage, nfk_link_create(stage->world, &def, NULL));
        return;
    }
    nfk_link link = link_near(stage, editor->ground, &def);
    if (!link.id) return;
    def.enabled = !def.enabled;
    succeeds(stage, nfk_link_set_def(stage->world, link, &def));
}

static bool remove_link(Stage *stage, Editor *editor, vec2s mouse) {
    (void)mouse;
    nfk_link_def def;
    return nfk_link_destroy(stage->world, link_near(stage, editor->ground, &def)) == NFK_OK;
}

// Mud.

void paint_mud(Stage *stage, vec3s centre) {
    double cost = 1;
    nfk_terrain_get_cost(stage->world, NULL, "mud", &cost);
    if (cost == 1 && !succeeds(stage, nfk_terrain_set_cost(stage->world, NULL, "mud", MUD_COST))) return;
    nfk_vec3 corners[BLOT_CORNERS];
    for (int i = 0; i < BLOT_CORNERS; i++) {
        float angle = TURN * (float)i / BLOT_CORNERS + centre.x;
        corners[i] = stage_world_point(stage, stepped(centre, V3(cosf(angle), 0, sinf(angle)), BLOT_RADIUS));
    }
    nfk_area_def def = nfk_area_defaults(stage->world);
    def.points = corners;
    def.point_count = BLOT_CORNERS;
    def.terrain = "mud";
    succeeds(stage, nfk_area_create(stage->world, &def, NULL));
}

static void begin_mud(Stage *stage, Editor *editor, vec2s mouse) {
    (void)mouse;
    paint_mud(stage, editor->ground);
}

static void spread_mud(Stage *stage, Editor *editor) {
    for (int i = 0; i < 40 && glms_vec3_distance(editor->last, editor->ground) >= BLOT_RADIUS; i++) {
        editor->last =
            stepped(editor->last, glms_vec3_normalize(glms_vec3_sub(editor->ground, editor->last)), BLOT_RADIUS);
        paint_mud(stage, editor->last);
    }
}

// By counting the edges that a ray along +X crosses.
static bool area_holds(const Stage *stage, const nfk_area_def *def, vec3s point) {
    bool inside = false;
    for (uint32_t i = 0; i < def->point_count; i++) {
        vec3s a = stage_point(stage, def->points[i]), b = stage_point(stage, def->points[(i + 1) % def->point_count]);
        inside ^= (a.z > point.z) != (b.z > point.z) && point.x < a.x + (b.x - a.x) * (point.z - a.z) / (b.z - a.z);
    }
    return inside;
}

static bool remove_areas(Stage *stage, Editor *editor, vec2s mouse) {
    (void)mouse;
    nfk_area *all = allocate_zeroed(NFK_MAX_AREAS, sizeof *all);
    uint32_t count = nfk_area_list(stage->world, all, NFK_MAX_AREAS), removed = 0;
    for (uint32_t i = 0; i < count; i++) {
        nfk_area_def def;
        if (nfk_area_get_def(stage->world, all[i], &def, sizeof def) != NFK_OK) continue;
        removed += area_holds(stage, &def, editor->ground) && nfk_area_destroy(stage->world, all[i]) == NFK_OK;
    }
    free(all);
    return removed > 0;
}

// Cells.

bool cell_at(const Stage *stage, vec3s point, Cell *cell) {
    nfk_grid_def grid;
    nfk_world_def def;
    if (nfk_level_get_grid(stage->world, &grid, sizeof grid) != NFK_OK) return false;
    nfk_world_get_def(stage->world, &def, sizeof def);
    nfk_vec3 at = stage_world_point(stage, point);
    double column = (at.x - grid.origin.x) / grid.cell_size;
    double row = (def.axes <= NFK_AXES_Y_UP_LEFT_HANDED ? at.z - grid.origin.z : at.y - grid.origin.y) / grid.cell_size;
    if (column < 0 || row < 0 || column >= grid.columns || row >= grid.rows) return false;
    *cell = (Cell){(uint32_t)column, (uint32_t)row, 0};
    return nfk_level_get_cells(stage->world, cell->column, cell->row, 1, 1, &cell->walkable) == NFK_OK;
}

static void dig_at(Stage *stage, vec3s point, uint8_t walkable) {
    Cell cell;
    if (!cell_at(stage, point, &cell) || cell.walkable == walkable) return;
    if (!succeeds(stage, nfk_level_set_cells(stage->world, cell.column, cell.row, 1, 1, &walkable))) return;
    stage->is_dug = true;
    stage_rebuild_scenery(stage);
}

// The mouse may be on a wall, well in front of the ground behind it. The stroke then keeps to that height.
static void begin_digging(Stage *stage, Editor *editor, vec2s mouse) {
    nfk_grid_def grid = {0};
    nfk_level_get_grid(stage->world, &grid, sizeof grid);
    editor->digs = 0;
    editor->grip = V3(0, 0, 0);
    for (int i = 16; i >= 0 && !editor->digs; i--) {
        vec3s point;
        Cell cell;
        float height = editor->ground.y + stage_length(stage, grid.wall_height) * (float)i / 16;
        if (!camera_ground(&stage->camera, mouse, height, &point) || !cell_at(stage, point, &cell) || cell.walkable)
            continue;
        editor->digs = 1;
        editor->grip = glms_vec3_sub(point, editor->ground);
    }
    dig_at(stage, glms_vec3_add(editor->ground, editor->grip), editor->digs);
}

static void dig_on(Stage *stage, Editor *editor) {
    dig_at(stage, glms_vec3_add(editor->ground, editor->grip), editor->digs);
}

const ToolKind tools[TOOL_COUNT] = {
    {"Inspect", "Click anyone to inspect them, and right-click to send them.", 'I', NULL, NULL, NULL, NULL},
    {"Walker", "Click to add one. Right-click the ground to send it, or the walker to remove it.", 'N', add_walker,
     NULL, NULL, remove_walker},
    {"Crate", "Click to drop one, drag to move it, and right-click to remove it.", 'C', take_crate, carry_crate, NULL,
     remove_obstacle},
    {"Door", "Click one to open or shut it. Drag to build one, and right-click to remove it.", 'O', NULL, NULL,
     end_door, remove_obstacle},
    {"Link", "Click a pad to switch its link. Drag to make a jump, and right-click to remove it.", 'L', NULL, NULL,
     end_link, remove_link},
    {"Mud", "Drag to paint mud, which is dear to cross. Right-click to clear it.", 'M', begin_mud, spread_mud, NULL,
     remove_areas},
    {"Dig", "Drag from a wall to dig it away, or from the ground to build one.", 'G', begin_digging, dig_on, NULL,
     NULL},
    {"Ramp", "Click to build one, or drag uphill. X turns it. Right-click knocks down.", 'U', NULL, NULL, build_plan,
     knock_down},
    {"Floor", "Click the ground, a ramp or a floor's edge. Drag for a row. Right-click knocks down.", 'F', NULL, NULL,
     build_plan, knock_down},
    {"Wall", "Click to build one on any storey. Drag for a row. Right-click knocks down.", 'B', NULL, NULL, build_plan,
     knock_down},
};
