// The part of an explanation that is about a group, or about an agent's part in one.
#include "bodies.h"
#include "events.h"
#include "explain/explanation.h"
#include "json.h"

#define DECIMALS 4

typedef struct {
    nfk_group_def def;
    nfk_group_info info;       // its distance is in metres
    nfk_membership membership; // its place is in metres; only its group is set unless the subject is an agent
    char label[LABEL_SIZE];
} GroupReport;

// Returns false if there is no group to report on.
static bool read_report(const Explanation *explanation, GroupReport *report) {
    const Stage *stage = explanation->stage;
    nfk_world *world = stage->world;
    nfk_membership *membership = &report->membership;
    *membership = (nfk_membership){.group = explanation->group};
    if (explanation->agent.id)
        stage_require(stage, nfk_agent_get_memberships(world, &explanation->agent, 1, membership, sizeof *membership));
    if (!membership->group.id) return false;
    stage_require(stage, nfk_group_get_def(world, membership->group, &report->def, sizeof report->def));
    stage_require(stage, nfk_group_get_info(world, membership->group, &report->info, sizeof report->info));
    report->def.name = name_or_label(report->def.name, membership->group.id, report->label);
    report->info.distance_left /= stage->def.units_per_metre;
    membership->place = nfk_world_to_metres(world, membership->place);
    return true;
}

void explanation_print_group(const Explanation *explanation, FILE *stream) {
    GroupReport report;
    if (!read_report(explanation, &report)) return;
    const nfk_group_info *info = &report.info;
    fprintf(stream, "  group    %s, %u in a %s formation: %s", report.def.name, info->member_count,
            nfk_formation_name(report.def.formation), nfk_activity_name(info->activity));
    if (info->activity == NFK_ACTIVITY_WALKING) fprintf(stream, ", with %.1f m to go", info->distance_left);
    if (info->awaited.id) {
        char label[LABEL_SIZE];
        const char *name = nfk_agent_name(explanation->stage->world, info->awaited);
        fprintf(stream, "; it waits for %s", name_or_label(name, info->awaited.id, label));
    }
    fputc('\n', stream);
    if (!explanation->agent.id) return;
    nfk_vec3 place = report.membership.place;
    fprintf(stream, "  member   %s", nfk_member_status_name(report.membership.status));
    if (report.membership.status >= NFK_MEMBER_MARCHING)
        fprintf(stream, "; its place is (%.1f, %.1f, %.1f)", place.x, place.y, place.z);
    fputc('\n', stream);
}

void explanation_set_group(json_t *object, const Explanation *explanation) {
    GroupReport report;
    if (!read_report(explanation, &report)) return;
    json_t *group = json_object();
    set_text(group, "name", report.def.name);
    set_text(group, "formation", nfk_formation_name(report.def.formation));
    set_value(group, "members", json_integer(report.info.member_count));
    set_text(group, "activity", nfk_activity_name(report.info.activity));
    set_rounded(group, "distance_left", report.info.distance_left, DECIMALS);
    if (report.info.awaited.id) set_agent(group, "awaited", explanation->stage, report.info.awaited);
    if (explanation->agent.id) set_text(group, "status", nfk_member_status_name(report.membership.status));
    set_value(object, "group", group);
}
