#include "record/groups/symptom.h"
#include "checks/fault_model.h"
#include "checks/stochastic/bias.h"
#include "formats/real.h"
#include "record/witness.h"
#include <math.h>

static const struct symptom NO_SYMPTOM = {NULL, NULL};
enum { SIDES = RELATION_LESS | RELATION_GREATER };

void symptom_clear(struct symptom *symptom) {
    g_clear_pointer(&symptom->key, g_free);
    g_clear_pointer(&symptom->title, g_free);
}

// An operation and its mirror image, such as < and >, are written alike and go wrong alike.
static char *operation_key(const struct operation *op) {
    if (op->kind == OPERATION_COMPARE)
        return g_strdup_printf("compare %u %d", op->true_for & ~SIDES,
                               __builtin_popcount(op->true_for & SIDES));
    if (op->kind == OPERATION_EXTREME)
        return g_strdup_printf("extreme %d %d", op->keeps_nan, op->may_signal);
    return g_strjoin("\n", op->name, op->formula ? op->text : NULL, op->params, NULL);
}

// What a symptom may join, beside lanes, mirror images and formats.
enum { ACROSS_OPERATIONS = 1, ACROSS_RESULT_KINDS = 2 };

// Formats count as alike if the narrowest float among a call's has the same width. Integers and floats go
// through different code. `detail` tells apart what the title does not.
static struct symptom symptom_of(const struct check *check, unsigned across, const char *title,
                                 unsigned detail) {
    struct encoding from = operand_encoding(check, 0), to = check->format->encoding;
    g_autofree char *operation = across & ACROSS_OPERATIONS ? g_strdup("") : operation_key(check->op);
    int width = MIN(from.kind == KIND_FLOAT ? from.width : 64, to.kind == KIND_FLOAT ? to.width : 64);
    return (struct symptom){g_strdup_printf("%s\n%d %d %d\n%s\n%x", operation, from.kind == KIND_FLOAT,
                                            across & ACROSS_RESULT_KINDS || to.kind == KIND_FLOAT, width,
                                            title, detail),
                            g_strdup(title)};
}

// Compares that answer wrongly for NaN are alike if they give the same answer. "Not equal" stays apart, since
// C's own is the one compare that is true for NaN.
static struct symptom twin_symptom(const struct check *check) {
    const struct operation *op = check->op;
    if (op->kind != OPERATION_COMPARE)
        return symptom_of(check, 0, "it treats a NaN operand the other way", 0);
    return symptom_of(check, ACROSS_OPERATIONS,
                      op->true_for & RELATION_UNORDERED ? "a compare with NaN is false"
                                                        : "a compare with NaN is true",
                      (op->true_for & SIDES) == SIDES);
}

struct symptom model_symptom(const struct row *row) {
    const struct check *check = &row->check;
    struct diagnosis d = row->outcome.diagnosis;
    if (!d.model || d.matches != d.held || d.held < outcome_inputs(&row->outcome))
        return NO_SYMPTOM;
    bool of_values = !check_has_cases(check);
    if (of_values && d.model == 1u << TRAIT_TWIN)
        return twin_symptom(check);
    // A processor flushes in all its operations at once.
    const uint32_t flushes = 1u << TRAIT_FLUSHES_INPUTS | 1u << TRAIT_FLUSHES_RESULTS;
    g_autofree char *model = fault_model_text(check, d.model);
    // Rounding to f16 in an f16 kernel is the same mistake as rounding to bf16 in a bf16 one.
    g_auto(GStrv) words = g_strsplit(model, " ", -1);
    g_autoptr(GString) title = g_string_new("it behaves as");
    for (char **word = words; *word; word++)
        g_string_append_printf(title, " %s", strcmp(*word, check->format->name) ? *word : "its own format");
    return symptom_of(check, of_values && !(d.model & ~flushes) ? ACROSS_OPERATIONS : 0, title->str, 0);
}

enum result_kind {
    GOT_NAN,
    GOT_INFINITY,
    GOT_ZERO,
    GOT_LARGEST,
    GOT_TOP_BIT,
    GOT_TRUE,
    GOT_FALSE,
    GOT_NUMBER
};
static const char *const result_names[] = {
    "NaN", "infinity", "zero", "the largest number", "an integer with only its top bit set", "true", "false"};

// What holds for all the failing results that the record shows.
struct seen {
    uint64_t count;
    bool nan_operand, infinite_operand, zero_operands, finite_operands;
    unsigned signs;     // a bit for each pattern of the operands' signs
    unsigned results;   // a bit for each kind
    double least, most; // of the sizes of results that are GOT_NUMBER
};

