// The table of a contract's terms. The command line, the library, suites, records and fingerprints all walk
// it, so a new term is a member of struct check and one row in terms.c.
#pragma once
#include "checks/names.h"
#include "support/fields.h"

enum term_role {
    TERM_PROMISE,  // says which results are right
    TERM_CALL,     // says which calls the subject can take; reports leave it out
    TERM_IDENTITY, // tells subjects apart: a suite may list several values, and a record has it in the row
};

struct contract_term {
    struct field field; // its offset is in struct check
    size_t size;
    uint32_t kinds; // a bit for each enum operation_kind that it goes with
    enum {
        STORED_TEXT,
        STORED_NUMBER,
        STORED_BOOLEAN
    } stored; // its JSON type; a number is a double, or a formula's text
    enum term_role role;
    bool may_be_absent; // from a record, since release 0.1.0 did not write it
    uint32_t rows;      // of the row operations, a bit for each that it goes with; 0 is all
};

// In the order of records and reports. It ends with a null name.
extern const struct contract_term contract_terms[];

static inline bool term_goes_with(const struct contract_term *term, const struct operation *op) {
    return term->kinds >> op->kind & 1 && (!op->row || !term->rows || term->rows >> op->row & 1);
}

// The operations that it goes with: "sum, dot". The caller frees it.
char *term_operations_text(const struct contract_term *term);

// Puts each term that does not go with the check's operation back to its default.
void check_clear_unused_terms(struct check *check);

// The promises as one line: "round rz; ulp 1; flush_inputs". A formula and its parameters come first. The
// caller frees it.
char *contract_text(const struct check *check);

// Such a line as names and values in turn. A flag's value may be empty.
GStrv split_terms(const char *text);

// Refuses a name that has two values among the words that split_terms gave.
bool terms_agree(char *const *words, GError **error);

bool check_set_term(struct check *check, const char *name, const char *value, GError **error);
bool check_set_terms(struct check *check, const char *text, GError **error);
