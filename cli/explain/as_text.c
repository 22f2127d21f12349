// An explanation for people.
#include "bodies.h"
#include "explain/explanation.h"

static void print_name(const nfk_world *world, nfk_agent agent, FILE *stream) {
    char label[LABEL_SIZE];
    fputs(name_or_label(nfk_agent_name(world, agent), agent.id, label), stream);
}

void print_point(nfk_vec3 point, FILE *stream) {
    fprintf(stream, "(%.1f, %.1f, %.1f)", point.x, point.y, point.z);
}

static void print_thought(const Explanation *explanation, FILE *stream) {
    const nfk_world *world = explanation->stage->world;
    const nfk_thought *thought = &explanation->thought;
    fprintf(stream, "  brain    %s%s\n", thought->brain ? nfk_symbol_text(world, thought->brain) : "none",
            thought->paused ? ", paused" : "");
    fprintf(stream, "  state    %s", explanation->state);
    if (thought->brain && explanation->vitals.alive)
        fprintf(stream, ", for %.2f s", nfk_world_time(world) - thought->since);
    fputc('\n', stream);
    if (thought->running[0]) fprintf(stream, "  running  %s\n", thought->running);
    if (thought->failed[0]) fprintf(stream, "  failed   %s\n", thought->failed);
    if (thought->zone) fprintf(stream, "  zone     %s\n", nfk_symbol_text(world, thought->zone));
    fputs("  target   ", stream);
    if (thought->target.id) print_name(world, thought->target, stream);
    fputs(thought->target.id ? "\n" : "none\n", stream);
}

static void print_link(const Explanation *explanation, FILE *stream) {
    nfk_world *world = explanation->stage->world;
    const nfk_crossing *crossing = &explanation->crossing;
    nfk_link_def def = {.name = ""};
    if (!crossing->link.id) return;
    nfk_link_get_def(world, crossing->link, &def, sizeof def); // one that is gone has no name
    fprintf(stream, "  link     the %s %s%sfrom ", nfk_link_type_name(crossing->type), def.name,
            def.name[0] ? " " : "");
    print_point(nfk_world_to_metres(world, crossing->from), stream);
    fputs(" to ", stream);
    print_point(nfk_world_to_metres(world, crossing->to), stream);
    if (explanation->activity == NFK_ACTIVITY_CROSSING) {
        fprintf(stream, ": %.0f%% across\n", 100 * crossing->progress);
    } else {
        fputs(explanation->activity == NFK_ACTIVITY_QUEUEING ? ": waiting for its turn\n" : ": on its way\n", stream);
    }
}

static void print_delay(const Explanation *explanation, FILE *stream) {
    static const char *const reasons[] = {
        [NFK_DELAY_CROWD] = "others slow it down",          [NFK_DELAY_TURN] = "it waits its turn at a narrow place",
        [NFK_DELAY_QUEUE] = "it queues for a narrow place", [NFK_DELAY_LANE] = "it keeps to its side of a corridor",
        [NFK_DELAY_GIVING_WAY] = "it has stepped aside",    [NFK_DELAY_RETURNING] = "it goes back to where it stood",
        [NFK_DELAY_BLOCKED] = "its way is blocked",
    };
    const nfk_steering *steering = &explanation->steering;
    if (steering->delay == NFK_DELAY_NONE) return;
    fprintf(stream, "  delay    %s", reasons[steering->delay]);
    if (steering->awaited.id) {
        if (steering->delay == NFK_DELAY_BLOCKED)
            fputs(" by ", stream);
        else
            fputs(steering->delay == NFK_DELAY_GIVING_WAY ? " for " : ", after ", stream);
        print_name(explanation->stage->world, steering->awaited, stream);
    }
    fputc('\n', stream);
}

static void print_transitions(const Explanation *explanation, FILE *stream) {
    const nfk_world *world = explanation->stage->world;
    for (uint32_t i = 0; i < explanation->transition_count; i++) {
        const nfk_transition *transition = &explanation->transitions[i];
        fprintf(stream, "  %-8s at %.2f s, %s -> %s: %s\n", i ? "" : "changes", transition->time,
                nfk_symbol_text(world, transition->from), nfk_symbol_text(world, transition->to), transition->cause);
    }
}

