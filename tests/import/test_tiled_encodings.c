// A random map gives one level, however it is written: XML or JSON, in each encoding, finite or in chunks.
#define ZLIB_CONST
#include <stdbool.h>
#include <zlib.h>
#include <zstd.h>

#include "files.h"

enum { SEEDS = 6, CHUNK = 8, MOST_SIDE = 3 * CHUNK, OBJECTS = 4 };

typedef enum Encoding { ELEMENTS, CSV, BASE64, ZLIB, GZIP, ZSTD, ENCODINGS } Encoding;

typedef struct Form {
    bool is_json, is_infinite, has_external_tileset;
    Encoding encoding;
} Form;

// Tile 1 is open, 2 is solid, and 3 has a triangle for its shape.
typedef struct Map {
    bool is_isometric;
    int columns, rows, offset;
    uint32_t gids[MOST_SIDE][MOST_SIDE];
    struct {
        int x, y, rotation;
        uint32_t gid;
    } objects[OBJECTS];
} Map;

static int draw(uint64_t *random, int count) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (int)(*random >> 33) % count;
}

static Map random_map(uint64_t seed) {
    Map map = {.is_isometric = seed % 3 == 2, .offset = seed % 2 ? 5 : 0};
    map.columns = 4 + draw(&seed, MOST_SIDE - 3);
    map.rows = 4 + draw(&seed, MOST_SIDE - 3);
    for (int i = 0; i < map.columns * map.rows; i++) {
        uint32_t tile = draw(&seed, 6) ? 1 : 2 + draw(&seed, 2);
        map.gids[i / map.columns][i % map.columns] = tile | (uint32_t)draw(&seed, 8) << 29;
    }
    for (int i = 0; i < OBJECTS; i++) {
        map.objects[i].x = draw(&seed, 16 * map.columns);
        map.objects[i].y = draw(&seed, 16 * map.rows);
        map.objects[i].rotation = draw(&seed, 360);
        map.objects[i].gid = (2 + draw(&seed, 2)) | (uint32_t)draw(&seed, 4) << 30;
    }
    return map;
}

static void write_base64(FILE *file, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < size; i += 3) {
        uint32_t bits = bytes[i] << 16 | (i + 1 < size ? bytes[i + 1] << 8 : 0) | (i + 2 < size ? bytes[i + 2] : 0);
        for (size_t j = 0; j < 4; j++) fputc(i + j <= size ? digits[bits >> (18 - 6 * j) & 63] : '=', file);
    }
}

static void write_packed(FILE *file, Encoding encoding, const uint8_t *bytes, size_t size) {
    static uint8_t packed[1 << 16];
    z_stream stream = {.next_in = bytes, .avail_in = size, .next_out = packed, .avail_out = sizeof packed};
    if (encoding == BASE64) {
        write_base64(file, bytes, size);
    } else if (encoding == ZSTD) {
        write_base64(file, packed, ZSTD_compress(packed, sizeof packed, bytes, size, 1));
    } else {
        assert_int_equal(deflateInit2(&stream, 6, Z_DEFLATED, encoding == GZIP ? 31 : 15, 8, 0), Z_OK);
        assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
        write_base64(file, packed, stream.total_out);
        deflateEnd(&stream);
    }
}

static void write_cells(FILE *file, const Map *map, Form form, int left, int top, int columns, int rows) {
    uint8_t bytes[4 * MOST_SIDE * MOST_SIDE];
    if (form.is_json)
        fprintf(file, "\"width\":%d, \"height\":%d, \"data\":%c", columns, rows, "[\""[form.encoding > CSV]);
    for (int i = 0; i < columns * rows; i++) {
        uint32_t gid = map->gids[top + i / columns][left + i % columns];
        if (form.encoding == ELEMENTS) fprintf(file, gid ? "<tile gid='%u'/>\n" : "<tile/>\n", gid);
        if (form.encoding == CSV) fprintf(file, "%s%s%u", i ? "," : "", i % columns ? "" : "\r\n\t", gid);
        for (int j = 0; j < 4; j++) bytes[4 * i + j] = gid >> 8 * j;
    }
    if (form.encoding > CSV) write_packed(file, form.encoding, bytes, 4 * columns * rows);
    if (form.is_json) fputc("]\""[form.encoding > CSV], file);
}

static void write_data(FILE *file, const Map *map, Form form) {
    static const char *const encodings[] = {"", "csv", "base64", "base64", "base64", "base64"};
    static const char *const compressions[] = {"", "", "", "zlib", "gzip", "zstd"};
    fprintf(file,
            form.is_json ? "\"encoding\":\"%s\", \"compression\":\"%s\", " : "<data encoding='%s' compression='%s'>",
            encodings[form.encoding], compressions[form.encoding]);
    if (!form.is_infinite) write_cells(file, map, form, 0, 0, map->columns, map->rows);
    if (form.is_infinite && form.is_json) fputs("\"chunks\":[", file);
    for (int i = 0; form.is_infinite && i < 9; i++) {
        int left = i % 3 * CHUNK, top = i / 3 * CHUNK;
        fprintf(file, form.is_json ? "{\"x\":%d, \"y\":%d, " : "<chunk x='%d' y='%d' width='8' height='8'>", left, top);
        write_cells(file, map, form, left, top, CHUNK, CHUNK);
        fputs(!form.is_json ? "</chunk>\n" : i < 8 ? "},\n" : "}]", file);
    }
    if (!form.is_json) fputs("</data>", file);
}

