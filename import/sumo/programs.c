// Signal programs: <tlLogic> and its phases. Of the programs for one signal, the last that is loaded runs.
#include "sumo/sumo.h"
#include "text/number.h"

#define ENDLESS 2147483.0 // seconds: the maxDur of a phase that has only a minDur

static nfk_status read_program(ProgramReading *reading, const Element *element) {
    Sumo *sumo = reading->sumo;
    SumoProgram *program = reading->program = nf_sumo_allocate(sumo, sizeof *program);
    if (!program) return FAIL_NO_MEMORY(element->source);
    *program = (SumoProgram){.program_id = "", .offset = sumo->begin, .first_phase = (uint32_t)sumo->phases.count};
    TRY(nf_sumo_keep_attribute(sumo, element, "id", &program->id));
    if (nf_xml_get(element, "programID")) TRY(nf_sumo_keep_attribute(sumo, element, "programID", &program->program_id));
    if (!nf_xml_is(element, "offset", "begin")) {
        program->offset = 0;
        TRY(nf_xml_time(element, "offset", -SUMO_SECONDS, &program->offset));
    }
    bool is_delay_based = nf_xml_is(element, "type", "delay_based");
    reading->is_actuated = is_delay_based || nf_xml_is(element, "type", "actuated");
    if (is_delay_based) nf_sumo_unmodelled(sumo, "delay_based signals (they run as actuated)");
    if (nf_xml_get(element, "type") && !reading->is_actuated && !nf_xml_is(element, "type", "static"))
        nf_sumo_unmodelled(sumo, "NEMA and other signal controllers (they run as static)");
    return NFK_OK;
}

// A static program takes the first that is listed.
static nfk_status read_next(const ProgramReading *reading, const Element *element, nfk_signal_phase *phase) {
    const char *list = nf_xml_get(element, "next");
    for (Text word; list && nf_xml_word(&list, &word);) {
        double index;
        if (!nf_number_parse(word, &index) || index != floor(index) || index > NFK_MAX_LANES)
            return FAIL_ELEMENT(element, "next must be a list of phases, counted from 0");
        if (index < 0) break;
        if (phase->next == 0) {
            phase->next = (uint32_t)index + 1;
        } else if (reading->is_actuated && index < 64) {
            phase->alternatives |= (uint64_t)1 << (uint32_t)index;
        }
    }
    return NFK_OK;
}

// A negative time stands for an expression of the program's own.
static nfk_status read_actuation(const Element *element, nfk_signal_phase *phase) {
    double min = -1, max = -1;
    TRY(nf_xml_time(element, "minDur", -1, &min));
    TRY(nf_xml_time(element, "maxDur", -1, &max));
    if (max < 0) max = min < 0 ? phase->seconds : ENDLESS;
    phase->min_seconds = min < 0 ? phase->seconds : fmax(min, 1); // SUMO decides once a second
    phase->max_seconds = fmax(max, phase->min_seconds);
    return NFK_OK;
}

static nfk_status read_phase(ProgramReading *reading, const Element *element) {
    Sumo *sumo = reading->sumo;
    SumoProgram *program = reading->program;
    nfk_signal_phase phase = {0};
    const char *duration;
    TRY(nf_xml_require(element, "duration", &duration));
    TRY(nf_xml_time(element, "duration", 1e-3, &phase.seconds));
    TRY(nf_sumo_keep_attribute(sumo, element, "state", &phase.lights));
    for (char *old = strchr(phase.lights, 'Y'); old; old = strchr(old, 'Y')) *old = 'y'; // amber with priority
    const nfk_signal_phase *first =
        program->phase_count ? (nfk_signal_phase *)sumo->phases.items + program->first_phase : &phase;
    if (strspn(phase.lights, "GgsyruoO") != strlen(phase.lights) || strlen(phase.lights) != strlen(first->lights)) {
        return FAIL_ELEMENT(
            element, "the states of signal \"%.100s\" must be equally long, and of the letters GgsyruoO", program->id);
    }
    TRY(read_next(reading, element, &phase));
    if (reading->is_actuated) TRY(read_actuation(element, &phase));
    nf_sumo_note_attributes(sumo, element, " duration state next minDur maxDur ");
    program->phase_count++;
    return list_append(&sumo->phases, &phase, 1, sizeof phase) ? NFK_OK : FAIL_NO_MEMORY(element->source);
}

