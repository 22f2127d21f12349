#include "describe.h"

#include <stdbool.h>
#include <stdlib.h>

#include "everything.h"

#define MAX_LISTED 256

static void show_point(FILE *out, const char *label, nfk_vec3 point) {
    fprintf(out, " %s %.9g,%.9g,%.9g", label, point.x, point.y, point.z);
}

// Prints a struct's doubles from `first` to `last`.
#define SHOW_REALS(out, item, first, last) show_reals(out, #first, &(item).first, &(item).last)

static void show_reals(FILE *out, const char *label, const double *first, const double *last) {
    fprintf(out, " %s", label);
    for (const char *at = (const char *)first; at <= (const char *)last; at += sizeof *first) {
        fprintf(out, " %.9g", *(const double *)(const void *)at);
    }
}

static const char *or_none(const char *text) {
    return text && text[0] ? text : "-";
}

static void show_symbol(FILE *out, const nfk_world *world, const char *label, nfk_symbol symbol) {
    fprintf(out, " %s %s#%u", label, or_none(nfk_symbol_text(world, symbol)), symbol);
}

static void show_definition(FILE *out, const nfk_agent_def *def) {
    fprintf(out, "  mover %u priority %d or_nearest %u team %u class %u health %g captures %u conspicuous %u",
            def->mover, def->priority, def->or_nearest, def->team, def->unit_class, def->health, def->captures,
            def->conspicuous);
    SHOW_REALS(out, *def, radius, stop_distance);
    SHOW_REALS(out, *def, visibility, muzzle_height);
    fprintf(out, " hurts %x host_release %u brain %s group %s profile %s\n", def->weapon_hurts, def->host_release,
            or_none(def->brain), or_none(def->patrol_group), or_none(def->cost_profile));
}

static void show_variables(FILE *out, nfk_world *world, nfk_agent agent, const char *brain) {
    nfk_brain_line lines[MAX_LISTED];
    uint32_t count = nfk_brain_get(world, brain, lines, MAX_LISTED, sizeof *lines);
    for (uint32_t i = 0; i < count && i < MAX_LISTED; i++) {
        nfk_value value;
        if (lines[i].type != NFK_LINE_VARIABLE) continue;
        MUST(world, nfk_agent_get_variable(world, agent, lines[i].name, &value));
        fprintf(out, "  variable %s: %u %u %.9g %u", lines[i].name, value.type, value.is_set, value.number,
                value.agent.id);
        show_point(out, "point", value.point);
        fputc('\n', out);
    }
}

static void show_mind(FILE *out, nfk_world *world, nfk_agent agent) {
    nfk_thought thought;
    MUST(world, nfk_agent_get_thought(world, agent, &thought, sizeof thought));
    if (!thought.brain) return;
    show_symbol(out, world, " state", thought.state);
    show_symbol(out, world, "zone", thought.zone);
    fprintf(out, " target %u since %.9g paused %u running [%s] failed [%s]\n", thought.target.id, thought.since,
            thought.paused, thought.running, thought.failed);
    show_variables(out, world, agent, nfk_symbol_text(world, thought.brain));
    nfk_transition transitions[NFK_MAX_TRANSITIONS];
    uint32_t count;
    MUST(world, nfk_agent_get_transitions(world, agent, transitions, NFK_MAX_TRANSITIONS, sizeof *transitions, &count));
    for (uint32_t i = 0; i < count; i++) {
        show_symbol(out, world, " went from", transitions[i].from);
        show_symbol(out, world, "to", transitions[i].to);
        fprintf(out, " at %.9g as [%s]\n", transitions[i].time, transitions[i].cause);
    }
}

static void show_memories(FILE *out, nfk_world *world, nfk_agent agent) {
    nfk_sighting sightings[NFK_MAX_CONTACTS];
    uint32_t count;
    MUST(world, nfk_agent_get_sightings(world, agent, sightings, NFK_MAX_CONTACTS, sizeof *sightings, &count));
    for (const nfk_sighting *sighting = sightings; sighting < sightings + count; sighting++) {
        fprintf(out, "  remembers %u spotted %u awareness %.4f at %.9g", sighting->target.id, sighting->spotted,
                sighting->awareness, sighting->last_time);
        show_point(out, "place", sighting->last_position);
        fputc('\n', out);
    }
}

