// A forked process that exchanges messages with its parent, and dies with it. The parent must have no other
// threads and no GPU driver, so everything that touches a device happens in a child.
#pragma once
#include "support/error.h"
#include <sys/types.h>

struct child {
    pid_t pid;
    int pipe;
    bool kept; // `pid` is then its keeper: schedule/workers/keeper.h
};

// `work` runs in the child, whose standard output goes to standard error: a subject that prints is no result.
// It has none of the parent's other descriptors, and so none of its locks.
typedef void child_work(void *context, int pipe);
bool child_start(struct child *child, bool kept, child_work *work, void *context, GError **error);

// From either side.
void child_send(int pipe, const void *message, size_t size);

// In the child. False once the parent has gone.
bool child_await(int pipe, void *message, size_t size);

enum receipt { RECEIVED, NOTHING_YET, CHILD_GONE };
enum receipt child_receive(const struct child *child, void *message, size_t size, int wait_ms);

// For what follows a message and has any length. Receiving fails if the child goes first.
void child_send_tail(int pipe, const void *tail, size_t size);
bool child_receive_tail(const struct child *child, void *tail, size_t size);

// Ends the child if need be, and says how it ended, such as "crashed (Segmentation fault)". The caller frees
// that.
char *child_finish(struct child *child);
