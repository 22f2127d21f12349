#include "program.h"

#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_TEXTS 256

extern char **environ;

static const char yard[] = "navfolk: 1\n"
                           "level:\n"
                           "  floor: [[0, 0], [40, 0], [40, 30], [0, 30]]\n"
                           "  walls: [{polygon: [[19, 0], [21, 0], [21, 12], [19, 12]], height: 3}]\n"
                           "kinds: {walker: {radius: 0.5, speed: 5}}\n"
                           "agents:\n"
                           "  - {name: ann, kind: walker, at: [2, 2], goal: [38, 2]}\n"
                           "  - {name: bob, kind: walker, at: [5, 25]}\n";

static char scratch[32];
static char *texts[MAX_TEXTS];
static size_t text_count;

static int run_script(const char *script) {
    char *arguments[] = {"sh", "-c", (char *)script, NULL};
    pid_t child = 0;
    int status = 0;
    assert_int_equal(posix_spawnp(&child, "sh", NULL, NULL, arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

// What a command prints is kept one folder up, out of the way of the files that it writes.
int enter_scratch_folder(void **state) {
    (void)state;
    snprintf(scratch, sizeof scratch, "scratch-XXXXXX");
    if (!mkdtemp(scratch) || chdir(scratch) != 0 || symlink(NAVFOLK_PROGRAM, "navfolk") != 0) return -1;
    if (mkdir("files", 0777) != 0 || chdir("files") != 0) return -1;
    write_file("yard.yaml", yard);
    return symlink(NAVFOLK_SOURCE_DIR "/scenes", "scenes");
}

int leave_scratch_folder(void **state) {
    (void)state;
    while (text_count > 0) free(texts[--text_count]);
    char script[64];
    snprintf(script, sizeof script, "rm -rf %s", scratch);
    return chdir("../..") == 0 ? run_script(script) : -1;
}

Result shell(const char *line) {
    // A sanitizer's report would otherwise exit with 1, and pass for a refusal.
    static const char set_up[] = "export PATH=\"$PWD/..:$PATH\" ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99";
    char script[2048];
    assert_in_range(snprintf(script, sizeof script, "%s; (%s) >../out 2>../err", set_up, line), 0, sizeof script - 1);
    int status = run_script(script);
    return (Result){status, read_file("../out"), read_file("../err")};
}

const char *succeed(const char *line) {
    Result result = shell(line);
    if (result.status != 0) fail_msg("%s: exit %d: %s", line, result.status, result.err);
    return result.out;
}

void refuse(const char *line, int status, const char *message) {
    Result result = shell(line);
    if (result.status != status) fail_msg("%s: exit %d, not %d: %s", line, result.status, status, result.err);
    assert_contains(result.err, message);
    assert_string_equal(result.out, "");
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

const char *read_file(const char *path) {
    struct stat about;
    assert_int_equal(stat(path, &about), 0);
    assert_true(text_count < MAX_TEXTS);
    char *text = texts[text_count++] = calloc(about.st_size + 1, 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(text, 1, about.st_size, file), about.st_size);
    assert_int_equal(fclose(file), 0);
    return text;
}

const char *list_files(void) {
    return succeed("LC_ALL=C ls -A");
}

size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part)) count++;
    return count;
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("no \"%s\" in: %.600s", part, text);
}

void assert_near(double value, double expected, double tolerance) {
    if (!(fabs(value - expected) <= tolerance)) fail_msg("%.9g is not within %g of %.9g", value, tolerance, expected);
}

double number_after(const char *text, const char *label) {
    assert_contains(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}
