// Figures are read after each step and blended between the last two, so that those whom a game moves are smooth too.
#include "stage/figures.h"

#define FALL_SECONDS 0.5f
#define LONGEST_STRIDE 8.0f // metres in one step, beyond its speed: farther is a leap, and is not smoothed

typedef struct {
    Figure now;
    vec3s was_at, was_facing;
    float was_travelled, was_fallen, full_health;
} Part;

typedef LIST(Part) Parts;

struct Cast {
    Parts parts, former;
    uint32_t cursor; // in `former`, where the next figure is likely to be
    float seconds;   // since the last reading; below 0 after a jump
    uint32_t agents_seen, vehicles_seen[NFK_VEHICLE_PLANE + 1];
    LIST(nfk_agent) agents;
    LIST(nfk_pose) poses;
    LIST(nfk_vitals) vitals;
    LIST(nfk_vehicle) vehicles;
    LIST(uint32_t) pedestrians; // their bodies' ids, in order
};

Cast *cast_create(void) {
    return allocate_zeroed(1, sizeof(Cast));
}

void cast_destroy(Cast *cast) {
    LIST_FREE(&cast->parts);
    LIST_FREE(&cast->former);
    LIST_FREE(&cast->agents);
    LIST_FREE(&cast->poses);
    LIST_FREE(&cast->vitals);
    LIST_FREE(&cast->vehicles);
    LIST_FREE(&cast->pedestrians);
    free(cast);
}

// The world lists them in much the same order each time, so the search is short.
static const Part *former_part(Cast *cast, const Figure *figure) {
    for (uint32_t i = 0; i < cast->former.count; i++) {
        uint32_t index = (cast->cursor + i) % cast->former.count;
        const Figure *old = &cast->former.items[index].now;
        if (old->agent.id != figure->agent.id || old->vehicle.id != figure->vehicle.id || old->wagon != figure->wagon) {
            continue;
        }
        cast->cursor = index + 1;
        return &cast->former.items[index];
    }
    return NULL;
}

static void add_part(Cast *cast, Figure figure, const Part *former, bool is_dead, float full_health) {
    const Figure *was = former && cast->seconds >= 0 ? &former->now : NULL;
    float moved = was ? glms_vec3_distance(was->at, figure.at) : 0;
    uint32_t *seen = figure.vehicle.id ? &cast->vehicles_seen[figure.type] : &cast->agents_seen;
    if (!figure.wagon) figure.number = former ? former->now.number : ++*seen;
    if (moved > LONGEST_STRIDE + figure.speed * cast->seconds || (was && was->fallen > 0 && !is_dead)) was = NULL;
    figure.seed =
        (uint32_t)(scatter(figure.vehicle.id ? ~figure.vehicle.id : figure.agent.id) * 0xffffff) + figure.wagon;
    figure.travelled = was ? was->travelled + moved : 3 * scatter(figure.seed);
    if (is_dead) figure.fallen = was ? fminf(was->fallen + cast->seconds / FALL_SECONDS, 1) : 1;
    if (!was) was = &figure;
    LIST_PUSH(&cast->parts, (Part){figure, was->at, was->facing, was->travelled, was->fallen, full_health});
}

static Figure vehicle_figure(const Stage *stage, Figure figure, const nfk_vehicle_pose *pose) {
    static const float heights[] = {1.6f, 1.75f, 4, 6, 3};
    figure.at = stage_point(stage, pose->position);
    figure.facing = stage_direction(stage, pose->facing);
    figure.speed = stage_length(stage, pose->speed);
    figure.length = stage_length(stage, pose->length);
    figure.width = stage_length(stage, pose->width);
    figure.height = heights[figure.type % COUNT_OF(heights)];
    figure.pitch = (float)pose->pitch;
    figure.roll = (float)pose->roll;
    figure.steering = (float)pose->steering;
    figure.lights = pose->lights;
    return figure;
}

static void read_vehicle(Stage *stage, nfk_vehicle vehicle) {
    Cast *cast = stage->cast;
    nfk_vehicle_info info;
    nfk_vehicle_pose poses[1 + NFK_MAX_WAGONS];
    if (nfk_vehicle_get_info(stage->world, vehicle, &info, sizeof info) != NFK_OK ||
        nfk_vehicle_get_poses(stage->world, &vehicle, 1, poses, sizeof *poses) != NFK_OK) {
        return;
    }
    if (info.wagon_count) nfk_vehicle_get_wagons(stage->world, vehicle, 0, poses + 1, NFK_MAX_WAGONS, sizeof *poses);
    if (info.body.id) LIST_PUSH(&cast->pedestrians, info.body.id);
    for (uint32_t wagon = 0; wagon <= info.wagon_count; wagon++) {
        Figure figure = {.agent = info.body, .vehicle = vehicle, .type = info.type, .wagon = wagon, .health = 1};
        figure = vehicle_figure(stage, figure, &poses[wagon]);
        add_part(cast, figure, former_part(cast, &figure), info.wait == NFK_WAIT_DEAD, 1);
    }
}

