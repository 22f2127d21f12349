#include "queries.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "fail.h"
#include "number.h"

#define MAX_LINE 4096 // bytes
#define BOM "\xEF\xBB\xBF"
#define FORMS "a query is \"sx sz gx gz\" or \"sx sy sz gx gy gz\""

typedef struct {
    const char *path;
    FILE *stream;
    size_t line_number;
    char line[MAX_LINE + 1];
} Reader;

// The next byte, with CRLF and a lone CR both read as a newline.
static int next_byte(FILE *stream) {
    int byte = getc_unlocked(stream);
    if (byte != '\r') return byte;
    byte = getc_unlocked(stream);
    if (byte != '\n') ungetc(byte, stream);
    return '\n';
}

static bool read_line(Reader *reader) {
    reader->line_number++;
    size_t length = 0;
    int byte = next_byte(reader->stream);
    for (; byte != EOF && byte != '\n'; byte = next_byte(reader->stream)) {
        if (byte == '\0') fail("%s:%zu: this is not UTF-8 text; save it as UTF-8", reader->path, reader->line_number);
        if (length == MAX_LINE) fail("%s:%zu: the line is over %d bytes", reader->path, reader->line_number, MAX_LINE);
        reader->line[length++] = (char)byte;
    }
    if (ferror(reader->stream)) fail("%s: cannot read: %s", reader->path, strerror(errno));
    reader->line[length] = '\0';
    return byte != EOF || length > 0;
}

static double read_coordinate(const Reader *reader, const char *word) {
    double value = 0;
    if (!parse_number(word, &value)) {
        const char *hint = strpbrk(word, ",;") ? "put spaces between numbers, and a point before decimals" : FORMS;
        fail("%s:%zu: \"%.40s\" is not a finite number; %s", reader->path, reader->line_number, word, hint);
    }
    if (fabs(value) > NFK_MAX_COORDINATE) {
        fail("%s:%zu: %.40s is over %d m from the origin", reader->path, reader->line_number, word, NFK_MAX_COORDINATE);
    }
    return value;
}

static Point point_from(const double *numbers, size_t count) {
    if (count == 2) return (Point){.given = true, .on_ground = true, .at = {numbers[0], 0, numbers[1]}};
    return (Point){.given = true, .at = {numbers[0], numbers[1], numbers[2]}};
}

static void parse_line(Reader *reader, Queries *queries) {
    char *text = reader->line;
    if (strncmp(text, BOM, strlen(BOM)) == 0) text += strlen(BOM);
    text[strcspn(text, "#")] = '\0';

    double numbers[6];
    size_t count = 0;
    char *rest = NULL;
    for (const char *word = strtok_r(text, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest), count++) {
        double value = read_coordinate(reader, word);
        if (count < COUNT_OF(numbers)) numbers[count] = value;
    }
    if (count == 0) return;
    if (count != 4 && count != 6) {
        fail("%s:%zu: the line has %zu number%s; " FORMS, reader->path, reader->line_number, count, plural(count));
    }
    if (queries->count == MAX_QUERIES) fail("%s:%zu: over %d queries", reader->path, reader->line_number, MAX_QUERIES);
    size_t half = count / 2;
    queries_add(queries, (Query){point_from(numbers, half), point_from(numbers + half, half)});
}

void queries_add(Queries *queries, Query query) {
    queries->items = make_room(queries->items, queries->count, &queries->capacity, sizeof query);
    queries->items[queries->count++] = query;
}

void queries_read(Queries *queries, const char *path) {
    Reader reader = {.path = path, .stream = fopen(path, "rb")};
    if (!reader.stream) fail("%s: cannot read: %s", path, strerror(errno));
    while (read_line(&reader)) parse_line(&reader, queries);
    (void)fclose(reader.stream);
    if (queries->count == 0) fprintf(stderr, "%s: warning: it holds no queries\n", path);
}
