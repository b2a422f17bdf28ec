#include "schedule/workers/message.h"

// What a message points to follows it.
struct packet {
    struct message message;
    size_t files_size;
    guint failure_count;
};

void message_blame(struct message *message, const GError *error) {
    if (!error)
        return;
    message->fault = error_fault(error);
    g_strlcpy(message->reply.outcome.message, error->message, sizeof message->reply.outcome.message);
}

void message_clear(struct message *message) {
    g_clear_pointer(&message->reply.failures, g_array_unref);
}

void message_send(int pipe, const struct message *message) {
    const char *files = message->reply.files;
    const GArray *failures = message->reply.failures;
    struct packet packet = {*message, files ? strlen(files) : 0, failures ? failures->len : 0};
    child_send(pipe, &packet, sizeof packet);
    child_send_tail(pipe, files, packet.files_size);
    if (failures)
        child_send_tail(pipe, failures->data, failures->len * sizeof(struct failure));
}

enum receipt message_receive(const struct child *child, struct message *message, int wait_ms) {
    struct packet packet;
    enum receipt receipt = child_receive(child, &packet, sizeof packet, wait_ms);
    if (receipt != RECEIVED)
        return receipt;
    g_autofree char *files = g_malloc0(packet.files_size + 1);
    guint count = MIN(packet.failure_count, MOST_LISTED);
    g_autoptr(GArray) failures = g_array_set_size(g_array_new(false, false, sizeof(struct failure)), count);
    if (!child_receive_tail(child, files, packet.files_size) ||
        !child_receive_tail(child, failures->data, count * sizeof(struct failure)))
        return CHILD_GONE;
    *message = packet.message;
    message->reply.failures = count ? g_steal_pointer(&failures) : NULL;
    message->reply.files = *files ? g_intern_string(files) : NULL;
    return RECEIVED;
}
