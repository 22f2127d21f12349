// Checks a node's parameter lines against what its type takes, and turns them into arguments.
#include <string.h>

#include "brain/compile/compile.h"
#include "brain/tactics/pick.h"

#define NUMBERS (1U << NFK_VALUE_NUMBER)
#define FLAGS (1U << NFK_VALUE_FLAG)
#define PLACES (1U << NFK_VALUE_POINT | 1U << NFK_VALUE_AGENT)

// `types` has a bit for each type of variable that is allowed, and `wanted` describes those for the error message.
static nfk_status take_variable(const Compiler *compiler, const Line *line, uint32_t types, const char *wanted,
                                Argument *argument) {
    const BrainLibrary *library = compiler->library;
    if (!line->word) return REFUSE(compiler, "%s is needed here, not the number %g", wanted, line->number);
    *argument = (Argument){ARGUMENT_VARIABLE, nf_find_variable(library, &compiler->brain, line->word), 0};
    if (argument->index != NONE) {
        if (types >> library->variables.items[argument->index].type & 1) return NFK_OK;
        return REFUSE(compiler, "%s is needed here, but \"%s\" is of another type", wanted,
                      text_of(compiler, line->word));
    }
    for (uint32_t i = compiler->brain.first_variable; i < library->variables.count; i++) {
        if (types >> library->variables.items[i].type & 1)
            nf_offer_choice(compiler, text_of(compiler, library->variables.items[i].name));
    }
    nf_refuse_unknown(compiler, "variable", line->word);
    return REFUSE(compiler, "%s is needed here, and \"%s\" is unknown", wanted, text_of(compiler, line->word));
}

static nfk_status take_number(const Compiler *compiler, const Line *line, double min, Argument *argument) {
    if (line->word) return take_variable(compiler, line, NUMBERS, "a number", argument);
    *argument = (Argument){ARGUMENT_NUMBER, 0, line->number};
    return line->number >= min ? NFK_OK
                               : REFUSE(compiler, "a number of 0 or more is needed here, not %g", line->number);
}

// The place that a line names, or PLACE_COUNT.
static uint32_t find_place_named(const Compiler *compiler, const Line *line) {
    if (nf_find_variable(compiler->library, &compiler->brain, line->word) != NONE) return PLACE_COUNT;
    uint32_t place = 0;
    while (place < PLACE_COUNT && strcmp(text_of(compiler, line->word), nf_place_names[place]) != 0) place++;
    return place;
}

static nfk_status take_place(const Compiler *compiler, const Line *line, Argument *argument) {
    *argument = (Argument){.kind = ARGUMENT_PLACE, .index = find_place_named(compiler, line)};
    if (argument->index < PLACE_COUNT) return NFK_OK;
    nfk_status status = take_variable(compiler, line, PLACES, "a place", argument);
    for (int i = 0; status != NFK_OK && i < PLACE_COUNT; i++) nf_offer_choice(compiler, nf_place_names[i]);
    return status;
}

// Takes one of a list of words that ends with null, as its number counted from 1. `wanted` lists them for the message.
static nfk_status take_word(const Compiler *compiler, const Line *line, const char *const *words, const char *wanted,
                            Argument *argument) {
    for (int i = 0; words[i]; i++) {
        *argument = (Argument){ARGUMENT_NUMBER, 0, i + 1};
        if (strcmp(text_of(compiler, line->word), words[i]) == 0) return NFK_OK;
    }
    for (int i = 0; words[i]; i++) nf_offer_choice(compiler, words[i]);
    nf_refuse_unknown(compiler, "word", line->word);
    return REFUSE(compiler, "%s is needed here", wanted);
}

static nfk_status take_flag(const Compiler *compiler, const Line *line, Argument *argument) {
    const char *word = text_of(compiler, line->word);
    *argument = (Argument){ARGUMENT_NUMBER, 0, line->word ? strcmp(word, "true") == 0 : line->number != 0};
    if (!line->word || strcmp(word, "true") == 0 || strcmp(word, "false") == 0) return NFK_OK;
    return take_variable(compiler, line, FLAGS, "a flag", argument);
}

static nfk_status take_result(const Compiler *compiler, const Line *line, Argument *argument) {
    if (find_place_named(compiler, line) == PLACE_TARGET) return take_place(compiler, line, argument);
    return take_variable(compiler, line, PLACES, "\"target\" or a point or agent variable", argument);
}

// Takes a value that suits the variable which the node's first argument names.
static nfk_status take_value(const Compiler *compiler, const Line *line, const Node *node, Argument *argument) {
    NF_ASSERT(node->arguments[0].kind == ARGUMENT_VARIABLE);
    uint32_t type = compiler->library->variables.items[node->arguments[0].index].type;
    uint32_t place = find_place_named(compiler, line);
    if (type == NFK_VALUE_NUMBER) return take_number(compiler, line, -MAX_NUMBER, argument);
    if (type == NFK_VALUE_FLAG) return take_flag(compiler, line, argument);
    if (type == NFK_VALUE_POINT || place == PLACE_TARGET || place == PLACE_ALLY)
        return take_place(compiler, line, argument);
    return take_variable(compiler, line, 1U << type, "an agent", argument);
}

