#include "ui/ui.h"

Rect cut_top(Rect *rest, float height) {
    Rect strip = {rest->x, rest->y, rest->width, height};
    rest->y += height;
    rest->height -= height;
    return strip;
}

Rect cut_bottom(Rect *rest, float height) {
    rest->height -= height;
    return (Rect){rest->x, rest->y + rest->height, rest->width, height};
}

Rect cut_left(Rect *rest, float width) {
    Rect strip = {rest->x, rest->y, width, rest->height};
    rest->x += width;
    rest->width -= width;
    return strip;
}

Rect cut_right(Rect *rest, float width) {
    rest->width -= width;
    return (Rect){rest->x + rest->width, rest->y, width, rest->height};
}

Rect rect_inset(Rect rect, float by) {
    return (Rect){rect.x + by, rect.y + by, rect.width - 2 * by, rect.height - 2 * by};
}

bool rect_holds(Rect rect, vec2s point) {
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y && point.y < rect.y + rect.height;
}

Rect rect_within(Rect outer, float width, float height, float x, float y) {
    return (Rect){outer.x + (outer.width - width) * x, outer.y + (outer.height - height) * y, width, height};
}
