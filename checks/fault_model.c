#include "checks/fault_model.h"
#include "checks/bounds/faults.h"
#include "checks/family.h"
#include "checks/judge.h"
#include "checks/oracle.h"
#include "operations/formula/arb.h"
#include "operations/formula/mistakes.h"

const char *const trait_names[] = {"rn",
                                   "rz",
                                   "rd",
                                   "ru",
                                   "ra",
                                   "ro",
                                   "flush_inputs",
                                   "flush_results",
                                   "saturate",
                                   "via_f32",
                                   "via_f64",
                                   "unfused",
                                   "twin",
                                   "swapped_lanes",
                                   "form",
                                   "second_form",
                                   "other_function",
                                   "second_other_function",
                                   "early_overflow",
                                   "cancellation",
                                   "rounded_steps",
                                   "rounded_calls",
                                   NULL};

enum {
    MODES = (1 << ROUNDING_COUNT) - 1,
    WIDER = 3 << TRAIT_THROUGH_F32,
    ROUTES = WIDER | 1 << TRAIT_UNFUSED,
    REWRITES = 15 << TRAIT_FORM,
    IN_F32 = 1 << TRAIT_OVERFLOWS_EARLY | 1 << TRAIT_CANCELS,
    NARROWED = 1 << TRAIT_ROUNDS_EVERY_STEP | 1 << TRAIT_ROUNDS_EVERY_CALL,
    MISTAKES = REWRITES | IN_F32 | NARROWED
};

static bool has(uint32_t model, enum trait trait) {
    return model >> trait & 1;
}

static const struct operation *twin_of(const struct operation *op) {
    for (const struct operation *other = operations; other->name; other++)
        if (other->kind == op->kind &&
            (op->kind == OPERATION_COMPARE
                 ? (other->true_for ^ op->true_for) == RELATION_UNORDERED
                 : op->kind == OPERATION_EXTREME && !strncmp(other->name, op->name, strlen("min")) &&
                       other->keeps_nan != op->keeps_nan))
            return other;
    return op;
}

// A quantiser's steps are in the format of its operand.
static const struct format *format_of_steps(const struct check *check) {
    return check_rounds(check) ? check->format : operand_format(check, 0);
}

static struct mistake mistake_of(const struct check *check, uint32_t model) {
    return (struct mistake){
        model & REWRITES ? REWRITING_FORM + __builtin_ctz(model & REWRITES) - TRAIT_FORM : REWRITING_NONE,
        has(model, TRAIT_OVERFLOWS_EARLY), has(model, TRAIT_CANCELS),
        model & NARROWED ? format_of_steps(check) : NULL, has(model, TRAIT_ROUNDS_EVERY_CALL)};
}

// Each mistake must change the formula by itself. Without Arb, MPFR's operations do without them.
static bool mistake_applies(const struct check *check, uint32_t model, enum trait trait) {
    uint32_t added = 1u << trait, all = model | added;
    if (check->op->kind != OPERATION_FUNCTION || __builtin_popcount(all & REWRITES) > 1 ||
        (has(all, TRAIT_ROUNDS_EVERY_CALL) && __builtin_popcount(all & MISTAKES) > 1) ||
        (all & NARROWED && (all & IN_F32 || format_of_steps(check)->encoding.kind != KIND_FLOAT)))
        return false;
    return operation_mistaken(check->op, check->format, mistake_of(check, (model & REWRITES) | added)) &&
           operation_mistaken(check->op, check->format, mistake_of(check, all)) && arb_open(NULL);
}

static bool has_float_operand(const struct check *check) {
    for (uint32_t i = 0; i < operation_arity(check->op); i++)
        if (operand_encoding(check, i).kind == KIND_FLOAT)
            return true;
    return false;
}

