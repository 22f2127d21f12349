// Vehicle types, and the distributions from which types and routes are drawn.
#include "sumo/demand.h"
#include "text/number.h"

#define MAX_NESTING 32 // of distributions

// The types that SUMO has unless a file defines them, and their classes.
static const char *const built_in[][2] = {
    {"DEFAULT_VEHTYPE", "passenger"}, {"DEFAULT_BIKETYPE", "bicycle"},   {"DEFAULT_TAXITYPE", "taxi"},
    {"DEFAULT_RAILTYPE", "rail"},     {"DEFAULT_PEDTYPE", "pedestrian"}, {"DEFAULT_CONTAINERTYPE", "container"},
};

nfk_status nf_sumo_new_distribution(Sumo *sumo, const Element *element, Lookup *known, Distribution **made) {
    *made = nf_sumo_allocate(sumo, sizeof **made);
    if (!*made || !list_append(&sumo->distributions, made, 1, sizeof(Distribution *)))
        return FAIL_NO_MEMORY(element->source);
    return known ? nf_sumo_define(sumo, element, known, *made) : NFK_OK;
}

// A member's probability is kept as the total up to and with it, so that a draw can bisect.
nfk_status nf_sumo_add_member(const Element *element, Distribution *distribution, Member member) {
    if (!distribution) return NFK_OK;
    if (member.nested && member.nested->depth >= distribution->depth) distribution->depth = member.nested->depth + 1;
    if (distribution->depth > MAX_NESTING)
        return FAIL_AT(element->source, element->line, NFK_LIMIT, "distributions nest more than %d deep", MAX_NESTING);
    member.probability = distribution->total += member.probability;
    return list_append(&distribution->members, &member, 1, sizeof member) ? NFK_OK : FAIL_NO_MEMORY(element->source);
}

static nfk_status define_built_in(Sumo *sumo, const Element *element, const char *id) {
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        if (strcmp(id, built_in[i][0]) != 0) continue;
        Distribution *alone;
        nfk_vehicle_def *def = nf_sumo_allocate(sumo, sizeof *def);
        TRY(nf_sumo_new_distribution(sumo, element, NULL, &alone));
        LookupEntry *entry = def ? nf_lookup_enter(&sumo->built_in_types, built_in[i][0]) : NULL;
        if (!entry) return FAIL_NO_MEMORY(element->source);
        nf_sumo_class(sumo, built_in[i][1], def);
        entry->value = alone;
        return nf_sumo_add_member(element, alone, (Member){def, .probability = 1});
    }
    return NFK_OK;
}

nfk_status nf_sumo_find(Sumo *sumo, const Element *element, const Lookup *known, const char *id,
                        const Distribution **found) {
    const char *noun = known == &sumo->types ? "vType" : "route";
    *found = nf_lookup_find(known, id);
    if (!*found && known == &sumo->types) {
        if (!nf_lookup_find(&sumo->built_in_types, id)) TRY(define_built_in(sumo, element, id));
        *found = nf_lookup_find(&sumo->built_in_types, id);
    }
    if (!*found || (*found)->is_open)
        return FAIL_ELEMENT(element, "there is no %s \"%.100s\" before this line", noun, id);
    return (*found)->members.count ? NFK_OK : FAIL_ELEMENT(element, "%s \"%.100s\" is empty", noun, id);
}

// A listed vType keeps its own probability. A listed route or distribution counts as 1.
nfk_status nf_sumo_add_listed(Sumo *sumo, const Element *element, const Lookup *known, Distribution *distribution) {
    const char *key = known == &sumo->types ? "vTypes" : "routes";
    const char *list = nf_xml_get(element, key), *weights = nf_xml_get(element, "probabilities");
    for (Text word; list && nf_xml_word(&list, &word);) {
        const char *id = nf_sumo_keep(sumo, word);
        Member member = {.probability = 1};
        if (!id) return FAIL_NO_MEMORY(element->source);
        TRY(nf_sumo_find(sumo, element, known, id, &member.nested));
        if (member.nested->is_type) member.probability = member.nested->total;
        if (weights &&
            !(nf_xml_word(&weights, &word) && nf_number_parse(word, &member.probability) && member.probability >= 0)) {
            return FAIL_ELEMENT(element, "probabilities must hold a number for each of %s", key);
        }
        TRY(nf_sumo_add_member(element, distribution, member));
    }
    return NFK_OK;
}

