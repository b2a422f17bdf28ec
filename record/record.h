// The record of a run. Every report is drawn from this and nothing else.
#pragma once
#include "record/convention.h"
#include "record/environment.h"
#include "record/outcome.h"

// What it takes to resume a row, or to merge it with other shards'.
struct progress {
    uint64_t fingerprint;       // of its compiled code, contract and cases; 0 if it was never loaded
    uint64_t judged, confirmed; // the steps before these are done; the second is the diagnosis's
    bool seen_failing;          // a wrong result was seen, perhaps in a step that is not done
    uint64_t whole_inputs;      // in all shards together
    bool whole_exhaustive;
    const char *files; // those that it opened as it ran; interned
};
static const uint64_t EVERY_STEP = UINT64_C(1) << 57;

// A count of 0 is a run that was not sharded.
struct shard {
    uint32_t index, count;
};
enum { MOST_SHARDS = 1 << 24 };

struct waived {
    const char *ticket;
    uint32_t causes; // a bit for each that it names, whether or not the subject fails so
};

// The inputs of a file that was verified. All zero where conform chose them.
struct given {
    uint64_t digest; // of them all, in any order
    GArray *inputs;  // the distinct ones' keys, rising; NULL if there are over MOST_LISTED
};

struct row {
    const char *subject, *code, *source;
    const char *preamble, *operand_types[MOST_OPERANDS], *result_type; // for a reproducer; a type may be NULL
    enum language language;
    struct check check;
    enum convention convention;
    bool exhaustive;
    struct outcome outcome;
    struct progress progress;
    GArray *failures; // see row_lists_failures
    struct given given;
    struct waived *waived; // one for each waiver in force, up to an empty one; may be NULL
};

// Strings belong to the suite or, in a record that was read from a file, to `owned`.
struct record {
    char *const *command;
    const char *suite, *depth;
    char *const *flags;
    uint64_t seed;
    int jobs;
    struct shard shard;
    bool unfinished; // it was stopped, or is still going
    struct device_info device;
    char screens[32];
    int64_t started; // seconds since 1970
    double seconds;
    size_t row_count;
    struct row *rows;
    bool built_in; // the suite is conform's own
    const char *version, *mpfr;
    const char *fill_range,
        *only_case; // what chose an array subject's cases, as text; NULL if it is not known
    const char *directory,
        *folder;        // where the run was started, and where it wrote its files; either may be NULL
    const char *cc;     // from --cc, or NULL
    const char *second; // where a comparison's second implementation ran, and how it was compiled; or NULL
    char *const *preambles;              // of a record that was read
    const struct format *const *formats; // those that were defined for it, up to a NULL
    GPtrArray *notices;                  // what the reader should know that belongs to no row; may be NULL
    GPtrArray *owned;                    // may be NULL
};

void record_clear(struct record *record);
typedef struct record Record;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Record, record_clear)

// A copy that lasts as long as the record. NULL gives NULL.
const char *record_keep(struct record *record, const char *text);

// Notes the formats that the innermost scope defines.
void record_take_formats(struct record *record);

// Takes the text.
void record_notice(struct record *record, char *text);

// What tells a row from the others of its record, and finds it in another. The caller frees it.
char *row_identity(const struct row *row);

uint64_t record_inputs(const struct record *record);
size_t record_count(const struct record *record, enum status status);

const char *row_cause_name(const struct row *row, enum cause cause);

// Whether it has failures, and row->failures has them all.
bool row_lists_failures(const struct row *row);
bool row_has_sketch(const struct row *row);

// The largest error as a share of what the contract allows. 0 where there is no such figure.
double row_bound_used(const struct row *row);

// How many distinct inputs failed. A sample can meet one input many times, and a whole-array subject meets
// each three times.
struct distinct {
    uint64_t count;
    enum { DISTINCT_UNKNOWN, DISTINCT_COUNTED, DISTINCT_ESTIMATED } kind;
};
struct distinct distinct_failures(const struct row *row);

// The worst of the rows' statuses. It is an error if nothing ran, except in a shard: the others may have all
// the work.
enum status record_status(const struct record *record);

// The status as a word, or "unfinished".
const char *record_verdict(const struct record *record);

// Whether the row has all of a walk that holds each factor of its space whole.
static inline bool row_is_factored(const struct row *row) {
    return row->outcome.factoring && outcome_inputs(&row->outcome) == row->progress.whole_inputs;
}

static inline const char *coverage_name(const struct row *row) {
    return row->exhaustive ? "exhaustive" : row_is_factored(row) ? "factored" : "sampled";
}
