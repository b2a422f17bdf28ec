// The process that compiles subjects, and runs them or has them run.
#pragma once
#include "schedule/workers/assignment.h"
#include "schedule/workers/message.h"

void worker_run(void *assignment, int pipe);

// Sends MESSAGE_READY with the device that `name` stands for, or MESSAGE_FATAL.
void worker_find_device(void *name, int pipe);

// Sends MESSAGE_READY with each OpenCL device, and then MESSAGE_REPLY or MESSAGE_FATAL.
void worker_list_opencl(void *unused, int pipe);
