#include "summary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"
#include "match.h"
#include "number.h"
#include "traffic.h"

#define MAX_STATES 8 // that a census names; any more would not fit on a line

typedef struct {
    const char *state;
    size_t count;
} Tally;

static size_t tally_states(const Bodies *bodies, Tally tallies[MAX_STATES]) {
    size_t count = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        const char *state = bodies->items[i].state;
        size_t found = 0;
        while (found < count && strcmp(tallies[found].state, state) != 0) found++;
        if (found == MAX_STATES) continue;
        if (found == count) tallies[count++] = (Tally){state, 0};
        tallies[found].count++;
    }
    return count;
}

void write_census(const Bodies *bodies, char text[CENSUS_SIZE]) {
    if (traffic_write_census(bodies, text, CENSUS_SIZE)) return;
    Tally tallies[MAX_STATES];
    size_t count = tally_states(bodies, tallies);
    snprintf(text, CENSUS_SIZE, "%zu agent%s", bodies->count, plural(bodies->count));
    for (size_t i = 0; i < count; i++) {
        size_t used = strlen(text);
        snprintf(text + used, CENSUS_SIZE - used, "%s %zu %s", i ? "," : ":", tallies[i].count, tallies[i].state);
    }
}

static void print_event_counts(const EventLog *events, FILE *stream) {
    bool any = false;
    fputs("  events   ", stream);
    for (uint32_t type = 0; type < EVENT_TYPES; type++) {
        if (!events->counts[type]) continue;
        fprintf(stream, "%s%" PRIu64 " %s", any ? ", " : "", events->counts[type], nfk_event_name(type));
        any = true;
    }
    fputs(any ? "\n" : "none\n", stream);
}

static void print_file(const char *label, File file, FILE *stream) {
    if (file.given) fprintf(stream, "Wrote the %s to %s\n", label, file.path);
}

void summary_print(const Summary *summary, const Options *options, FILE *stream) {
    const Stage *stage = summary->stage;
    char census[CENSUS_SIZE];
    write_census(summary->bodies, census);
    fprintf(stream, "%s at %.10g s\n  world    %s\n", stage->file, nfk_world_time(stage->world), census);
    match_print(stage, stream);
    print_event_counts(summary->events, stream);
    fprintf(stream, "  steps    %" PRIu64 " at %g a second", summary->steps, stage->def.step_rate);
    if (summary->steps) fprintf(stream, ", %.3f ms each", 1000 * summary->stepping_seconds / (double)summary->steps);
    fprintf(stream, "\n  hash     %016" PRIx64 "\n", nfk_world_hash(stage->world));
    if (summary->explanation) explanation_print(summary->explanation, stream);
    print_file("trace", options->trace, stream);
    print_file("events", options->events, stream);
    print_file("save", options->save, stream);
    print_file("picture", options->picture, stream);
}

static json_t *event_counts(const EventLog *events) {
    json_t *counts = json_object();
    for (uint32_t type = 0; type < EVENT_TYPES; type++) {
        if (events->counts[type])
            set_value(counts, nfk_event_name(type), json_integer((json_int_t)events->counts[type]));
    }
    return counts;
}

// It holds no timings, so that equal runs print equal text.
void summary_print_json(const Summary *summary) {
    const nfk_world *world = summary->stage->world;
    size_t vehicles = traffic_count(summary->bodies);
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, nfk_world_hash(world));

    json_t *object = json_object();
    set_rounded(object, "time", nfk_world_time(world), 6);
    set_value(object, "steps", json_integer((json_int_t)nfk_world_steps(world)));
    set_value(object, "agents", json_integer((json_int_t)(summary->bodies->count - vehicles)));
    set_value(object, "vehicles", json_integer((json_int_t)vehicles));
    set_value(object, "events", event_counts(summary->events));
    match_add_to_json(summary->stage, object);
    set_text(object, "hash", hash);
    if (summary->explanation) set_value(object, "explain", explanation_to_json(summary->explanation));
    char *text = json_to_text(object);
    puts(text);
    free(text);
}