bool trait_applies(const struct check *check, uint32_t model, enum trait trait) {
    struct contract c = check->contract;
    struct encoding operand = operand_encoding(check, 0);
    bool rounds = check_rounds(check) && check->op->kind != OPERATION_EXTREME,
         fma = check->op == operation_find("fma");
    bool fits_f32 = check->op->sign_only || (check->op->kind == OPERATION_CONVERT &&
                                             operand.width <= (operand.kind == KIND_FLOAT ? 32 : 16));
    if (has(model, trait) || check->op->kind == OPERATION_COMPLEX)
        return false;
    // sweep/stochastic/walk.c tries the modes itself.
    if (check_is_stochastic(check) && (trait < TRAIT_FLUSHES_INPUTS || trait > TRAIT_SATURATES))
        return false;
    if (has(MISTAKES, trait))
        return mistake_applies(check, model, trait);
    switch (trait) {
    case TRAIT_FLUSHES_INPUTS:
        return has_float_operand(check) && !c.must_flush_inputs && check->op->kind != OPERATION_BITCAST;
    case TRAIT_FLUSHES_RESULTS: return check_rounds(check) && !c.must_flush_results;
    case TRAIT_SATURATES: return rounds && !c.saturate && check->format->encoding.specials != SPECIALS_NONE;
    case TRAIT_THROUGH_F32: return rounds && !fits_f32 && !(model & ROUTES);
    case TRAIT_THROUGH_F64:
        return !(model & ROUTES) && (fma || (operand.width == 64 && operand.kind != KIND_FLOAT));
    case TRAIT_UNFUSED: return fma && !(model & ROUTES);
    case TRAIT_TWIN: return twin_of(check->op) != check->op;
    case TRAIT_SWAPS_LANES: return check_lanes(check) == 2;
    default:
        return (rounds || check->op->kind == OPERATION_CONVERT) && !(model & MODES) &&
               (int)trait != (int)c.round;
    }
}

struct check fault_model_check(const struct check *check, uint32_t model) {
    struct check fault_model = *check;
    fault_model.contract.round = model & MODES ? (enum rounding)__builtin_ctz(model) : check->contract.round;
    fault_model.contract.must_flush_inputs |= has(model, TRAIT_FLUSHES_INPUTS);
    fault_model.contract.must_flush_results |= has(model, TRAIT_FLUSHES_RESULTS);
    fault_model.contract.saturate |= has(model, TRAIT_SATURATES);
    fault_model.op = has(model, TRAIT_TWIN) ? twin_of(check->op) : check->op;
    const struct operation *mistaken =
        model & MISTAKES ? operation_mistaken(check->op, check->format, mistake_of(check, model)) : NULL;
    fault_model.op = mistaken ? mistaken : fault_model.op;
    return fault_model;
}

struct rules fault_model_rules(const struct check *check, uint32_t model) {
    struct check fault_model = fault_model_check(check, model);
    struct rules r = check_rules(&fault_model);
    r.route = (uint16_t)(model & ROUTES ? ROUTE_F32 + __builtin_ctz(model & ROUTES) - TRAIT_THROUGH_F32
                                        : ROUTE_NONE);
    // The wider format rounds to nearest, so its exact zero sums are +0.
    r.rounder.zero_flip = model & WIDER ? 0 : r.rounder.zero_flip;
    r.swapped_lanes = has(model, TRAIT_SWAPS_LANES);
    return r;
}

static uint64_t answer_of(const struct check *fault_model, uint32_t model, struct operands x) {
    if (!(model & ROUTES))
        return oracle_answer(fault_model, x);
    x = oracle_operands(fault_model, x);
    struct check step = *fault_model;
    if (model & WIDER) {
        step.contract.round = ROUND_EVEN;
        return oracle_via(fault_model, format_find(has(model, TRAIT_THROUGH_F32) ? "f32" : "f64"),
                          oracle_value(&step, x));
    }
    step.op = operation_find("mul");
    struct operands terms = {oracle_unclamped(&step, x), x.c, 0};
    step.op = operation_find("add");
    step.operands[0] = fault_model->format;
    step.operands[1] = operand_format(fault_model, 2);
    return oracle_clamp(fault_model, oracle_unclamped(&step, terms));
}

uint64_t fault_model_answer(const struct check *check, uint32_t model, const struct space *space,
                            uint64_t index) {
    struct check fault_model = fault_model_check(check, model);
    return answer_of(&fault_model, model, space_operands(space, index ^ has(model, TRAIT_SWAPS_LANES)));
}

bool fault_model_matches(const struct check *check, uint32_t model, const struct space *space, uint64_t index,
                         uint64_t got) {
    if (check_is_stochastic(check)) {
        struct check with_traits = fault_model_check(check, model);
        return !judge(&with_traits, space_operands(space, index), got).verdict;
    }
    if (oracle_same(check, got, fault_model_answer(check, model, space, index)))
        return true;
    struct check fault_model = fault_model_check(check, model);
    return check->contract.any_out_of_range &&
           oracle_is_unspecified(
               &fault_model,
               oracle_operands(&fault_model, space_operands(space, index ^ has(model, TRAIT_SWAPS_LANES))));
}

