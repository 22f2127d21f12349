#include "driver.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SIZE "640x480" // small, since the CPU draws it
#define PATIENCE 120   // seconds

static pid_t server, program;
static int exit_status;
static char folder[64], report[1 << 16], value[1024];

// The child ends when the test does, however that ends.
static pid_t spawn(const char *line) {
    pid_t child = fork();
    assert_true(child >= 0);
    if (child) return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execlp("sh", "sh", "-c", line, NULL);
    _exit(127);
}

__attribute__((format(printf, 1, 2))) static void run(const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    int status;
    waitpid(spawn(line), &status, 0);
    if (status) fail_msg("this failed: %s", line);
}

// Xvfb picks a free display, and writes its number once it is ready.
static void start_server(void) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    char line[128], display[16] = ":";
    snprintf(line, sizeof line, "exec Xvfb -displayfd 1 -screen 0 " SIZE "x24 -nolisten tcp -noreset -r >/dev/fd/%d",
             ends[1]);
    server = spawn(line);
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    if (!fgets(display + 1, sizeof display - 1, answer)) fail_msg("Xvfb did not start");
    assert_int_equal(fclose(answer), 0);
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, 1);
    unsetenv("WAYLAND_DISPLAY");
}

int window_set_up(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/navfolk-window-XXXXXX");
    report[0] = '\0';
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static bool has_ended(void) {
    if (program && waitpid(program, &exit_status, WNOHANG) == program) program = 0;
    return !program;
}

int window_tear_down(void **state) {
    (void)state;
    bool has_crashed = program && has_ended();
    if (program) {
        kill(program, SIGTERM);
        waitpid(program, NULL, 0);
    }
    program = 0;
    run("rm -r %s", folder);
    return chdir("/") || has_crashed;
}

void play(const char *arguments) {
    if (!server) start_server();
    run("xdotool mousemove 639 479");
    char line[1024];
    // Mesa and Xlib leak. The playground's own memory is checked by the tests that need no window.
    snprintf(line, sizeof line,
             "ASAN_OPTIONS=detect_leaks=0 exec '%s' --size " SIZE " --quality low --report report %s", NAVFOLK_PLAY,
             arguments);
    program = spawn(line);
    await_above("frame", 1);
}

static void read_report(void) {
    FILE *file = fopen("report", "r");
    if (!file) return;
    report[0] = '\n';
    report[1 + fread(report + 1, 1, sizeof report - 2, file)] = '\0';
    assert_int_equal(fclose(file), 0);
}

const char *shown(const char *name) {
    read_report();
    char start[512];
    snprintf(start, sizeof start, "\n%s\t", name);
    const char *line = strstr(report, start);
    if (!line) return NULL;
    line += strlen(start);
    snprintf(value, sizeof value, "%.*s", (int)strcspn(line, "\n"), line);
    return value;
}

static void give_up(const char *why, const char *name, const char *wanted) {
    fprintf(stderr, "%s\n", report);
    fail_msg("%s: \"%s\" should be \"%s\"", why, name, wanted);
}

static void keep_waiting(time_t began, const char *name, const char *wanted) {
    if (has_ended()) give_up("the program has ended", name, wanted);
    if (time(NULL) - began > PATIENCE) give_up("waited in vain", name, wanted);
    usleep(4000);
}

int click_to_exit(Pixel pixel) {
    run("xdotool mousemove %d %d click 1", pixel.x, pixel.y);
    for (time_t began = time(NULL); !has_ended(); usleep(4000)) {
        if (time(NULL) - began > PATIENCE) give_up("waited in vain", "the program", "over");
    }
    return WIFEXITED(exit_status) ? WEXITSTATUS(exit_status) : -1;
}

void await(const char *name, const char *wanted) {
    for (time_t began = time(NULL); !shown(name) || strcmp(value, wanted) != 0;) keep_waiting(began, name, wanted);
}

void await_part(const char *name, const char *part) {
    for (time_t began = time(NULL); !shown(name) || !strstr(value, part);) keep_waiting(began, name, part);
}

void await_above(const char *name, double least) {
    char wanted[64];
    snprintf(wanted, sizeof wanted, "above %g", least);
    for (time_t began = time(NULL); !shown(name) || strtod(value, NULL) <= least;) keep_waiting(began, name, wanted);
}

void await_frames(int count) {
    await_above("frame", shown_number("frame") + count - 1);
}

double shown_number(const char *name) {
    await_part(name, "");
    return strtod(value, NULL);
}

void assert_shown(const char *name, const char *wanted) {
    if (!shown(name) || strcmp(value, wanted) != 0) give_up("not so", name, wanted);
}

Pixel spot(const char *name) {
    await_part(name, "");
    char *second;
    long x = strtol(value, &second, 10);
    return (Pixel){(int)x, (int)strtol(second, NULL, 10)};
}

// `inputs` counts presses, releases and notches of the wheel.
static void act(int inputs, const char *verb, const char *what) {
    double before = shown_number("inputs");
    run("xdotool %s %s", verb, what);
    await_above("inputs", before + inputs - 1);
}

static const char *button_name(int button) {
    static const char *const names[] = {[LEFT] = "1", [MIDDLE] = "2", [RIGHT] = "3"};
    return names[button];
}

void point_at(Pixel pixel) {
    char wanted[32];
    snprintf(wanted, sizeof wanted, "%d %d", pixel.x, pixel.y);
    run("xdotool mousemove %s", wanted);
    await("mouse", wanted);
}

void click_at(Pixel pixel, int button) {
    char words[64];
    snprintf(words, sizeof words, "%d %d mousedown %d mouseup %d", pixel.x, pixel.y, button, button);
    act(2, "mousemove", words);
}

void drag(Pixel from, Pixel to, int button) {
    point_at(from);
    act(1, "mousedown", button_name(button));
    point_at(to);
    act(1, "mouseup", button_name(button));
}

void turn_wheel(int notches) {
    for (int i = 0; i < abs(notches); i++) act(1, "click --delay 0", notches > 0 ? "4" : "5");
}

void click(const char *name) {
    click_at(spot(name), LEFT);
}

void click_button(const char *label) {
    char name[128];
    snprintf(name, sizeof name, "button %s", label);
    click(name);
}

void press(const char *key) {
    act(2, "key", key);
}

void hold(const char *key) {
    act(1, "keydown", key);
}

void release(const char *key) {
    act(1, "keyup", key);
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}
