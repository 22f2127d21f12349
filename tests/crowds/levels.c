#include "levels.h"

#include <stdlib.h>
#include <string.h>

#define MAX_MAZE 15 // cells a side

static void require(nfk_status status) {
    if (status != NFK_OK) abort();
}

static double widths(const Level *level, double least, double most) {
    return level->width * random_between(level->random, least, most);
}

// Narrow gaps are the hard ones, so most gaps are narrow.
static double gap_width(const Level *level, double most) {
    double share = random_share(level->random);
    return level->width * (1.1 + (most - 1.1) * share * share);
}

nfk_vec3 level_point(const Level *level, double x, double y, double z) {
    return at_height(rotate((Vec2){x, z}, level->turn), y);
}

static void set_floor(Level *level, double half_x, double half_z) {
    const nfk_vec3 corners[] = {level_point(level, -half_x, 0, -half_z), level_point(level, half_x, 0, -half_z),
                                level_point(level, half_x, 0, half_z), level_point(level, -half_x, 0, half_z)};
    level->half = (Vec2){half_x, half_z};
    require(nfk_level_set_floor(level->world, corners, 4));
}

static void add_block(const Level *level, double x0, double z0, double x1, double z1) {
    const nfk_vec3 corners[] = {level_point(level, x0, 0, z0), level_point(level, x1, 0, z0),
                                level_point(level, x1, 0, z1), level_point(level, x0, 0, z1)};
    require(nfk_level_add_wall(level->world, corners, 4, 3));
}

static void add_link(const Level *level, nfk_vec3 from, nfk_vec3 to, uint32_t type) {
    nfk_link_def def = nfk_link_defaults();
    def.type = type;
    def.from = from;
    def.to = to;
    def.capacity = random_below(level->random, 3) ? 0 : 2 + random_below(level->random, 3);
    if (type == NFK_LINK_JUMP && random_below(level->random, 2)) def.width = widths(level, 1, 3);
    require(nfk_link_create(level->world, &def, NULL));
}

// A wall between two rooms, which runs along z unless it is `across`. It has a door, or else a link over it.
static void add_partition(const Level *level, Vec2 middle, double side, bool across, bool by_link) {
    double thick = widths(level, 0.1, 1);
    double gap = by_link ? 0 : gap_width(level, 4.5);
    double at = random_between(level->random, -1, 1) * (side / 2 - gap / 2 - 2.7 * level->width);
    const double spans[2][2] = {{-side / 2 - thick, at - gap / 2 + 0.01 * by_link}, {at + gap / 2, side / 2 + thick}};
    for (int i = 0; i < 2; i++) {
        if (across)
            add_block(level, middle.x + spans[i][0], middle.z - thick, middle.x + spans[i][1], middle.z + thick);
        if (!across)
            add_block(level, middle.x - thick, middle.z + spans[i][0], middle.x + thick, middle.z + spans[i][1]);
    }
    if (!by_link) return;
    Vec2 centre = add(middle, across ? (Vec2){at, 0} : (Vec2){0, at});
    Vec2 reach = scale(across ? (Vec2){0, 1} : (Vec2){1, 0}, thick + widths(level, 0.7, 1.5));
    add_link(level, level_point(level, centre.x - reach.x, 0, centre.z - reach.z),
             level_point(level, centre.x + reach.x, 0, centre.z + reach.z), random_below(level->random, 4));
}

static void build_rooms(Level *level, bool has_links) {
    uint32_t columns = 2 + random_below(level->random, 2);
    uint32_t rows = 1 + random_below(level->random, 2);
    double side = widths(level, 11, 15);
    set_floor(level, columns * side / 2, rows * side / 2);
    for (uint32_t i = 0; i < columns * rows; i++) {
        uint32_t row = i / columns;
        Vec2 middle = {(i % columns + 0.5) * side - level->half.x, (row + 0.5) * side - level->half.z};
        for (int across = 0; across < 2; across++) {
            if (across ? row == 0 : i % columns == 0) continue;
            Vec2 wall = sub(middle, across ? (Vec2){0, side / 2} : (Vec2){side / 2, 0});
            add_partition(level, wall, side, across, has_links && (i == 1 || random_below(level->random, 2)));
        }
    }
    level->room = has_links ? 8 * columns * rows : 15 * columns * rows;
}

// Two squares joined by a street, or four by a crossroads.
static void build_streets(Level *level) {
    double half_street = gap_width(level, 8) / 2;
    double length = widths(level, 5, 10);
    double half = length + 12 * level->width;
    bool crosses = random_below(level->random, 2);
    double half_cross = crosses ? gap_width(level, 8) / 2 : -0.01;
    set_floor(level, half, crosses ? half : length);
    for (int corner = 0; corner < 4; corner++) {
        Vec2 sign = {corner % 2 ? 1 : -1, corner / 2 ? 1 : -1};
        add_block(level, half_cross * sign.x, half_street * sign.z, length * sign.x, (length + 0.01) * sign.z);
        if (crosses)
            add_block(level, (length - 0.1) * sign.x, (length - 0.1) * sign.z, (half + 1) * sign.x,
                      (half + 1) * sign.z);
    }
    level->room = crosses ? 70 : 40;
}

