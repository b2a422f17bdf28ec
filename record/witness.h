// How a witness is shown. Records and reports draw it from here, and do not ask what kind of check it is
// from.
#pragma once
#include "checks/family.h"
#include "record/record.h"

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

struct shape operand_shape(const struct check *check, uint32_t i);
struct shape result_shape(const struct row *row, const struct witness *w);

// "0x3f80" at the full width; a flag is 0x0 or 0x1.
enum { BITS_TEXT_SIZE = 20 };
const char *bits_text(struct shape shape, uint64_t bits, char text[BITS_TEXT_SIZE]);

// A witness's bit patterns, under the names that files give them. An operand that the operation lacks is
// empty.
enum { WITNESS_FIELDS = MOST_VALUES + 2 };
extern const char *const witness_field_names[WITNESS_FIELDS];
void witness_fields(const struct row *row, const struct witness *w,
                    char fields[WITNESS_FIELDS][BITS_TEXT_SIZE]);

struct shown_value {
    const char *name; // "a", "got"
    struct shape shape;
    uint64_t bits;
};

// It has either operands, or a case and a place in an array.
typedef struct witness_view {
    uint32_t operand_count;
    struct shown_value operands[MOST_VALUES], got, want;
    bool has_got, has_want; // a changed input has neither to speak of, and a stray write has no right value
    char *array_case;       // as --case takes it, or NULL
    const char *array;      // a result's name, or NULL
    char *place;            // "out[3]", or NULL
} WitnessView;

struct witness_view witness_view(const struct row *row, const struct witness *w);
void witness_view_clear(struct witness_view *view);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WitnessView, witness_view_clear)

// How many operands a witness of this check has.
uint32_t witness_operand_count(const struct check *check);
