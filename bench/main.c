// navfolk-bench [--maps FOLDER] [TOPIC...]: times navfolk beside its peers, and prints the tables of
// docs/performance.md. With no topic, it runs them all.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

typedef struct {
    const char *name;
    void (*run)(const char *folder);
} Topic;

static const Topic TOPICS[] = {
    {"crowd", bench_crowd},     {"paths", bench_paths},   {"traffic", bench_traffic}, {"pillars", bench_pillars},
    {"scale", bench_scale},     {"spikes", bench_spikes}, {"carve", bench_carve},     {"links", bench_links},
    {"bake", bench_bake},       {"parts", bench_parts},   {"orders", bench_orders},   {"cliffs", bench_cliffs},
    {"tactics", bench_tactics}, {"idle", bench_idle},     {"roads", bench_roads},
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

// Each topic gets a process of its own, so that none inherits another's heap. SUMO's peak memory, for one, would start
// at that of the process that runs it.
static bool run_topic(const Topic *topic, const char *folder) {
    pid_t child = fork();
    if (child == 0) {
        topic->run(folder);
        exit(0);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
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
        if (!(runs_all || chosen[topic]) || run_topic(&TOPICS[topic], folder)) continue;
        fprintf(stderr, "navfolk-bench: the topic '%s' failed\n", TOPICS[topic].name);
        return 1;
    }
    return 0;
}
