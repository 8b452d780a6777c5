#include "cli/fdpr/fdpr.h"

#include "cli/suggest.h"

#include <ctype.h>

typedef struct {
    Call *call;
    FdprRequest *request;
    char *const *next;
    bool passes_chosen;
    const char *passes_off;
} Parser;

static bool is_number(const char *word)
{
    return word && isdigit((uint8_t)*word) && !word[strspn(word, "0123456789.")];
}

static void set_passes(PassSwitches *passes, const char *keys, bool on)
{
    StringVec list = {0};
    split_words(keys, &list);
    VEC_EACH (key, &list)
        if (pass_by_key(*key) != PASS_COUNT)
            passes->on[pass_by_key(*key)] = on;
    string_vec_free(&list);
}

static void add_passes(Parser *parser, const char *keys)
{
    parser->passes_chosen = true;
    set_passes(&parser->request->passes, keys, true);
}

static void add_level(Parser *parser, int level)
{
    parser->passes_chosen = true;
    PassSwitches passes = passes_at_level(level);
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        parser->request->passes.on[pass] |= passes.on[pass];
}

static void set_alignment(Parser *parser, const char *keys, const char *value)
{
    parser->passes_off = strtod(value, NULL) == 0 ? keys : NULL;
    if (!parser->passes_off)
        add_passes(parser, keys);
}

static void add_phases(FdprRequest *request, const char *digits)
{
    for (; *digits; digits++)
        request->phases |= 1U << (*digits - '1');
}

static Error *set_action(Parser *parser, const char *action)
{
    if (strcmp(action, "instr") != 0 && strcmp(action, "opt") != 0)
        return usage_error(parser->call, "-a takes instr or opt, not '%s'", action);
    parser->request->phases |= *action == 'i' ? PHASE_INSTRUMENT : PHASE_OPTIMIZE;
    return NULL;
}

static Error *set_program(Parser *parser, const char *word)
{
    if (parser->request->program)
        return usage_error(parser->call, "unexpected argument '%s'; name one program", word);
    parser->request->program = word;
    return NULL;
}

// fdprpro's -v and -w take a level, and fdpr's do not.
static double take_level(Parser *parser, const char *attached, double otherwise)
{
    const char *level = !attached && is_number(*parser->next) ? *parser->next++ : attached;
    return level ? strtod(level, NULL) : otherwise;
}

// If no program is named elsewhere, the word turns out to be that.
static void take_instrumented(Parser *parser, const char *attached)
{
    bool follows = !attached && *parser->next && **parser->next != '-';
    parser->request->instrumented = follows ? *parser->next++ : attached;
    parser->request->phases |= PHASE_INSTRUMENT;
}

static void take_command(Parser *parser)
{
    parser->request->command = parser->next - 1;
    while (*parser->next)
        parser->next++;
}

static Error *take_option(Parser *parser, const FdprOption *option, const char *word, char *value)
{
    FdprRequest *request = parser->request;
    switch (option->role) {
    case ROLE_ACTION:
        return set_action(parser, value);
    case ROLE_PROGRAM:
        return set_program(parser, value);
    case ROLE_PHASES:
        add_phases(request, option->detail ? option->detail : word + 1);
        break;
    case ROLE_INSTRUMENT:
        take_instrumented(parser, value);
        break;
    case ROLE_TRAIN:
        request->workload = value;
        request->phases |= PHASE_TRAIN;
        break;
    case ROLE_COMMAND:
        take_command(parser);
        break;
    case ROLE_RESET:
        request->reset = true;
        break;
    case ROLE_OUTPUT:
        request->output = value;
        break;
    case ROLE_PROFILE:
        request->profile = value;
        break;
    case ROLE_PROFILE_FOLDER:
        request->profile_folder = value;
        break;
    case ROLE_IGNORED_FUNCTIONS:
        VEC_PUSH(&request->function_lists, value);
        break;
    case ROLE_LOG:
        request->log = value;
        break;
    case ROLE_JOURNAL:
        request->journal = value;
        break;
    case ROLE_QUIET:
        request->quiet = true;
        break;
    case ROLE_VERBOSE:
        request->verbose = take_level(parser, value, 1) > 0;
        break;
    case ROLE_WARNINGS:
        request->no_notices = take_level(parser, value, 2) < 2;
        break;
    case ROLE_VERSION:
        request->version = true;
        break;
    case ROLE_HELP:
        request->help = true;
        break;
    case ROLE_LEVEL:
        add_level(parser, *option->detail - '0');
        break;
    case ROLE_PASSES:
        add_passes(parser, option->detail);
        break;
    case ROLE_EXTRA_PASSES:
        set_passes(&request->passes, option->detail, true);
        break;
    case ROLE_ALIGN:
        set_alignment(parser, option->detail, value);
        break;
    case ROLE_IDLE:
        VEC_PUSH(&request->idle_options, word);
        break;
    case ROLE_NEEDLESS:
        break;
    }
    return NULL;
}