#define XML_TILES \
    "tilewidth='16' tileheight='16'><tile id='1'><properties><property name='solid' type='bool' value='true'/>" \
    "</properties></tile><tile id='2'><objectgroup><object x='1' y='2'><polygon points='0,0 12.5,1 3,9'/></object>" \
    "</objectgroup></tile></tileset>"
#define JSON_TILES \
    "\"tilewidth\":16, \"tileheight\":16, \"tiles\":[{\"id\":2, \"objectgroup\":{\"objects\":[{\"x\":1, \"y\":2, " \
    "\"polygon\":[{\"x\":0, \"y\":0}, {\"x\":12.5, \"y\":1}, {\"x\":3, \"y\":9}]}]}}, " \
    "{\"id\":1, \"properties\":[{\"name\":\"solid\", \"type\":\"bool\", \"value\":true}]}]}"

static void write_xml(FILE *file, const Map *map, Form form) {
    fprintf(file, "<map orientation='%s' width='%d' height='%d' tilewidth='16' tileheight='16' infinite='%d'>\n",
            map->is_isometric ? "isometric" : "orthogonal", map->columns, map->rows, form.is_infinite);
    fprintf(file, "<tileset firstgid='1' %s\n", form.has_external_tileset ? "source='random.tsj'/>" : XML_TILES);
    fprintf(file, "<group offsetx='%d'><layer width='%d' height='%d'>", map->offset, map->columns, map->rows);
    write_data(file, map, form);
    fputs("</layer><objectgroup>", file);
    for (int i = 0; i < OBJECTS; i++) {
        fprintf(file, "<object x='%d' y='%d' rotation='%d' gid='%u' width='30' height='20'/>\n", map->objects[i].x,
                map->objects[i].y, map->objects[i].rotation, map->objects[i].gid);
    }
    fputs("</objectgroup></group></map>", file);
}

static void write_json(FILE *file, const Map *map, Form form) {
    fprintf(file, "{\"layers\":[{\"type\":\"group\", \"offsetx\":%d, \"layers\":[{\"type\":\"tilelayer\", ",
            map->offset);
    write_data(file, map, form);
    fputs("}, {\"type\":\"objectgroup\", \"objects\":[", file);
    for (int i = 0; i < OBJECTS; i++) {
        fprintf(file, "%s{\"x\":%d, \"y\":%d, \"rotation\":%d, \"gid\":%u, \"width\":30, \"height\":20}\n",
                i ? "," : "", map->objects[i].x, map->objects[i].y, map->objects[i].rotation, map->objects[i].gid);
    }
    fprintf(file, "]}]}], \"tilesets\":[{\"firstgid\":1, %s],\n",
            form.has_external_tileset ? "\"source\":\".\\/random.tsx\"}" : JSON_TILES);
    fprintf(file, "\"orientation\":\"%s\", \"width\":%d, \"height\":%d, \"tilewidth\":16, \"tileheight\":16, ",
            map->is_isometric ? "isometric" : "orthogonal", map->columns, map->rows);
    fprintf(file, "\"infinite\":%s}", form.is_infinite ? "true" : "false");
}

static uint64_t hash_in(const Map *map, Form form) {
    static char text[1 << 16];
    FILE *file = fmemopen(text, sizeof text, "w");
    if (!file) abort();
    (form.is_json ? write_json : write_xml)(file, map, form);
    assert_int_equal(fclose(file), 0);
    return hash_of(!form.is_json ? "random.tmx" : form.is_infinite ? "random.json" : "random.tmj", text);
}

static void every_way_to_write_a_map_gives_one_level(void **state) {
    (void)state;
    write_text("random.tsx", "<tileset " XML_TILES);
    write_text("random.tsj", "{" JSON_TILES);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Map map = random_map(seed);
        uint64_t expected = hash_in(&map, (Form){.encoding = CSV});
        for (int i = 0; i < 4 * ENCODINGS; i++) {
            Form form = {i & 1, i & 2, (i / 4 + seed) % 2, (Encoding)(i / 4)};
            if (form.is_json && form.encoding == ELEMENTS) continue;
            if (hash_in(&map, form) != expected) fail_msg("seed %d differs in form %d", (int)seed, i);
        }
        map.gids[2][2] = (map.gids[2][2] & 3) == 2 ? 1 : 2;
        assert_int_not_equal(hash_in(&map, (Form){.encoding = CSV}), expected);
    }
}

// Two cells whose data unpacks to 16 MB.
static void a_decompression_bomb_is_refused(void **state) {
    (void)state;
    static char text[1 << 17];
    uint8_t *zeros = calloc(1 << 24, 1);
    for (Encoding encoding = ZLIB; encoding <= ZSTD; encoding++) {
        FILE *file = fmemopen(text, sizeof text, "w");
        if (!file || !zeros) abort();
        fprintf(file,
                "<map orientation='orthogonal' width='2' height='1' tilewidth='8' tileheight='8'>\n"
                "<layer width='2' height='1'><data encoding='base64' compression='%s'>",
                encoding == ZSTD ? "zstd" : "gzip");
        write_packed(file, encoding, zeros, 1 << 24);
        fputs("</data></layer></map>", file);
        assert_int_equal(fclose(file), 0);
        expect_mistakes("bomb.tmx", &(Mistake){text, ":2: the data holds more than its 2 by 1 cells"}, 1);
    }
    free(zeros);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_write_a_map_gives_one_level),
        cmocka_unit_test(a_decompression_bomb_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
