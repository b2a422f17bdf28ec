// The record of a run. Every report is drawn from this and nothing else.
#pragma once
#include "checks/array/identify.h"
#include "checks/error_map.h"
#include "checks/failures.h"
#include "record/convention.h"
#include "record/environment.h"

enum status { STATUS_ERROR, STATUS_FAIL, STATUS_WAIVED, STATUS_PASS, STATUS_SKIPPED, STATUS_COUNT };

extern const char *const status_names[STATUS_COUNT + 1];

// Operands and results are those of a whole call: both lanes of a packed one, and the f32 of a widened one.
struct witness {
    uint64_t index, line; // the line is of a file that was verified, or 0
    struct operands operands;
    uint64_t got, want;
    double error; // in ulps; 0 where there is no finite distance
    enum cause cause;
    int lane; // of a packed call, the one that this is about: 0 for the low lane; or a whole array's pass
    uint32_t length; // of a whole-array subject's long call, or 0
    bool within, worst;
    bool of_indices;

    // An array subject's has a case and no operands. Its index is a place in `out`, or in `indices`.
    struct array_case array_case;
    uint64_t step; // the number of the case that it was shrunk from
};

enum sameness { NOT_PROBED, SAME_BITS, OTHER_BITS };
extern const char *const sameness_names[];

struct diagnosis {
    bool sought;
    uint32_t model;         // a set of enum trait; 0 if none fits
    uint64_t matches, held; // the second is how many results it was held against
};

// Plain data, so that it can cross from the worker process.
struct outcome {
    enum status status;
    char message[4096]; // why a subject was skipped or waived, or what went wrong
    uint64_t exact, within[CAUSE_COUNT], failing[CAUSE_COUNT];
    double max_ulp, seconds;
    double bound_used; // as far as MPFR or an array's judge measured it: see row_bound_used
    double worst_rank; // the worst witness's error as its screen measured it, which is what chose it
    uint32_t audited;  // results that MPFR judged
    enum sameness across_runs, across_launches; // of an array subject's results
    struct diagnosis diagnosis;
    struct identity identity;

    // From the error map. The map is of the failing results or, if there are none, of those within-ulp.
    struct reach reaches[CAUSE_COUNT][REACHES];
    uint64_t digest, histogram[ERROR_BUCKETS], map[MAP_CELLS], worst_sizes[2 * BINADES];
    uint32_t cell_digests[MAP_CELLS];
    uint8_t sketch[SKETCH_SLOTS];

    int witness_count;
    struct witness witnesses[BIN_COUNT * WITNESSES_PER_BIN + 1]; // in enumeration order
};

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
    const char *preamble, *operand_type, *result_type; // for a reproducer; a type may be NULL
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
        *folder;            // where the run was started, and where it wrote its files; either may be NULL
    const char *cc;         // from --cc, or NULL
    char *const *preambles; // of a record that was read
    GPtrArray *notices;     // what the reader should know that belongs to no row; may be NULL
    GPtrArray *owned;       // may be NULL
};

void record_clear(struct record *record);
typedef struct record Record;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Record, record_clear)

// A copy that lasts as long as the record. NULL gives NULL.
const char *record_keep(struct record *record, const char *text);

// Takes the text.
void record_notice(struct record *record, char *text);

// What tells a row from the others of its record, and finds it in another. The caller frees it.
char *row_identity(const struct row *row);

// The parts are of one space and do not overlap. The diagnosis is left alone.
void outcome_add(struct outcome *total, const struct outcome *part);

// Drops a model that explains too little. `unexplained` counts failures that it was not held against.
void outcome_weigh_diagnosis(struct outcome *outcome, uint64_t unexplained);

void outcome_take_error_map(struct outcome *outcome, const struct error_map *error_map);

// The first failing witness of a cause, and the failing causes with the commonest first. The second returns
// how many.
const struct witness *first_witness(const struct outcome *outcome, enum cause cause);
int causes_by_count(const struct outcome *outcome, enum cause causes[CAUSE_COUNT]);

static inline bool has_run(const struct outcome *outcome) {
    return outcome->status != STATUS_ERROR && outcome->status != STATUS_SKIPPED;
}

uint64_t sum_of_causes(const uint64_t counts[CAUSE_COUNT]);
uint64_t failing_among(const struct outcome *outcome, uint32_t causes); // a bit for each
uint64_t outcome_inputs(const struct outcome *outcome);
uint64_t record_inputs(const struct record *record);
size_t record_count(const struct record *record, enum status status);

const char *row_cause_name(const struct row *row, enum cause cause);

// Whether it has failures, and row->failures has them all.
bool row_lists_failures(const struct row *row);
bool outcome_has_cell_digests(const struct outcome *outcome);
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

// How a witness holds an operand or a result.
struct shape {
    struct encoding lane;
    uint32_t lanes;
};

static inline uint64_t lane_of(struct shape shape, uint64_t bits, uint32_t lane) {
    return shape.lanes == 1
               ? bits
               : bits >> lane * lane_bits(shape.lane) & ((UINT64_C(1) << lane_bits(shape.lane)) - 1);
}

struct shape operand_shape(const struct check *check);
struct shape result_shape(const struct row *row, const struct witness *w);

// "0x3f80" at the full width; a flag is 0x0 or 0x1.
enum { BITS_TEXT_SIZE = 20 };
const char *bits_text(struct shape shape, uint64_t bits, char text[BITS_TEXT_SIZE]);

// A witness's bit patterns, under the names that files give them. An operand that the operation lacks is
// empty.
enum { WITNESS_FIELDS = 5 };
extern const char *const witness_field_names[WITNESS_FIELDS];
void witness_fields(const struct row *row, const struct witness *w,
                    char fields[WITNESS_FIELDS][BITS_TEXT_SIZE]);

static inline const char *coverage_name(const struct row *row) {
    return row->exhaustive ? "exhaustive" : "sampled";
}
