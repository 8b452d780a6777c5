#include "recording/tasks.h"

Task *task_at(Tasks *tasks, uint32_t tid)
{
    uint32_t index =
        VEC_INTERN(&tasks->all, &tasks->by_tid, tid, {.process = NONE, .thread = NONE});
    return &tasks->all.items[index];
}

uint32_t task_thread(Tasks *tasks, Recording *recording, uint32_t pid, uint32_t tid)
{
    Task *leader = task_at(tasks, pid);
    if (leader->process == NONE)
        leader->process = recording_add_process(recording, pid, leader->name);
    uint32_t process = leader->process;
    Task *task = task_at(tasks, tid);
    if (task->thread == NONE || recording->threads.items[task->thread].process != process)
        task->thread = recording_thread(recording, process, tid, task->name);
    return task->thread;
}

void tasks_deinit(Tasks *tasks)
{
    VEC_EACH (task, &tasks->all)
        roots_deinit(&task->roots);
    VEC_FREE(&tasks->all);
    map_deinit(&tasks->by_tid);
}
