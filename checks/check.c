#include "checks/check.h"
#include "checks/screen/choice.h"
#include "checks/screen/table_class.h"
#include "enumerators/intervals.h"
#include <math.h>

const char *const answer_names[] = {"flag", "number", "mask", NULL};

struct encoding check_result(const struct check *check) {
    if (check->op->kind == OPERATION_INFINITY_SIGN)
        return (struct encoding){KIND_SIGNED, 32, 0};
    if (!operation_is_predicate(check->op) || check->answer == ANSWER_NUMBER)
        return check->format->encoding;
    return (struct encoding){KIND_UNSIGNED, check->answer == ANSWER_MASK ? 16 : 1, 0};
}

static struct argument result_argument(const struct check *check, struct parameter parameter) {
    if (parameter.holds_indices)
        return (struct argument){parameter, index_format(&check->array),
                                 index_format(&check->array)->encoding, 1};
    bool is_flag = operation_is_predicate(check->op) && check->answer != ANSWER_NUMBER;
    const struct format *format =
        check->op->kind == OPERATION_INFINITY_SIGN ? format_find("i32") : check->format;
    return (struct argument){parameter, is_flag ? NULL : format, check_result(check), check_lanes(check)};
}

const struct format *word_format(const struct check *check) {
    struct random_terms r = check->contract.random;
    uint64_t bits = r.word_bits ? r.word_bits : MAX(r.random_bits + r.word_shift, 16);
    return format_find(bits <= 8 ? "u8" : bits <= 16 ? "u16" : "u32");
}

struct signature usual_signature(const struct check *check) {
    const struct prototype *p =
        check->op->prototype ? check->op->prototype : prototype_of_arity(check_arity(check));
    struct signature s = {p->operand_count, p->result_count};
    for (uint32_t i = 0; i < s.operand_count; i++)
        s.operands[i] = (struct argument){p->operands[i], operand_format(check, i),
                                          operand_encoding(check, i), check->packed ? 2 : 1};
    for (uint32_t i = 0; i < s.result_count; i++)
        s.results[i] = result_argument(check, p->results[i]);
    for (; s.scalar_count < MOST_SCALARS && p->scalars[s.scalar_count].name; s.scalar_count++)
        s.scalars[s.scalar_count] = p->scalars[s.scalar_count];
    s.arguments = p->arguments;
    s.reads_out = check->array.adds;
    return s;
}

uint16_t check_true_bits(const struct check *check) {
    struct encoding e = check_result(check);
    return (uint16_t)(e.kind == KIND_FLOAT ? one_code(e) : all_bits(e));
}

bool check_rounds(const struct check *check) {
    return check_result(check).kind == KIND_FLOAT && !operation_is_predicate(check->op) &&
           check->op->kind != OPERATION_BITCAST;
}

// A format with no sign has the boundaries of the same format with one.
static struct encoding encoding_of_boundaries(struct encoding e) {
    if (!has_sign_bit(e))
        return (struct encoding){KIND_FLOAT, e.width + 1, e.fraction_bits, .bias_offset = e.bias_offset};
    return e.padding ? (struct encoding){KIND_FLOAT, e.width - e.padding, e.fraction_bits - e.padding} : e;
}

struct domain check_domain(const struct check *check, uint64_t seed) {
    struct domain domain = {seed, operation_arity(check->op),
                            .result = encoding_of_boundaries(check->format->encoding),
                            .packed = check_lanes(check) == 2};
    for (uint32_t i = 0; i < MOST_VALUES; i++) {
        struct encoding e = domain.operands[i] = operand_encoding(check, i < domain.arity ? i : 0);
        g_autofree char *interval = interval_text(check->domain, i);
        struct codes all = every_code(e),
                     codes = domain.codes[i] = interval ? codes_within(interval, e) : all;
        domain.limited |= (uint32_t)(memcmp(&codes, &all, sizeof all) != 0) << i;
    }
    return domain;
}

struct domain call_domain(const struct check *check, uint64_t seed) {
    struct domain domain = check_domain(check, seed);
    uint64_t bits = check->contract.random.random_bits;
    if (bits) {
        domain.operands[domain.arity] = word_format(check)->encoding;
        domain.codes[domain.arity++] = (struct codes){.clear.count = UINT64_C(1) << bits};
    }
    return domain;
}

