#include "platform/options.h"

#include <getopt.h>
#include <string.h>
#include <strings.h>

#include "app/overlays.h"

#define LONGEST_SKIP 86400 // seconds
#define LEAST_SIDE 240     // pixels
#define MOST_SIDE 8192

static const char HELP[] =
    "usage: navfolk-play [SCENE] [OPTIONS]\n"
    "\n"
    "Opens the playground's menu; or SCENE, which is a scene, level or save, and reloads it when it changes.\n"
    "\n"
    "  --page NAME         start on a page instead: %s\n"
    "  --at SECONDS        run that long before showing anything (0)\n"
    "  --select NAME       inspect and follow that agent or vehicle\n"
    "  --graph             draw the brain of the agent that is inspected\n"
    "  --overlay NAME      show one; may be repeated: %s\n"
    "  --size WxH          pixels (1280x720)\n"
    "  --quality LEVEL     low, medium or high (high; low for a window that the CPU draws)\n"
    "  --screenshot FILE   write a PNG and end; it needs no display\n"
    "  --benchmark         print each page's frame rate and end; it needs no display\n"
    "  --report FILE       after every frame, write what the window shows and where its buttons are\n"
    "  --help, --version\n";

typedef struct {
    char text[256];
} Choices;

static void add_choice(Choices *choices, const char *name) {
    size_t used = strlen(choices->text);
    snprintf(choices->text + used, sizeof choices->text - used, "%s%s", used ? ", " : "", name);
}

static Choices page_choices(void) {
    Choices choices = {"menu"};
    for (const Page *const *page = pages; *page; page++) add_choice(&choices, (*page)->name);
    return choices;
}

static Choices overlay_choices(void) {
    Choices choices = {""};
    for (const Overlay *overlay = overlays; overlay->label; overlay++) add_choice(&choices, overlay->label);
    return choices;
}

static const Page *parse_page(const char *text) {
    if (page_named(text) || strcmp(text, "menu") == 0) return page_named(text);
    fail_usage("there is no page \"%s\"; the pages are %s", text, page_choices().text);
}

static uint32_t parse_overlay(const char *text) {
    for (const Overlay *overlay = overlays; overlay->label; overlay++) {
        if (strcasecmp(text, overlay->label) == 0) return overlay->layers;
    }
    fail_usage("there is no overlay \"%s\"; the overlays are %s", text, overlay_choices().text);
}

static double parse_seconds(const char *text) {
    char *end;
    double seconds = strtod(text, &end);
    if (end > text && !*end && seconds >= 0 && seconds <= LONGEST_SKIP) return seconds;
    fail_usage("--at needs seconds from 0 to %d, not \"%s\"", LONGEST_SKIP, text);
}

static void parse_size(const char *text, Options *options) {
    char *end;
    long width = strtol(text, &end, 10), height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < LEAST_SIDE || height < LEAST_SIDE || width > MOST_SIDE || height > MOST_SIDE) {
        fail_usage("--size needs WxH, each from %d to %d, not \"%s\"", LEAST_SIDE, MOST_SIDE, text);
    }
    options->width = (int)width;
    options->height = (int)height;
}

static Quality parse_quality(const char *text) {
    for (Quality quality = 0; quality < QUALITY_COUNT; quality++) {
        if (strcmp(text, quality_name(quality)) == 0) return quality;
    }
    fail_usage("--quality needs low, medium or high, not \"%s\"", text);
}

static _Noreturn void end_after_printing(void) {
    if (fflush(stdout) != 0) fail("cannot write to standard output");
    exit(0);
}

static void take(Options *options, int option, const char *word) {
    switch (option) {
    case 'p': options->page = parse_page(optarg); break;
    case 'a': options->at = parse_seconds(optarg); break;
    case 'i': options->select = optarg; break;
    case 'g': options->graph = true; break;
    case 'o': options->overlays |= parse_overlay(optarg); break;
    case 'z': parse_size(optarg, options); break;
    case 'q': options->quality = parse_quality(optarg); break;
    case 's': options->screenshot = optarg; break;
    case 'b': options->benchmark = true; break;
    case 'r': options->report = optarg; break;
    case 'h': printf(HELP, page_choices().text, overlay_choices().text); end_after_printing();
    case 'v': printf("navfolk-play %s\n", nfk_version()); end_after_printing();
    case ':': fail_usage("%s needs a value", word);
    default: fail_usage("unknown option \"%s\"", word);
    }
}

Options options_parse(int count, char **arguments) {
    static const struct option table[] = {{"page", required_argument, NULL, 'p'},
                                          {"at", required_argument, NULL, 'a'},
                                          {"select", required_argument, NULL, 'i'},
                                          {"overlay", required_argument, NULL, 'o'},
                                          {"size", required_argument, NULL, 'z'},
                                          {"quality", required_argument, NULL, 'q'},
                                          {"screenshot", required_argument, NULL, 's'},
                                          {"benchmark", no_argument, NULL, 'b'},
                                          {"report", required_argument, NULL, 'r'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'v'},
                                          {"graph", no_argument, NULL, 'g'},
                                          {0}};
    Options options = {.width = 1280, .height = 720, .quality = QUALITY_COUNT};
    for (int option; (option = getopt_long(count, arguments, ":h", table, NULL)) != -1;) {
        take(&options, option, arguments[optind - 1]);
    }
    options.scene = arguments[optind];
    if (count - optind > 1) fail_usage("it opens one scene, so \"%s\" is one too many", arguments[optind + 1]);
    if (options.scene && options.page) fail_usage("give a scene or --page, not both");
    if (options.screenshot && options.benchmark) fail_usage("give --screenshot or --benchmark, not both");
    if ((options.select || options.overlays) && !options.scene && !options.page) {
        fail_usage("--select and --overlay need a scene or --page");
    }
    size_t length = options.screenshot ? strlen(options.screenshot) : 0;
    if (options.screenshot && (length < 4 || strcasecmp(options.screenshot + length - 4, ".png") != 0)) {
        fail_usage("--screenshot needs a name that ends in .png, not \"%s\"", options.screenshot);
    }
    return options;
}
