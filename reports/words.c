#include "reports/words.h"
#include "checks/error_map.h"
#include "checks/fault_model.h"
#include "checks/names.h"
#include "formats/real.h"
#include "record/flags_cause.h"
#include "reports/blocks.h"
#include "reports/stochastic.h"
#include <inttypes.h>
#include <math.h>

char *check_label(const struct check *check, enum convention convention) {
    enum rounding round = check->contract.round;
    const char *lanes = check->packed ? "x2" : "";
    g_autofree char *operands = operand_formats_text(check);
    g_autofree char *from =
        check->from || check->operands[0] ? g_strconcat(operands, lanes, ">", NULL) : g_strdup("");
    return g_strconcat(check->op->name, " ", from, check->format->name, lanes,
                       conventions[convention].widens ? ">f32" : "", round ? " " : "",
                       round ? rounding_names[round] : "", NULL);
}

char *decimal_text(struct shape shape, uint64_t bits) {
    char low[REAL_TEXT_SIZE], high[REAL_TEXT_SIZE];
    real_print(shape.lane, lane_of(shape, bits, 0), low);
    real_print(shape.lane, lane_of(shape, bits, shape.lanes - 1), high);
    return shape.lanes == 1 ? g_strdup(low) : g_strconcat(high, ", ", low, NULL);
}

char *value_text(struct shape shape, uint64_t bits) {
    g_autofree char *decimal = decimal_text(shape, bits);
    return shape.lane.width == 1
               ? g_strdup_printf("%" PRIu64, bits)
               : g_strdup_printf("%s (%s)", bits_text(shape, bits, (char[BITS_TEXT_SIZE]){0}), decimal);
}

char *fields_text(struct shape shape, uint64_t bits) {
    GString *text = g_string_new(NULL);
    struct encoding e = shape.lane;
    for (uint32_t lane = shape.lanes; e.kind == KIND_FLOAT && lane--; g_string_append(text, lane ? ", " : ""))
        for (uint32_t bit = e.width; bit-- > e.padding;) {
            g_string_append_c(text, lane_of(shape, bits, lane) >> bit & 1 ? '1' : '0');
            g_string_append(text,
                            UINT64_C(1) << bit == sign_bit(e) || (bit && bit == e.fraction_bits) ? " " : "");
        }
    return g_string_free(text, false);
}

static void append_value(GString *text, const char *before, struct shown_value shown) {
    g_autofree char *value = value_text(shown.shape, shown.bits);
    g_string_append_printf(text, "%s%s", before, value);
}

// `told` is NULL, or says more than the place and its values.
static char *place_text(const struct witness_view *view, const char *told, uint64_t line) {
    GString *text = g_string_new(told ? told : view->has_got ? view->place : "");
    if (view->has_got && !told)
        append_value(text, " is ", view->got);
    if (view->has_want && !told)
        append_value(text, ", want ", view->want);
    g_string_append(text, text->len ? ", " : "");
    if (line)
        g_string_append_printf(text, "on line %" PRIu64, line);
    else
        g_string_append_printf(text, "with --case '%s'", view->array_case);
    return g_string_free(text, false);
}

const char *right_side_text(enum right_side right) {
    static const char *const texts[] = {"", "the subject is right", "the second is right",
                                        "both are within the contract", "both are wrong"};
    return texts[right];
}

static void append_flags(GString *text, const char *before, uint64_t flags) {
    static const char *const names[] = {"inexact", "underflow", "overflow", "divide by zero", "invalid"};
    g_string_append_printf(text, "%s%02X (%s", before, (unsigned)flags, flags ? "" : "none");
    for (int bit = G_N_ELEMENTS(names); bit--;)
        if (flags >> bit & 1)
            g_string_append_printf(text, "%s%s", flags >> bit > 1 ? ", " : "", names[bit]);
    g_string_append_c(text, ')');
}

