#include "reports/explain.h"
#include "checks/accuracy/profile.h"
#include "checks/family.h"
#include "checks/fault_model.h"
#include "checks/formula/truth.h"
#include "checks/judge.h"
#include "checks/oracle.h"
#include "checks/stochastic/neighbours.h"
#include "reports/stochastic.h"
#include "reports/words.h"
#include "support/fields.h"

enum { SHOWN_PRECISION = 640 };

bool parse_value(const char *text, struct encoding e, uint64_t *bits, bool *rounded, GError **error) {
    *rounded = false;
    if (g_regex_match_simple("^0x[0-9a-f]+$", text, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return parse_count(text, "", 0, all_bits(e), bits, NULL) ||
               fail(error, FAULT_INPUT, "%s has more than the format's %u bits", text, e.width);
    MPFR_DECL_INIT(value, 64);
    char *end = NULL;
    bool inexact = mpfr_strtofr(value, text, &end, 0, MPFR_RNDZ);
    if (end == text || *end)
        return fail(error, FAULT_INPUT,
                    "'%s' is neither bits, as in 0x3f80, nor a number, as in 1.5, -inf or 0x1.8p0", text);
    struct real x = oracle_real(value);
    x.significand |= inexact;
    x.exponent = CLAMP(x.exponent, INT16_MIN, INT16_MAX);
    if (e.kind == KIND_FLOAT)
        *bits = real_round(e, x, ROUND_EVEN) |
                (x.class == REAL_NAN && *text == '-' && e.specials != SPECIALS_NONE ? sign_bit(e) : 0);
    else
        *bits =
            (mpfr_signbit(value) ? (uint64_t)mpfr_get_sj(value, MPFR_RNDZ) : mpfr_get_uj(value, MPFR_RNDZ)) &
            all_bits(e);
    struct real held = real_decode(e, *bits);
    *rounded = held.class != x.class || held.significand != x.significand || held.exponent != x.exponent ||
               (x.class == REAL_FINITE && held.negative != x.negative);
    return e.kind == KIND_FLOAT || !*rounded ||
           fail(error, FAULT_INPUT, "%s is not a whole number that the format holds", text);
}

static void print_value(FILE *out, const char *name, struct encoding e, uint64_t bits) {
    struct shape shape = {e, 1};
    g_autofree char *decimal = decimal_text(shape, bits);
    g_autofree char *fields = fields_text(shape, bits);
    fprintf(out, "%5s %s  %-12s  %s%s\n", name, bits_text(shape, bits, (char[BITS_TEXT_SIZE]){0}), decimal,
            fields, is_subnormal(e, bits) ? "  subnormal" : "");
}

// Where a formula's value is not known to the digits shown, or is too large or too small for them.
static bool print_enclosure(FILE *out, const struct check *check, struct operands x) {
    enum { FAR_EXPONENT = 1 << 19 };
    struct enclosure e;
    char low[64], high[64];
    truth_enclose_tightly(check, x, &e);
    mpfr_snprintf(low, sizeof low, "%.24RDg", e.low);
    mpfr_snprintf(high, sizeof high, "%.24RUg", e.high);
    struct real first = oracle_real(e.low), last = oracle_real(e.high);
    bool one_sign = first.negative == last.negative;
    if (e.unknown)
        fputs(" true unknown at the highest precision\n", out);
    else if (one_sign && (MAX(first.exponent, last.exponent) < -FAR_EXPONENT ||
                          MIN(first.exponent, last.exponent) > FAR_EXPONENT))
        fprintf(out, " true %s, and %s 2^%d in size\n", first.negative ? "negative" : "positive",
                first.exponent < 0 ? "below" : "above", first.exponent < 0 ? -FAR_EXPONENT : FAR_EXPONENT);
    else if (!enclosure_is_tight(&e) || !truth_decides_answer(check, x))
        fprintf(out, " true between %s and %s\n", low, high);
    else
        return false;
    return true;
}

static void print_truth(FILE *out, const struct check *check, struct operands x) {
    if (check->op->formula && print_enclosure(out, check, x))
        return;
    struct encoding e = check->format->encoding;
    struct real truth = oracle_value(check, x);
    MPFR_DECL_INIT(value, SHOWN_PRECISION);
    char digits[64];
    bool inexact = oracle_evaluate(value, check, x);
    mpfr_snprintf(digits, sizeof digits, "%.24Rg", value);
    MPFR_DECL_INIT(shown, SHOWN_PRECISION);
    inexact = mpfr_strtofr(shown, digits, NULL, 10, MPFR_RNDN) || inexact ||
              (!mpfr_nan_p(value) && !mpfr_equal_p(shown, value));
    bool tie = e.kind == KIND_FLOAT && truth.class == REAL_FINITE && real_split(e, truth).rest == HALF_ULP;
    fprintf(out, " true %s%s%s\n", inexact ? "about " : "", digits,
            tie ? "  midway between its neighbours" : "");
    if (truth.class != REAL_FINITE)
        return;
    struct check directed = *check;
    directed.contract.round = ROUND_DOWN;
    uint64_t below = oracle_unclamped(&directed, x);
    directed.contract.round = ROUND_UP;
    uint64_t above = oracle_unclamped(&directed, x);
    // A result that the format holds lies between the codes on either side of it.
    if (below == above && e.kind == KIND_FLOAT) {
        uint64_t size = below & ~sign_bit(e);
        *(truth.negative ? &above : &below) -= size ? code_unit(e) : 0;
        *(truth.negative ? &below : &above) += size < largest_code(e) ? code_unit(e) : 0;
    }
    print_value(out, "below", e, below);
    print_value(out, "above", e, above);
}

static void print_neighbours(FILE *out, const struct check *check, struct operands x) {
    struct neighbours n = neighbours_of_input(check, x);
    g_autofree char *chances = chances_text(check, x);
    print_value(out, "want", check_result(check), n.toward);
    if (n.away != n.toward)
        print_value(out, "or", check_result(check), n.away);
    fprintf(out, "      %s\n", chances);
}

void explain_input(FILE *out, const struct check *check, struct operands x) {
    const uint64_t operands[] = {x.a, x.b, x.c};
    g_autofree char *label = check_label(check, CONVENTION_PLAIN);
    g_autofree char *contract = contract_text(check);
    fprintf(out, "%s: %s\n", label, contract);
    if (check->profile)
        fprintf(out, "as in %s\n", check_source(check, check->profile));
    for (uint32_t i = 0; i < MOST_VALUES && i < operation_arity(check->op); i++)
        print_value(out, witness_field_names[i], operand_encoding(check, i), operands[i]);
    if (check_rounds(check) || check->op->kind == OPERATION_CONVERT || check->op->formula)
        print_truth(out, check, oracle_operands(check, x));
    if (check_is_stochastic(check))
        print_neighbours(out, check, x);
    else
        print_value(out, "want", check_result(check), oracle_answer(check, x));
}

bool explain_result(FILE *out, const struct check *check, struct operands x, uint64_t got) {
    struct judgement j = judge(check, x, got);
    bool allowed = !j.verdict || j.verdict & VERDICT_WITHIN;
    print_value(out, "got", check_result(check), got);
    if (!j.verdict) {
        fputs("exact\n", out);
        return true;
    }
    if (j.verdict & VERDICT_UNDECIDED) {
        fputs("undecided: the highest precision neither confirms this result nor rules it out\n", out);
        return true;
    }
    fprintf(out, "%s: %s", allowed ? "within-ulp" : "failing",
            check_cause_name(check, bin_of(j.verdict) % CAUSE_COUNT));
    fprintf(out, j.error > 0 ? ", %.6g ulp from the true result\n" : "\n", j.error);
    if (j.bound_used > 0)
        fprintf(out, "  that is %.6g times what its bound allows\n", j.bound_used);
    struct space one = space_of_list(check_space(check, DEPTH_QUICK, 0).domain, &x, 1);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        if (trait_applies(check, 0, trait) && fault_model_matches(check, 1u << trait, &one, 0, got)) {
            g_autofree char *model = fault_model_text(check, 1u << trait);
            fprintf(out, "  it could come from %s\n", model);
        }
    return allowed;
}
