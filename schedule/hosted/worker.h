// The worker process of a suite in Python. It takes the place of worker_run.
#pragma once

void hosted_worker_run(void *assignment, int pipe);
