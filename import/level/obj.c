// Wavefront OBJ. assimp names no lines, and silently drops an indented vertex or one that starts with a point, which
// shifts every later index. So the vertices and faces are checked here, and assimp gets a plain copy of those alone.
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <math.h>
#include <stdio.h>

#include "level/model.h"
#include "text/lines.h"
#include "text/list.h"
#include "text/number.h"

typedef struct ObjFile {
    const Source *source;
    const Placement *placement;
    Lines lines;
    Text line; // what is left of the statement
    uint32_t vertices, triangles;
    double highest_index; // a face may come before its vertices, so this is checked at the end
    uint32_t highest_index_line;
    List plain; // char
} ObjFile;

#define FAIL_HERE(obj, status, ...) FAIL_AT((obj)->source, (obj)->lines.number, status, __VA_ARGS__)

static bool take_line(ObjFile *obj) {
    if (!nf_lines_take(&obj->lines, &obj->line)) return false;
    const char *comment = memchr(obj->line.bytes, '#', obj->line.size);
    if (comment) obj->line.size = (size_t)(comment - obj->line.bytes);
    return true;
}

// Empty at the end of the statement. A backslash at the end of a line carries it on to the next.
static Text take_word(ObjFile *obj) {
    for (;;) {
        Text word = nf_text_take_word(&obj->line);
        if (word.size == 0 || obj->line.size > 0 || word.bytes[word.size - 1] != '\\') return word;
        word.size--;
        if (!take_line(obj) || word.size > 0) return word;
    }
}

static nfk_status write_plain(ObjFile *obj, const char *text) {
    return list_append(&obj->plain, text, strlen(text), 1) ? NFK_OK : FAIL_NO_MEMORY(obj->source);
}

// To 9 digits, which is all that assimp's floats hold, and with no decimal mark for the locale to choose.
static nfk_status write_coordinate(ObjFile *obj, double value) {
    int exponent = fabs(value) < 1e-20 ? 0 : (int)floor(log10(fabs(value))) - 8;
    long long digits = llround(value / pow(10, exponent));
    for (; exponent < 0 && digits % 10 == 0; exponent++) digits /= 10;
    char word[48];
    (void)snprintf(word, sizeof word, " %llde%d", digits, exponent);
    return write_plain(obj, word);
}

// Whatever follows x, y and z is a weight or a colour.
static nfk_status read_vertex(ObjFile *obj) {
    double position[3] = {0};
    uint32_t count = 0;
    for (Text word = take_word(obj); word.size > 0; word = take_word(obj), count++) {
        double value = 0;
        if (!nf_number_parse(word, &value)) {
            return FAIL_HERE(obj, NFK_BAD_DATA, "\"%.*s\" is not a finite number%s", SHOWN(word),
                             nf_number_advice(word));
        }
        if (count < 3) position[count] = value;
    }
    if (count < 3) return FAIL_HERE(obj, NFK_BAD_DATA, "a vertex needs x, y and z, but this has %u numbers", count);
    if (++obj->vertices > NFK_MAX_LEVEL_POINTS) {
        return FAIL_HERE(obj, NFK_LIMIT, "a level may have at most %d vertices", NFK_MAX_LEVEL_POINTS);
    }
    nfk_vec3 vertex = {position[0], position[1], position[2]};
    TRY(nf_import_check_vertex(obj->source, obj->lines.number, obj->placement, vertex));
    TRY(write_plain(obj, "\nv"));
    for (int i = 0; i < 3; i++) TRY(write_coordinate(obj, position[i]));
    return NFK_OK;
}

