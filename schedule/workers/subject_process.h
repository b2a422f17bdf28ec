// A CPU's subject is loaded and run in a process of its own, forked from a worker that has loaded nothing. So
// it meets the same libraries, variables, modes, handlers and folder alone as in any suite.
#pragma once
#include "schedule/workers/file_watch.h"
#include "schedule/workers/run_item.h"

// All zero while there is none.
struct subject_process {
    struct child child;
    size_t subject;
    uint64_t libraries; // a digest
    struct file_watch *watch;
};

// Replaces the process if the order is for another subject.
void subject_process_run_item(struct subject_process *process, struct worker *worker,
                              const struct work_item *item, struct message *message);

// Also ends whatever it started.
void subject_process_end(struct subject_process *process);
