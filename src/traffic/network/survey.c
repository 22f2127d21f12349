// One reading of a network's lanes, for all that is derived from the whole of them. The lanes of a large network do not
// fit in the cache, so a builder surveys each block as it ends it, and the rest works on these short lists.
#include "traffic/network/network.h"

#define MIN_WALK 2.0 // metres: as MIN_STREET, for a pedestrian

static bool note_for_roaming(const Memory *memory, Network *network, uint32_t index) {
    const Lane *lane = lane_at(network, index);
    bool suits_cars = lane->users & NFK_USER_CAR && lane->length >= MIN_STREET;
    bool suits_people = lane->users & NFK_USER_PEDESTRIAN && lane->length >= MIN_WALK;
    return (!suits_cars || ARRAY_PUSH(memory, &network->roaming_lanes, index)) &&
           (!suits_people || ARRAY_PUSH(memory, &network->roaming_pavements, index));
}

bool nf_lane_survey_reserve(const Memory *memory, LaneSurvey *survey, uint64_t lanes) {
    return ARRAY_MAKE_ROOM(memory, &survey->road_of, lanes) && ARRAY_MAKE_ROOM(memory, &survey->links, lanes) &&
           ARRAY_MAKE_ROOM(memory, &survey->lights, lanes);
}

// A connector comes after the lanes that it joins.
bool nf_survey_lanes(const Memory *memory, LaneSurvey *survey, Network *network) {
    if (!nf_lane_survey_reserve(memory, survey, network->lanes.count - survey->road_of.count)) return false;
    uint32_t *road_of = survey->road_of.items;
    for (uint32_t i = survey->road_of.count; i < network->lanes.count; i++) {
        const Lane *lane = lane_at(network, i);
        road_of[i] = lane->road;
        survey->length += lane->length;
        network->point_count += lane->shape.count;
        survey->has_overlong_turn |= lane->kind >= LANE_CROSSWALK && lane->length > NFK_MAX_TURN_LENGTH;
        if (lane->signal != NONE) survey->lights.items[survey->lights.count++] = (LitLane){i, lane->signal};
        if (is_connector(lane))
            survey->links.items[survey->links.count++] =
                (RoadLink){{road_of[lane->from], road_of[lane->to]}, lane->users};
        if (lane->kind <= LANE_PAVEMENT && !note_for_roaming(memory, network, i)) return false;
    }
    survey->road_of.count = network->lanes.count;
    return true;
}

bool nf_network_fits(const Network *network, const LaneSurvey *survey) {
    return !survey->has_overlong_turn && survey->length <= NFK_MAX_NETWORK_LENGTH &&
           network->lanes.count <= NFK_MAX_LANES && network->point_count <= NFK_MAX_LANE_POINTS;
}

void nf_lane_survey_free(const Memory *memory, LaneSurvey *survey) {
    ARRAY_FREE(memory, &survey->road_of);
    ARRAY_FREE(memory, &survey->links);
    ARRAY_FREE(memory, &survey->lights);
}
