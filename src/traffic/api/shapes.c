// The API that gives back the shapes of lanes and trajectories, for a program that draws them its own way.
#include "traffic/api/checks.h"

uint32_t nfk_lane_get_points(const nfk_world *world, uint32_t lane, nfk_vec3 *points, uint32_t capacity) {
    if (!world || lane >= nf_network_of(world)->lanes.count) return 0;
    const Network *network = nf_network_of(world);
    Span shape = lane_at(network, lane)->shape;
    for (uint32_t i = 0; points && i < shape.count && i < capacity; i++) {
        points[i] = point_out(nf_frame_of(world), network->vertices.items[shape.first + i].at);
    }
    return shape.count;
}

nfk_status nfk_lane_get_info(nfk_world *world, uint32_t lane, nfk_lane_info *info, uint32_t size) {
    static const uint32_t kinds[] = {
        [LANE_ROAD] = NFK_LANE_ROAD,      [LANE_PAVEMENT] = NFK_LANE_PAVEMENT, [LANE_CROSSWALK] = NFK_LANE_CROSSWALK,
        [CONNECTOR_TURN] = NFK_LANE_TURN, [CONNECTOR_SWERVE] = NFK_LANE_TURN,  [CONNECTOR_CORNER] = NFK_LANE_PAVEMENT};
    REQUIRE_WORLD(world);
    TRY(CHECK_OUTPUT(nf_error_of(world), info, size));
    const Network *network = nf_network_of(world);
    if (lane >= network->lanes.count) return FAIL(nf_error_of(world), NFK_NOT_FOUND, "there is no lane %u", lane);
    const Lane *found = lane_at(network, lane);
    nfk_lane_info whole = {.type = kinds[found->kind],
                           .users = found->users,
                           .width = length_out(nf_frame_of(world), found->width),
                           .speed = length_out(nf_frame_of(world), found->speed)};
    whole.is_roamed = nf_lane_is_roamed(network, lane);
    if (found->kind == LANE_ROAD) {
        Span row = network->roads.items[found->road].lanes;
        uint32_t outer = lane - row.first, inner = row.count - 1 - outer;
        whole.lanes_to_left = network->left_hand ? outer : inner;
        whole.lanes_to_right = network->left_hand ? inner : outer;
    }
    *info = whole;
    return NFK_OK;
}

uint32_t nfk_vehicle_get_trajectory(const nfk_world *world, nfk_vehicle vehicle, nfk_vec3 *points, uint32_t capacity) {
    if (!world) return 0;
    TrafficContext context = nf_traffic_context(world);
    const Vehicle *found = vehicle_by_id(&context, vehicle.id);
    if (!found || is_on_network(found)) return 0;
    for (uint32_t i = 0; points && i < found->points.count && i < capacity; i++) {
        points[i] = point_out(nf_frame_of(world), point_at(&context, found, i));
    }
    return found->points.count;
}
