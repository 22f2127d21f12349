#include "nav/width.h"

#define MOST_POLYGONS 64
#define MOST_WALLS 64
#define FACING (-0.3) // the cosine between the ways to two walls, below which the spot is between them

typedef struct {
    Vec2 way; // a unit vector to its nearest point
    double distance;
} Wall;

typedef struct {
    uint32_t polygons[MOST_POLYGONS];
    Wall walls[MOST_WALLS];
    uint32_t polygon_count, wall_count;
} Survey;

static void visit(Survey *survey, uint32_t polygon) {
    for (uint32_t i = 0; i < survey->polygon_count; i++) {
        if (survey->polygons[i] == polygon) return;
    }
    if (survey->polygon_count < MOST_POLYGONS) survey->polygons[survey->polygon_count++] = polygon;
}

static void survey_edge(const Mesh *mesh, const Corner *edge, Point at, double reach, Survey *survey) {
    uint64_t inside = (uint64_t)side(edge->at, edge_end(mesh, edge), at); // huge if the edge faces away
    if (inside > (uint64_t)(int64_t)(reach * UNITS_PER_METRE * edge->length)) return;
    Vec2 a = metres_of(offset(at, edge->at));
    Vec2 b = metres_of(offset(at, edge_end(mesh, edge)));
    Vec2 nearest = mix(a, b, nearest_share((Vec2){0}, a, b));
    if (dot(nearest, nearest) > reach * reach) return;
    if (edge->twin != NONE) {
        visit(survey, polygon_across(mesh, edge));
    } else if (survey->wall_count < MOST_WALLS) {
        double away = length(nearest);
        Vec2 way = away > 1e-3 ? scale(nearest, 1 / away) : left_of(unit_or(sub(a, b), (Vec2){1, 0}));
        survey->walls[survey->wall_count++] = (Wall){way, away};
    }
}

// With `facing` null, of all the walls. Null if there is none.
static const Wall *nearest_wall(const Survey *survey, const Wall *facing) {
    const Wall *nearest = NULL;
    for (const Wall *wall = survey->walls; wall < survey->walls + survey->wall_count; wall++) {
        if (facing && dot(wall->way, facing->way) > FACING) continue;
        if (!nearest || wall->distance < nearest->distance) nearest = wall;
    }
    return nearest;
}

bool nf_find_span(const Mesh *mesh, Spot spot, double widest, Span *span, double *clearance) {
    Survey survey;
    survey.polygons[0] = spot.polygon;
    survey.polygon_count = 1;
    survey.wall_count = 0;
    for (uint32_t i = 0; i < survey.polygon_count; i++) {
        const Corner *end = corners_end(mesh, survey.polygons[i]);
        for (const Corner *edge = corners_of(mesh, survey.polygons[i]); edge < end; edge++) {
            survey_edge(mesh, edge, spot.at, widest, &survey);
        }
    }
    const Wall *near = nearest_wall(&survey, NULL);
    const Wall *far = near ? nearest_wall(&survey, near) : NULL;
    *clearance = near ? near->distance : widest;
    if (!far) return false;
    Vec2 here = metres_of(spot.at);
    *span = (Span){add(here, scale(near->way, near->distance)), add(here, scale(far->way, far->distance))};
    return distance(span->a, span->b) <= widest;
}
