// SUMO's vehicle classes: a bit of `users` for each, and the defaults that SUMO 1.15 gives their types.
// A bicycle's speed is its desiredMaxSpeed. Scooters and subways are of later releases.
#include "sumo/sumo.h"

#define OWN(bit) (1U << (7 + (bit))) // above the core's
#define EVERYONE 0x7fffffffU
#define KMH (1 / 3.6)

typedef struct VehicleClass {
    const char *name;
    uint32_t users;
    double length, width, gap, acceleration, braking, speed;
} VehicleClass;

#define LIKE_A_CAR 5, 1.8, 2.5, 2.6, 4.5, 200 * KMH

static const VehicleClass classes[] = {
    {"passenger", NFK_USER_CAR, LIKE_A_CAR},
    {"bus", NFK_USER_BUS, 12, 2.5, 2.5, 1.2, 4, 100 * KMH},
    {"truck", NFK_USER_TRUCK, 7.1, 2.4, 2.5, 1.3, 4, 130 * KMH},
    {"bicycle", NFK_USER_BICYCLE, 1.6, 0.65, 0.5, 1.2, 3, 20 * KMH},
    {"tram", NFK_USER_TRAM, 22, 2.4, 2.5, 1, 3, 80 * KMH},
    {"rail", NFK_USER_TRAIN, 135, 2.84, 5, 0.25, 1.3, 160 * KMH},
    {"rail_electric", NFK_USER_TRAIN, 200, 2.95, 5, 0.5, 1.3, 220 * KMH},
    {"rail_fast", NFK_USER_TRAIN, 200, 2.95, 5, 0.5, 1.3, 330 * KMH},
    {"rail_urban", NFK_USER_TRAIN, 109.5, 3, 5, 1, 3, 100 * KMH},
    {"subway", NFK_USER_TRAIN, 109.5, 3, 5, 1, 3, 100 * KMH},
    {"pedestrian", NFK_USER_PEDESTRIAN, 0.215, 0.478, 0.25, 1.5, 2, 5 * KMH},
    {"private", OWN(0), LIKE_A_CAR},
    {"emergency", OWN(1), 6.5, 2.16, 2.5, 2.6, 4.5, 200 * KMH},
    {"authority", OWN(2), LIKE_A_CAR},
    {"army", OWN(3), LIKE_A_CAR},
    {"vip", OWN(4), LIKE_A_CAR},
    {"hov", OWN(5), LIKE_A_CAR},
    {"taxi", OWN(6), LIKE_A_CAR},
    {"coach", OWN(7), 14, 2.6, 2.5, 2, 4, 100 * KMH},
    {"delivery", OWN(8), 6.5, 2.16, 2.5, 2.6, 4.5, 200 * KMH},
    {"trailer", OWN(9), 16.5, 2.55, 2.5, 1.1, 4, 130 * KMH},
    {"motorcycle", OWN(10), 2.2, 0.9, 2.5, 6, 10, 200 * KMH},
    {"moped", OWN(11), 2.1, 0.78, 2.5, 1.1, 7, 60 * KMH},
    {"evehicle", OWN(12), LIKE_A_CAR},
    {"ship", OWN(13), 17, 4, 2.5, 0.1, 0.15, 8 / 1.94},
    {"custom1", OWN(14), LIKE_A_CAR},
    {"custom2", OWN(15), LIKE_A_CAR},
    {"scooter", OWN(16), 1.2, 0.5, 0.5, 1.2, 3, 25 * KMH},
    {"ignoring", OWN(17), LIKE_A_CAR},
    {"container", 0, LIKE_A_CAR}, // this and the rest never drive on roads
    {"cable_car", 0, LIKE_A_CAR},
    {"aircraft", 0, LIKE_A_CAR},
    {"wheelchair", 0, LIKE_A_CAR},
    {"drone", 0, LIKE_A_CAR},
};

// Older names, and what SUMO takes them for.
static const char *const aliases[][2] = {
    {"public_transport", "bus"},
    {"public_emergency", "emergency"},
    {"public_authority", "authority"},
    {"public_army", "army"},
    {"transport", "truck"},
    {"lightrail", "tram"},
    {"cityrail", "rail_urban"},
    {"rail_slow", "rail"},
};

static bool is_word(Text word, const char *name) {
    return strlen(name) == word.size && memcmp(word.bytes, name, word.size) == 0;
}

static const VehicleClass *class_named(Text word) {
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        if (is_word(word, aliases[i][0])) word = (Text){aliases[i][1], strlen(aliases[i][1])};
    }
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (is_word(word, classes[i].name)) return &classes[i];
    }
    return NULL;
}

uint32_t nf_sumo_users(Sumo *sumo, const char *classes) {
    uint32_t users = 0;
    for (Text word; nf_xml_word(&classes, &word);) {
        const VehicleClass *found = class_named(word);
        if (is_word(word, "all")) return EVERYONE;
        if (!found) nf_sumo_unmodelled(sumo, "unknown vehicle classes");
        users |= found ? found->users : 0;
    }
    return users;
}

uint32_t nf_sumo_permissions(Sumo *sumo, const Element *element) {
    const char *allow = nf_xml_get(element, "allow"), *disallow = nf_xml_get(element, "disallow");
    if (allow && *allow) return nf_sumo_users(sumo, allow);
    return disallow ? EVERYONE & ~nf_sumo_users(sumo, disallow) : EVERYONE;
}

bool nf_sumo_class(const Sumo *sumo, const char *name, nfk_vehicle_def *def) {
    const VehicleClass *found = class_named((Text){name, strlen(name)});
    if (!found) return false;
    *def = nfk_vehicle_defaults(sumo->world, NFK_VEHICLE_CAR);
    def->lane_users = strcmp(name, "ignoring") == 0 ? EVERYONE : found->users;
    def->length = found->length * sumo->metre;
    def->width = found->width * sumo->metre;
    def->gap = found->gap * sumo->metre;
    def->acceleration = found->acceleration * sumo->metre;
    def->braking = found->braking * sumo->metre;
    def->speed = found->speed * sumo->metre;
    return true;
}
