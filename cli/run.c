// navfolk run
#include <math.h>

#include "commands.h"
#include "fail.h"
#include "links.h"
#include "picture/picture.h"
#include "progress.h"
#include "summary.h"
#include "trace.h"

typedef struct {
    const Options *options;
    Stage stage;
    Output *trace, *save, *picture; // null unless asked for
    EventLog events;
    Bodies bodies;
    Trails trails;
    Explanation explanation;
    uint64_t steps;
    double stepping_seconds;
} Run;

// Counted on the world's clock, so that a resumed run traces the same instants as an unbroken one.
static bool is_trace_due(const Run *run) {
    if (!run->options->trace_rate.given) return true;
    double rows_per_step = run->options->trace_rate.value / run->stage.def.step_rate;
    double step = (double)nfk_world_steps(run->stage.world);
    double slack = 1e-7; // 30 times 1/30 must count as 1
    return floor(step * rows_per_step + slack) > floor((step - 1) * rows_per_step + slack);
}

// `step` counts from the start of this run. The first and last instants are always recorded.
static void record(Run *run, uint64_t step) {
    bool at_an_end = step == 0 || step == run->steps;
    bool for_trace = run->trace && (at_an_end || is_trace_due(run));
    bool for_trails = run->picture && (at_an_end || trails_are_due(&run->trails, step, run->steps));
    if (for_trace || for_trails || at_an_end) bodies_read(&run->bodies, &run->stage);
    if (for_trace) trace_write_rows(run->trace, nfk_world_time(run->stage.world), &run->bodies);
    if (for_trails) trails_add(&run->trails, &run->bodies);
    if (for_trails) links_break_trails(&run->stage, &run->trails);
}

static void simulate(Run *run) {
    run->steps = (uint64_t)llround(run->options->seconds.value * run->stage.def.step_rate);
    if (run->trace) trace_write_header(run->trace);
    record(run, 0);
    progress_begin("Running");
    for (uint64_t step = 1; step <= run->steps; step++) {
        double start = seconds_now();
        stage_require(&run->stage, nfk_world_step(run->stage.world));
        run->stepping_seconds += seconds_now() - start;
        event_log_add(&run->events, &run->stage);
        links_animate(&run->stage);
        record(run, step);
        progress_report((double)step / (double)run->steps);
    }
    progress_clear();
}

static void draw(Run *run) {
    char census[CENSUS_SIZE], caption[CENSUS_SIZE + 64];
    write_census(&run->bodies, census);
    snprintf(caption, sizeof caption, "After %.10g s · %s", nfk_world_time(run->stage.world), census);
    Picture *picture = picture_begin(&run->stage, 0);
    picture_add_crowd(picture, &run->bodies, &run->trails);
    picture_finish(picture, caption, run->picture);
}

static void print_summary(const Run *run) {
    Summary summary = {&run->stage, &run->bodies, &run->events, NULL, run->steps, run->stepping_seconds};
    if (run->options->explain.given) summary.explanation = &run->explanation;
    if (run->options->json) {
        summary_print_json(&summary);
    } else {
        summary_print(&summary, run->options, message_stream());
    }
}

void command_run(const Options *options) {
    if (options->target.given && !options->explain.given) fail_usage("--target needs --explain");
    Run run = {.options = options};
    run.trace = output_open(options->trace);
    run.events.output = output_open(options->events);
    run.save = output_open_save(options->save);
    run.picture = output_open(options->picture);
    run.stage = stage_load(options, LOAD_EVERYTHING);
    run.explanation = explanation_begin(&run.stage, options);

    simulate(&run);
    if (run.save) stage_save(&run.stage, run.save);
    if (run.picture) draw(&run);
    if (options->explain.given) explanation_read(&run.explanation);
    outputs_commit();
    print_summary(&run);

    explanation_free(&run.explanation);
    trails_free(&run.trails);
    bodies_free(&run.bodies);
    stage_free(&run.stage);
}
