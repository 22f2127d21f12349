#include "rules.h"

#include <stdio.h>

#include "games/kit/agents.h"

#define CAMP_X 82                 // metres from the river
#define COMPANY_GAP 34            // metres between companies in camp
#define HUNT_STEPS 30             // between a charging group's choices of goal
#define SPACING 0.7               // metres between units
#define ASPECT 6                  // a line's width over its depth, and a column's depth over its width
enum { AT_EASE, SENT, CHARGING }; // a group's `user` value

typedef struct {
    const char *kind;
    uint32_t count, abreast;
    double pitch; // metres
} Ranks;

static nfk_group create_group(Stage *stage) {
    nfk_group group;
    nfk_group_def def = nfk_group_defaults(stage->world);
    def.spacing = SPACING;
    def.or_nearest = 1;
    stage_require(stage, nfk_group_create(stage->world, &def, &group));
    return group;
}

// It stands in ranks from `front` back, and faces along x.
static void raise_company(Stage *stage, uint32_t team, nfk_vec3 front) {
    static const Ranks company[] = {{"rifleman", 48, 12, 1.6}, {"rocketeer", 14, 7, 2.3}, {"golem", 4, 4, 3.5}};
    double forward = team == 1 ? 1 : -1;
    nfk_group group = create_group(stage);
    for (const Ranks *ranks = company; ranks < company + COUNT_OF(company); ranks++) {
        nfk_agent_def def;
        stage_require(stage, nfk_kind_get(stage->world, ranks->kind, &def, sizeof def));
        def.team = team;
        def.facing = (nfk_vec3){forward, 0, 0};
        for (uint32_t i = 0; i < ranks->count; i++) {
            nfk_agent unit;
            uint32_t file = i % ranks->abreast;
            def.position = (nfk_vec3){front.x - forward * ranks->pitch / 2, 0,
                                      front.z + (file - (ranks->abreast - 1) / 2.0) * ranks->pitch};
            stage_require(stage, nfk_agent_create(stage->world, &def, &unit));
            stage_require(stage, nfk_group_add(stage->world, group, &unit, 1));
            if (file + 1 == ranks->abreast) front.x -= forward * ranks->pitch;
        }
    }
}

void army_begin(Stage *stage) {
    for (uint32_t team = 1; team <= 2; team++) {
        for (int i = 0; i < COMPANIES; i++)
            raise_company(stage, team,
                          (nfk_vec3){team == 1 ? -CAMP_X : CAMP_X, 0, COMPANY_GAP * (i - (COMPANIES - 1) / 2.0)});
    }
    if (stage->is_backdrop) army_charge(stage);
}

uint32_t army_strength(const Stage *stage, uint32_t team) {
    uint32_t count = 0;
    FOR_EACH(const Figure, figure, stage->figures) count += figure->team == team && figure->health > 0;
    return count;
}

uint32_t army_selection(const Stage *stage, nfk_agent units[UNITS]) {
    const Army *army = stage->state;
    uint32_t count = 0;
    for (uint32_t i = 0; i < stage->figures.count; i++) {
        if (army->is_selected[i] && stage->figures.items[i].health > 0) units[count++] = stage->figures.items[i].agent;
    }
    return count;
}

static nfk_group_info info_of(const Stage *stage, nfk_group group) {
    nfk_group_info info = {0};
    nfk_group_get_info(stage->world, group, &info, sizeof info);
    return info;
}

static nfk_group_def def_of_group(const Stage *stage, nfk_group group) {
    nfk_group_def def = {0};
    nfk_group_get_def(stage->world, group, &def, sizeof def);
    return def;
}

