#include "tune/trial/compare.h"

#include "arch/machine.h"

#include <assert.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 90,
    SERVER_PATIENCE_SECONDS = 240,
    DISCARDING_SLOWDOWN = 20,  // beyond which a run counts as hung
};

typedef VEC(double) Reals;

typedef struct {
    const Contender *pair;
    ComparePlan *plan;
    Feed *feed;
    Basis basis;
    bool is_busy, has_written;  // in all rounds so far, and in any
    double discarding_limit;    // on a run's seconds, if what it writes is discarded; else 0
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
    run.launch.time_limit = contest->discarding_limit;
    run.launch.discards_writes = contest->discarding_limit > 0;
    run.launch.errors = memfd_create("errors", MFD_CLOEXEC);
    if (contest->feed)
        run.error = feed_open(contest->feed, &run.launch.input);
    if (!run.error)
        run.error = child_start(&contest->pair[side].command, &run.launch, &run.child);
    return run;
}

// Takes over `failure`, which may be NULL.
static Error *note_run(Contest *contest, int side, const ChildEnd *end, char *failure)
{
    const double slack = 0.1;
    bool by_wall = contest->basis == BASIS_WALL_TIME && !contest->plan->duet;
    VEC_PUSH(&contest->seconds[side], MAX(by_wall ? end->wall : end->cpu, 1e-12));
    VEC_PUSH(&contest->peaks[side], (double)end->peak);
    contest->is_busy &= fabs(end->cpu - end->wall) < slack * end->wall;
    contest->has_written |= end->has_written;
    Error *error = failure ? error_new("%s: %s; only commands that succeed can be timed",
                                       contest->pair[side].name, failure)
                           : NULL;
    free(failure);
    return error;
}

static void finish_run(Contest *contest, Run *run)
{
    if (!run->error) {
        ChildEnd end = child_wait(&run->child);
        run->error = note_run(contest, run->side, &end,
                              end.status != 0 ? outcome_text(&end, run->launch.errors) : NULL);
    }
    if (contest->feed)
        feed_close(contest->feed, run->launch.input);
    if (run->launch.errors >= 0)
        close(run->launch.errors);
}

static Error *run_server(Contest *contest, int side)
{
    Launch launch = {-1, memfd_create("output", MFD_CLOEXEC), memfd_create("errors", MFD_CLOEXEC),
                     .one_core = false};
    ChildEnd end;
    char *failure = NULL;
    Error *error =
        run_under_load(&contest->pair[side].command, contest->plan->load, &launch, &end, &failure);
    close(launch.output);
    close(launch.errors);
    return error_first(error, note_run(contest, side, &end, failure));
}

static Error *run_both(Contest *contest, int leader)
{
    if (contest->plan->load) {
        TRY(run_server(contest, leader));
        return run_server(contest, 1 - leader);
    }
    Run first = start_run(contest, leader);
    if (!contest->plan->duet) {
        finish_run(contest, &first);
        TRY(first.error);
    }
    Run second = start_run(contest, 1 - leader);
    if (contest->plan->duet)
        finish_run(contest, &first);
    finish_run(contest, &second);
    return error_first(first.error, second.error);
}

static Error *play_round(Contest *contest)
{
    TRY(run_both(contest, (int)(contest->ratios.count % 2)));
    assert(contest->seconds[0].count && contest->seconds[1].count);
    VEC_PUSH(&contest->ratios, VEC_LAST(&contest->seconds[1]) / VEC_LAST(&contest->seconds[0]));
    return NULL;
}

static void forget_rounds(Contest *contest)
{
    contest->ratios.count = 0;
    for (int side = 0; side < 2; side++)
        contest->seconds[side].count = contest->peaks[side].count = 0;
}

