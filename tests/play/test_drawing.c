// Meshes, the camera and text.
#include "draw/lists.h"
#include "ui/lists.h"

#include "player.h"

// Positive only if the faces look outwards, and right only if they close.
static float volume_of(Mesh *mesh) {
    float sum = 0;
    for (uint32_t i = 0; i < mesh->indices.count; i += 3) {
        vec3s corners[3];
        for (uint32_t k = 0; k < 3; k++) corners[k] = mesh->vertices.items[mesh->indices.items[i + k]].at;
        sum += glms_vec3_dot(corners[0], glms_vec3_cross(corners[1], corners[2])) / 6;
    }
    mesh_free(mesh);
    return sum;
}

static Mesh mesh_somewhere(uint32_t seed) {
    Mesh mesh = mesh_empty();
    mesh.place = place_rolled(place_yawed(place_at(V3(1, 2, 3)), TURN * scatter(seed)), TURN * scatter(~seed));
    if (seed % 2) mesh.place.right = glms_vec3_negate(mesh.place.right);
    return mesh;
}

static void shapes_are_closed_and_face_outwards_even_when_mirrored(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 8; seed++) {
        Mesh mesh = mesh_somewhere(seed);
        mesh_box(&mesh, V3(1, 1, 1), V3(1, 2, 3), RED);
        assert_float_equal(volume_of(&mesh), 6, 1e-3);
        mesh = mesh_somewhere(seed);
        mesh_taper(&mesh, V3(0, 0, 0), V2(2, 3), V3(1, seed < 4 ? 2 : -2, 0), V2(0, 0), RED);
        assert_float_equal(volume_of(&mesh), 4, 1e-3);
        mesh = mesh_somewhere(seed);
        mesh_cylinder(&mesh, V3(0, 0, 0), V3(3, 4, 0), 1, 1, 4, RED);
        assert_float_equal(volume_of(&mesh), 10, 1e-3);
        mesh = mesh_somewhere(seed);
        mesh_sphere(&mesh, V3(1, 0, 0), V3(1, 2, 3), 32, RED);
        assert_float_equal(volume_of(&mesh), 8 * GLM_PIf, 0.5);
    }
}

static void any_star_in_either_winding_is_filled_exactly(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 200; seed++) {
        vec2s star[24];
        uint32_t count = 4 + seed % 20;
        for (uint32_t i = 0; i < count; i++) {
            float angle = (seed % 3 ? TURN : -TURN) * (float)i / (float)count, radius = 0.2f + scatter(64 * seed + i);
            star[i] = V2(radius * cosf(angle), radius * sinf(angle));
        }
        Mesh mesh = mesh_empty();
        mesh_floor(&mesh, star, count, 0, RED);
        FOR_EACH(const MeshVertex, vertex, mesh.vertices) assert_true(vertex->normal[1] > 120);
        mesh_free(&mesh);
        mesh = mesh_somewhere(seed);
        mesh_extrude(&mesh, star, count, -1, 1, RED);
        assert_float_equal(volume_of(&mesh), 2 * fabsf(outline_area(star, count)), 1e-3);
    }
}

static void the_mouse_finds_the_point_that_it_shows(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 400; seed += 4) {
        Camera camera = {.size = V2(960 + 900 * scatter(seed), 720)};
        Bounds box = {V3(-30, 0, 5), V3(80 * scatter(seed + 1), 0, 45)};
        camera_jump(&camera, camera_view_of(&camera, box, TURN * scatter(seed + 2), 0.3f + 1.2f * scatter(seed + 3)));
        vec2s screen;
        vec3s found;
        assert_true(camera_project(&camera, box.high, &screen));
        assert_true(rect_holds((Rect){0, 0, camera.size.x, camera.size.y}, screen));
        assert_true(camera_ground(&camera, screen, 0, &found));
        assert_float_equal(glms_vec3_distance(found, box.high), 0, 0.01);
    }
}

static void text_keeps_to_its_box_whatever_its_bytes(void **state) {
    (void)state;
    static const char *const texts[] = {"a few short words, and then some more of them", "Страж у северных ворот замка",
                                        "OneWordThatIsFarTooLongForAnyLine", "torn \xe2\x80 and \xff\xf0",
                                        "%s%n\n\n100%"};
    Ui *ui = ui_create();
    Input input = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        ui_begin(ui, &input, V2(960, 720));
        Rect box = {100, 100, 90, 20};
        ui_text(ui, box, (Style){.heading = true}, "%s", texts[i]);
        box.height = ui_paragraph(ui, box, (Style){0}, texts[i]);
        assert_true(ui->vertices.count > 0);
        FOR_EACH(const UiVertex, vertex, ui->vertices) assert_true(rect_holds(rect_inset(box, -3), vertex->at));
    }
    ui_destroy(ui);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_closed_and_face_outwards_even_when_mirrored),
        cmocka_unit_test(any_star_in_either_winding_is_filled_exactly),
        cmocka_unit_test(the_mouse_finds_the_point_that_it_shows),
        cmocka_unit_test(text_keeps_to_its_box_whatever_its_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