// A selection that is a whole group already stays that group, which remembers the way that it faces.
static nfk_group group_selection(Stage *stage) {
    nfk_agent units[UNITS];
    nfk_membership memberships[UNITS];
    uint32_t count = army_selection(stage, units);
    if (count == 0) return (nfk_group){0};
    stage_require(stage, nfk_agent_get_memberships(stage->world, units, count, memberships, sizeof *memberships));
    nfk_group group = memberships[0].group;
    bool is_whole = info_of(stage, group).member_count == count;
    for (uint32_t i = 0; i < count; i++) {
        is_whole = is_whole && memberships[i].group.id == group.id;
        nfk_agent_signal(stage->world, units[i], "order"); // so that it breaks off any fight
    }
    if (!is_whole) group = create_group(stage);
    stage_require(stage, nfk_group_add(stage->world, group, units, count));
    return group;
}

// Left to itself, an army's column would be longer than the valley, and its far end would form up in the enemy's camp.
// Zero leaves the width to the formation.
static double width_for(Stage *stage, nfk_group group, uint32_t formation) {
    if (formation != NFK_FORMATION_LINE && formation != NFK_FORMATION_COLUMN) return 0;
    nfk_agent members[UNITS];
    uint32_t count;
    double area = 0;
    stage_require(stage, nfk_group_get_members(stage->world, group, members, UNITS, &count));
    for (uint32_t i = 0; i < count; i++) {
        nfk_agent_def def;
        stage_require(stage, nfk_agent_get_def(stage->world, members[i], &def, sizeof def));
        double pitch = 2 * def.radius + SPACING;
        area += pitch * pitch;
    }
    return sqrt(formation == NFK_FORMATION_LINE ? area * ASPECT : area / ASPECT);
}

// Copies the groups that the selected units are in, and returns how many there are.
static uint32_t selected_groups(Stage *stage, nfk_group groups[UNITS]) {
    nfk_agent units[UNITS];
    uint32_t count = 0;
    for (uint32_t i = army_selection(stage, units); i-- > 0;) {
        nfk_membership membership;
        stage_require(stage, nfk_agent_get_memberships(stage->world, &units[i], 1, &membership, sizeof membership));
        uint32_t known = 0;
        while (known < count && groups[known].id != membership.group.id) known++;
        if (known == count && membership.group.id) groups[count++] = membership.group;
    }
    return count;
}

void army_send(Stage *stage, vec3s goal, vec3s facing, float width) {
    nfk_group group = group_selection(stage);
    if (!group.id) return;
    const Army *army = stage->state;
    nfk_group_def def = def_of_group(stage, group);
    def.formation = army->formation;
    def.match_speed = !army->runs_freely;
    def.width = width > 0 ? fminf(width, NFK_MAX_FORMATION_SIZE) : width_for(stage, group, def.formation);
    def.user = SENT;
    stage_require(stage, nfk_group_set_def(stage->world, group, &def));
    if (nfk_group_go_to(stage->world, group, stage_world_point(stage, goal), stage_world_point(stage, facing)) !=
        NFK_OK)
        stage_say(stage, "That is too far away");
}

// A group that has no order forms up where it stands, and faces as one of its members does.
static void form_up(Stage *stage, nfk_group group) {
    nfk_agent member;
    uint32_t count;
    nfk_group_info info = info_of(stage, group);
    if (info.activity != NFK_ACTIVITY_IDLE) return;
    stage_require(stage, nfk_group_get_members(stage->world, group, &member, 1, &count));
    nfk_group_go_to(stage->world, group, info.position, pose_of(stage, member).facing);
}

void army_reform(Stage *stage, uint32_t formation) {
    Army *army = stage->state;
    nfk_group groups[UNITS];
    army->formation = formation;
    for (uint32_t i = selected_groups(stage, groups); i-- > 0;) {
        nfk_group_def def = def_of_group(stage, groups[i]);
        def.formation = formation;
        def.width = width_for(stage, groups[i], formation);
        stage_require(stage, nfk_group_set_def(stage->world, groups[i], &def));
        form_up(stage, groups[i]);
    }
}

