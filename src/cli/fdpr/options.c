#include "cli/fdpr/fdpr.h"

#define FLAG(words, text) \
    { \
        .spellings = (words), .help = (text), .repeats = true \
    }
#define TAKES(words, how, what, text) \
    { \
        .spellings = (words), .kind = (how), .value = (what), .help = (text) \
    }
#define IDLE_TEXT "accepted with a notice; they do nothing here"

const FdprOption fdpr_options[] = {
    {TAKES("-a --action", VALUE_TEXT, "ACTION", "instr to instrument, or opt to optimize"),
     ROLE_ACTION, NULL},
    {FLAG("-1 -2 -3 -12 -23 -123", "the phases to run: 1 instruments, 2 trains, 3 optimizes"),
     ROLE_PHASES, NULL},
    {FLAG("--instrument", "phase 1; a name for the instrumented file may follow"), ROLE_INSTRUMENT,
     NULL},
    {TAKES("--train", VALUE_FILE, "WORKLOAD",
           "phase 2: run WORKLOAD, with the instrumented file as its argument"),
     ROLE_TRAIN, NULL},
    {FLAG("--optimize", "phase 3"), ROLE_PHASES, "3"},
    {TAKES("-x", VALUE_FILE, "COMMAND...",
           "train with the rest of the line; all three phases run unless some are picked"),
     ROLE_COMMAND, NULL},
    {FLAG("--reset", "zero the counts before training"), ROLE_RESET, NULL},
    {TAKES("-p --program", VALUE_FILE, "PROGRAM", "the executable or library"), ROLE_PROGRAM, NULL},
    {TAKES("-o --output-file", VALUE_FILE, "FILE",
           "the last file written (default: PROGRAM.instr or PROGRAM.fdpr)"),
     ROLE_OUTPUT, NULL},
    {TAKES("-f --profile-file", VALUE_FILE, "FILE", "the profile (default: PROGRAM.nprof)"),
     ROLE_PROFILE, NULL},
    {TAKES("-fdir --profile-directory", VALUE_FOLDER, "DIR",
           "the folder of the profile that is counted into"),
     ROLE_PROFILE_FOLDER, NULL},
    {TAKES("-fd --file-descriptor", VALUE_NUMBER, "N", "needless: no descriptor stays open"),
     ROLE_NEEDLESS, NULL},
    {TAKES("-ifl --ignored-function-list", VALUE_FILE, "FILE",
           "leave these functions alone, one pattern a line"),
     ROLE_IGNORED_FUNCTIONS, NULL},

    {FLAG("-O -O1", "layout only, as hone's -O1"), ROLE_LEVEL, "1"},
    {FLAG("-O2 -O3 -O4", "all safe passes, as hone's -O2; the default"), ROLE_LEVEL, "2"},
    {FLAG("-RC --reorder-code", "order blocks and functions, and move cold code away"), ROLE_PASSES,
     "order-blocks split-cold order-functions"},
    {FLAG("-bf --branch-folding", "fold jumps to jumps"), ROLE_PASSES, "fold-jumps"},
    {FLAG("-nop --nop-removal", "drop no-ops, as every copy does"), ROLE_PASSES, ""},
    {TAKES("-A --align-code -align", VALUE_NUMBER, "N", "align hot code; with 0, do not"),
     ROLE_ALIGN, "align branch-boundaries"},
    {FLAG("-si --selective-inline -selective_inline -i --inline -inline -pbsi "
          "--path-based-selective-inline -cbsi --chain-based-selective-inline",
          "inline small and hot callees"),
     ROLE_PASSES, "inline"},
    {TAKES("-sidf -siht -isf -ihf -sid_fac -inline_small_funcs -inline_hot_funcs", VALUE_NUMBER,
           "N", "the same as -si; hone chooses the thresholds"),
     ROLE_PASSES, "inline"},
    {TAKES("--selective-inline-dominant-factor --selective-inline-hotness-threshold "
           "--inline-small-functions --inline-hot-functions -shci --selective-hot-code-inline",
           VALUE_NUMBER, "N", "the same"),
     ROLE_PASSES, "inline"},
    {FLAG("-dp --data-prefetch -dcbt_opt", "prefetch the next cell of free lists"),
     ROLE_EXTRA_PASSES, "prefetch"},
    {FLAG("-spc --shortcut-plt-calls", "bypass linker stubs"), ROLE_PASSES, "bypass-plt"},
    {FLAG("-pto --ptrgl-optimization -ptrgl_opt",
          "make common indirect calls direct, and bypass linker stubs"),
     ROLE_PASSES, "promote-calls bypass-plt"},

    {FLAG("-tlo -bp -RD -hr -kr --killed-regs -las -lro -btcar -dce -vro -pc -pp -tb -ei -ri",
          IDLE_TEXT),
     ROLE_IDLE, NULL},
    {FLAG("-tocload -hco_resched -killed_regs -lr_opt -dead_code_removal "
          "-bt_csect_anchor_removal -build_dcg -no_ptrgl_r11 "
          "-ignore_info -analyse_asm_csects -extra_safe_analysis -strip -map -disasm -disasm_data "
          "-disasm_bss -profcount",
          "the same, from AIX"),
     ROLE_IDLE, NULL},
    {TAKES("-m --machine -M -lu -see -hrf -rt -reduce_toc -dpnf -dpht", VALUE_TEXT, "VALUE",
           "the same, with a value"),
     ROLE_IDLE, NULL},
    {FLAG("-aawc -noaawc --analyze-assembly-written-csects -asd -noasd --analyze-static-data "
          "-esa --extra-safe-analysis -fca -nofca --funcsect-analysis -iinf --ignore-info "
          "--embedded-instrumentation -issu -noissu --instrumentation-safe-stack-usage -nori "
          "--register-instrumentation -sfp -nosfp --save-floating-point-registers -aop "
          "--accept-old-profile",
          "the same, of analysis and instrumenting"),
     ROLE_IDLE, NULL},
    {FLAG("--tocload-optimization --branch-prediction --reorder-data --hco-reschedule "
          "--killed-registers --load-after-store --link-register-optimization "
          "--branch-table-csect-anchor-removal --dead-code-elimination "
          "--volatile-registers-optimization --preserve-csects --preserve-functions "
          "--preserve-traceback-tables -bldcg --build-dcg -cbtd --convert-bss-to-data -cRD "
          "--conservativeRD -ece --epilog-code-eliminate -fc --function-cloning -lal "
          "--load-after-load -lap --load-address-propagation -pca --propagate-constant-area "
          "-pfb --preserve-first-bb -pr -nopr --ptrgl-r11 -rmte --remove-multiple-toc-entries "
          "-rtb --remove-traceback-tables -sal --store-after-load -so --stack-optimization -stf "
          "--stack-flattening -ucde --unreachable-code-data-elimination",
          "the same, of optimizations"),
     ROLE_IDLE, NULL},
    {FLAG("-d --disassemble-text -db --disassemble-bss -dd --disassemble-data -dap "
          "--dump-ascii-profile -diap --dump-initial-ascii-profile -dim --dump-instruction-mix "
          "-dm --dump-mapper -pif --print-inlined-funcs -pds --preserve-debug-symbols -pls "
          "--preserve-linkage-symbols -sr --strip-relocs --strip -nostrip",
          "the same, of listings and symbols"),
     ROLE_IDLE, NULL},
    {TAKES("--profile-map --loop-unroll --simplify-early-exit --hco-resched-factor --reduce-toc "
           "--data-placement-normalization-factor --data-placement-hotness-threshold -lun "
           "--loop-unrolling-number -abb --align-basic-blocks -ptoht -ptosl -rcaf -rccrf -rcctf "
           "-sdp --stride-data-prefetch -sdpla -sdpms -iso --instrumentation-stack-offset -acf "
           "--analysis-configuration-file -st --statistics",
           VALUE_TEXT, "VALUE", "the same, with a value"),
     ROLE_IDLE, NULL},

    {TAKES("--log", VALUE_FILE, "FILE", "write the messages here too"), ROLE_LOG, NULL},
    {TAKES("-j --journal", VALUE_FILE, "FILE", "write the summary of each rewrite here"),
     ROLE_JOURNAL, NULL},
    {FLAG("-q --quiet -quiet", "print only errors"), ROLE_QUIET, NULL},
    {FLAG("-v --verbose", "print what was copied and left alone; a level may follow"), ROLE_VERBOSE,
     NULL},
    {FLAG("-w --warning", "followed by a level below 2, print no notices"), ROLE_WARNINGS, NULL},
    {FLAG("-V --version", "show this release"), ROLE_VERSION, NULL},
    {FLAG("-h --help", "show this help"), ROLE_HELP, NULL},
};

const size_t fdpr_option_count = COUNT_OF(fdpr_options);

void list_fdpr_options(OptionList *options)
{
    for (size_t i = 0; i < fdpr_option_count; i++)
        VEC_PUSH(options, &fdpr_options[i].option);
}
