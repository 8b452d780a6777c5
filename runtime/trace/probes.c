// The uncommon cases of a probe: a file's or a thread's first event, and a full chunk.
#include "recorder.h"

// In link.S.
__attribute__((visibility("hidden"))) Link *hone_link(void);

Link *start_probes(void);
void run_probe(uint32_t what, uint64_t stack);

// NULL if there is no session.
Link *start_probes(void)
{
    Link *link = hone_link();
    if (link->session)
        return link;
    if (!attach_session(link))
        return NULL;
    // In any other program the preloaded library says this.
    if (hone_config.is_static_program)
        record_plain(link, RECORD_RESTART << RECORD_KIND_SHIFT, 1);
    return link;
}

static void enter_muted(Link *link, ThreadSlot *thread, uint32_t number, uint16_t mute)
{
    count_muted(link->session, thread, mute);
    ((uint16_t *)(link + 1))[number] = mute;
    // No other thread's id is sure to stay its own for as long as the process lives.
    if (thread && thread->counts && thread->tid == thread->pid) {
        link->main_counts = session_at(link->session, thread->counts);
        __atomic_store_n(&link->main_tid, thread->tid, __ATOMIC_RELEASE);
    }
}

void run_probe(uint32_t what, uint64_t stack)
{
    Link *link = start_probes();
    if (!link || session_detour(link->session) & DETOUR_OVER)
        return;
    Session *session = link->session;
    // Even in a pause, since a thread that has a slot finds out more quickly.
    ThreadSlot *thread = own_thread(link);
    if (session_detour(session) & DETOUR_PAUSED)
        return;
    uint32_t kind = what >> RECORD_KIND_SHIFT;
    uint16_t mute = session_mutes(session)[what % MAX_TRACED_FUNCTIONS];
    if (!mute || kind == RECORD_UNWOUND)
        record_plain(link, what, stack);
    else if (kind == RECORD_ENTER)
        enter_muted(link, thread, what % MAX_TRACED_FUNCTIONS, mute);
}