static void note_parameter(Sumo *sumo, const Element *element) {
    static const struct {
        const char *key;
        double usual;
    } parameters[] = {{"max-gap", 3}, {"detector-gap", 2}, {"passing-time", 1.9}};
    const char *value = nf_xml_get(element, "value");
    for (size_t i = 0; value && i < COUNT_OF(parameters); i++) {
        double number;
        if (nf_xml_is(element, "key", parameters[i].key) && nf_number_parse((Text){value, strlen(value)}, &number) &&
            number != parameters[i].usual)
            nf_sumo_unmodelled(sumo, "the gaps of actuated signals (SUMO's defaults are used)");
    }
}

nfk_status nf_sumo_open_program_part(void *context, const Element *element) {
    ProgramReading *reading = context;
    if (is_tag(element, "tlLogic")) return read_program(reading, element);
    if (!reading->program) return NFK_OK;
    if (is_tag(element, "phase")) return read_phase(reading, element);
    if (is_tag(element, "param") && reading->is_actuated) note_parameter(reading->sumo, element);
    nf_sumo_note_element(reading->sumo, element);
    return NFK_OK;
}

// A program without phases is "off", or else only moves the offset of the program of its name.
nfk_status nf_sumo_close_program_part(void *context, const Element *element) {
    ProgramReading *reading = context;
    const SumoProgram *program = reading->program;
    if (!program || !is_tag(element, "tlLogic")) return NFK_OK;
    reading->program = NULL;
    LookupEntry *entry = nf_lookup_enter(&reading->sumo->programs, program->id);
    if (!entry) return FAIL_NO_MEMORY(element->source);
    SumoProgram *running = (SumoProgram *)entry->value;
    if (program->phase_count || strcmp(program->program_id, "off") == 0) {
        entry->value = program;
    } else if (!running) {
        return FAIL_ELEMENT(element, "signal \"%.100s\" has no phases", program->id);
    } else if (!*program->program_id || strcmp(program->program_id, running->program_id) == 0) {
        running->offset = program->offset;
    }
    return NFK_OK;
}

nfk_status nf_sumo_read_programs(Sumo *sumo, const char *path) {
    ProgramReading reading = {.sumo = sumo};
    return nf_sumo_read(
        sumo, path,
        (XmlReader){.open = nf_sumo_open_program_part, .close = nf_sumo_close_program_part, .context = &reading});
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const nfk_signal_def *)a)->name, ((const nfk_signal_def *)b)->name);
}

bool nf_sumo_build_signals(Sumo *sumo, nfk_network_def *def) {
    nfk_signal_def *signals = nf_sumo_allocate(sumo, (sumo->programs.count + 1) * sizeof *signals);
    if (!signals) return false;
    def->signals = signals;
    for (size_t i = 0; i < sumo->programs.capacity; i++) {
        const SumoProgram *program = sumo->programs.slots[i].value;
        if (!program || program->phase_count == 0) continue;
        const nfk_signal_phase *phases = (nfk_signal_phase *)sumo->phases.items + program->first_phase;
        signals[def->signal_count++] =
            (nfk_signal_def){program->id, phases, program->phase_count, program->offset - sumo->begin};
    }
    qsort(signals, def->signal_count, sizeof *signals, compare_names);
    for (uint32_t i = 0; i < def->signal_count; i++) {
        ((SumoProgram *)nf_lookup_find(&sumo->programs, signals[i].name))->number = i + 1;
        signals[i].name = nf_sumo_name(sumo, signals[i].name);
        if (!signals[i].name) return false;
    }
    return true;
}

// A rail junction names a signal that has no program, and so has none.
uint32_t nf_sumo_signal_of(const Sumo *sumo, const SumoConnection *connection) {
    const SumoProgram *program = connection->signal ? nf_lookup_find(&sumo->programs, connection->signal) : NULL;
    return program ? program->number : 0;
}
