#include "checks/array/judge.h"
#include "formats/real.h"

#define SHARED_CAUSES "wrote_outside_output", "changed_input", "not_written"
const char *const array_cause_names[][CAUSE_COUNT] = {
    {SHARED_CAUSES, "upper_bound_reached", "wrong_neighbour", "gross_error"},
    {SHARED_CAUSES, "nan_lost", "nan_invented", "sign_of_zero", "overflow", "exact_sum_missed",
     "rounding_error", "unlike_the_model"},
    {SHARED_CAUSES, "bad_index", "value_not_in_input", "nan_order", "wrong_order", "tie_order"},
};

void array_count(struct array_tally *tally, int cause, bool within, struct finding finding) {
    int bin = cause + (within ? CAUSE_COUNT : 0);
    if (!tally->counts[bin]++)
        tally->first[bin] = finding;
    tally->digest += run_weight(finding.place * DIGEST_RUN) * (finding.got + 1);
    tally->histogram[bucket_of(size_of_error(finding.error))]++;
    tally->worst_error = MAX(tally->worst_error, finding.error);
}

struct array_domain array_domain_of(const struct check *check, uint64_t seed) {
    const struct array_terms *terms = &check->array;
    enum array_op op = check->op->array;
    struct array_domain d = {
        .op = op,
        .element = check_operand(check)->encoding,
        .accumulator = accumulator_of(check),
        .result = check->format->encoding,
        .descending = op == ARRAY_ARGMAX ||
                      (op == ARRAY_TOPK ? terms->order != DIRECTION_ASCENDING
                                        : op > ARRAY_TOPK && terms->order == DIRECTION_DESCENDING),
        .scales = terms->scales,
        .adds = terms->adds && check->op->kind == OPERATION_SUM,
        .is_unit = op == ARRAY_DOT && (terms->kept_bits || terms->identify || terms->model.block),
        .identify = op == ARRAY_DOT && terms->identify,
        .kept_bits = (uint32_t)terms->kept_bits,
        .limits = terms->limits,
        .seed = seed};
    struct encoding index = index_format(terms)->encoding;
    if (gives_indices(op) && index.width < 32) {
        uint64_t reach = index.kind == KIND_SIGNED ? sign_bit(index) : all_bits(index) + 1;
        d.limits.longest = d.limits.longest ? MIN(d.limits.longest, reach) : reach;
    }
    return d;
}

static const char *problem_of_sum(const struct check *check, struct array_domain d) {
    if ((d.is_unit || d.kept_bits) &&
        (!d.is_unit || d.scales || !d.element.fraction_bits || check->format != format_find("f32")))
        return "a matrix unit is an unscaled dot product of floats, into f32";
    if (!is_ieee(d.accumulator) || !is_ieee(d.result) || d.element.specials == SPECIALS_SCALE)
        return "a sum's accumulator and result have infinities, and its elements have a sign";
    if (d.element.kind == KIND_SIGNED || d.element.kind == KIND_UNSIGNED)
        return d.element.width > 16 || d.result.width < 32 || d.result.fraction_bits ||
                       d.accumulator.width < 32 || d.accumulator.fraction_bits || check->array.scales
                   ? "integers of 8 or 16 bits are summed, unscaled, into 32 or 64: give both 'from' and 'format'"
                   : NULL;
    if (d.element.width > 32 || d.accumulator.kind != KIND_FLOAT || d.result.kind != KIND_FLOAT)
        return "real numbers of up to 32 bits are summed, into a floating-point format";
    if (kept_fraction(d.accumulator) < kept_fraction(d.element) ||
        exponent_bias(d.accumulator) < exponent_bias(d.element))
        return "the accumulator must hold every element; name a wider 'accumulator'";
    return NULL;
}

static const char *problem_of(const struct check *check) {
    struct array_domain d = array_domain_of(check, 0);
    struct contract c = check->contract;
    if (c.ulp > 0 || c.steps > 0 || c.abs_error > 0 || c.rel_error > 0)
        return "it takes no ulp or error bound; a sum's follows from 'accumulator' and 'depth'";
    if (c.unit_range || c.relu || c.saturate || c.must_flush_inputs || c.must_flush_results)
        return "it takes no clamp and no compulsory flush";
    if (check->packed || check->answer != ANSWER_FLAG)
        return "'lanes' and 'answer' are for operations on single values";
    if (family_of(d.op) == FAMILY_OF_SUMS)
        return problem_of_sum(check, d);
    if (!is_ieee(d.result))
        return "it is not defined for tf32, or for formats with no infinity";
    if (check->from)
        return "it has one format, and no 'from'";
    if (d.op == ARRAY_FILL && !(d.result.width == 32 ? d.result.kind != KIND_SIGNED
                                                     : d.result.width == 16 && d.result.kind == KIND_FLOAT))
        return "it is defined for u32, f32, bf16 and f16";
    if (d.op == ARRAY_IOTA && d.result.kind == KIND_COMPLEX)
        return "it is not defined for complex numbers";
    enum number_kind index = index_format(&check->array)->encoding.kind;
    return index == KIND_SIGNED || index == KIND_UNSIGNED ? NULL : "'index' is an integer format";
}

bool array_validate(const struct check *check, GError **error) {
    const char *problem = problem_of(check);
    if (!problem)
        return true;
    const struct format *accumulator = check->array.accumulator;
    return fail(error, FAULT_INPUT, "%s%s%s in %s%s%s: %s", check->op->name, check->from ? " from " : "",
                check->from ? check->from->name : "", check->format->name,
                accumulator ? ", accumulated in " : "", accumulator ? accumulator->name : "", problem);
}