static char *call_text(const struct row *row, const struct witness *w, const struct witness_view *view) {
    const struct check *check = &row->check;
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < view->operand_count; i++)
        append_value(text, i ? ", " : "", view->operands[i]);
    if (!g_strcmp0(row_cause_name(row, w->cause), WRONG_FLAGS)) {
        append_flags(text, " raised ", w->got);
        append_flags(text, ", want ", w->want);
    } else if (w->line && w->got == UNKNOWN_RESULT && view->got.shape.lane.width < 64) {
        g_string_append(text, " gave x or z digits");
    } else {
        append_value(text, " gave ", view->got);
        append_value(text, check->against ? ", and the second implementation " : ", want ", view->want);
    }
    return g_string_free(text, false);
}

char *witness_text(const struct row *row, const struct witness *w) {
    const struct check *check = &row->check;
    g_auto(WitnessView) view = witness_view(row, w);
    g_autofree char *in_block = block_witness_text(row, w);
    if (view.place)
        return place_text(&view, in_block, w->line);
    g_autofree char *what = w->repeats ? bias_text(row, w) : call_text(row, w, &view);
    GString *text = g_string_new(what);
    g_string_append(text, check_lanes(check) == 1 ? "" : w->lane ? " in the high lane" : " in the low lane");
    if (w->length)
        g_string_append_printf(text, " in a call of %s elements", COUNT_TEXT(w->length));
    else if (conventions[row->convention].calls > 1)
        g_string_append_printf(text, " in %s", conventions[row->convention].call_names[w->lane]);
    if (w->line)
        g_string_append_printf(text, " on line %" PRIu64, w->line);
    if (w->right)
        g_string_append_printf(text, "; %s", right_side_text(w->right));
    return g_string_free(text, false);
}

char *extent_text(const struct row *row) {
    const struct outcome *o = &row->outcome;
    uint64_t failing = sum_of_causes(o->failing), within = sum_of_causes(o->within);
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "%s %s %s%s%s: %s",
                           !has_run(o)            ? "so far"
                           : row->exhaustive      ? "all"
                           : row_is_factored(row) ? "a factored walk of"
                                                  : "a sample of",
                           COUNT_TEXT(outcome_inputs(o)), check_family(&row->check)->counts,
                           row->check.domain ? " with " : "", row->check.domain ? row->check.domain : "",
                           failing || within    ? ""
                           : row->check.against ? "the same"
                                                : "exact");
    if (failing)
        g_string_append_printf(text, "%s failing", COUNT_TEXT(failing));
    struct distinct distinct = distinct_failures(row);
    if (failing && distinct.kind && (!row->exhaustive || distinct.count != failing))
        g_string_append_printf(text, " (%s%s distinct input%s)",
                               distinct.kind == DISTINCT_ESTIMATED ? "about " : "",
                               COUNT_TEXT(distinct.count), distinct.count == 1 ? "" : "s");
    g_string_append(text, failing && within ? ", " : "");
    if (within)
        g_string_append_printf(text, "%s within-ulp", COUNT_TEXT(within));
    if (o->undecided)
        g_string_append_printf(text, " (%s of them undecided)", COUNT_TEXT(o->undecided));
    // A sum that cancels can be right and yet any number of ulps from the truth.
    bool proven = check_family(&row->check)->has_proven_bound;
    if (o->max_ulp > 0 && !proven)
        g_string_append_printf(text, ", worst %.6g ulp", o->max_ulp);
    if (row_bound_used(row) > 1 && proven)
        g_string_append_printf(text, ", worst %.6g times its bound", row_bound_used(row));
    else if (row_bound_used(row) > 0 && !failing)
        g_string_append_printf(text, ", %.4g%% of its bound used", 100 * row_bound_used(row));
    g_string_append(text, o->across_runs == OTHER_BITS ? "; its bits differ from run to run"
                          : o->across_launches == OTHER_BITS
                              ? "; its bits depend on the launch or the alignment"
                          : o->across_runs && within ? "; the same bits in every run and launch"
                                                     : "");
    g_autofree char *repeats = repeats_text(row);
    return g_string_free(g_string_append(text, repeats), false);
}

