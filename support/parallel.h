#pragma once
#include <stdint.h>

// Calls task(context, thread, item) for every item below `count`, on up to `threads` threads numbered from 0.
// Each thread meets its items in rising order.
typedef void parallel_task(void *context, int thread, uint64_t item);
void parallel_for(int threads, uint64_t count, parallel_task *task, void *context);

// The cores that this process may use.
int available_cores(void);
