// A part of a subject's failures: those under some of its causes. Each part is a member of one group.
#pragma once
#include "record/record.h"

struct failure_part {
    const struct row *row;
    uint32_t causes; // a bit for each
    bool listed;     // the row's failing results are known one by one, and a stored record has them too
};

uint32_t failing_causes(const struct row *row);

static inline bool part_is_whole(struct failure_part part) {
    return part.causes == failing_causes(part.row);
}

bool part_is_waived(struct failure_part part);

// The caller frees each text. They are for comparing, and not for reading.

// What was checked: equal for two parts whose subjects should have given the same results.
char *part_terms(struct failure_part part);

// Equal for two parts that the record shows to fail on the same inputs with the same results. Where those are
// listed, it does not matter how many lanes there are, or how often an input was met.
char *part_evidence(struct failure_part part);

// What a group's waiver holds on to. It changes with the subject's name, its contract, and any result that is
// not exact. It is empty if nothing failed, or the run kept no digest of its results. A waiver lists each
// member as its row's seal, followed by the bits of its causes.
enum { SEAL_DIGITS = 13, MEMBER_DIGITS = SEAL_DIGITS + (CAUSE_COUNT + 3) / 4 };
char *row_seal(const struct row *row);

// The first digits of a text's SHA-256.
char *short_hash(const char *text, int digits);

// A row that has these failures and no others, for what shows or reproduces one fault. It borrows from the
// part's row, and the caller frees it with g_free.
struct row *part_as_row(struct failure_part part);