// Two rooms joined by a corridor that winds to and fro.
static void build_bends(Level *level) {
    uint32_t walls = 2 + random_below(level->random, 3);
    double lane = gap_width(level, 5);
    double thick = widths(level, 0.2, 2);
    double half_z = widths(level, 5, 7);
    double span = walls * thick + (walls - 1) * lane;
    set_floor(level, span / 2 + 14 * level->width, half_z);
    for (uint32_t i = 0; i < walls; i++) {
        double x = i * (thick + lane) - span / 2;
        double sign = i % 2 ? 1 : -1;
        add_block(level, x, sign * (half_z + 1), x + thick, -sign * (half_z - lane));
    }
    level->room = 30;
}

typedef struct {
    uint8_t open[MAX_MAZE * MAX_MAZE];
    int side;
} Maze;

// Prim's algorithm: a random wall is knocked out if it leads from the maze to a room that is not in it yet.
static void carve_maze(Random *random, Maze *maze, uint32_t loops) {
    int rooms_left = (maze->side / 2) * (maze->side / 2) - 1;
    maze->open[maze->side + 1] = true;
    while (rooms_left > 0 || loops > 0) {
        int x = 1 + (int)random_below(random, maze->side - 2);
        int z = 1 + (int)random_below(random, maze->side - 2);
        uint8_t *wall = &maze->open[z * maze->side + x];
        int across = x % 2 ? maze->side : 1;
        if ((x + z) % 2 == 0 || *wall || (rooms_left > 0 && wall[-across] == wall[across])) continue;
        loops -= rooms_left == 0;
        rooms_left -= rooms_left > 0;
        wall[-across] = wall[0] = wall[across] = true;
    }
}

// With at most a quarter of its cells taken, it has more free cells than its longest corridor, so any agent can get
// anywhere (Kornhauser, Miller and Spirakis, 1984).
static void build_maze(Level *level) {
    Maze maze = {.side = 9 + 2 * (int)random_below(level->random, (MAX_MAZE - 7) / 2)};
    double cell = gap_width(level, 2.4);
    carve_maze(level->random, &maze, random_below(level->random, 2) * random_below(level->random, 6));
    set_floor(level, cell * (maze.side - 2) / 2, cell * (maze.side - 2) / 2);
    uint32_t open = 0;
    for (int z = 1; z < maze.side - 1; z++) {
        for (int x = 1; x < maze.side - 1; x++) {
            Vec2 low = {(x - maze.side / 2.0) * cell, (z - maze.side / 2.0) * cell};
            open += maze.open[z * maze.side + x];
            if (!maze.open[z * maze.side + x])
                add_block(level, low.x - 0.005, low.z - 0.005, low.x + cell + 0.005, low.z + cell + 0.005);
        }
    }
    level->room = open / 5;
}

typedef struct {
    nfk_vec3 vertices[16];
    uint32_t indices[24];
    uint32_t count; // of quads
} Quads;

// It rises from y0 at x0 to y1 at x1.
static void add_quad(const Level *level, Quads *quads, const double x[2], const double y[2], double z0, double z1) {
    static const uint32_t corners[] = {0, 2, 1, 0, 3, 2};
    const nfk_vec3 vertices[] = {level_point(level, x[0], y[0], z0), level_point(level, x[1], y[1], z0),
                                 level_point(level, x[1], y[1], z1), level_point(level, x[0], y[0], z1)};
    memcpy(&quads->vertices[4 * (size_t)quads->count], vertices, sizeof vertices);
    for (uint32_t i = 0; i < 6; i++) quads->indices[6 * quads->count + i] = 4 * quads->count + corners[i];
    quads->count++;
}

// A deck over part of the ground, with a ramp, and a second ramp or a ladder.
static void build_storeys(Level *level) {
    Quads quads = {0};
    double half = widths(level, 9, 12) + 4;
    double edge = -half / 4;
    level->top = 3;
    level->half = (Vec2){half, half};
    add_quad(level, &quads, (const double[]){-half, half}, (const double[]){0, 0}, -half, half);
    add_quad(level, &quads, (const double[]){-half, edge}, (const double[]){3, 3}, -half, half);
    uint32_t ramps = 1 + random_below(level->random, 2);
    for (uint32_t i = 0; i < ramps; i++) {
        double z = i ? half / 2 : -half / 2;
        double wide = gap_width(level, 5) + 0.2;
        add_quad(level, &quads, (const double[]){edge, edge + 7}, (const double[]){3, 0}, z - wide / 2, z + wide / 2);
    }
    require(nfk_level_set_triangles(level->world, quads.vertices, 4 * quads.count, quads.indices, 2 * quads.count));
    if (ramps == 1) {
        add_link(level, level_point(level, edge + level->width, 0, half / 2),
                 level_point(level, edge - 0.7 * level->width, 3, half / 2), NFK_LINK_LADDER);
    }
    level->room = 40;
}

void build_level(Level *level, Family family) {
    level->turn = random_below(level->random, 3) ? nf_direction(random_between(level->random, 0, PI)) : (Vec2){1, 0};
    switch (family) {
    case STREETS: build_streets(level); break;
    case BENDS: build_bends(level); break;
    case MAZE: build_maze(level); break;
    case STOREYS: build_storeys(level); break;
    default: build_rooms(level, family == LINKS); break;
    }
}

const char *family_name(Family family) {
    static const char *const names[FAMILY_COUNT] = {"rooms", "streets", "bends", "maze", "storeys", "links"};
    return names[family];
}