static nfk_status take_argument(const Compiler *compiler, const Line *line, Node *node, int index) {
    static const char *const outcomes[] = {"success", "failure", NULL};               // as in Outcome
    static const char *const curves[] = {"linear", "square", "root", "smooth", NULL}; // as in Curve
    Argument *argument = &node->arguments[index];
    switch (node->type->parameters[index].takes) {
    case TAKES_AMOUNT: return take_number(compiler, line, 0, argument);
    case TAKES_SHARE:
        if (line->number > 1) return REFUSE(compiler, "a share from 0 to 1 is needed here, not %g", line->number);
        return take_number(compiler, line, 0, argument);
    case TAKES_NUMBER: return take_number(compiler, line, -MAX_NUMBER, argument);
    case TAKES_PLACE: return take_place(compiler, line, argument);
    case TAKES_VARIABLE: return take_variable(compiler, line, NUMBERS | FLAGS | PLACES, "a variable", argument);
    case TAKES_COUNTER: return take_variable(compiler, line, NUMBERS, "a number variable", argument);
    case TAKES_VALUE: return take_value(compiler, line, node, argument);
    case TAKES_OUTCOME: return take_word(compiler, line, outcomes, "\"success\" or \"failure\"", argument);
    case TAKES_CURVE: return take_word(compiler, line, curves, "linear, square, root or smooth", argument);
    case TAKES_FLAG: return take_flag(compiler, line, argument);
    case TAKES_RESULT: return take_result(compiler, line, argument);
    case TAKES_NAME: break;
    }
    *argument = (Argument){ARGUMENT_NAME, line->word, 0};
    return line->word ? NFK_OK : REFUSE(compiler, "a name is needed here, not the number %g", line->number);
}

// A measure may lack its first two parameters, so a type's list can have gaps.
static nfk_status find_parameter(const Compiler *compiler, const NodeType *type, nfk_symbol name, int *index) {
    const Parameter *parameters = type->parameters;
    if (!parameters[0].name && !type->measure) return REFUSE(compiler, "\"%s\" takes no parameters", type->name);
    if (!parameters[0].name && !name)
        return REFUSE(compiler, "\"%s\" takes only named parameters, such as \"max\" or \"weight\"", type->name);
    for (*index = 0; *index < NFK_MAX_PARAMETERS; ++*index) {
        if (!name || (parameters[*index].name && strcmp(parameters[*index].name, text_of(compiler, name)) == 0))
            return NFK_OK;
    }
    for (int i = 0; i < NFK_MAX_PARAMETERS; i++) {
        if (parameters[i].name) nf_offer_choice(compiler, parameters[i].name);
    }
    return nf_refuse_unknown(compiler, "key", name);
}

static Argument default_of(const Parameter *parameter) {
    if (parameter->default_value == MAY_OMIT) return (Argument){.kind = ARGUMENT_ABSENT};
    if (parameter->takes == TAKES_PLACE) return (Argument){ARGUMENT_PLACE, (uint32_t)parameter->default_value, 0};
    return (Argument){ARGUMENT_NUMBER, 0, parameter->default_value};
}

// Refuses numbers with which a measure would pass nothing, or would score every candidate the same.
static nfk_status check_measure(const Compiler *compiler, const Node *node) {
    const Argument *min = &node->arguments[AT_MIN];
    const Argument *max = &node->arguments[AT_MAX];
    const Argument *worst = &node->arguments[AT_WORST];
    const Argument *best = &node->arguments[AT_BEST];
    if (min->kind == ARGUMENT_NUMBER && max->kind == ARGUMENT_NUMBER && min->number > max->number)
        return REFUSE(compiler, "\"min\" is %g, which is more than \"max\"", min->number);
    if (!is_given(node, AT_WORST) && !is_given(node, AT_BEST))
        return is_given(node, AT_CURVE) ? REFUSE(compiler, "\"curve\" needs \"worst\" or \"best\"") : NFK_OK;
    if (worst->kind == ARGUMENT_VARIABLE || best->kind == ARGUMENT_VARIABLE || worst->number != best->number)
        return NFK_OK;
    return REFUSE(compiler, "\"worst\" and \"best\" must differ, but both are %g", best->number);
}

nfk_status nf_compile_arguments(Compiler *compiler, Node *node) {
    const NodeType *type = node->type;
    const Line *lines = compiler->source.lines;
    uint32_t line = compiler->at;
    uint32_t given[NFK_MAX_PARAMETERS] = {0}; // the line that gives each parameter, or 0, which is never such a line
    for (compiler->at++; is_at(compiler, NFK_LINE_PARAMETER); compiler->at++) {
        int index = 0;
        TRY(find_parameter(compiler, type, lines[compiler->at].name, &index));
        if (given[index]) return REFUSE(compiler, "duplicate key \"%s\"", type->parameters[index].name);
        given[index] = value_line(compiler, compiler->at);
    }
    uint32_t end = compiler->at;
    for (int i = 0; i < NFK_MAX_PARAMETERS; i++) {
        const Parameter *parameter = &type->parameters[i];
        compiler->at = given[i] ? given[i] : line;
        if (given[i]) {
            TRY(take_argument(compiler, &lines[given[i]], node, i));
        } else if (parameter->default_value == REQUIRED) {
            return REFUSE(compiler, "\"%s\" needs \"%s\"", type->name, parameter->name);
        } else {
            node->arguments[i] = default_of(parameter);
        }
    }
    compiler->at = line;
    if (type->measure && !is_source(type)) TRY(check_measure(compiler, node));
    compiler->at = end;
    return NFK_OK;
}