static void show_activity(FILE *out, nfk_world *world, nfk_agent agent) {
    nfk_steering steering;
    MUST(world, nfk_agent_get_steering(world, &agent, 1, &steering, sizeof steering));
    uint32_t activity = steering.activity;
    bool is_under_way = activity == NFK_ACTIVITY_PLANNING || activity == NFK_ACTIVITY_WALKING ||
                        activity == NFK_ACTIVITY_STUCK || activity == NFK_ACTIVITY_QUEUEING;
    fprintf(out, "  %s", is_under_way ? "under_way" : nfk_activity_name(activity));
    show_point(out, "desired", steering.desired_velocity);
    if (activity == NFK_ACTIVITY_CROSSING) {
        nfk_crossing crossing;
        MUST(world, nfk_agent_get_crossing(world, agent, &crossing, sizeof crossing));
        fprintf(out, " link %u type %u host_animates %u", crossing.link.id, crossing.type, crossing.host_animates);
        SHOW_REALS(out, crossing, from.x, progress);
    }
    fputc('\n', out);
}

static void show_agent(FILE *out, nfk_world *world, nfk_agent agent) {
    nfk_agent_def def;
    nfk_pose pose;
    nfk_vitals vitals;
    MUST(world, nfk_agent_get_def(world, agent, &def, sizeof def));
    MUST(world, nfk_agent_get_poses(world, &agent, 1, &pose, sizeof pose));
    MUST(world, nfk_agent_get_vitals(world, &agent, 1, &vitals, sizeof vitals));
    fprintf(out, "agent %u %s user %llu health %.9g alive %u target %u winding_up %u", agent.id, or_none(def.name),
            (unsigned long long)def.user, vitals.health, vitals.alive, vitals.target.id, vitals.winding_up);
    SHOW_REALS(out, pose, position.x, velocity.z);
    fputc('\n', out);
    show_definition(out, &def);
    show_activity(out, world, agent);
    show_mind(out, world, agent);
    show_memories(out, world, agent);
}

static void show_link(FILE *out, nfk_world *world, nfk_link link) {
    nfk_link_def def;
    MUST(world, nfk_link_get_def(world, link, &def, sizeof def));
    fprintf(out, "link %u %s type %u user %llu open_to %llx two_way %u enabled %u host_animates %u", link.id,
            or_none(def.name), def.type, (unsigned long long)def.user, (unsigned long long)def.open_to, def.two_way,
            def.enabled, def.host_animates);
    SHOW_REALS(out, def, from.x, seconds);
    fputc('\n', out);
}

static void show_obstacle(FILE *out, nfk_world *world, nfk_obstacle obstacle) {
    nfk_obstacle_def def;
    MUST(world, nfk_obstacle_get_def(world, obstacle, &def, sizeof def));
    fprintf(out, "obstacle %u %s shape %u open_to %llx blocks %u%u%u", obstacle.id, or_none(def.name), def.shape,
            (unsigned long long)def.open_to, def.blocks_walking, def.blocks_sight, def.blocks_shots);
    SHOW_REALS(out, def, position.x, height);
    for (uint32_t i = 0; i < def.point_count; i++) show_point(out, "point", def.points[i]);
    fputc('\n', out);
}

static void show_area(FILE *out, nfk_world *world, nfk_area area) {
    nfk_area_def def;
    MUST(world, nfk_area_get_def(world, area, &def, sizeof def));
    fprintf(out, "area %u %s reach %.9g", area.id, def.terrain, def.reach);
    for (uint32_t i = 0; i < def.point_count; i++) show_point(out, "point", def.points[i]);
    fputc('\n', out);
}

// A pose is worked out from the lane, so a later release may round it otherwise.
static void show_vehicle(FILE *out, nfk_world *world, nfk_vehicle vehicle) {
    nfk_vehicle_info info;
    nfk_vehicle_pose pose;
    MUST(world, nfk_vehicle_get_info(world, vehicle, &info, sizeof info));
    MUST(world, nfk_vehicle_get_poses(world, &vehicle, 1, &pose, sizeof pose));
    fprintf(out, "vehicle %u %s type %u user %llu on %s wagons %u body %u waits %s for %u,%u since %.3f", vehicle.id,
            or_none(nfk_vehicle_name(world, vehicle)), info.type, (unsigned long long)info.user, or_none(info.road),
            info.wagon_count, info.body.id, nfk_wait_name(info.wait), info.for_vehicle.id, info.for_agent.id,
            info.waited);
    fprintf(out, " at %.2f,%.2f,%.2f speed %.9g size %.9g,%.9g\n", pose.position.x, pose.position.y, pose.position.z,
            pose.speed, pose.length, pose.width);
}

