#include "record/proc_events.h"

void proc_list_mappings(uint32_t pid, EventHandler *handler, void *context)
{
    CodeMappings mappings = {0};
    proc_read_code(pid, &mappings);
    VEC_EACH (mapping, &mappings)
        handler(context, &(Event){.kind = EVENT_MAP,
                                  .pid = pid,
                                  .tid = pid,
                                  .address = mapping->start,
                                  .size = mapping->end - mapping->start,
                                  .offset = mapping->offset,
                                  .name = *mapping->path ? mapping->path : "//anon"});
    code_mappings_deinit(&mappings);
}
