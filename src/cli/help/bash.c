#include "cli/help/completion.h"

#include "cli/help/help.h"

// It needs nothing of the bash-completion package, but lets that complete a COMMAND. An empty reply
// falls back on file names.
static const char engine[] =
    "_hone() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local name=${COMP_WORDS[0]##*/} at=1 options='' folders='' passes='' texts='' known\n"
    "    COMPREPLY=()\n"
    "    while ! _hone_options \"$name\" && ((at < COMP_CWORD)); do\n"
    "        [[ ${COMP_WORDS[at]} == @(-*|help) ]] || name+=\" ${COMP_WORDS[at]}\"\n"
    "        at=$((at + 1))\n"
    "    done\n"
    "    if [[ -z $options ]]; then\n"
    "        compopt +o default 2>/dev/null\n"
    "        for known in \"${_hone_commands[@]}\"; do\n"
    "            [[ $known == \"$name $word\"* ]] || continue\n"
    "            known=${known#\"$name \"}\n"
    "            [[ \" ${COMPREPLY[*]} \" == *\" ${known%% *} \"* ]] || COMPREPLY+=(\"${known%% "
    "*}\")\n"
    "        done\n"
    "        return 0\n"
    "    fi\n"
    "    for (( ; at < COMP_CWORD; at++)); do\n"
    "        [[ \"$name ${COMP_WORDS[at]}\" == @(hone*' --'|fdpr*' -x') ]] || continue\n"
    "        if declare -F _command_offset >/dev/null; then\n"
    "            _command_offset $((at + 1))\n"
    "        elif ((at + 1 == COMP_CWORD)); then\n"
    "            mapfile -t COMPREPLY < <(compgen -c -- \"$word\")\n"
    "        fi\n"
    "        return 0\n"
    "    done\n"
    "    if [[ $word == = ]]; then word=''; fi\n"
    "    if [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
    "    if [[ \"$passes \" == *\" $before \"* ]]; then\n"
    "        known=${word%\"${word##*,}\"}\n"
    "        mapfile -t COMPREPLY < <(compgen -P \"$known\" -W \"$_hone_passes\" -- "
    "\"${word##*,}\")\n"
    "    elif [[ \"$folders \" == *\" $before \"* ]]; then\n"
    "        compopt +o default -o dirnames 2>/dev/null\n"
    "    elif [[ \"$texts \" == *\" $before \"* ]]; then\n"
    "        compopt +o default 2>/dev/null\n"
    "    elif [[ $word == -* ]]; then\n"
    "        mapfile -t COMPREPLY < <(compgen -W \"$options\" -- \"$word\")\n"
    "    fi\n"
    "    return 0\n"
    "}\n\n"
    "complete -o default -F _hone hone";

// `kinds` has a bit for each ValueKind to include.
static void write_list(Buffer *out, const char *variable, const OptionList *options, unsigned kinds)
{
    buffer_format(out, "        %s='", variable);
    VEC_EACH (option, options) {
        StringVec spellings = option_spellings(*option);
        VEC_EACH (spelling, &spellings)
            if (kinds & (1U << (*option)->kind))
                buffer_format(out, " %s", *spelling);
        string_vec_free(&spellings);
    }
    buffer_format(out, "'\n");
}

static void write_cases(Buffer *out, const CommandSpec *const *specs)
{
    for (; *specs; specs++) {
        char *title = command_title(*specs);
        OptionList options = command_options(*specs);
        buffer_format(out, "    '%s')\n", title);
        write_list(out, "options", &options, ~0U);
        write_list(out, "folders", &options, 1U << VALUE_FOLDER);
        write_list(out, "passes", &options, 1U << VALUE_PASSES);
        write_list(out, "texts", &options, 1U << VALUE_TEXT | 1U << VALUE_NUMBER);
        buffer_format(out, "        ;;\n");
        VEC_FREE(&options);
        free(title);
    }
}

void write_bash_completion(Buffer *out, const Call *call)
{
    buffer_format(out, "# Written by 'hone completion bash'.\n\ndeclare -g _hone_passes='");
    write_pass_keys(out);
    buffer_format(out, "'\ndeclare -ga _hone_commands=(\n");
    for (const CommandSpec *const *spec = call->commands; *spec; spec++)
        buffer_format(out, "    'hone %s'\n", (*spec)->name);
    buffer_format(out, ")\n\n_hone_options() {\n    case $1 in\n");
    write_cases(out, call->commands);
    write_cases(out, call->front_ends);
    buffer_format(out, "    *) return 1 ;;\n    esac\n}\n\n%s", engine);
    for (const CommandSpec *const *spec = call->front_ends; *spec; spec++)
        buffer_format(out, " %s", (*spec)->name);
    VEC_PUSH(out, '\n');
}
