// The process that compiles subjects, and runs them or has them run.
#pragma once
#include "schedule/workers/assignment.h"
#include "schedule/workers/message.h"

void worker_run(void *assignment, int pipe);

// Sends NEWS_READY with the device that `name` stands for, or NEWS_FATAL.
void worker_find_device(void *name, int pipe);
