// A forked process that exchanges fixed-size messages with its parent. The parent must have started no
// threads and no GPU driver, so everything that touches a device happens in a child.
#pragma once
#include "support/error.h"
#include <sys/types.h>

struct child {
    pid_t pid;
    int pipe;
};

// `work` runs in the child, whose standard output goes to standard error: a subject that prints is no result.
bool child_start(struct child *child, void (*work)(void *context, int pipe), void *context, GError **error);

// From either side.
void child_send(int pipe, const void *message, size_t size);

// In the child. False once the parent has gone.
bool child_await(int pipe, void *message, size_t size);

enum receipt { RECEIVED, NOTHING_YET, CHILD_GONE };
enum receipt child_receive(const struct child *child, void *message, size_t size, int wait_ms);

// Ends the child if need be, and says how it ended, such as "crashed (Segmentation fault)". The caller frees
// that.
char *child_finish(struct child *child);