static enum result_kind result_kind(const struct check *check, uint64_t got) {
    struct encoding e = check_result(check);
    struct real x = real_decode(e, got);
    if (operation_is_predicate(check->op))
        return !got ? GOT_FALSE : got == check_true_bits(check) ? GOT_TRUE : GOT_NUMBER;
    if (x.class != REAL_FINITE)
        return x.class == REAL_NAN ? GOT_NAN : x.class == REAL_ZERO ? GOT_ZERO : GOT_INFINITY;
    if (e.kind != KIND_FLOAT)
        return got == UINT64_C(1) << (e.width - 1) ? GOT_TOP_BIT : GOT_NUMBER;
    return (got & ~sign_bit(e)) == largest_code(e) ? GOT_LARGEST : GOT_NUMBER;
}

static void see(struct seen *s, const struct check *check, struct operands x, uint64_t got) {
    const uint64_t operands[MOST_VALUES] = {x.a, x.b, x.c};
    unsigned classes = 0, signs = 0;
    for (uint32_t i = 0; i < MIN(operation_arity(check->op), MOST_VALUES); i++) {
        struct real operand = real_decode(operand_encoding(check, i), operands[i]);
        classes |= 1u << operand.class;
        signs |= (unsigned)operand.negative << i;
    }
    bool nan = classes >> REAL_NAN & 1, infinite = classes >> REAL_INFINITE & 1;
    s->count++;
    s->nan_operand &= nan;
    s->infinite_operand &= infinite && !nan;
    s->finite_operands &= !infinite && !nan;
    s->zero_operands &= classes == 1u << REAL_ZERO;
    s->signs |= 1u << signs;
    enum result_kind kind = result_kind(check, got);
    s->results |= 1u << kind;
    if (kind == GOT_NUMBER) {
        double size = fabs(real_value(real_decode(check_result(check), got)));
        s->least = MIN(s->least, size);
        s->most = MAX(s->most, size);
    }
}

static struct seen seen_of(struct failure_part part, enum cause cause) {
    const struct row *row = part.row;
    const struct check *check = &row->check;
    const struct outcome *o = &row->outcome;
    struct seen s = {0, true, true, true, true, .least = INFINITY};
    for (const struct witness *w = o->witnesses; w < o->witnesses + o->witness_count; w++) {
        uint32_t lane = (uint32_t)w->lane;
        if (!w->within && w->cause == cause)
            see(&s, check,
                (struct operands){.a = lane_of(operand_shape(check, 0), w->operands.a, lane),
                                  .b = lane_of(operand_shape(check, 1), w->operands.b, lane),
                                  .c = lane_of(operand_shape(check, 2), w->operands.c, lane)},
                lane_of(result_shape(row, w), w->got, lane));
    }
    for (guint i = 0; part.listed && i < row->failures->len; i++) {
        const struct failure *f = &g_array_index(row->failures, struct failure, i);
        struct operands x = {0};
        if (f->cause == cause && operands_of_key(check, f->input, &x))
            see(&s, check, x, f->got);
    }
    return s;
}

// NULL unless the results are all of one kind or, if they are plain numbers, of one size.
static char *result_text(const struct seen *s) {
    if (s->results == 1u << GOT_NUMBER)
        return s->least == s->most ? g_strdup_printf("a number of size %.17g", s->most) : NULL;
    return __builtin_popcount(s->results) == 1 ? g_strdup(result_names[__builtin_ctz(s->results)]) : NULL;
}

// The failing operands' sizes lie from 2^low to just under 2^high. This is known of every failure.
struct span {
    int low, high;
    bool special; // they are all infinite or NaN
};

static struct span span_of(const struct row *row, enum cause cause, int operand) {
    struct domain domain = check_domain(&row->check, 0);
    struct encoding e = error_map_encoding(&domain);
    struct reach reach = row->outcome.reaches[cause][operand];
    int bias = e.width == 64 ? 127 : exponent_bias(e), low = BINADES - (int)reach.below,
        special = (1 << MIN(exponent_bits(e), 8)) - (e.specials == SPECIALS_IEEE);
    return (struct span){low - bias, (int)reach.above - bias, reach.above && low >= special};
}

// A few stray NaNs are not the fault of a subject that gets every NaN wrong.
static bool spares_some_nans(const struct row *row, enum cause cause) {
    struct encoding e = operand_encoding(&row->check, 0);
    uint64_t nans = 2 * (((all_bits(e) & ~sign_bit(e)) - largest_code(e)) / code_unit(e) - has_infinity(e));
    return row->exhaustive && operation_arity(row->check.op) == 1 && !row->check.domain &&
           row->outcome.failing[cause] < nans * passes_of(&row->check, row->convention);
}