// "7", "7/2" or "7/2/3", of which only the vertex matters. A negative one counts back from the last so far.
static nfk_status read_corner(ObjFile *obj, Text word) {
    Text rest = word;
    double index = 0;
    if (!nf_number_take(&rest, &index) || index != floor(index) || (rest.size > 0 && rest.bytes[0] != '/')) {
        return FAIL_HERE(obj, NFK_BAD_DATA, "\"%.*s\" is not the index of a vertex", SHOWN(word));
    }
    if (index < 0) index += obj->vertices + 1;
    if (index < 1 || index > NFK_MAX_LEVEL_POINTS) {
        return FAIL_HERE(obj, NFK_BAD_DATA, "there is no vertex %.*s; they count from 1, and %u come before this face",
                         SHOWN(word), obj->vertices);
    }
    if (index > obj->highest_index) {
        obj->highest_index = index;
        obj->highest_index_line = obj->lines.number;
    }
    char plain[16];
    (void)snprintf(plain, sizeof plain, " %u", (uint32_t)index);
    return write_plain(obj, plain);
}

static nfk_status read_face(ObjFile *obj) {
    TRY(write_plain(obj, "\nf"));
    uint32_t corners = 0;
    for (Text word = take_word(obj); word.size > 0; word = take_word(obj)) {
        TRY(read_corner(obj, word));
        if (++corners > NFK_MAX_POLYGON_POINTS) {
            return FAIL_HERE(obj, NFK_LIMIT, "a face may have at most %d corners", NFK_MAX_POLYGON_POINTS);
        }
    }
    if (corners < 3) return FAIL_HERE(obj, NFK_BAD_DATA, "a face needs 3 corners, but this has %u", corners);
    obj->triangles += corners - 2;
    if (obj->triangles <= NFK_MAX_LEVEL_TRIANGLES) return NFK_OK;
    return FAIL_HERE(obj, NFK_LIMIT, "a level may have at most %d triangles", NFK_MAX_LEVEL_TRIANGLES);
}

// Every keyword of the format is in lower-case ASCII. Passing over a mangled "v" would shift the indices.
static nfk_status skip_statement(ObjFile *obj, Text keyword) {
    for (size_t i = 0; i < keyword.size; i++) {
        char letter = keyword.bytes[i];
        bool may_be_digit = i > 1 && letter >= '0' && letter <= '9';
        if ((letter >= 'a' && letter <= 'z') || letter == '_' || may_be_digit) continue;
        return FAIL_HERE(obj, NFK_BAD_DATA, "\"%.*s\" is not a keyword of OBJ, such as v or f", SHOWN(keyword));
    }
    return NFK_OK;
}

static nfk_status read_statements(ObjFile *obj) {
    TRY(nf_lines_start(obj->source, &obj->lines));
    while (take_line(obj)) {
        obj->line = nf_text_without_bom(obj->line); // files that were joined together keep theirs
        Text keyword = nf_text_take_word(&obj->line);
        if (nf_text_is(keyword, "v")) {
            TRY(read_vertex(obj));
        } else {
            TRY(nf_text_is(keyword, "f") ? read_face(obj) : skip_statement(obj, keyword));
        }
    }
    if (obj->triangles == 0) return FAIL_AT(obj->source, 0, NFK_BAD_DATA, "the file has no faces");
    if (obj->highest_index <= obj->vertices) return write_plain(obj, "\n");
    return FAIL_AT(obj->source, obj->highest_index_line, NFK_BAD_DATA, "there is no vertex %.0f; the file has %u",
                   obj->highest_index, obj->vertices);
}

nfk_status nf_import_obj(nfk_world *world, const Source *source, const Placement *placement) {
    // assimp gives each face its own vertices, which would count against the limit unless joined again.
    const unsigned steps = aiProcess_Triangulate | aiProcess_JoinIdenticalVertices;
    ObjFile obj = {.source = source, .placement = placement};
    nfk_status status = read_statements(&obj);
    if (status == NFK_OK) {
        const struct aiScene *scene = aiImportFileFromMemory(obj.plain.items, (unsigned)obj.plain.count, steps, "obj");
        status = nf_import_model(world, source, placement, scene);
    }
    free(obj.plain.items);
    return status;
}
