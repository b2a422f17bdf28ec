#include "checks/array/judge.h"

void array_count(struct array_tally *tally, int cause, bool within, struct finding finding) {
    int bin = cause + (within ? CAUSE_COUNT : 0);
    if (!tally->counts[bin]++)
        tally->first[bin] = finding;
    tally->digest += run_weight(finding.place * DIGEST_RUN) * (finding.got + 1);
    tally->histogram[bucket_of(size_of_error(finding.error))]++;
    tally->worst_error = MAX(tally->worst_error, finding.error);
}

static const char *problem_of_terms(const struct check *check) {
    struct contract c = check->contract;
    if (c.ulp > 0 || c.steps > 0 || c.abs_error > 0 || c.rel_error > 0)
        return "it takes no ulp or error bound; a sum's follows from 'accumulator' and 'depth'";
    if (c.unit_range || c.relu || c.saturate || c.must_flush_inputs || c.must_flush_results)
        return "it takes no clamp and no compulsory flush";
    if (check->packed || check->answer != ANSWER_FLAG)
        return "'lanes' and 'answer' are for operations on single values";
    return check->op->prototype->shaped || check_operands_agree(check) ? NULL
                                                                       : "its operands have one format";
}

const char *problem_of_one_format(const struct check *check) {
    if (!is_ieee(check->format->encoding))
        return "it is not defined for tf32, or for formats with no infinity";
    return operand_format(check, 0) != check->format || check->from ? "it has one format, and no 'from'"
                                                                    : NULL;
}

bool array_validate(const struct check *check, const char *own_problem, GError **error) {
    const char *problem = problem_of_terms(check);
    problem = problem ? problem : own_problem;
    if (!problem)
        return true;
    const struct format *accumulator = check->array.accumulator;
    return fail(error, FAULT_INPUT, "%s%s%s in %s%s%s: %s", check->op->name, check->from ? " from " : "",
                check->from ? check->from->name : "", check->format->name,
                accumulator ? ", accumulated in " : "", accumulator ? accumulator->name : "", problem);
}

struct isolated isolate_row(const struct array_domain *domain, struct array_case array_case,
                            struct finding finding) {
    uint64_t row = finding.place / extent_length(result_extent(domain), array_case.n, array_case.k) /
                   (finding.of_indices ? 1 : parts_of(domain->element)) % array_case.m;
    struct isolated isolated = {array_case, array_case};
    isolated.alone.position += row;
    isolated.alone.m = 1;
    isolated.with_earlier.m = row + 1;
    return isolated;
}