static struct symptom special_symptom(struct failure_part part, enum cause cause, const struct seen *s) {
    const struct check *check = &part.row->check;
    unsigned places = 0; // a bit for each operand that is always infinite or NaN
    for (int i = 0; i < (int)MIN(operation_arity(check->op), MOST_VALUES); i++)
        places |= (unsigned)span_of(part.row, cause, i).special << i;
    // Where these only choose or compare, the cause alone says what the operands were.
    bool chooses = check->op->kind == OPERATION_EXTREME || check->op->kind == OPERATION_COMPARE;
    g_autofree char *result = result_text(s);
    if (!result || !(part.listed || places || (chooses && cause != CAUSE_GROSS)))
        return NO_SYMPTOM;
    g_autofree char *title = g_strconcat(s->nan_operand ? "a NaN" : "an infinite", " operand gives ",
                                         cause == CAUSE_NAN_PAYLOAD ? "the wrong " : "", result, NULL);
    if (s->nan_operand && !spares_some_nans(part.row, cause))
        return symptom_of(check, 0, title, places);
    // One wrong number that comes out whatever it is converted to was made before the conversion.
    if (s->infinite_operand && check->op->kind == OPERATION_CONVERT)
        return symptom_of(check, s->results == 1u << GOT_NUMBER ? ACROSS_RESULT_KINDS : 0, title, 0);
    if (s->infinite_operand)
        return symptom_of(check, 0, title, places | s->signs << MOST_VALUES);
    if (!s->zero_operands || cause != CAUSE_ZERO_SIGN)
        return NO_SYMPTOM;
    return check->op->kind == OPERATION_EXTREME
               ? symptom_of(check, ACROSS_OPERATIONS, "-0 is not ranked below +0", 0)
               : symptom_of(check, 0, "the sign of zero operands is mishandled", s->signs);
}

// Infinity may be all that is out of range. If it gives some plain number, that says more.
static struct symptom clamp_symptom(const struct row *row, enum cause cause, const struct seen *s) {
    struct encoding from = operand_encoding(&row->check, 0);
    struct span span = span_of(row, cause, 0);
    bool to_the_end = span.high > real_decode(from, largest_code(from)).exponent;
    return cause == CAUSE_OVERFLOW && to_the_end && !(span.special && s->results >> GOT_NUMBER & 1)
               ? symptom_of(&row->check, 0, "values out of the integer's range are not clamped", 0)
               : NO_SYMPTOM;
}

// The ends of the range of a conversion between floats.
static struct symptom range_symptom(struct failure_part part, enum cause cause, const struct seen *s) {
    const struct check *check = &part.row->check;
    struct encoding to = check->format->encoding;
    struct span span = span_of(part.row, cause, 0);
    int top = real_decode(to, largest_code(to)).exponent,
        vanishing = least_exponent(to) - kept_fraction(to) - 1;
    bool tiny = span.high <= vanishing, both_signs = s->signs == 3 || !part.listed;
    if (!s->finite_operands)
        return NO_SYMPTOM;
    if (cause == CAUSE_OVERFLOW && span.low == top && span.high == top + 1 && both_signs &&
        (s->results == 1u << GOT_NAN || s->results == 1u << GOT_INFINITY))
        return symptom_of(check, 0, "numbers that round to the largest one overflow", 0);
    if (tiny && cause == CAUSE_NAN_INVENTED)
        return symptom_of(check, 0, "tiny numbers give NaN", s->signs);
    if (tiny && span.high - span.low > 1 && s->results == 1u << GOT_NUMBER &&
        (cause == CAUSE_GROSS || (cause == CAUSE_NEIGHBOUR && check->contract.round == ROUND_EVEN)))
        return symptom_of(check, 0, "tiny numbers come out too large", span.high == vanishing);
    return NO_SYMPTOM;
}

struct symptom cause_symptom(struct failure_part part) {
    const struct row *row = part.row;
    const struct check *check = &row->check;
    enum cause cause = (enum cause)__builtin_ctz(part.causes);
    if (check_has_cases(check) || check->against || check_joins_lanes(check) ||
        conventions[row->convention].widens || operand_encoding(check, 0).kind != KIND_FLOAT)
        return NO_SYMPTOM;
    if (check_is_stochastic(check) && cause == (enum cause)CAUSE_BIASED)
        return NO_SYMPTOM;
    struct seen s = seen_of(part, cause);
    if (!s.count || !row->outcome.reaches[cause][0].above)
        return NO_SYMPTOM;
    struct symptom symptom = check->op->kind != OPERATION_CONVERT         ? NO_SYMPTOM
                             : check->format->encoding.kind == KIND_FLOAT ? range_symptom(part, cause, &s)
                                                                          : clamp_symptom(row, cause, &s);
    return symptom.key ? symptom : special_symptom(part, cause, &s);
}