const void *nf_sumo_draw(Sumo *sumo, const Distribution *distribution) {
    for (;;) {
        const Member *members = distribution->members.items;
        size_t low = 0, high = distribution->members.count - 1;
        double drawn = high ? nf_sumo_random(sumo) * distribution->total : 0;
        while (low < high) {
            size_t middle = low + (high - low) / 2;
            low = drawn < members[middle].probability ? low : middle + 1;
            high = drawn < members[middle].probability ? middle : high;
        }
        if (!members[low].nested) return members[low].item;
        distribution = members[low].nested;
    }
}

static nfk_status read_length(const Sumo *sumo, const Element *element, const char *name, double least, double most,
                              double *length) {
    double metres = NAN;
    TRY(nf_xml_number(element, name, 0, most, &metres));
    if (!isnan(metres)) *length = fmax(fmin(metres, NFK_MAX_SPEED), least) * sumo->metre;
    return NFK_OK;
}

static nfk_status read_traits(Sumo *sumo, const Element *element, nfk_vehicle_def *def) {
    double desired = INFINITY;
    TRY(read_length(sumo, element, "length", 0.01, NFK_MAX_VEHICLE_SIZE, &def->length));
    TRY(read_length(sumo, element, "width", 0.01, NFK_MAX_VEHICLE_SIZE, &def->width));
    TRY(read_length(sumo, element, "minGap", 0, NFK_MAX_VEHICLE_SIZE, &def->gap));
    TRY(read_length(sumo, element, "accel", 0.01, 1e9, &def->acceleration));
    TRY(read_length(sumo, element, "decel", 0.01, 1e9, &def->braking));
    TRY(read_length(sumo, element, "desiredMaxSpeed", 0.01, 1e9, &desired));
    if (!isinf(desired)) def->speed = desired;
    TRY(read_length(sumo, element, "maxSpeed", 0.01, 1e9, &def->speed));
    def->speed = fmin(def->speed, desired);
    nf_sumo_note_attributes(sumo, element,
                            " refId vClass length width minGap accel decel maxSpeed desiredMaxSpeed probability ");
    return NFK_OK;
}

nfk_status nf_sumo_read_type(Sumo *sumo, const Element *element, Distribution *group) {
    const char *name = nf_xml_get(element, "vClass"), *reference = nf_xml_get(element, "refId");
    nfk_vehicle_def *def = nf_sumo_allocate(sumo, sizeof *def);
    Member member = {def, .probability = 1};
    if (!def) return FAIL_NO_MEMORY(element->source);
    if (!nf_sumo_class(sumo, name ? name : "passenger", def))
        return FAIL_ELEMENT(element, "unknown vClass \"%.60s\"", name);
    if (reference) {
        const Distribution *referred;
        uint32_t users = def->lane_users;
        TRY(nf_sumo_find(sumo, element, &sumo->types, reference, &referred));
        *def = *(const nfk_vehicle_def *)nf_sumo_draw(sumo, referred);
        if (name) def->lane_users = users;
    }
    TRY(read_traits(sumo, element, def));
    TRY(nf_xml_number(element, "probability", 0, 1e12, &member.probability));
    Distribution *alone;
    TRY(nf_sumo_new_distribution(sumo, element, &sumo->types, &alone));
    alone->is_type = true;
    TRY(nf_sumo_add_member(element, alone, member));
    return nf_sumo_add_member(element, group, member);
}
