// What is made up: houses along the streets, and fields, woods and rocks wherever there is room.
#include "scenery/parts.h"

#define LOT 6.0f           // metres from the middle of a house to its walls, at most
#define SHORTEST_STREET 30 // metres: a shorter lane, as on a roundabout, has no houses
#define MOST_HOUSES 12000
#define MOST_PLANTS 9000
#define FIELD_CORNERS 7
#define PICKED(array, seed) ((array)[(size_t)(scatter(seed) * 0xffff) % COUNT_OF(array)])

static uint32_t seed_at(vec3s point) {
    return (uint32_t)((int64_t)point.x * 7919 + (int64_t)point.z * 104729) * 8;
}

// `townness` is 1 in the middle of the streets and 0 at their edge.
static Prop house_for(Place place, float townness) {
    static const Colour plasters[] = {CREAM,       0xf3d9a8ffU, 0xefb9a0ffU, 0xcfe0e6ffU,
                                      0xf7f3ecffU, 0xe6c98bffU, 0xd9a08affU};
    static const Prop kinds[] = {{cottage, far_cottage, .radius = 8},
                                 {townhouse, far_townhouse, .radius = 9},
                                 {shop, far_shop, .radius = 9},
                                 {tenement, far_tenement, .radius = 13},
                                 {office_tower, far_office_tower, .radius = 22}};
    uint32_t seed = seed_at(place.at);
    float rank = townness * townness * 4.2f + 2.2f * (scatter(seed) - 0.5f);
    Prop house = kinds[(int)glm_clamp(rank, 0, 4.5f)];
    house.place = place_stretched(place, V3(1, 0.9f + 0.25f * scatter(seed + 1), 1));
    house.tint = PICKED(plasters, seed + 2);
    return house;
}

static void add_plant(Scenery *scenery, vec3s at, float size) {
    static const Colour greens[] = {LEAF, LEAF, 0x7cb54fffU, 0x4f9a56ffU, 0x9cc04fffU, LEAF, 0x6fae48ffU, 0xdba443ffU};
    uint32_t seed = seed_at(at) + 3;
    float kind = scatter(seed);
    Prop plant = {leafy_tree, far_leafy_tree, .tint = PICKED(greens, seed + 1), .radius = 4 * size};
    if (kind < 0.38f)
        plant = (Prop){pine_tree, far_pine_tree, .tint = shaded(PINE, 0.9f + 0.8f * kind), .radius = 4 * size};
    if (kind > 0.8f) plant = (Prop){bush, .tint = plant.tint, .radius = size};
    if (kind > 0.93f) plant = (Prop){boulder, .tint = STONE, .radius = size};
    at.y = scenery->ground + LAND_LEVEL;
    plant.place =
        place_scaled(place_yawed(place_at(at), TURN * scatter(seed + 2)), size * (0.75f + 0.5f * scatter(seed + 3)));
    LIST_PUSH(&scenery->props, plant);
    plot_mark(&scenery->plot, at, 0.6f * size, USE_PLANT);
}

// Tries lots farther and farther from the lane, past any pavement.
static void build_beside(Scenery *scenery, Place street, float side, float townness) {
    for (int back = 0; back < 4; back++) {
        vec3s at = stepped(street.at, street.right, side * (LOT + 4 + 1.5f * (float)back));
        if (plot_has(&scenery->plot, at, LOT, USE_ANY)) continue;
        if (scatter(seed_at(at) + 7) > 0.25f + 1.1f * townness) {
            add_plant(scenery, at, 1.7f);
            return;
        }
        at.y = scenery->ground + LAND_LEVEL;
        LIST_PUSH(&scenery->props, house_for(place_facing(at, glms_vec3_scale(street.forward, -side)), townness));
        plot_mark(&scenery->plot, at, LOT - 0.5f, USE_HOUSE);
        vec3s garden = stepped(at, street.right, side * (2 * LOT + 14 * scatter(seed_at(at) + 6)));
        if (scatter(seed_at(at) + 5) < 0.55f && !plot_has(&scenery->plot, garden, 4, USE_ANY))
            add_plant(scenery, garden, 1.7f);
        return;
    }
}

