#include "world/arguments.h"

#include <string.h>

#include "base/lattice.h"

static bool is_finite(Vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

nfk_status nf_take_any_point(Gate gate, const char *what, nfk_vec3 given, Vec3 *point) {
    if (!is_finite(given)) return FAIL(gate.error, NFK_INVALID, "%s is not finite", what);
    Vec3 p = point_in(gate.frame, given);
    const double far = LATTICE_REACH;
    *point = (Vec3){clamp(p.x, -far, far), clamp(p.y, -far, far), clamp(p.z, -far, far)};
    return NFK_OK;
}

nfk_status nf_take_point(Gate gate, const char *what, nfk_vec3 given, Vec3 *point) {
    TRY(nf_take_any_point(gate, what, given, point));
    if (greater(fabs(point->x), greater(fabs(point->y), fabs(point->z))) <= NFK_MAX_COORDINATE) return NFK_OK;
    return FAIL(gate.error, NFK_LIMIT, "%s (%g, %g, %g) is beyond the limit of %g from the origin", what, given.x,
                given.y, given.z, length_out(gate.frame, NFK_MAX_COORDINATE));
}

nfk_status nf_check_range(nfk_error *error, const char *what, double value, double least, double most) {
    if (within(value, least, most)) return NFK_OK;
    nfk_status status = isfinite(value) && value > most ? NFK_LIMIT : NFK_INVALID;
    return FAIL(error, status, "%s must be from %.10g to %.10g, not %.10g", what, least, most, value);
}

nfk_status nf_take_length(Gate gate, const char *what, double given, double most, double *metres) {
    TRY(nf_check_range(gate.error, what, given, 0, length_out(gate.frame, most)));
    *metres = lesser(length_in(gate.frame, given), most);
    return NFK_OK;
}

nfk_status nf_take_facing(Gate gate, nfk_vec3 given, Vec2 *facing) {
    Vec2 direction = ground_of(direction_in(gate.frame, given));
    if (!is_finite(given) || !isfinite(length(direction))) return FAIL(gate.error, NFK_INVALID, "facing is not finite");
    *facing = unit_or(direction, *facing);
    return NFK_OK;
}

nfk_status nf_check_name(nfk_error *error, const char *what, const char *name) {
    if (!name) return FAIL(error, NFK_INVALID, "%s is null", what);
    if (strlen(name) <= NFK_MAX_NAME) return NFK_OK;
    return FAIL(error, NFK_LIMIT, "%s is longer than the limit of %d bytes", what, NFK_MAX_NAME);
}

nfk_status nf_take_def(nfk_error *error, const void *given, void *whole, uint32_t first_size, uint32_t whole_size) {
    if (!given) return NFK_OK;
    uint32_t size;
    memcpy(&size, given, sizeof size);
    if (size < first_size || size > whole_size) {
        return FAIL(error, NFK_INVALID,
                    "the definition did not come from its defaults function, or is of a later navfolk");
    }
    memcpy(whole, given, size);
    return NFK_OK;
}

nfk_status nf_check_stride(nfk_error *error, bool is_right, uint32_t stride, uint32_t item_size) {
    if (is_right) return NFK_OK;
    return FAIL(error, NFK_INVALID, "a stride must be the size of one item, %u in this navfolk, not %u", item_size,
                stride);
}

void nf_take_item(const void *items, uint32_t index, uint32_t stride, void *whole, uint32_t whole_size) {
    memset(whole, 0, whole_size);
    memcpy(whole, item_at(items, index, stride), stride < whole_size ? stride : whole_size);
}

void nf_give(void *to, uint32_t size, const void *whole, uint32_t whole_size) {
    if (to) memcpy(to, whole, size < whole_size ? size : whole_size);
}

void nf_give_def(void *to, uint32_t size, const void *whole, uint32_t whole_size) {
    if (!to || size < sizeof size) return;
    nf_give(to, size, whole, whole_size);
    memcpy(to, &size, sizeof size);
}
