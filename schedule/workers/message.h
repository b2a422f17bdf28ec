// What a worker tells its supervisor, and a subject's process its worker.
#pragma once
#include "schedule/work_item.h"
#include "schedule/workers/child.h"

enum message_kind {
    MESSAGE_READY,    // the device is open; or the subject is loaded, and `files` are its libraries' paths
    MESSAGE_COMPILED, // it takes work items from here on, and whatever happens is their subjects' doing
    MESSAGE_REPLY,
    MESSAGE_FATAL, // the run cannot go on; the outcome's message says why
};

struct message {
    enum message_kind kind;
    enum fault fault;
    bool leaving; // the process's state may be damaged, so another should take the rest
    struct device_info device;
    char screens[32];
    struct reply reply;
};

// Puts the error, if there is one, in the message.
void message_blame(struct message *message, const GError *error);

// Whoever fills or receives a message clears it.
void message_clear(struct message *message);

void message_send(int pipe, const struct message *message);
enum receipt message_receive(const struct child *child, struct message *message, int wait_ms);