static void show_group(FILE *out, nfk_world *world, nfk_group group) {
    nfk_group_def def;
    nfk_group_info info;
    nfk_agent members[MAX_LISTED];
    uint32_t count;
    MUST(world, nfk_group_get_def(world, group, &def, sizeof def));
    MUST(world, nfk_group_get_info(world, group, &info, sizeof info));
    MUST(world, nfk_group_get_members(world, group, members, MAX_LISTED, &count));
    fprintf(out, "group %u %s formation %u matches %u nearest %u slots %u", group.id, or_none(def.name), def.formation,
            def.match_speed, def.or_nearest, def.slot_count);
    SHOW_REALS(out, def, spacing, speed);
    show_point(out, "goal", info.goal);
    for (uint32_t i = 0; i < count && i < MAX_LISTED; i++) fprintf(out, " %u", members[i].id);
    fputc('\n', out);
}

static void show_spot(FILE *out, nfk_world *world, nfk_spot spot) {
    nfk_spot_def def;
    MUST(world, nfk_spot_get_def(world, spot, &def, sizeof def));
    fprintf(out, "spot %u %s tags %s enabled %u teams %llx holder %u", spot.id, or_none(def.name), or_none(def.tags),
            def.enabled, (unsigned long long)def.teams, nfk_spot_holder(world, spot).id);
    show_point(out, "at", def.position);
    show_point(out, "facing", def.facing);
    fputc('\n', out);
}

static void show_interests(FILE *out, nfk_world *world) {
    nfk_interest interests[NFK_MAX_INTERESTS];
    for (uint32_t i = 0; i < nfk_interest_list(world, interests, NFK_MAX_INTERESTS, sizeof *interests); i++) {
        fprintf(out, "interest radius %g agent %u", interests[i].radius, interests[i].agent.id);
        show_point(out, "at", interests[i].position);
        fputc('\n', out);
    }
}

// In the order of their handles, since a list's own may change.
#define SHOW_EACH(out, world, thing) \
    do { \
        nfk_##thing listed[MAX_LISTED]; \
        uint32_t count = nfk_##thing##_list(world, listed, MAX_LISTED); \
        qsort(listed, count < MAX_LISTED ? count : MAX_LISTED, sizeof *listed, compare_handles); \
        for (uint32_t i = 0; i < count && i < MAX_LISTED; i++) show_##thing(out, world, listed[i]); \
    } while (0)