void build_town(Scenery *scenery) {
    Bounds streets = BOUNDS_EMPTY;
    vec3s centre = V3(0, 0, 0);
    float count = 0;
    FOR_EACH(const Lane, lane, scenery->lanes) {
        if (!lane_is_for_cars(lane)) continue;
        bounds_add(&streets, scenery->lane_points.items[lane->first]);
        centre = glms_vec3_lerp(centre, scenery->lane_points.items[lane->first], 1 / ++count);
    }
    FOR_EACH(const Lane, lane, scenery->lanes) {
        if (!lane_is_for_cars(lane) || lane->info.type != NFK_LANE_ROAD ||
            (lane->info.lanes_to_left && lane->info.lanes_to_right))
            continue;
        const vec3s *points = &scenery->lane_points.items[lane->first];
        if (glms_vec3_distance(points[0], points[lane->count - 1]) < SHORTEST_STREET) continue;
        float radius = fmaxf(glms_vec3_norm(bounds_size(streets)) / 2, 200);
        Walk walk = {.points = points, .count = lane->count, .along = -2 * LOT};
        for (Place place; scenery->props.count < MOST_HOUSES && walk_on(&walk, 2 * LOT + 1.5f, &place);) {
            if (fabsf(place.at.y - scenery->ground) > 1) continue;
            float townness = glm_clamp_zo(1 - glms_vec3_distance(place.at, centre) / radius);
            build_beside(scenery, place, 1, townness);
            build_beside(scenery, place, -1, townness);
        }
    }
}

static vec3s somewhere(const Plot *plot, uint32_t seed) {
    return V3(plot->corner.x + scatter(seed) * (float)plot->columns * plot->cell_size, 0,
              plot->corner.z + scatter(seed + 1) * (float)plot->rows * plot->cell_size);
}

// Patches of another green. They are all of one colour, so they may overlap.
static void add_fields(Scenery *scenery, float size) {
    Colour colour = blended(scenery->style.outside, LEAF, 0.2f);
    for (uint32_t seed = 0; seed < 16 * 160; seed += 16) {
        vec3s at = somewhere(&scenery->plot, ~seed - 1);
        float radius = size * (0.4f + scatter(seed));
        if (plot_has(&scenery->plot, at, radius, USE_WATER)) continue;
        vec2s outline[FIELD_CORNERS];
        for (uint32_t i = 0; i < FIELD_CORNERS; i++) {
            float angle = TURN * (float)i / FIELD_CORNERS, out = radius * (0.6f + 0.4f * scatter(seed + 1 + i));
            outline[i] = V2(at.x + out * cosf(angle), at.z + out * sinf(angle));
        }
        mesh_floor(scenery_mesh(scenery, LAYER_GROUND, at), outline, FIELD_CORNERS, scenery->ground + FIELD_LEVEL,
                   colour);
    }
}

// Trees come in clumps, and keep far enough from a level not to hide it.
void plant_countryside(Scenery *scenery) {
    Plot *plot = &scenery->plot;
    float side = sqrtf((float)plot->columns * (float)plot->rows) * plot->cell_size;
    float size = scenery->lanes.count ? 1.9f : 1;
    add_fields(scenery, side / 28);
    uint32_t clumps = (uint32_t)glm_clamp(side / 4, 110, MOST_PLANTS / 9.0f);
    for (uint32_t clump = 0; clump < clumps; clump++) {
        vec3s centre = somewhere(plot, 64 * clump);
        for (uint32_t i = 0; i < 2 + clump % 8 * 2; i++) {
            uint32_t seed = 64 * clump + 2 + 2 * i;
            vec3s at = glms_vec3_add(centre,
                                     V3(22 * size * (scatter(seed) - 0.5f), 0, 22 * size * (scatter(seed + 1) - 0.5f)));
            bool is_on_plot = at.x > plot->corner.x && at.z > plot->corner.z &&
                              at.x < plot->corner.x + (float)plot->columns * plot->cell_size &&
                              at.z < plot->corner.z + (float)plot->rows * plot->cell_size;
            if (!is_on_plot || plot_has(plot, at, 3.2f, USE_WAY | USE_WATER | USE_HOUSE) ||
                plot_has(plot, at, 0.5f, USE_PLANT))
                continue;
            add_plant(scenery, at, size);
        }
    }
}
