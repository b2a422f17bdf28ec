#include "streams/values.h"
#include "checks/oracle.h"
#include <math.h>

enum { LONGEST_NUMBER = 1100, FLAG_BITS = 5 }; // binary64's least number, written in full, fits

struct values values_for(const struct check *check, enum notation notation) {
    struct values v = {check, notation, .may_be_decimal = true, .may_be_binary = true};
    for (uint32_t i = 0; i < MOST_VALUES; i++)
        v.encodings[i] = operand_encoding(check, i);
    v.encodings[COLUMN_RESULT] = check_result(check);
    v.encodings[COLUMN_FLAGS] = (struct encoding){KIND_UNSIGNED, FLAG_BITS};
    return v;
}

static size_t hex_digits(struct encoding e) {
    return (e.width + 3) / 4;
}

bool cell_has_prefix(struct cell cell) {
    return span_starts(cell.text, "0x") || span_starts(cell.text, "0X");
}

bool prefix_may_be_digits(const struct values *v, struct cell cell, int column) {
    return values_are_hex(v) && cell_has_prefix(cell) &&
           span_length(cell.text) == hex_digits(v->encodings[column]);
}

// As in Verilog, a _ after the first digit means nothing.
static struct value of_digits(struct span text, uint64_t base, uint64_t most) {
    bool unknown = false, wide = false;
    uint64_t bits = 0;
    if (base != 10 && span_length(text) > 2 && *text.start == '0' &&
        g_ascii_tolower(text.start[1]) == (base == 2 ? 'b' : 'x'))
        text.start += 2;
    if (!span_length(text) || *text.start == '_')
        return (struct value){VALUE_MALFORMED};
    for (const char *c = text.start; c < text.end; c++) {
        uint64_t digit = (uint64_t)g_ascii_xdigit_value(*c);
        if (g_ascii_tolower(*c) == 'x' || g_ascii_tolower(*c) == 'z')
            unknown = true;
        else if (digit < base)
            wide |= __builtin_mul_overflow(bits, base, &bits) || __builtin_add_overflow(bits, digit, &bits);
        else if (*c != '_')
            return (struct value){VALUE_MALFORMED};
    }
    return unknown               ? (struct value){VALUE_UNKNOWN}
           : wide || bits > most ? (struct value){VALUE_TOO_WIDE}
                                 : (struct value){VALUE_READ, bits};
}

static bool is_same_real(struct real x, struct real y) {
    return x.class == y.class &&
           (x.class == REAL_ZERO ||
            (x.negative == y.negative && x.significand == y.significand && x.exponent == y.exponent));
}

static struct value of_nan(const struct values *v, bool negative, int column) {
    struct encoding e = v->encodings[column];
    const struct check *c = v->check;
    if (!is_nan(e, code_for_nan(e)))
        return (struct value){VALUE_INEXACT};
    if (c->op->kind == OPERATION_BITCAST ||
        (column == COLUMN_RESULT && (c->contract.fixed_nan || check_keeps_nan_bits(c))))
        return (struct value){VALUE_NAN_IS_VAGUE};
    return (struct value){VALUE_READ, code_for_nan(e) | (negative ? sign_bit(e) : 0)};
}

// An inexact float has the bits of the nearest one.
struct value value_of_number(const struct values *v, struct real x, int column) {
    struct encoding e = v->encodings[column];
    uint64_t bits = 0;
    if (x.class == REAL_NAN)
        return of_nan(v, x.negative, column);
    if (e.kind == KIND_FLOAT)
        bits = real_round(e, x, ROUND_EVEN);
    else if (x.class == REAL_FINITE && x.exponent >= 0 && x.exponent < 64)
        bits = x.significand >> (63 - x.exponent);
    if (e.kind != KIND_FLOAT)
        bits = (x.negative ? -bits : bits) & all_bits(e);
    return (struct value){is_same_real(real_decode(e, bits), x) ? VALUE_READ : VALUE_INEXACT, bits};
}

// Without an exponent, 0x3c00 would be a bit pattern.
static bool parse_number(struct cell cell, char text[LONGEST_NUMBER], struct real *x) {
    if (cell_is_empty(cell) || span_length(cell.text) >= LONGEST_NUMBER)
        return false;
    *(char *)mempcpy(text, cell.text.start, span_length(cell.text)) = '\0';
    bool hex = strpbrk(text, "xX");
    MPFR_DECL_INIT(value, 64);
    char *end = NULL;
    bool inexact = mpfr_strtofr(value, text, &end, hex ? 16 : 10, MPFR_RNDZ);
    if (*end || strchr(text, '@') || (hex && !strpbrk(text, "pP")))
        return false;
    *x = oracle_real(value);
    x->significand |= inexact;
    x->negative = *text == '-';
    x->exponent = CLAMP(x->exponent, INT16_MIN, INT16_MAX);
    return !inexact || x->class == REAL_FINITE;
}

// Whether decimal text is `nearest` as printf would give it, with digits enough to tell it from its
// neighbours. The last of those may be zeros that were left off.
static bool is_printed_from(const char *text, struct encoding e, double nearest) {
    int digits = 0, needed = (int)ceil((kept_fraction(e) + 1) * log10(2)) + 1;
    for (const char *c = text; *c && g_ascii_tolower(*c) != 'e'; c++)
        digits += g_ascii_isdigit(*c) && (digits || *c != '0');
    double given = g_ascii_strtod(text, NULL);
    double unit = pow(10, floor(log10(fabs(nearest))) + 1 - MAX(digits, needed));
    return !strpbrk(text, "xX") && fabs(given - nearest) <= 0.500001 * unit;
}

