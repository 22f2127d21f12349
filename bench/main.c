// navfolk-bench [--maps FOLDER] [TOPIC...]: times navfolk beside its peers. With no topic, it runs them all.
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "bench.h"

typedef struct {
    const char *name;
    void (*run)(const char *folder);
} Topic;

// Traffic runs first: a child's peak memory starts at its parent's, so after the others SUMO's would be hidden.
static const Topic TOPICS[] = {
    {"traffic", bench_traffic}, {"pillars", bench_pillars}, {"crowd", bench_crowd}, {"scale", bench_scale},
    {"spikes", bench_spikes},   {"carve", bench_carve},     {"links", bench_links}, {"paths", bench_paths},
};

enum { TOPIC_COUNT = sizeof TOPICS / sizeof *TOPICS };

static int topic_named(const char *name) {
    int topic = 0;
    while (topic < TOPIC_COUNT && strcmp(TOPICS[topic].name, name) != 0) topic++;
    return topic;
}

static int refuse(const char *word) {
    fprintf(stderr, "navfolk-bench: '%s' is not a topic\nusage: navfolk-bench [--maps FOLDER]", word);
    for (int topic = 0; topic < TOPIC_COUNT; topic++) fprintf(stderr, " [%s]", TOPICS[topic].name);
    fputc('\n', stderr);
    return 2;
}

int main(int count, char **words) {
    const char *folder = NULL;
    bool chosen[TOPIC_COUNT] = {false};
    bool runs_all = true;
    for (int i = 1; i < count; i++) {
        if (strcmp(words[i], "--maps") == 0 && i + 1 < count) {
            folder = words[++i];
            continue;
        }
        int topic = topic_named(words[i]);
        if (topic == TOPIC_COUNT) return refuse(words[i]);
        chosen[topic] = true;
        runs_all = false;
    }
    for (int topic = 0; topic < TOPIC_COUNT; topic++) {
        if (runs_all || chosen[topic]) TOPICS[topic].run(folder);
    }
    return 0;
}
