// Shapes as triangles. Edges are smoothed by a fringe one pixel wide that fades to nothing.
#include "ui/lists.h"

#define MOST_CORNERS 96
#define SOLID_TEXEL V2(2, 2)

void ui_add_quad(Ui *ui, const UiVertex corners[4]) {
    static const int order[] = {0, 1, 2, 0, 2, 3};
    for (size_t i = 0; i < COUNT_OF(order); i++) LIST_PUSH(&ui->vertices, corners[order[i]]);
}

static vec2s outward(vec2s from, vec2s to, float winding) {
    return glms_vec2_normalize(V2((to.y - from.y) * winding, (from.x - to.x) * winding));
}

// A convex polygon, in pixels.
static void fill(Ui *ui, const vec2s *corners, uint32_t count, Colour colour) {
    float area = 0;
    for (uint32_t i = 0; i < count; i++) area += glms_vec2_cross(corners[i], corners[(i + 1) % count]);
    UiVertex inner[MOST_CORNERS], outer[MOST_CORNERS];
    for (uint32_t i = 0; i < count; i++) {
        vec2s before = outward(corners[(i + count - 1) % count], corners[i], area < 0 ? -1 : 1);
        vec2s after = outward(corners[i], corners[(i + 1) % count], area < 0 ? -1 : 1);
        vec2s half =
            glms_vec2_scale(glms_vec2_add(before, after), 0.5f / fmaxf(1 + glms_vec2_dot(before, after), 0.3f));
        inner[i] = (UiVertex){glms_vec2_sub(corners[i], half), SOLID_TEXEL, premultiplied(colour)};
        outer[i] = (UiVertex){glms_vec2_add(corners[i], half), SOLID_TEXEL, 0};
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = (i + 1) % count;
        ui_add_quad(ui, (UiVertex[]){inner[i], inner[next], outer[next], outer[i]});
        if (i < 2) continue;
        LIST_PUSH(&ui->vertices, inner[0]);
        LIST_PUSH(&ui->vertices, inner[i - 1]);
        LIST_PUSH(&ui->vertices, inner[i]);
    }
}

void ui_polygon(Ui *ui, const vec2s *corners, uint32_t count, Colour colour) {
    vec2s pixels[MOST_CORNERS];
    if (count > MOST_CORNERS) count = MOST_CORNERS;
    for (uint32_t i = 0; i < count; i++) pixels[i] = glms_vec2_scale(corners[i], ui->scale);
    fill(ui, pixels, count, colour);
}

void ui_line(Ui *ui, vec2s from, vec2s to, float width, Colour colour) {
    vec2s side = glms_vec2_scale(outward(from, to, 1), width / 2);
    const vec2s corners[] = {glms_vec2_add(from, side), glms_vec2_add(to, side), glms_vec2_sub(to, side),
                             glms_vec2_sub(from, side)};
    ui_polygon(ui, corners, 4, colour);
}

// The straight pieces in a quarter of a circle.
static uint32_t arc_pieces(float pixels) {
    return (uint32_t)glm_clamp(1.3f * sqrtf(fmaxf(pixels, 0)), 2, MOST_CORNERS / 4.0f - 1);
}

void ui_circle(Ui *ui, vec2s centre, float radius, Colour colour) {
    vec2s corners[MOST_CORNERS];
    uint32_t count = 4 * arc_pieces(radius * ui->scale);
    for (uint32_t i = 0; i < count; i++) {
        float angle = TURN * (float)i / (float)count;
        corners[i] = V2(centre.x + radius * cosf(angle), centre.y + radius * sinf(angle));
    }
    ui_polygon(ui, corners, count, colour);
}

// Whole pixels keep straight edges sharp.
static Rect in_pixels(const Ui *ui, Rect rect) {
    float left = roundf(rect.x * ui->scale), top = roundf(rect.y * ui->scale);
    return (Rect){left, top, roundf((rect.x + rect.width) * ui->scale) - left,
                  roundf((rect.y + rect.height) * ui->scale) - top};
}

void ui_gradient(Ui *ui, Rect rect, Colour top, Colour bottom) {
    Rect box = in_pixels(ui, rect);
    ui_add_quad(ui, (UiVertex[]){{V2(box.x, box.y), SOLID_TEXEL, premultiplied(top)},
                                 {V2(box.x + box.width, box.y), SOLID_TEXEL, premultiplied(top)},
                                 {V2(box.x + box.width, box.y + box.height), SOLID_TEXEL, premultiplied(bottom)},
                                 {V2(box.x, box.y + box.height), SOLID_TEXEL, premultiplied(bottom)}});
}

void ui_box(Ui *ui, Rect rect, float corner_radius, Colour colour) {
    Rect box = in_pixels(ui, rect);
    if (box.width <= 0 || box.height <= 0) return;
    float radius = fminf(corner_radius * ui->scale, fminf(box.width, box.height) / 2 - 0.05f);
    if (radius < 1) {
        ui_gradient(ui, rect, colour, colour);
        return;
    }
    vec2s corners[MOST_CORNERS];
    uint32_t pieces = arc_pieces(radius), count = 0;
    Rect centres = rect_inset(box, radius);
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        float x = centres.x + (quarter % 3 ? 0 : centres.width), y = centres.y + (quarter < 2 ? centres.height : 0);
        for (uint32_t i = 0; i <= pieces; i++) {
            float angle = TURN / 4 * ((float)quarter + (float)i / (float)pieces);
            corners[count++] = V2(x + radius * cosf(angle), y + radius * sinf(angle));
        }
    }
    fill(ui, corners, count, colour);
}

void ui_bar(Ui *ui, Rect rect, float share, Colour colour) {
    ui_box(ui, rect, rect.height / 2, faded(0, 0.4f));
    rect.width *= glm_clamp_zo(share);
    ui_box(ui, rect, rect.height / 2, colour);
}