// Vendors do not say whether a result is tiny before or after rounding, so one that must be flushed may be
// either.
struct allowance check_allowance(const struct check *check) {
    struct contract c = check->contract;
    return (struct allowance){
        .outright = SEEN_EXCUSE | bits_if(c.flush_inputs, CAUSE_BIT(INPUT_FLUSHED)) |
                    bits_if(c.any_zero, CAUSE_BIT(ZERO_SIGN)),
        .unless_vetoed = SEEN_IN_BOUND | bits_if(c.faithful, CAUSE_BIT(TIE) | CAUSE_BIT(NEIGHBOUR)) |
                         bits_if(c.flush_results || c.must_flush_results, CAUSE_BIT(RESULT_FLUSHED)),
        .vetoes = SEEN_UNFLUSHED | bits_if(!c.any_zero, SEEN_WRONG_ZERO) |
                  bits_if(c.must_keep_subnormals, CAUSE_BIT(RESULT_FLUSHED)),
    };
}

// Where only input flushing is permitted, the second flush must not ride in on it.
bool check_flushes_twice(const struct check *check) {
    return check_rounds(check) && (check->contract.flush_results || !check->contract.flush_inputs);
}

bool check_operands_agree(const struct check *check) {
    for (uint32_t i = 1; i < operation_prototype(check->op)->operand_count; i++)
        if (operand_format(check, i) != operand_format(check, 0))
            return false;
    return true;
}

char *operand_formats_text(const struct check *check) {
    GString *text = g_string_new(operand_format(check, 0)->name);
    for (uint32_t i = 1; i < operation_prototype(check->op)->operand_count && !check_operands_agree(check);
         i++)
        g_string_append_printf(text, ",%s", operand_format(check, i)->name);
    return g_string_free(text, false);
}

bool bounds_are_plain(const struct check *check) {
    const struct contract *c = &check->contract;
    return !(c->steps > 0 || c->abs_error > 0 || c->rel_error > 0 || contract_has_formulas(c) ||
             c->reaches_limits || c->lower_ulp || c->flush_in_bound || c->special_cases || c->overflow);
}

bool check_is_tabled(const struct check *check) {
    struct encoding to = check->format->encoding;
    return !check_is_stochastic(check) && check->op->kind == OPERATION_CONVERT && to.kind == KIND_FLOAT &&
           to.width - to.padding < 32 && !is_bf16_or_f16(to) && table_shift(to) >= LEAST_TABLE_SHIFT &&
           operand_format(check, 0) == format_find("f32");
}

enum vector_screen check_screen(const struct check *check) {
    return check_operands_agree(check) && bounds_are_plain(check) && !check_is_stochastic(check)
               ? choose_screen(check->op, operand_format(check, 0), check->format)
               : SCREEN_NONE;
}

// A screen's error is rounded to odd, so it lies on the same side of every even number of units as the true
// error does. Only an error between the two even numbers around the bound is in doubt, and none is if the
// bound is such a number. From 2^24 units the screen's subtraction rounds too, and a margin takes over.
static void set_bound(struct rules *r, double ulp) {
    double units = ldexp(ulp, (int)spare_bits(r->format));
    double within = 2 * floor(units / 2), failing = within == units ? within + 1 : within + 2;
    if (units >= 0x1p23) {
        within = units * (1 - 0x1p-20);
        failing = units * (1 + 0x1p-20);
    }
    r->error_within = f32_bits((float)within);
    r->error_failing = ulp > 0 ? f32_bits((float)failing) : 1;
}

static struct clamp clamp_for(struct encoding e, struct contract c) {
    return (struct clamp){
        .active = c.unit_range || c.relu || c.saturate || c.must_flush_results,
        .least = (int16_t)(c.must_flush_results ? min_normal_code(e) : 0),
        .greatest = (int16_t)(c.unit_range ? one_code(e) : infinity_code(e) - c.saturate),
        .zeroing_bit = bits_if(c.unit_range || c.relu, (uint16_t)sign_bit(e)),
        .for_nan = bits_if(!c.unit_range, (uint16_t)nan_code(e)),
    };
}

struct rules check_rules(const struct check *check) {
    struct rules r = {
        .screen = check_screen(check),
        .format = check->format->encoding,
        .operand = operand_encoding(check, 0),
        .allowance = check_allowance(check),
        .true_for = check->op->true_for,
        .true_bits = check_true_bits(check),
        .keeps_nan = check->op->keeps_nan,
        .flushed_operands = check->contract.must_flush_inputs,
        .fixed_nan = check->contract.fixed_nan,
        .via_f32 = check->contract.via_f32 && check->op->kind != OPERATION_COMPARE,
        .loose_order = check->op->kind == OPERATION_EXTREME && !check->contract.strict_order,
        .flush_twice = check_flushes_twice(check),
    };
    if (r.screen == SCREEN_NONE)
        return r;
    set_bound(&r, check->contract.ulp);
    r.clamp = clamp_for(check->format->encoding, check->contract);
    return with_rounding(r, check->contract.round);
}

double error_of_key(struct encoding format, uint32_t key) {
    int exponent = (int)(key >> 23) - 150 - (int)spare_bits(format);
    return key ? ldexp((key & 0x7fffff) | 0x800000, exponent) : 0;
}