static struct value of_number(const struct values *v, struct cell cell, int column) {
    struct encoding e = v->encodings[column];
    char text[LONGEST_NUMBER];
    struct real x;
    if (e.width == 1 && (cell_is(cell, "true") || cell_is(cell, "false")))
        return (struct value){VALUE_READ, cell_is(cell, "true")};
    if (!parse_number(cell, text, &x))
        return (struct value){of_digits(cell.text, 10, 0).kind == VALUE_UNKNOWN && !cell_has_prefix(cell)
                                  ? VALUE_UNKNOWN
                                  : VALUE_MALFORMED};
    struct value value = value_of_number(v, x, column);
    struct real nearest = real_decode(e, value.bits);
    if (value.kind == VALUE_INEXACT && e.kind == KIND_FLOAT && x.class == REAL_FINITE &&
        nearest.class == REAL_FINITE && nearest.negative == x.negative && !is_beyond(e, x) &&
        (v->notation == NOTATION_ROUNDED || is_printed_from(text, e, real_value(nearest))))
        value.kind = VALUE_READ;
    return value;
}

struct value value_of_cell(const struct values *v, struct cell cell, int column) {
    uint64_t most = all_bits(v->encodings[column]);
    switch (v->notation) {
    case NOTATION_BINARY: return of_digits(cell.text, 2, most);
    case NOTATION_CODES: return of_digits(cell.text, 10, most);
    case NOTATION_DECIMAL:
    case NOTATION_ROUNDED: return of_number(v, cell, column);
    default:
        return cell.is_hex ? (struct value){cell.value > most ? VALUE_TOO_WIDE : VALUE_READ, cell.value}
                           : of_digits(cell.text, 16, most);
    }
}

bool cell_is_number(struct cell cell) {
    char text[LONGEST_NUMBER];
    return of_digits(cell.text, 16, UINT64_MAX).kind == VALUE_MALFORMED &&
           parse_number(cell, text, &(struct real){0});
}

static bool has_only(struct cell cell, char highest) {
    for (const char *c = cell.text.start; c < cell.text.end; c++)
        if (*c < '0' || *c > highest)
            return false;
    return true;
}

static const char *advice_for(const struct values *v, struct cell cell, int column) {
    if (v->notation != NOTATION_UNSTATED)
        return "";
    if (cell_is_number(cell))
        return "; if the file has numbers, give --values decimal";
    if (has_only(cell, '1') && span_length(cell.text) <= v->encodings[column].width)
        return "; if the file has binary digits, give --values binary";
    return has_only(cell, '9')
               ? "; if the file is in decimal, give --values decimal for numbers, or --values codes for bit patterns"
               : "";
}

char *value_problem(const struct values *v, struct cell cell, int column, enum value_kind kind) {
    static const char *const expected[] = {"a bit pattern in hex",     "a bit pattern in hex",
                                           "a bit pattern in binary",  "a bit pattern in decimal",
                                           "a decimal or a hex float", "a decimal or a hex float"};
    const char *what = (const char *[]){"a", "b", "c", "the result", "the column of flags"}[column];
    if (cell_is_empty(cell))
        return g_strdup_printf("%s is missing", what);
    g_autofree char *start =
        g_strdup_printf("%s, '%.*s',", what, (int)MIN(span_length(cell.text), 40), cell.text.start);
    if (column == COLUMN_FLAGS)
        return g_strconcat(start, " is not TestFloat's five bits; --ignore-flags passes over it", NULL);
    switch (kind) {
    case VALUE_UNKNOWN:
        return g_strconcat(start, " has x or z digits, so this case has no input to judge", NULL);
    case VALUE_TOO_WIDE:
        return g_strconcat(start, " has more bits than its format", advice_for(v, cell, column), NULL);
    case VALUE_INEXACT:
        return g_strconcat(start, " is no number of its format",
                           v->notation == NOTATION_DECIMAL && v->encodings[column].kind == KIND_FLOAT
                               ? "; if it is one that was printed with few digits, give --values rounded"
                               : "",
                           NULL);
    case VALUE_NAN_IS_VAGUE:
        return g_strconcat(start, " does not give the NaN's bits, which this check judges; save bit patterns",
                           check_keeps_nan_bits(v->check) ? ", or give --contract any_nan_bits" : "", NULL);
    default: return g_strconcat(start, " is not ", expected[v->notation], advice_for(v, cell, column), NULL);
    }
}

void values_note(struct values *v, struct cell cell, int column) {
    struct encoding e = v->encodings[column];
    size_t length = span_length(cell.text);
    v->may_be_decimal &= has_only(cell, '9') && (length == 1 || *cell.text.start != '0');
    v->may_be_binary &= has_only(cell, '1') && length == e.width;
    v->has_short |= length < hex_digits(e);
    v->has_long |= length > hex_digits(e);
}

bool values_check_notation(const struct values *v, const char *name, GError **error) {
    bool decimal = v->may_be_decimal && v->has_short;
    return v->notation || !(decimal || (v->may_be_binary && v->has_long)) ||
           fail(error, FAULT_INPUT, "%s: no value in it shows whether it is in hex or in %s", name,
                decimal
                    ? "decimal; give --values hex, --values decimal for numbers, or --values codes for bit "
                      "patterns in decimal"
                    : "binary digits; give --values hex or --values binary");
}
