// Shared memory through which a comparison asks another process for the second implementation's results.
// Either end may be killed at any time: a new request takes the place of one that has no answer yet.
#pragma once
#include "schedule/work_item.h"
#include "sweep/source.h"
#include <semaphore.h>

struct exchange {
    sem_t asked, answered;
    atomic_uint_fast64_t request, answer; // their numbers

    // The request. With no count, the subject is only loaded.
    size_t subject;
    bool afresh; // in a new process, where its first call is still to come
    uint64_t start, count;
    struct conform_view view;
    uint64_t listed_count; // if not 0, the inputs are `listed`, and not those of the subject's space
    struct operands listed[MOST_ASKED_AHEAD];

    // The answer.
    enum status status;
    bool fatal;
    enum fault fault;
    char message[sizeof((struct outcome *)0)->message];
    uint64_t code_digest;
    char files[1 << 16]; // all that the subject has opened: record/readings.h
    uint64_t results[MOST_ASKED_AHEAD];
};

struct exchange *exchange_new(GError **error);
void exchange_free(struct exchange *exchange);

// Has the other end load a subject. False if it cannot, and the answer then says why.
bool exchange_load(struct exchange *exchange, size_t subject, bool afresh);

// Adds what identifies the second implementation to the subject's own reply.
void exchange_identify(const struct exchange *exchange, struct reply *reply);

// The results of the subject that was loaded last.
struct source *exchange_source_new(struct exchange *exchange);

// At the other end: puts the results of the sweep's source in the exchange.
bool exchange_serve(struct exchange *exchange, struct sweep sweep, struct space space, GError **error);
