// What the three matrix families have in common. Each encloses the rows of `out` in turn, and a row counts as
// one result.
#pragma once
#include "checks/bounds/arithmetic.h"
#include "checks/bounds/enclosure.h"
#include "checks/bounds/faults.h"
#include "checks/family.h"
#include "enumerators/matrix/shapes.h"

struct matrix_judge {
    const struct answered_case *answered;
    const struct array_loops *loops;
    struct arithmetic arithmetic;
    struct enclosures enclosures; // of the row at hand
    uint64_t width;               // of a row
    uint64_t audit_period;        // MPFR audits one result in so many rows

    struct array_tally *tally;
    FILE *explanation; // in place of a tally, one place is explained here
    uint64_t place;
};

// Encloses each row that is wanted, and passes it to matrix_judge_row.
typedef bool row_walk(struct matrix_judge *judge, GError **error);

bool matrix_judge_case(row_walk *walk, const struct answered_case *answered, struct array_tally *tally,
                       GError **error);
void matrix_explain(row_walk *walk, FILE *out, const struct answered_case *answered, uint64_t place);

static inline bool matrix_judge_wants(const struct matrix_judge *judge, uint64_t row) {
    return !judge->explanation || row == judge->place / judge->width;
}

bool matrix_judge_row(struct matrix_judge *judge, uint64_t row, true_value *truth, void *context,
                      GError **error);

// In a diagnosis, whether the judge imitates the fault with this place in its family's table.
static inline bool imitates(const struct matrix_judge *judge, int fault) {
    return judge->answered->faults >> fault & 1;
}

// A family's table of faults begins with these: a loop that leaves out its last step, or its tail.
enum { TAIL_FAULTS = 7 };
#define TAIL(what, width)                                                                                    \
    { "tail_" #width, "a dropped tail, which takes only whole groups of " #width " " what }
#define DROPPED(what)                                                                                        \
    {"drops_last", "a loop that drops the last of the " what}, TAIL(what, 2), TAIL(what, 4), TAIL(what, 8),  \
        TAIL(what, 16), TAIL(what, 32), TAIL(what, 64)

// How many of a loop's steps a kernel with the imitated faults takes.
uint64_t steps_taken(const struct matrix_judge *judge, uint64_t steps);

// In validate.c. `sizes` names the further sizes that the operation has.
bool matrix_validate(const struct check *check, const char *own_problem, const char *sizes, GError **error);
void matrix_describe(const struct check *check, struct array_domain *domain);
bool matrix_has_one_answer(const struct check *check, int cause);
struct isolated matrix_isolate(const struct array_domain *domain, struct array_case array_case,
                               struct finding finding);

// Adds the operand `bias`, if the check has one.
void add_bias_operand(const struct check *check, struct signature *signature, enum extent extent);

// "(x, y, " and then `sizes`, as a signature's arguments.
const char *arguments_of_operands(const struct signature *signature, const char *sizes);

#define MATRIX_FAMILY                                                                                        \
    .counts = "rows", .causes = {BOUND_CAUSES}, .has_proven_bound = true, .describe = matrix_describe,       \
    .has_one_answer = matrix_has_one_answer, .isolate = matrix_isolate