// Such as "exp(a) / (1 + exp(a)) with early overflow in f32".
static void prepend_mistake(GString *text, const struct check *check, struct mistake m) {
    const char *formula = m.rewriting ? rewriting_text(check->op, m.rewriting) : NULL;
    g_autoptr(GString) words = g_string_new(formula);
    g_string_append(words, formula && (m.overflows || m.cancels || m.steps_round) ? " with " : "");
    if (m.overflows || m.cancels)
        g_string_append_printf(words, "%s%s%s in f32", m.overflows ? "early overflow" : "",
                               m.overflows && m.cancels ? " and " : "", m.cancels ? "cancellation" : "");
    if (m.steps_round)
        g_string_append_printf(words,
                               m.by_calls ? "rounding the result of every call and operator to %s"
                               : formula  ? "every step rounded to %s"
                                          : "rounding every step to %s",
                               m.steps_round->name);
    g_string_prepend(text, words->len && text->len ? ", and " : "");
    g_string_prepend(text, words->str);
}

static const char *const *check_trait_names(const struct check *check) {
    return check_family(check)->trait_names ? check_family(check)->trait_names : trait_names;
}

GStrv fault_model_names(const struct check *check, uint32_t model) {
    if (check_family(check)->faults)
        return array_model_names(check, model);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (uint32_t trait = 0; check_trait_names(check)[trait]; trait++)
        if (model >> trait & 1)
            g_strv_builder_add(names, check_trait_names(check)[trait]);
    return g_strv_builder_end(names);
}

bool fault_model_add(const struct check *check, const char *name, uint32_t *model) {
    if (check_family(check)->faults)
        return array_model_add(check, name, model);
    for (uint32_t trait = 0; check_trait_names(check)[trait]; trait++)
        if (!strcmp(name, check_trait_names(check)[trait])) {
            *model |= 1u << trait;
            return true;
        }
    return false;
}

char *fault_model_terms(const struct check *check, uint32_t model) {
    return check_family(check)->faults && model ? array_model_terms(check, model) : NULL;
}

char *fault_model_text(const struct check *check, uint32_t model) {
    if (check_family(check)->faults)
        return array_model_text(check, model);
    if (check_family(check)->model_text)
        return check_family(check)->model_text(check, model);
    static const char *const phrases[TRAIT_COUNT] = {"rounding to nearest even",
                                                     "rounding toward zero",
                                                     "rounding down",
                                                     "rounding up",
                                                     "rounding ties away from zero",
                                                     "rounding to odd",
                                                     "flushing subnormal inputs",
                                                     "flushing subnormal results",
                                                     "saturating",
                                                     "double rounding through f32",
                                                     "double rounding through f64",
                                                     "an unfused multiply-add",
                                                     "its twin ",
                                                     "swapped lanes"};
    const struct operation *twin = twin_of(check->op);
    GString *text = g_string_new(NULL);
    // Two roundings in different modes are told in their order.
    if (model & WIDER && !(model & MODES) && check->contract.round != ROUND_EVEN)
        model |= 1u << check->contract.round;
    uint32_t first = model & MODES ? model & WIDER : 0;
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        if (has(model & ~first & ~MISTAKES, trait))
            g_string_append_printf(text, "%s%s", text->len ? " and " : "", phrases[trait]);
    if (first)
        g_string_prepend(text, has(first, TRAIT_THROUGH_F32) ? "rounding to the nearest f32, then "
                                                             : "rounding to the nearest f64, then ");
    if (has(model, TRAIT_TWIN)) {
        g_autofree char *named = g_strdup_printf("its %s twin %s",
                                                 twin->kind != OPERATION_COMPARE       ? "NaN"
                                                 : twin->true_for & RELATION_UNORDERED ? "unordered"
                                                                                       : "ordered",
                                                 twin->name);
        g_string_replace(text, phrases[TRAIT_TWIN], named, 1);
    }
    prepend_mistake(text, check, mistake_of(check, model));
    return g_string_free(text, false);
}
