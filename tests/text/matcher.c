// Which of a fixed set of functions each pattern chooses.
#include "text/matcher.h"
#include "base/buffer.h"
#include "property.h"

// Each is known in the table by its letter. The address of the first is 0x1000, and so on.
static const char *const symbols[] = {
    ['a'] = "main",
    ['b'] = "step",
    ['c'] = "step.part.0",
    ['d'] = "_ZN2ns4stepEi",               // ns::step(int)
    ['e'] = "_ZN2ns4stepEd",               // ns::step(double)
    ['f'] = "_ZN2ns4stepEi.isra.0",        // ns::step(int) [clone .isra.0]
    ['g'] = "_ZN2ns4stepIcEEvT_",          // void ns::step<char>(char)
    ['h'] = "_ZNK2ns1FclEl",               // ns::F::operator()(long) const
    ['i'] = "_ZN2ns1FixEi",                // ns::F::operator[](int)
    ['j'] = "_ZN2ns1FdeEv",                // ns::F::operator*()
    ['k'] = "_ZN2ns1FlsIcEEvT_",           // void ns::F::operator<< <char>(char)
    ['l'] = "_ZN2ns1FcvmEv",               // ns::F::operator unsigned long()
    ['m'] = "_ZN12_GLOBAL__N_14hideEPc",   // (anonymous namespace)::hide(char*)
    ['n'] = "_ZN3BoxIiE5labelB5cxx11Ev",   // Box<int>::label[abi:cxx11]()
    ['o'] = "_ZZN2ns4stepEiENKUlvE_clEv",  // ns::step(int)::{lambda()#1}::operator()() const
    ['p'] = "_RINvCs1_4mill5churnhEB2_",   // mill::churn::<u8>
    ['q'] = "_ZN4mill5grind17h0123456789abcdefE",
    ['r'] = "__heat_MOD_relax",
    ['s'] = "solve_",
    ['t'] = "copy@@LIB_2",
    ['u'] = "trim.constprop.0",
    ['v'] = "trim__fdpr_old",
    ['w'] = "puts@plt",
    ['x'] = NULL,
    ['y'] = "_ZN2ns4sortINS_45a_type_whose_name_is_too_long_to_show_in_fullEEEvT_",
};

static const struct {
    const char *pattern, *chosen;
} cases[] = {
    {"main", "a"},
    {"_ZN2ns4stepEd", "e"},
    {"ns::step(int)", "d"},
    // A closer fit hides the looser ones.
    {"step", "b"},
    {"ns::step", "def"},
    {"step(int)", "df"},
    {"ns::step<char>", "g"},
    {"step(char)", "g"},
    // Signs that belong to the name.
    {"ns::F::operator()", "h"},
    {"operator()", "ho"},
    {"operator[]", "i"},
    {"operator*", "j"},
    {"F::operator<<", "k"},
    {"operator unsigned long", "l"},
    {"long", ""},
    {"(anonymous namespace)::hide", "m"},
    {"hide(char*)", "m"},
    {"Box::label", "n"},
    {"Box<int>::label()", "n"},
    {"label[abi:cxx11]", "n"},
    {"ns::sort<...>", "y"},
    // Other languages.
    {"churn", "p"},
    {"mill::churn", "p"},
    {"churn::<u8>", "p"},
    {"grind", "q"},
    {"RELAX", "r"},
    {"Heat::Relax", "r"},
    {"SOLVE", "s"},
    {"MAIN", ""},
    // Suffixes.
    {"copy", "t"},
    {"trim", "u"},
    {"puts", ""},
    {"puts@plt", "w"},
    // Globs and addresses.
    {"step*", "bc"},
    {"*_*", "stvxy"},
    {"_ZN2ns1F*", "ijkl"},
    {"fn_*", "x"},
    {"fn_1170", "x"},
    {"fn_1000", "a"},
    {"fn_1001", ""},
    {"0x1011", "b"},
    {"tep", ""},
    {"s::step", ""},
    {"", ""},
    {"((<", ""},
};

static void offer(Matcher *matcher, size_t letter)
{
    uint64_t entry = 0x1000 + 16 * (letter - 'a');
    matcher_offer_symbol(matcher, letter, symbols[letter], entry);
    VEC_EACH (pattern, &matcher->patterns)
        if (pattern->is_address && pattern->address - entry < 16)
            pattern_offer_holder(pattern, letter, entry);
}

static void offer_all(Matcher *matcher)
{
    for (size_t letter = 'a'; letter < COUNT_OF(symbols); letter++)
        offer(matcher, letter);
    matcher_finish(matcher);
}

static void expect_chosen(const Pattern *pattern, const char *expected)
{
    Buffer letters = {0};
    VEC_EACH (letter, &pattern->functions)
        VEC_PUSH(&letters, (uint8_t)*letter);
    buffer_string(&letters, "");
    if (strcmp((char *)letters.items, expected) != 0)
        fail_msg("'%s' chose '%s', not '%s'", pattern->text, (char *)letters.items, expected);
    VEC_FREE(&letters);
}

static void each_pattern_chooses_its_functions(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Matcher matcher = matcher_of_one(cases[i].pattern);
        offer_all(&matcher);
        expect_chosen(matcher.patterns.items, cases[i].chosen);
        matcher_deinit(&matcher);
    }
}

static void other_patterns_make_no_difference(void **state)
{
    (void)state;
    char *patterns[2 * COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        patterns[i] = (char *)cases[i / 2].pattern;
    Matcher matcher = matcher_of(patterns, COUNT_OF(patterns));
    offer_all(&matcher);
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        expect_chosen(&matcher.patterns.items[i], cases[i / 2].chosen);
    matcher_deinit(&matcher);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pattern_chooses_its_functions),
        cmocka_unit_test(other_patterns_make_no_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
