// Building a network out of the one that it replaces. A block whose signature is the same is copied, not laid out, and
// its vertices are shared, not copied. The result is the network that laying out everything would give.
#include "traffic/network/network.h"

// Vertices are only ever appended to a pool, so the networks that share one never see each other's.
struct VertexPool {
    uint32_t holders;
    uint32_t used; // by any of them
};

bool nf_builder_replace(NetworkBuilder *builder, const Network *old) {
    Network *network = &builder->network;
    builder->old = old;
    if (!ARRAY_RESERVE(builder->memory, &network->lanes, old->lanes.count + old->lanes.count / 16) ||
        !ARRAY_RESERVE(builder->memory, &network->roads, old->roads.count + old->roads.count / 16) ||
        !ARRAY_RESERVE(builder->memory, &network->connectors, old->connectors.count + old->connectors.count / 16) ||
        !ARRAY_RESERVE(builder->memory, &builder->twins, network->lanes.capacity) ||
        !nf_lane_survey_reserve(builder->memory, &builder->survey, network->lanes.capacity) ||
        !fill_with_none(builder->memory, &network->successors, old->lanes.count))
        return false;
    if (!old->pool) return true;
    network->pool = old->pool;
    network->pool->holders++;
    network->vertices.raw = old->vertices.raw;
    network->vertices.count = old->pool->used;
    return true;
}

void nf_vertices_free(const Memory *memory, Network *network) {
    if (network->pool && --network->pool->holders > 0) {
        network->vertices.raw = (RawArray){0};
    } else {
        nf_release(memory, network->pool, sizeof *network->pool);
        ARRAY_FREE(memory, &network->vertices);
    }
    network->pool = NULL;
}

// A pool has a quarter to spare, for the changes to come.
static uint64_t roomy(uint64_t count) {
    return count + count / 4;
}

bool nf_vertices_share(const Memory *memory, Network *network) {
    if (network->plan.roads.count == 0) return true;
    if (!network->pool) {
        if (network->vertices.capacity < network->vertices.count + network->vertices.count / 8 &&
            !ARRAY_RESERVE(memory, &network->vertices, roomy(network->vertices.count)))
            return false;
        network->pool = nf_allocate_zeroed(memory, sizeof *network->pool);
        if (!network->pool) return false;
        network->pool->holders = 1;
    }
    network->pool->used = network->vertices.count;
    return true;
}

static bool copy_shape(const Memory *memory, const Network *from, Network *to, Lane *lane) {
    const Vertex *vertices = &from->vertices.items[lane->shape.first];
    lane->shape.first = to->vertices.count;
    return ARRAY_APPEND(memory, &to->vertices, vertices, lane->shape.count);
}

// A network that finds its pool full takes its own vertices out of it, which leaves behind those of lanes that are
// gone.
bool nf_builder_make_room_for_vertices(NetworkBuilder *builder, uint32_t count) {
    Network *network = &builder->network, own = {0};
    if (network->pool && network->vertices.capacity - network->vertices.count < count) {
        uint64_t most = builder->old->point_count + network->vertices.count - network->pool->used;
        if (!ARRAY_RESERVE(builder->memory, &own.vertices, roomy(most))) return false;
        for (uint32_t i = 0; i < network->lanes.count; i++)
            copy_shape(builder->memory, network, &own, &network->lanes.items[i]);
        nf_vertices_free(builder->memory, network);
        network->vertices.raw = own.vertices.raw;
    }
    return ARRAY_MAKE_ROOM(builder->memory, &network->vertices, count);
}

// Blocks mostly keep their order, so the search starts after the last that was found.
const LaneBlock *nf_builder_find_block(NetworkBuilder *builder, uint64_t signature) {
    const Network *old = builder->old;
    for (uint32_t tried = 0; old && tried < old->blocks.count; tried++) {
        uint32_t index = builder->next_block + tried;
        const LaneBlock *block = &old->blocks.items[index < old->blocks.count ? index : index - old->blocks.count];
        if (block->signature != signature || builder->network.successors.items[block->lanes.first] != NONE) continue;
        builder->next_block = (uint32_t)(block - old->blocks.items) + 1;
        return block;
    }
    return NULL;
}

static bool copy_lane(NetworkBuilder *builder, uint32_t index, uint32_t signal) {
    Network *network = &builder->network;
    Lane *lane = &network->lanes.items[network->lanes.count];
    *lane = *lane_at(builder->old, index);
    if (lane->signal != NONE) lane->signal = signal;
    if (is_connector(lane)) {
        lane->from = network->successors.items[lane->from];
        lane->to = network->successors.items[lane->to];
    } else {
        if (builder->old->roads.items[lane->road].lanes.first == index && !nf_builder_add_road(builder, ""))
            return false;
        lane->road = network->roads.count - 1;
        network->roads.items[lane->road].lanes.count++;
        lane->exits = lane->entries = (Span){0};
    }
    network->successors.items[index] = network->lanes.count++;
    builder->twins.items[builder->twins.count++] = index;
    return network->pool || copy_shape(builder->memory, builder->old, network, lane);
}

bool nf_builder_copy_block(NetworkBuilder *builder, const LaneBlock *block, uint32_t signal) {
    Network *network = &builder->network;
    bool has_room = ARRAY_MAKE_ROOM(builder->memory, &network->lanes, block->lanes.count) &&
                    fill_with_none(builder->memory, &builder->twins, network->lanes.count) &&
                    ARRAY_MAKE_ROOM(builder->memory, &builder->twins, block->lanes.count);
    for (uint32_t i = 0; has_room && i < block->lanes.count; i++)
        has_room = copy_lane(builder, block->lanes.first + i, signal);
    return has_room;
}

bool nf_builder_end_block(NetworkBuilder *builder, uint32_t first_lane, uint64_t signature) {
    LaneBlock block = {signature, {first_lane, builder->network.lanes.count - first_lane}};
    if (block.lanes.count == 0) return true;
    return ARRAY_PUSH(builder->memory, &builder->network.blocks, block) &&
           nf_survey_lanes(builder->memory, &builder->survey, &builder->network);
}
