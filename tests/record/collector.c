// What no test machine may have: branch records, kernel modules, and an idle CPU's interrupts. The
// kernel's records are made by hand, collected, written and read again.
#include "record/collector.h"
#include "property.h"
#include "recording/file.h"
#include "recording/open.h"

#include <stdio.h>
#include <unistd.h>

#define KERNEL 0xffffffff81000000U
#define MODULE 0xffffffffc0000000U

static const char kallsyms[] = "ffffffff81000000 T default_idle\n"
                               "ffffffff81000100 T common_interrupt\n"
                               "ffffffff81000200 D some_data\n"
                               "ffffffffc0000100 t nic_poll\t[nic]\n"
                               "ffffffffc0000000 t nic_interrupt\t[nic]\n";

// `words` follow the header.
static void take_sample(Collector *collector, uint64_t type, const uint64_t *words, size_t count)
{
    Buffer record = {0};
    buffer_uint(&record, PERF_RECORD_SAMPLE, 6);
    buffer_uint(&record, 8 + 8 * count, 2);
    buffer_bytes(&record, words, 8 * count);
    Event event;
    event_decode(&(struct perf_event_attr){.sample_type = EVENT_SAMPLE_TYPE | type},
                 cursor_over(record.items, record.count, 0), &event);
    assert_int_equal(event.kind, EVENT_SAMPLE);
    collector_take(collector, &event);
    VEC_FREE(&record);
}

static void begin(Collector *collector, Recording *recording)
{
    *recording = (Recording){0};
    recording_add_event(recording, "cycles", false);
    collector_init(collector, recording, true);
    char path[] = P_tmpdir "/hone-kallsyms-XXXXXX";
    int fd = mkstemp(path);
    assert_int_equal(write(fd, kallsyms, strlen(kallsyms)), strlen(kallsyms));
    kernel_symbols_read(&collector->kernel, path);
    close(fd);
    unlink(path);
}

static void write_and_read(Collector *collector, Recording *recording)
{
    RecordingWriter writer = {0};
    recording_writer_add(&writer, recording, true);
    collector_deinit(collector);
    recording_deinit(recording);
    assert_null(
        recording_parse("x", cursor_over(writer.out.items, writer.out.count, 0), recording));
    recording_writer_deinit(&writer);
}

static void expect_frame(const Recording *recording, uint32_t stack, const char *module_name,
                         const char *name)
{
    const StackFrame *frame = &recording->frames.items[recording->stacks.items[stack].frame];
    const RecordedModule *module = &recording->modules.items[frame->module];
    assert_string_equal(module->path, module_name);
    assert_string_equal(recorded_symbol_at(module, frame_site(frame))->name, name);
}

static void interrupts_in_modules(void **state)
{
    (void)state;
    Collector collector;
    Recording recording;
    begin(&collector, &recording);
    const uint64_t asleep[] = {KERNEL + 8, 0, 1, 2, PERF_CONTEXT_KERNEL, KERNEL + 8};
    const uint64_t handling[] = {MODULE + 8,          0,          2,           3,
                                 PERF_CONTEXT_KERNEL, MODULE + 8, KERNEL + 512};
    take_sample(&collector, PERF_SAMPLE_CALLCHAIN, asleep, COUNT_OF(asleep));
    take_sample(&collector, PERF_SAMPLE_CALLCHAIN, handling, COUNT_OF(handling));
    write_and_read(&collector, &recording);
    assert_int_equal(recording.samples.count, 1);
    uint32_t leaf = recording.samples.items[0].stack;
    uint32_t caller = recording.stacks.items[leaf].caller;
    expect_frame(&recording, leaf, "[nic]", "nic_interrupt");
    expect_frame(&recording, caller, "[kernel]", "common_interrupt");
    assert_int_equal(recording.stacks.items[caller].caller, NONE);
    recording_deinit(&recording);
}

static void branch_records(void **state)
{
    (void)state;
    Collector collector;
    Recording recording;
    begin(&collector, &recording);
    Event map = {.kind = EVENT_MAP, .address = 0x7000, .size = 0x1000, .offset = 0x2000};
    map.name = "/no/such/file";
    collector_take(&collector, &map);
    const uint64_t none[] = {0x7010, 0, 1, 4000, 0};
    const uint64_t two[] = {0x7010, 0, 2, 5000, 2, 0x7020, 0x7008, 1, 0x7100, 0x7018, 2};
    take_sample(&collector, PERF_SAMPLE_PERIOD | PERF_SAMPLE_BRANCH_STACK, none, COUNT_OF(none));
    take_sample(&collector, PERF_SAMPLE_PERIOD | PERF_SAMPLE_BRANCH_STACK, two, COUNT_OF(two));
    write_and_read(&collector, &recording);
    assert_int_equal(recording.samples.items[1].weight, 5000);
    assert_int_equal(recording.branch_runs.count, 1);
    assert_int_equal(recording.branch_runs.items[0].sample, 1);
    assert_int_equal(recording.branch_runs.items[0].count, 2);
    const Branch *branches = recording.branches.items;
    assert_true(recording.modules.items[0].has_offsets);
    assert_int_equal(recording.frames.items[branches[0].from].address, 0x2020);
    assert_int_equal(recording.frames.items[branches[1].to].address, 0x2018);
    assert_true(branches[0].mispredicted && !branches[1].mispredicted);
    recording_deinit(&recording);
}

static void throttling_is_counted(void **state)
{
    (void)state;
    Collector collector;
    Recording recording;
    begin(&collector, &recording);
    const uint32_t types[] = {PERF_RECORD_THROTTLE, PERF_RECORD_UNTHROTTLE, PERF_RECORD_THROTTLE};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const uint64_t words[6] = {types[i] | (uint64_t)sizeof words << 48};
        Event event;
        event_decode(&(struct perf_event_attr){0}, cursor_over(words, sizeof words, 0), &event);
        collector_take(&collector, &event);
    }
    assert_int_equal(collector.throttles, 2);
    collector_deinit(&collector);
    recording_deinit(&recording);
}

// Against a model that holds each page.
static void mappings_replace_what_they_cover(void **state)
{
    (void)state;
    Random random = {1};
    Space space = {0};
    Mapping pages[64] = {0};
    for (uint32_t module = 1; module < 500; module++) {
        Event event = {.address = random_below(&random, 56), .size = 1 + random_below(&random, 8)};
        event.offset = random_below(&random, 1000);
        space_map(&space, &event, module);
        for (uint64_t i = 0; i < event.size; i++)
            pages[event.address + i] = (Mapping){.offset = event.offset + i, .module = module};
        for (uint64_t page = 0; page < COUNT_OF(pages); page++) {
            const Mapping *found = space_find(&space, page);
            assert_int_equal(found ? found->module : 0, pages[page].module);
            assert_int_equal(found ? found->offset + page - found->address : 0, pages[page].offset);
        }
    }
    VEC_FREE(&space.mappings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interrupts_in_modules),
        cmocka_unit_test(branch_records),
        cmocka_unit_test(throttling_is_counted),
        cmocka_unit_test(mappings_replace_what_they_cover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