// Whether it then writes to no disk, and still does the same work. It might wait for ever, since an
// overlay hides what is at the other end of a named pipe.
static bool try_discarding(Contest *contest)
{
    const double tolerance = 1.5;
    double usual = contest->seconds[0].items[0];
    contest->discarding_limit = DISCARDING_SLOWDOWN * usual + 1;
    contest->has_written = false;
    Run run = start_run(contest, 0);
    finish_run(contest, &run);
    double seconds = VEC_LAST(&contest->seconds[0]);
    bool works = !run.error && !contest->has_written && seconds < tolerance * usual &&
                 usual < tolerance * seconds;
    error_destroy(run.error);
    return works;
}

static bool can_run_beside_itself(Contest *contest)
{
    double free_memory = (double)sysconf(_SC_AVPHYS_PAGES) * PAGE_BYTES;
    return 4 * contest->peaks[0].items[0] < free_memory &&
           (!contest->has_written || (contest->plan->may_discard && try_discarding(contest)));
}

// CPU time stands for wall time if the command keeps just one core busy. Both may then run at once,
// unless that turns out to fail.
static Error *adapt(Contest *contest)
{
    TRY(play_round(contest));
    if (!contest->is_busy)
        return NULL;
    contest->basis = BASIS_CPU_TIME;
    contest->plan->duet = can_run_beside_itself(contest);
    forget_rounds(contest);
    Error *error = contest->plan->duet ? play_round(contest) : NULL;
    if (!error && contest->plan->duet)
        return NULL;
    error_destroy(error);
    forget_rounds(contest);
    contest->plan->duet = false;
    contest->discarding_limit = 0;
    return NULL;
}

static Basis first_basis(const LoadPlan *load)
{
    if (!load || !load->metric)
        return load ? BASIS_SERVER_CPU_TIME : BASIS_WALL_TIME;
    return load->lower_is_better ? BASIS_METRIC : BASIS_INVERSE_METRIC;
}

static ORDER(compare_reals, double, COMPARE(*a, *b));

static double sort_for_median(Reals *values)
{
    VEC_SORT(values, compare_reals);
    return (values->items[(values->count - 1) / 2] + values->items[values->count / 2]) / 2;
}

// A peak that could not be told is 0, and must not be averaged with one that could.
static uint64_t median_peak(Reals *peaks)
{
    double median = sort_for_median(peaks);
    return peaks->items[(peaks->count - 1) / 2] > 0 ? (uint64_t)median : 0;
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
        .basis = contest->basis,
        .ratio = ratio,
        .low = contest->ratios.items[trimmed],
        .high = contest->ratios.items[rounds - 1 - trimmed],
        .confidence = MAX(1 - miss, 0),
        .seconds_a = sort_for_median(&contest->seconds[0]),
        .seconds_b = sort_for_median(&contest->seconds[1]),
        .peak_a = median_peak(&contest->peaks[0]),
        .peak_b = median_peak(&contest->peaks[1]),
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
    if (strict.confidence >= 0.995 && !is_within_noise(&strict))
        return true;
    // A server cannot run beside itself, so a small gain takes more rounds to show.
    if (contest->plan->load && strict.ratio < 1)
        return rounds >= MOST_SERVER_ROUNDS || elapsed > SERVER_PATIENCE_SECONDS;
    return rounds >= MOST_ROUNDS || elapsed > PATIENCE_SECONDS;
}

Error *compare_commands(const Contender pair[2], const ComparePlan *plan, Feed *feed,
                        const Progress *progress, Comparison *result)
{
    ComparePlan own = *plan;
    Contest contest = {
        pair, &own, feed, first_basis(plan->load), .is_busy = true, plan->writes_files};
    double started = monotonic_seconds();
    *result = (Comparison){0};
    Error *error = plan->adapts && !plan->duet && !plan->load ? adapt(&contest) : NULL;
    while (!error && !is_settled(&contest, monotonic_seconds() - started)) {
        progress_step(progress, "measuring, round %zu of %s%u", contest.ratios.count + 1,
                      plan->rounds ? "" : "at most ", most_rounds(plan));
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