static int compare_handles(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void show_match(FILE *out, nfk_world *world) {
    nfk_rules_def rules;
    MUST(world, nfk_world_get_rules(world, &rules, sizeof rules));
    fprintf(out, "rules %u %u %u respawn %g to_win %g scores %.9g,%.9g winner %u\n", rules.friendly_fire,
            rules.host_combat, rules.host_rays, rules.respawn, rules.winning_score, nfk_world_score(world, 1),
            nfk_world_score(world, 2), nfk_world_winner(world));
    nfk_zone_info zones[MAX_LISTED];
    for (uint32_t i = 0; i < nfk_zone_list(world, zones, MAX_LISTED, sizeof *zones); i++) {
        fprintf(out, "zone team %u taker %u contested %u", zones[i].team, zones[i].taker, zones[i].contested);
        show_symbol(out, world, "name", zones[i].name);
        SHOW_REALS(out, zones[i], progress, radius);
        fputc('\n', out);
    }
    nfk_shot shots[MAX_LISTED];
    for (uint32_t i = 0; i < nfk_shot_list(world, shots, MAX_LISTED, sizeof *shots); i++) {
        fprintf(out, "shot by %u team %u flying %u", shots[i].shooter.id, shots[i].team, shots[i].flying);
        SHOW_REALS(out, shots[i], from.x, to.z);
        fputc('\n', out);
    }
}

static void show_level(FILE *out, nfk_world *world) {
    nfk_vec3 points[MAX_LISTED];
    double height = 0;
    uint32_t count = nfk_level_get_floor(world, points, MAX_LISTED);
    for (uint32_t wall = 0; wall == 0 || count > 0;
         count = nfk_level_get_wall(world, wall++, points, MAX_LISTED, &height)) {
        fprintf(out, "%s height %g", wall ? "wall" : "floor", height);
        for (uint32_t i = 0; i < count; i++) show_point(out, "point", points[i]);
        fputc('\n', out);
    }
    nfk_navmesh_info infos[MAX_LISTED];
    for (uint32_t i = 0; i < nfk_navmesh_list(world, infos, MAX_LISTED, sizeof *infos); i++) {
        fprintf(out, "navmesh radius %g height %g area %.0f islands %u indexed %d\n", infos[i].radius, infos[i].height,
                infos[i].area, infos[i].islands, infos[i].index_bytes > 0);
    }
    fprintf(out, "triangles %u\n", nfk_level_get_triangles(world, NULL, 0));
    for (uint32_t terrain = 0; nfk_terrain_name(world, terrain); terrain++) {
        fprintf(out, "terrain %s", nfk_terrain_name(world, terrain));
        for (uint32_t i = 0; i == 0 || nfk_cost_profile_name(world, i - 1); i++) {
            const char *profile = i ? nfk_cost_profile_name(world, i - 1) : NULL;
            double cost;
            MUST(world, nfk_terrain_get_cost(world, profile, nfk_terrain_name(world, terrain), &cost));
            fprintf(out, " %s %g", or_none(profile), cost);
        }
        fputc('\n', out);
    }
}

static void show_stores(FILE *out, nfk_world *world) {
    for (uint32_t i = 0; nfk_kind_name(world, i); i++) {
        nfk_agent_def def;
        MUST(world, nfk_kind_get(world, nfk_kind_name(world, i), &def, sizeof def));
        fprintf(out, "kind %s\n", nfk_kind_name(world, i));
        show_definition(out, &def);
    }
    for (uint32_t i = 0; nfk_blob_tag(world, i); i++) {
        uint32_t size;
        uint64_t digest = 1;
        const void *bytes = nfk_blob_get(world, nfk_blob_tag(world, i), &size);
        digest_bytes(&digest, bytes, size);
        fprintf(out, "blob %s size %u digest %llx\n", nfk_blob_tag(world, i), size, (unsigned long long)digest);
    }
    nfk_vec3 waypoints[MAX_LISTED];
    for (uint32_t i = 0; i < nfk_waypoints_get(world, NULL, waypoints, MAX_LISTED); i++) {
        show_point(out, "waypoint", waypoints[i]);
        fputc('\n', out);
    }
    uint32_t phase;
    const char *lights;
    for (uint32_t signal = 1; nfk_signal_get(world, signal, &phase, &lights) == NFK_OK; signal++) {
        fprintf(out, "signal %s phase %u %s\n", or_none(nfk_signal_name(world, signal)), phase, lights);
    }
}

void describe_world(FILE *out, nfk_world *world) {
    nfk_world_def def;
    MUST(world, nfk_world_get_def(world, &def, sizeof def));
    fprintf(out, "world at step %llu rate %g seed %llu budget %u\n", (unsigned long long)nfk_world_steps(world),
            def.step_rate, (unsigned long long)def.seed, def.path_budget);
    show_level(out, world);
    show_stores(out, world);
    show_match(out, world);
    SHOW_EACH(out, world, link);
    SHOW_EACH(out, world, obstacle);
    SHOW_EACH(out, world, area);
    SHOW_EACH(out, world, agent);
    SHOW_EACH(out, world, vehicle);
    SHOW_EACH(out, world, group);
    SHOW_EACH(out, world, spot);
    show_interests(out, world);
}

void play_on(nfk_world *world, uint32_t counts[EVENT_TYPES]) {
    for (double end = nfk_world_time(world) + PLAY_ON_SECONDS; nfk_world_time(world) < end;) {
        MUST(world, nfk_world_step(world));
        nfk_events events = nfk_world_events(world);
        for (uint32_t i = 0; i < events.count; i++) counts[nfk_event_at(events, i)->type]++;
    }
}
