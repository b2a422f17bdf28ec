// Decides what is to be done next, and enters what comes back in the record. At every moment the record holds
// all that a later run needs to go on from it.
#pragma once
#include "runner/order.h"

// The record has its rows from the plan, or from an earlier run of it.
struct ledger *ledger_new(const struct plan *plan, struct record *record);
void ledger_free(struct ledger *ledger);

// False if there is nothing to do until a reply comes.
bool ledger_next(struct ledger *ledger, struct order *order);

// Replies may come in any order.
void ledger_enter(struct ledger *ledger, const struct order *order, const struct reply *reply);

// Every subject that is not finished gets status error, and this message.
void ledger_abandon(struct ledger *ledger, const char *message);

struct balance {
    uint64_t done, total;    // results, in this process
    size_t unloaded, open;   // subjects
    double expected_seconds; // for one worker, with --full; whole once none is unloaded
};
struct balance ledger_balance(const struct ledger *ledger);