// The binade above all numbers: that of infinity and NaN, or the one that an error map gives to NaN alone.
static int special_binade(struct encoding e) {
    if (e.kind != KIND_FLOAT)
        return (int)e.width + 1;
    return (1 << MIN(exponent_bits(e), 8)) - (e.specials == SPECIALS_IEEE || e.specials == SPECIALS_SCALE);
}

// Binade k > 0 starts at 2^(k - bias). The one below the special one holds all of binary64's larger numbers
// too.
static void append_reach(GString *text, const char *name, struct encoding e, struct reach reach) {
    int low = BINADES - (int)reach.below, end = (int)reach.above, special = special_binade(e),
        bias = e.kind != KIND_FLOAT ? 1
               : e.width == 64      ? 127
                                    : exponent_bias(e);
    if (!end || (low <= 1 && end >= special))
        return;
    g_string_append_printf(text, "%s%s ", text->len ? "; " : "", name);
    if (low == special)
        g_string_append(text, e.specials == SPECIALS_IEEE ? "infinite or NaN" : "NaN");
    else if (end > special)
        g_string_append_printf(text, "from 2^%d up, or NaN", low - bias);
    else if (end == special && e.kind == KIND_FLOAT && e.width == 64)
        g_string_append_printf(text, "finite and from 2^%d up", low - bias);
    else if (!low)
        g_string_append_printf(text, "below 2^%d", end - bias);
    else
        g_string_append_printf(text, "in [2^%d, 2^%d)", low - bias, end - bias);
}

// A record may have filed a NaN among the numbers that share its exponent field.
static bool leaves_out_a_nan(const struct row *row, enum cause cause, struct encoding mapped) {
    const struct outcome *o = &row->outcome;
    for (const struct witness *w = o->witnesses; w < o->witnesses + o->witness_count; w++) {
        const uint64_t operands[] = {w->operands.a, w->operands.b, w->operands.c};
        for (int i = 0; i < REACHES && w->cause == cause && !w->within; i++) {
            struct shape shape = operand_shape(&row->check, (uint32_t)i);
            if (is_nan(shape.lane, lane_of(shape, operands[i], (uint32_t)w->lane)) &&
                (int)o->reaches[cause][i].above <= special_binade(mapped))
                return true;
        }
    }
    return false;
}

char *reach_text(const struct row *row, enum cause cause) {
    const struct reach *reaches = row->outcome.reaches[cause];
    if (check_has_cases(&row->check))
        return g_strdup("");
    struct domain domain = check_domain(&row->check, 0);
    struct encoding e = error_map_encoding(&domain);
    if (leaves_out_a_nan(row, cause, e))
        return g_strdup("");
    GString *text = g_string_new(NULL);
    append_reach(text, "|a|", e, reaches[0]);
    append_reach(text, "|b|", e, reaches[1]);
    if (domain.arity == 3 || !text->len)
        append_reach(text, domain.arity == 3 ? "|c|" : "the smaller of |a| and |b|", e, reaches[2]);
    if (text->len && !(row->exhaustive && has_run(&row->outcome)))
        g_string_append(text, " (of the inputs tried)");
    return g_string_free(text, false);
}

char *tally_text(const struct record *record) {
    size_t errors = record_count(record, STATUS_ERROR), waived = record_count(record, STATUS_WAIVED);
    g_autofree char *waivers = waived ? g_strdup_printf("%zu waived, ", waived) : g_strdup("");
    g_autofree char *shard = record->shard.count
                                 ? g_strdup_printf("shard %u/%u: ", record->shard.index, record->shard.count)
                                 : g_strdup("");
    return g_strdup_printf("%s%s%zu failed, %zu %s, %s%zu passed, %zu skipped",
                           record->unfinished ? "the run is unfinished: " : "", shard,
                           record_count(record, STATUS_FAIL), errors,
                           record->unfinished ? "unfinished or in error"
                           : errors == 1      ? "error"
                                              : "errors",
                           waivers, record_count(record, STATUS_PASS), record_count(record, STATUS_SKIPPED));
}