static const char *cause_of_blindness(const Explanation *explanation) {
    return explanation->vitals.alive ? "it has no sight" : "it is dead";
}

static void print_reason(const Explanation *explanation, const Sight *sight, FILE *stream) {
    const nfk_sighting *sighting = &sight->sighting;
    double full_range = explanation->def.sight_range / explanation->stage->def.units_per_metre;
    switch (sighting->reason) {
    case NFK_SIGHT_CLEAR: fputs(sighting->spotted ? "seen" : "in plain view", stream); break;
    case NFK_SIGHT_BLIND: fprintf(stream, "not seen, since %s", cause_of_blindness(explanation)); break;
    case NFK_SIGHT_NO_INTEREST: fputs("ignored, being no enemy, corpse or conspicuous prop", stream); break;
    case NFK_SIGHT_TOO_FAR: fprintf(stream, "too far for a range of %g m", full_range); break;
    case NFK_SIGHT_TOO_DIM: fprintf(stream, "too dim to be seen from beyond %.1f m", sight->range); break;
    case NFK_SIGHT_OUT_OF_VIEW:
        fprintf(stream, "out of view, which is %g° to each side", explanation->def.sight_fov / 2 * DEGREES_A_RADIAN);
        break;
    case NFK_SIGHT_WALL:
    case NFK_SIGHT_OBSTACLE:
        fprintf(stream, "hidden by %s at ", sighting->reason == NFK_SIGHT_WALL ? "a wall" : "an obstacle");
        print_point(sighting->blocked_at, stream);
        break;
    case NFK_SIGHT_VEHICLE:
        fputs("hidden by a vehicle at ", stream);
        print_point(sighting->blocked_at, stream);
        break;
    default: fputs("hidden, by the game's own ray", stream); break;
    }
}

static void print_sight(const Explanation *explanation, const Sight *sight, FILE *stream) {
    const nfk_sighting *sighting = &sight->sighting;
    print_name(explanation->stage->world, sighting->target, stream);
    fputs(": ", stream);
    print_reason(explanation, sight, stream);
    fprintf(stream, "; %.1f m away, %.0f° off its gaze", sighting->distance, sighting->angle * DEGREES_A_RADIAN);
    if (sighting->awareness > 0) fprintf(stream, "; awareness %.2f", sighting->awareness);
    if (sighting->last_time >= 0 && !sighting->spotted) {
        fprintf(stream, "; last sensed at %.2f s, at ", sighting->last_time);
        print_point(sighting->last_position, stream);
    }
    fputc('\n', stream);
}

void explanation_print(const Explanation *explanation, FILE *stream) {
    if (explanation->group.id) {
        explanation_print_group(explanation, stream);
        return;
    }
    print_name(explanation->stage->world, explanation->agent, stream);
    fprintf(stream, ", of team %u\n", explanation->vitals.team);
    fprintf(stream, "  health   %g of %g\n", explanation->vitals.health, explanation->def.health);
    if (explanation->vitals.crouched) fputs("  stance   crouched\n", stream);
    print_thought(explanation, stream);
    explanation_print_group(explanation, stream);
    print_link(explanation, stream);
    print_delay(explanation, stream);
    print_transitions(explanation, stream);
    choices_print(&explanation->choices, stream);
    for (size_t i = 0; i < explanation->sight_count; i++) {
        fprintf(stream, "  %-8s ", i ? "" : "sight");
        print_sight(explanation, &explanation->sights[i], stream);
    }
    if (explanation->sight_count > 0) return;
    bool is_blind = !explanation->vitals.alive || explanation->def.sight_range == 0;
    const char *cause = is_blind ? cause_of_blindness(explanation) : "there is no enemy, corpse or conspicuous prop";
    fprintf(stream, "  sight    nothing, since %s\n", cause);
}
