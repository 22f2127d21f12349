// Saves how far an agent's nodes have got. Each running node has a record with its "line" and, by its type:
//
//     sequence, selector, random,
//     utility                            "child": the one that is running, counted from 1
//     parallel                           "succeeded": a bit for each child that has, the first child's lowest
//     repeat                             "rounds": the times that its child has ended; 0 if it repeats for ever
//     wait, timeout, look_around, scan   "steps": that it has run
//     follow_route                       "waited": steps spent at the end of the present leg
//     flee                               "waited": steps since it chose where to run
//     occupy, use, surround              "stage": a ClaimStage
//     action                             "ticket"; "answer": the host's, as an Outcome; "steps": that it has run
//
// Every other node has only its line. The goal of a node that walks is its agent's order, which the crowd saves.
// These meanings are promised to every later release. A new node may use them, or add its own.
#include "brain/save/save.h"

// Passes a count that the cell holds plus one.
static void serialise_count(Archive *archive, const char *name, uint32_t *progress) {
    uint32_t count = is_reading(archive) ? 0 : *progress - 1;
    nf_named_u32(archive, name, &count, UINT32_MAX - 1);
    *progress = count + 1;
}

static void serialise_succeeded(Archive *archive, uint32_t *progress) {
    uint32_t succeeded = *progress >> 1;
    nf_named_u32(archive, "succeeded", &succeeded, (1U << NFK_MAX_CHILDREN) - 1);
    *progress = succeeded << 1 | 1;
}

static void serialise_ticket(Archive *archive, uint32_t *progress) {
    uint32_t ticket = *progress >> ANSWER_BITS;
    uint32_t answer = *progress % (1 << ANSWER_BITS);
    nf_named_u32(archive, "ticket", &ticket, MAX_TICKET);
    nf_named_u32(archive, "answer", &answer, FAILED);
    *progress = ticket << ANSWER_BITS | answer;
}

static void serialise_progress(Archive *archive, const Node *node, uint32_t *cells) {
    uint32_t progress = cells[node->cell];
    switch (node->type->progress) {
    case PROGRESS_NONE: progress = 1; break;
    case PROGRESS_STEPS: nf_named_u32(archive, "steps", &progress, UINT32_MAX); break;
    case PROGRESS_CHILD: nf_named_u32(archive, "child", &progress, NFK_MAX_CHILDREN); break;
    case PROGRESS_SUCCEEDED: serialise_succeeded(archive, &progress); break;
    case PROGRESS_ROUNDS: serialise_count(archive, "rounds", &progress); break;
    case PROGRESS_WAITED: serialise_count(archive, "waited", &progress); break;
    case PROGRESS_STAGE: nf_named_u32(archive, "stage", &progress, CLAIM_THERE); break;
    case PROGRESS_TICKET:
        serialise_ticket(archive, &progress);
        nf_named_u32(archive, "steps", &cells[node->timer_cell], UINT32_MAX);
        break;
    }
    if (is_reading(archive) && nf_archive_require(archive, progress != 0)) cells[node->cell] = progress;
}

static void read_running_nodes(Archive *archive, const Brains *brains, const BrainInstance *instance) {
    const BrainLibrary *library = &brains->library;
    uint32_t count = 0;
    nf_begin_list(archive, "running", &count, brain_of(brains, instance)->node_count);
    while (nf_next_record(archive)) {
        uint32_t index = NONE;
        if (!serialise_node(archive, library, brain_of(brains, instance), &index)) continue;
        const Node *node = &library->nodes.items[index];
        if (nf_archive_require(archive, node->type->run && is_within_state(library, instance->state, node->state)))
            serialise_progress(archive, node, cells_of(brains, instance));
    }
}

static void write_running_nodes(Archive *archive, const Brains *brains, const BrainInstance *instance) {
    const BrainLibrary *library = &brains->library;
    const Node *nodes = library->nodes.items;
    uint32_t *cells = cells_of(brains, instance);
    uint32_t count = 0;
    FOR_EACH_STATE_ROUND(state, library, instance->state) {
        FOR_EACH_RUNNING(node, nodes, cells, state) count++;
    }
    nf_begin_list(archive, "running", &count, count);
    FOR_EACH_STATE_ROUND(state, library, instance->state) {
        FOR_EACH_RUNNING(node, nodes, cells, state) {
            if (!nf_next_record(archive)) return;
            serialise_node(archive, library, brain_of(brains, instance), &node);
            serialise_progress(archive, &nodes[node], cells);
        }
    }
    nf_next_record(archive); // ends the list
}

void nf_running_nodes_serialise(Archive *archive, const Brains *brains, const BrainInstance *instance) {
    if (is_reading(archive)) {
        read_running_nodes(archive, brains, instance);
    } else {
        write_running_nodes(archive, brains, instance);
    }
}

// Every `cooldown` node of the brain has a record. "last_run" is the step in which its child last ran, counted from 1,
// or 0 if it never has. An `option` has one too, for the step in which it last failed.
void nf_cooldowns_serialise(Archive *archive, const Brains *brains, const BrainInstance *instance) {
    const Node *nodes = brains->library.nodes.items;
    const Brain *brain = brain_of(brains, instance);
    uint32_t count = brain->cooldown_count;
    nf_begin_list(archive, "cooldowns", &count, count);
    for (uint32_t node = brain->first_node; nf_next_record(archive); node++) {
        while (!is_reading(archive) && !is_cooldown(nodes[node].type)) node++;
        if (serialise_node(archive, &brains->library, brain, &node) &&
            nf_archive_require(archive, is_cooldown(nodes[node].type))) {
            nf_named_u32(archive, "last_run", &cells_of(brains, instance)[nodes[node].timer_cell], UINT32_MAX);
        }
    }
}
