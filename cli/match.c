#include "match.h"

#include <stdlib.h>

#include "fail.h"
#include "json.h"

typedef struct {
    nfk_zone_info zones[NFK_MAX_ZONES];
    uint32_t zone_count;
    bool plays[NFK_MAX_TEAM + 1]; // the team has an agent, alive or dead, or a score
} Match;

static void read_match(const Stage *stage, Match *match) {
    *match = (Match){0};
    match->zone_count = nfk_zone_list(stage->world, match->zones, NFK_MAX_ZONES, sizeof *match->zones);
    if (match->zone_count == 0) return;
    uint32_t count = nfk_agent_list(stage->world, NULL, 0);
    nfk_agent *agents = allocate(count, sizeof *agents);
    nfk_agent_list(stage->world, agents, count);
    for (uint32_t i = 0; i < count; i++) {
        nfk_vitals vitals;
        stage_require(stage, nfk_agent_get_vitals(stage->world, &agents[i], 1, &vitals, sizeof vitals));
        match->plays[vitals.team] = true;
    }
    free(agents);
    for (uint32_t team = 1; team <= NFK_MAX_TEAM; team++) {
        if (nfk_world_score(stage->world, team) > 0) match->plays[team] = true;
    }
}

static void print_zones(const nfk_world *world, const Match *match, FILE *stream) {
    for (uint32_t i = 0; i < match->zone_count; i++) {
        const nfk_zone_info *zone = &match->zones[i];
        fprintf(stream, "%s%s: ", i ? ", " : "  zones    ", nfk_symbol_text(world, zone->name));
        if (zone->team) {
            fprintf(stream, "team %u", zone->team);
        } else {
            fputs("nobody", stream);
        }
        if (zone->contested) fputs(" (contested)", stream);
    }
    fputc('\n', stream);
}

void match_print(const Stage *stage, FILE *stream) {
    Match match;
    read_match(stage, &match);
    if (match.zone_count == 0) return;
    print_zones(stage->world, &match, stream);
    bool any = false;
    for (uint32_t team = 1; team <= NFK_MAX_TEAM; team++) {
        if (!match.plays[team]) continue;
        fprintf(stream, "%steam %u: %.1f", any ? ", " : "  scores   ", team, nfk_world_score(stage->world, team));
        any = true;
    }
    if (any) fputc('\n', stream);
    if (nfk_world_winner(stage->world)) fprintf(stream, "  winner   team %u\n", nfk_world_winner(stage->world));
}

void match_add_to_json(const Stage *stage, json_t *summary) {
    Match match;
    read_match(stage, &match);
    if (match.zone_count == 0) return;
    json_t *zones = json_object(), *scores = json_object();
    for (uint32_t i = 0; i < match.zone_count; i++) {
        set_value(zones, nfk_symbol_text(stage->world, match.zones[i].name), json_integer(match.zones[i].team));
    }
    for (uint32_t team = 1; team <= NFK_MAX_TEAM; team++) {
        char key[12];
        snprintf(key, sizeof key, "%u", team);
        if (match.plays[team]) set_rounded(scores, key, nfk_world_score(stage->world, team), 4);
    }
    set_value(summary, "zones", zones);
    set_value(summary, "scores", scores);
    set_value(summary, "winner", json_integer(nfk_world_winner(stage->world)));
}