// A definition is slow to read, so an agent's size is taken when it is first seen.
static void read_agent(Stage *stage, nfk_agent agent, const nfk_pose *pose, const nfk_vitals *vitals) {
    Figure figure = {
        .agent = agent, .team = vitals->team, .winding_up = vitals->winding_up, .crouched = vitals->crouched};
    const Part *former = former_part(stage->cast, &figure);
    nfk_agent_def def;
    bool is_known = former && stage->cast->seconds >= 0; // a page that opens may have changed it
    if (!is_known) nfk_agent_get_def(stage->world, agent, &def, sizeof def);
    float full_health = is_known ? former->full_health : (float)def.health;
    figure.length = figure.width = is_known ? former->now.width : 2 * stage_length(stage, def.radius);
    figure.height = is_known ? former->now.height : stage_length(stage, def.height);
    figure.at = stage_point(stage, pose->position);
    figure.facing = stage_direction(stage, pose->facing);
    nfk_vec3 velocity = pose->velocity;
    figure.speed =
        stage_length(stage, sqrt(velocity.x * velocity.x + velocity.y * velocity.y + velocity.z * velocity.z));
    figure.health = glm_clamp_zo((float)vitals->health / full_health);
    add_part(stage->cast, figure, former, !vitals->alive, full_health);
}

static int compare_ids(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void read_agents(Stage *stage) {
    Cast *cast = stage->cast;
    uint32_t count = nfk_agent_list(stage->world, NULL, 0);
    LIST_RESIZE(&cast->agents, count);
    LIST_RESIZE(&cast->poses, count);
    LIST_RESIZE(&cast->vitals, count);
    nfk_agent_list(stage->world, cast->agents.items, count);
    nfk_agent_get_poses(stage->world, cast->agents.items, count, cast->poses.items, sizeof(nfk_pose));
    nfk_agent_get_vitals(stage->world, cast->agents.items, count, cast->vitals.items, sizeof(nfk_vitals));
    LIST_RESERVE(&cast->pedestrians, 0);
    qsort(cast->pedestrians.items, cast->pedestrians.count, sizeof(uint32_t), compare_ids);
    for (uint32_t i = 0; i < count; i++) {
        nfk_agent agent = cast->agents.items[i];
        if (bsearch(&agent.id, cast->pedestrians.items, cast->pedestrians.count, sizeof(uint32_t), compare_ids))
            continue;
        read_agent(stage, agent, &cast->poses.items[i], &cast->vitals.items[i]);
    }
}

void figures_read(Stage *stage, float seconds) {
    Cast *cast = stage->cast;
    Parts spare = cast->former;
    cast->former = cast->parts;
    cast->parts = spare;
    cast->parts.count = cast->pedestrians.count = cast->cursor = 0;
    cast->seconds = seconds;
    LIST_RESIZE(&cast->vehicles, nfk_vehicle_list(stage->world, NULL, 0));
    nfk_vehicle_list(stage->world, cast->vehicles.items, cast->vehicles.count);
    FOR_EACH(const nfk_vehicle, vehicle, cast->vehicles) read_vehicle(stage, *vehicle);
    read_agents(stage);
}

void figures_jump(Stage *stage) {
    figures_read(stage, -1);
    stage->between = 1;
    figures_blend(stage);
}

void figures_blend(Stage *stage) {
    float share = stage->between;
    stage->time = fmax(nfk_world_time(stage->world) - (1 - share) * stage->step_seconds, 0);
    LIST_RESIZE(&stage->figures, stage->cast->parts.count);
    Figure *figure = stage->figures.items;
    FOR_EACH(const Part, part, stage->cast->parts) {
        *figure = part->now;
        figure->at = glms_vec3_lerp(part->was_at, figure->at, share);
        figure->facing = heading_to(V3(0, 0, 0), glms_vec3_lerp(part->was_facing, figure->facing, share));
        figure->travelled = glm_lerp(part->was_travelled, figure->travelled, share);
        figure->fallen = glm_lerp(part->was_fallen, figure->fallen, share);
        // When a game ends, its clock stops but the dying still fall.
        if (part->now.fallen > 0) figure->fallen = fminf(figure->fallen + stage->over_for / FALL_SECONDS, 1);
        figure++;
    }
}

Place figure_place(const Figure *figure) {
    Place place = place_facing(figure->at, figure->facing);
    if (figure->pitch == 0 && figure->roll == 0) return place;
    return place_rolled(place_pitched(place, figure->pitch), figure->roll);
}

const Figure *stage_figure(const Stage *stage, Subject subject) {
    if (!subject.agent.id && !subject.vehicle.id) return NULL;
    FOR_EACH(const Figure, figure, stage->figures) {
        if (subject.vehicle.id ? figure->vehicle.id == subject.vehicle.id : figure->agent.id == subject.agent.id) {
            return figure;
        }
    }
    return NULL;
}
