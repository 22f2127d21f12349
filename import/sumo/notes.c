// The list of what SUMO's files hold and navfolk does not model, with what is lost where a name does not say so.
#include <stdio.h>

#include "sumo/sumo.h"

#define MORE " and more,"

// Outputs, drawings and facts that change no vehicle's way.
static const char harmless_elements[] =
    " param location request roundabout poly poi e1Detector e2Detector e3Detector inductionLoop instantInductionLoop "
    "laneAreaDetector entryExitDetector edgeData laneData routeProbe vTypeProbe timedEvent access space laneType ";
static const char harmless_attributes[] =
    " id color guiShape imgFile osgFile height mass emissionClass line personNumber containerNumber personCapacity "
    "containerCapacity cost exitTimes name xmlns:xsi xsi:noNamespaceSchemaLocation ";

static const char *const losses[][2] = {
    {"person", "people and their rides are left out"},
    {"personFlow", "people and their rides are left out"},
    {"container", "freight is left out"},
    {"containerFlow", "freight is left out"},
    {"rerouter", "no road closes and no route changes"},
    {"variableSpeedSign", "limits stay as in the network"},
    {"calibrator", "flows are not adjusted"},
    {"WAUT", "signals keep their last program"},
    {"condition", "signals switch by gaps alone"},
    {"stopOffset", "cars stop at the lane's end"},
    {"sigma", "drivers do not dawdle"},
    {"tau", "the headway is 1 s"},
    {"speedFactor", "all keep to the limit"},
    {"speedDev", "all keep to the limit"},
    {"arrivalPos", "trips run to the end of their last edge"},
};

static bool is_listed(const char *list, const char *name) {
    char word[64];
    (void)snprintf(word, sizeof word, " %.60s ", name);
    return strstr(list, word) != NULL;
}

// Each entry ends in a comma, which tells "stop" from "stopOffset".
void nf_sumo_unmodelled(Sumo *sumo, const char *what) {
    char entry[256];
    size_t used = strlen(sumo->unmodelled), room = sizeof sumo->unmodelled - used;
    (void)snprintf(entry, sizeof entry, " %.250s,", what);
    if (strstr(sumo->unmodelled, entry) || strstr(sumo->unmodelled, MORE)) return;
    (void)snprintf(sumo->unmodelled + used, room, "%s", strlen(entry) + sizeof MORE <= room ? entry : MORE);
}

static void note_name(Sumo *sumo, const char *name) {
    char note[128];
    (void)snprintf(note, sizeof note, "%.60s", name);
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        if (strcmp(losses[i][0], name) == 0) (void)snprintf(note, sizeof note, "%s (%s)", losses[i][0], losses[i][1]);
    }
    nf_sumo_unmodelled(sumo, note);
}

void nf_sumo_note_element(Sumo *sumo, const Element *element) {
    if (!is_listed(harmless_elements, element->tag)) note_name(sumo, element->tag);
}

void nf_sumo_note_attributes(Sumo *sumo, const Element *element, const char *known) {
    for (const char **name = element->attributes; *name; name += 2) {
        if (!is_listed(known, *name) && !is_listed(harmless_attributes, *name)) note_name(sumo, *name);
    }
}