void army_switch_pace(Stage *stage) {
    Army *army = stage->state;
    nfk_group groups[UNITS];
    army->runs_freely = !army->runs_freely;
    for (uint32_t i = selected_groups(stage, groups); i-- > 0;) {
        nfk_group_def def = def_of_group(stage, groups[i]);
        def.match_speed = !army->runs_freely;
        stage_require(stage, nfk_group_set_def(stage->world, groups[i], &def));
    }
}

void army_halt(Stage *stage) {
    nfk_group group = group_selection(stage);
    if (!group.id) return;
    nfk_group_def def = def_of_group(stage, group);
    def.user = AT_EASE;
    stage_require(stage, nfk_group_set_def(stage->world, group, &def));
    stage_require(stage, nfk_group_stop(stage->world, group));
}

void army_charge(Stage *stage) {
    nfk_group groups[UNITS];
    uint32_t count = nfk_group_list(stage->world, groups, UNITS);
    for (uint32_t i = 0; i < count && i < UNITS; i++) {
        nfk_group_def def = def_of_group(stage, groups[i]);
        def.user = CHARGING;
        stage_require(stage, nfk_group_set_def(stage->world, groups[i], &def));
    }
}

// It reads the world and not the figures, which are blended by the frame's time.
static void hunt(Stage *stage, nfk_group group) {
    nfk_agent units[UNITS], member;
    uint32_t count;
    stage_require(stage, nfk_group_get_members(stage->world, group, &member, 1, &count));
    uint32_t team = vitals_of(stage, member).team;
    vec3s middle = stage_point(stage, info_of(stage, group).position), goal = middle;
    float least = FLT_MAX;
    for (uint32_t i = nfk_agent_list(stage->world, units, UNITS); i-- > 0;) {
        nfk_vitals vitals = vitals_of(stage, units[i]);
        if (!vitals.alive || vitals.team == team || glms_vec3_distance(feet_of(stage, units[i]), middle) >= least)
            continue;
        goal = feet_of(stage, units[i]);
        least = glms_vec3_distance(goal, middle);
    }
    nfk_group_go_to(stage->world, group, stage_world_point(stage, goal), (nfk_vec3){0});
}

void army_before_step(Stage *stage) {
    nfk_group groups[UNITS];
    uint32_t count = nfk_group_list(stage->world, groups, UNITS);
    for (uint32_t i = 0; i < count && i < UNITS; i++) {
        if (info_of(stage, groups[i]).member_count == 0) {
            nfk_group_destroy(stage->world, groups[i]);
        } else if ((nfk_world_steps(stage->world) + i) % HUNT_STEPS == 0 &&
                   def_of_group(stage, groups[i]).user == CHARGING) {
            hunt(stage, groups[i]);
        }
    }
}

void army_after_step(Stage *stage) {
    Army *army = stage->state;
    gunfire_note(&army->gunfire, stage);
    nfk_events events = nfk_world_events(stage->world);
    for (uint32_t i = 0; i < events.count; i++) {
        const nfk_event *event = nfk_event_at(events, i);
        nfk_membership membership;
        if (event->type == NFK_EVENT_DIED) {
            nfk_agent_get_memberships(stage->world, &event->who, 1, &membership, sizeof membership);
            nfk_group_remove(stage->world, membership.group, &event->who, 1);
        }
        if (!event->group.id || event->user != SENT) continue;
        army->arrivals += event->type == NFK_EVENT_ARRIVED;
        if (event->cause == NFK_CAUSE_UNREACHABLE)
            stage_say(stage, "Some cannot get there, and are as near as they can be");
    }
}

Outcome army_outcome(const Stage *stage, const char **why) {
    static char sentence[64];
    uint32_t red = army_strength(stage, 1), blue = army_strength(stage, 2);
    if (red > 0 && blue > 0) return OUTCOME_NONE;
    (void)snprintf(sentence, sizeof sentence, "%s holds the valley, with %u left.", red ? "Red" : "Blue", red + blue);
    *why = red + blue ? sentence : "Nobody is left.";
    return OUTCOME_ENDED;
}
