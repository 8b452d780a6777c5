#include "tune/trial/compare.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_ROUNDS = 30,
    PATIENCE_SECONDS = 90,
};

typedef VEC(double) Reals;

typedef struct {
    const Contender *pair;
    const ComparePlan *plan;
    Feed *feed;
    Reals seconds[2], peaks[2], ratios;
} Contest;

typedef struct {
    int side;
    Launch launch;
    Child child;
    Error *error;
} Run;

static Run start_run(Contest *contest, int side)
{
    Run run = {.side = side, .launch = {.input = -1, .output = -1}};
    run.launch.one_core = contest->plan->duet;
    run.launch.errors = memfd_create("errors", MFD_CLOEXEC);
    if (contest->feed)
        run.error = feed_open(contest->feed, &run.launch.input);
    if (!run.error)
        run.error = child_start(&contest->pair[side].command, &run.launch, &run.child);
    return run;
}

static void finish_run(Contest *contest, Run *run)
{
    if (!run->error) {
        ChildEnd outcome = child_wait(&run->child);
        double seconds = contest->plan->duet ? outcome.cpu : outcome.wall;
        VEC_PUSH(&contest->seconds[run->side], MAX(seconds, 1e-6));
        VEC_PUSH(&contest->peaks[run->side], (double)outcome.peak);
        if (outcome.status != 0) {
            char *ending = outcome_text(&outcome, run->launch.errors);
            run->error = error_new("%s: %s; only commands that succeed can be timed",
                                   contest->pair[run->side].name, ending);
            free(ending);
        }
    }
    if (contest->feed)
        feed_close(contest->feed, run->launch.input);
    if (run->launch.errors >= 0)
        close(run->launch.errors);
}

// They take turns to go first, so that a drift in the machine's speed favours neither.
static Error *play_round(Contest *contest)
{
    int leader = (int)(contest->ratios.count % 2);
    Run first = start_run(contest, leader);
    if (!contest->plan->duet) {
        finish_run(contest, &first);
        TRY(first.error);
    }
    Run second = start_run(contest, 1 - leader);
    if (contest->plan->duet)
        finish_run(contest, &first);
    finish_run(contest, &second);
    if (first.error) {
        error_destroy(second.error);
        return first.error;
    }
    TRY(second.error);
    VEC_PUSH(&contest->ratios, VEC_LAST(&contest->seconds[1]) / VEC_LAST(&contest->seconds[0]));
    return NULL;
}

static ORDER(compare_reals, double, COMPARE(*a, *b));

static double sort_for_median(Reals *values)
{
    VEC_SORT(values, compare_reals);
    return (values->items[(values->count - 1) / 2] + values->items[values->count / 2]) / 2;
}

static double chance_of_heads(size_t tosses, size_t heads)
{
    double n = (double)tosses;
    double k = (double)heads;
    return exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * M_LN2);
}

// Each round falls below the true median like a tossed coin, whatever the shape of the noise. So
// the interval is the sorted ratios, less as many from each end as leaves that confidence.
static Comparison summarize(Contest *contest, double confidence)
{
    size_t rounds = contest->ratios.count;
    size_t trimmed = 0;
    double miss = 2 * chance_of_heads(rounds, 0);
    while (miss + 2 * chance_of_heads(rounds, trimmed + 1) <= 1 - confidence)
        miss += 2 * chance_of_heads(rounds, ++trimmed);
    double ratio = sort_for_median(&contest->ratios);
    return (Comparison){
        .rounds = rounds,
        .duet = contest->plan->duet,
        .ratio = ratio,
        .low = contest->ratios.items[trimmed],
        .high = contest->ratios.items[rounds - 1 - trimmed],
        .confidence = MAX(1 - miss, 0),
        .seconds_a = sort_for_median(&contest->seconds[0]),
        .seconds_b = sort_for_median(&contest->seconds[1]),
        .peak_a = (uint64_t)sort_for_median(&contest->peaks[0]),
        .peak_b = (uint64_t)sort_for_median(&contest->peaks[1]),
    };
}

static bool is_settled(Contest *contest, double elapsed)
{
    size_t rounds = contest->ratios.count;
    if (contest->plan->rounds)
        return rounds >= contest->plan->rounds;
    if (rounds < ENOUGH_ROUNDS)
        return false;
    // Each look at the interval is one more chance to be fooled, so stopping early takes more.
    Comparison strict = summarize(contest, 0.995);
    return rounds >= MOST_ROUNDS || elapsed > PATIENCE_SECONDS ||
           (strict.confidence >= 0.995 && !is_within_noise(&strict));
}

Error *compare_commands(const Contender pair[2], const ComparePlan *plan, Feed *feed,
                        const Progress *progress, Comparison *result)
{
    Contest contest = {.pair = pair, .plan = plan, .feed = feed};
    double started = monotonic_seconds();
    *result = (Comparison){0};
    Error *error = NULL;
    while (!error && !is_settled(&contest, monotonic_seconds() - started)) {
        progress_step(progress, "measuring, round %zu of %s%u", contest.ratios.count + 1,
                      plan->rounds ? "" : "at most ", plan->rounds ? plan->rounds : MOST_ROUNDS);
        error = play_round(&contest);
    }
    if (!error)
        *result = summarize(&contest, 0.95);
    for (int side = 0; side < 2; side++) {
        VEC_FREE(&contest.seconds[side]);
        VEC_FREE(&contest.peaks[side]);
    }
    VEC_FREE(&contest.ratios);
    return error;
}

bool has_enough_rounds(const Comparison *comparison)
{
    return comparison->rounds >= ENOUGH_ROUNDS;
}

bool is_within_noise(const Comparison *comparison)
{
    return !has_enough_rounds(comparison) || (comparison->low <= 1 && comparison->high >= 1);
}
