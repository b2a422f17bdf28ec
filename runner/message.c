#include "runner/message.h"

// What a message points to follows it.
struct packet {
    struct message message;
    size_t files_size;
};

void message_blame(struct message *message, const GError *error) {
    if (!error)
        return;
    message->fault = error_fault(error);
    g_strlcpy(message->reply.outcome.message, error->message, sizeof message->reply.outcome.message);
}

void message_send(int pipe, const struct message *message) {
    const char *files = message->reply.files;
    struct packet packet = {*message, files ? strlen(files) : 0};
    child_send(pipe, &packet, sizeof packet);
    child_send_tail(pipe, files, packet.files_size);
}

enum receipt message_receive(const struct child *child, struct message *message, int wait_ms) {
    struct packet packet;
    enum receipt receipt = child_receive(child, &packet, sizeof packet, wait_ms);
    if (receipt != RECEIVED)
        return receipt;
    g_autofree char *files = g_malloc0(packet.files_size + 1);
    if (!child_receive_tail(child, files, packet.files_size))
        return CHILD_GONE;
    *message = packet.message;
    message->reply.files = *files ? g_intern_string(files) : NULL;
    return RECEIVED;
}