static const FdprOption *find_option(const char *name)
{
    for (size_t i = 0; i < fdpr_option_count; i++) {
        StringVec spellings = option_spellings(&fdpr_options[i].option);
        bool found = strings_contain(&spellings, name);
        string_vec_free(&spellings);
        if (found)
            return &fdpr_options[i];
    }
    return NULL;
}

static Error *unknown_option(Call *call, const char *name)
{
    StringVec spellings = {0};
    for (size_t i = 0; i < fdpr_option_count; i++)
        split_words(fdpr_options[i].option.spellings, &spellings);
    Guess guess = {.typed = name};
    VEC_EACH (spelling, &spellings)
        guess_consider(&guess, *spelling);
    char *hint = guess_text(&guess, "");
    Error *error = usage_error(call, "unknown option '%s'%s", name, hint);
    free(hint);
    string_vec_free(&spellings);
    return error;
}

static bool may_take_value(FdprRole role)
{
    return role == ROLE_INSTRUMENT || role == ROLE_VERBOSE || role == ROLE_WARNINGS;
}

static Error *parse_named(Parser *parser, char *word, const char *name)
{
    const FdprOption *found = find_option(name);
    if (!found)
        return unknown_option(parser->call, name);
    const Option *option = &found->option;
    char *value = word[strlen(name)] ? word + strlen(name) + 1 : NULL;
    if (option->kind == VALUE_NONE && value && !may_take_value(found->role))
        return usage_error(parser->call, "%s takes no value", name);
    if (option->kind != VALUE_NONE) {
        if (!value && *parser->next)
            value = *parser->next++;
        if (!value || !*value)
            return usage_error(parser->call, "%s needs a value, %s", name, option->value);
        if (option->kind == VALUE_NUMBER && !is_number(value))
            return usage_error(parser->call, "%s takes a number, not '%s'", name, value);
    }
    return take_option(parser, found, word, value);
}

static Error *parse_option(Parser *parser, char *word)
{
    char *name = xformat("%.*s", (int)strcspn(word, word[1] == '-' ? "=" : ""), word);
    Error *error = parse_named(parser, word, name);
    free(name);
    return error;
}

static Error *settle_phases(Call *call, FdprRequest *request)
{
    if (request->command && request->workload)
        return usage_error(call, "-x cannot go with --train");
    if (!request->phases && request->command)
        request->phases = PHASE_INSTRUMENT | PHASE_TRAIN | PHASE_OPTIMIZE;
    if (!request->phases)
        return usage_error(call, "give -a instr, -a opt, or a training command after -x");
    if ((request->phases & PHASE_TRAIN) && !request->command && !request->workload)
        return usage_error(call, "phase 2 needs a training command, after -x");
    if (request->phases == (PHASE_INSTRUMENT | PHASE_OPTIMIZE))
        return usage_error(call, "phases 1 and 3 need training between them; add -2 or --train");
    if (request->reset && !(request->phases & PHASE_TRAIN))
        return usage_error(call, "--reset goes with training");
    return NULL;
}

static Error *settle(Parser *parser)
{
    FdprRequest *request = parser->request;
    if (!request->program) {
        request->program = request->instrumented;
        request->instrumented = NULL;
    }
    if (!request->program)
        return usage_error(parser->call, "name a program%s", request->command ? " before -x" : "");
    if (!parser->passes_chosen)
        add_level(parser, 2);
    if (parser->passes_off)
        set_passes(&request->passes, parser->passes_off, false);
    return settle_phases(parser->call, request);
}

Error *parse_fdpr(Call *call, char *const *words, FdprRequest *request)
{
    *request = (FdprRequest){0};
    Parser parser = {.call = call, .request = request, .next = words};
    bool options_over = false;
    while (*parser.next) {
        char *word = *parser.next++;
        if (options_over || word[0] != '-' || !word[1])
            TRY(set_program(&parser, word));
        else if (strcmp(word, "--") == 0)
            options_over = true;
        else
            TRY(parse_option(&parser, word));
        if (request->help || request->version)
            return NULL;
    }
    return settle(&parser);
}

void fdpr_request_deinit(FdprRequest *request)
{
    VEC_FREE(&request->function_lists);
    VEC_FREE(&request->idle_options);
}
