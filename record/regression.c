#include "record/regression.h"
#include "checks/family.h"
#include "checks/judge.h"
#include "checks/stochastic/bias.h"
#include "record/describe.h"

#define SHOWN(...) ((struct loss){g_strdup_printf(__VA_ARGS__), true})
#define IN_DOUBT(...) ((struct loss){g_strdup_printf(__VA_ARGS__), false})
static const struct loss NO_LOSS = {NULL, false};

// Empty where an input is a case, or its key is a hash.
static char *input_text(const struct check *check, uint64_t key) {
    struct operands x = {0};
    uint32_t count =
        !check_has_cases(check) && operands_of_key(check, key, &x) ? witness_operand_count(check) : 0;
    const uint64_t operands[MOST_VALUES] = {x.a, x.b, x.c};
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < MIN(count, MOST_VALUES); i++) {
        char bits[BITS_TEXT_SIZE];
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               bits_text((struct shape){operand_encoding(check, i), 1}, operands[i], bits));
    }
    return g_string_free(text, false);
}

static struct loss missing_inputs(const struct check *check, const GArray *old, const GArray *new) {
    uint64_t missing = 0, example = 0;
    for (guint i = 0, k = 0; i < old->len; i++) {
        uint64_t key = g_array_index(old, uint64_t, i);
        while (k < new->len && g_array_index(new, uint64_t, k) < key)
            k++;
        if ((k == new->len || g_array_index(new, uint64_t, k) != key) && !missing++)
            example = key;
    }
    g_autofree char *input = input_text(check, example);
    return !missing ? NO_LOSS
                    : SHOWN("%s of the %s distinct inputs that were checked before %s missing%s%s",
                            COUNT_TEXT(missing), COUNT_TEXT(old->len), missing == 1 ? "is" : "are",
                            *input ? ", such as " : "", input);
}

static bool same_shape(const struct array_case *old, const struct array_case *new) {
    g_autofree char *before = fields_print(case_fields, old), *now = fields_print(case_fields, new);
    return !strcmp(before, now);
}

static bool has_same_limits(const struct array_terms *old, const struct array_terms *new) {
    return old->limits.aligned == new->limits.aligned && old->limits.blocks == new->limits.blocks &&
           !memcmp(&old->limits.threads, &new->limits.threads, sizeof old->limits.threads) &&
           same_shape(&old->limits.shape, &new->limits.shape) &&
           (!new->limits.longest || (old->limits.longest && new->limits.longest >= old->limits.longest));
}

static bool covers(const struct check *outer, const struct check *inner) {
    if (outer->domain == inner->domain)
        return true;
    struct domain wide = check_domain(outer, 0), narrow = check_domain(inner, 0);
    return domain_covers(&wide, &narrow);
}

// What differs among the things that choose a sample, or NULL.
static const char *other_sample(struct side old, struct side new) {
    const struct record *a = old.record, *b = new.record;
    const struct check *check = &new.row->check;
    if (!covers(&old.row->check, check))
        return "another domain";
    if (a->seed != b->seed)
        return "another seed";
    if (strcmp(a->depth, b->depth) != 0 &&
        outcome_inputs(&old.row->outcome) != outcome_inputs(&new.row->outcome))
        return "another depth";
    // A shard's stripes depend on the subject's place in its run.
    if (memcmp(&a->shard, &b->shard, sizeof a->shard) != 0 ||
        (a->shard.count && old.row - a->rows != new.row - b->rows))
        return "another shard";
    if (check_has_cases(check) && a->only_case && b->only_case && strcmp(a->only_case, b->only_case) != 0)
        return "another --case";
    if (operation_prototype(check->op)->keyed && a->fill_range && b->fill_range &&
        strcmp(a->fill_range, b->fill_range) != 0)
        return "another --key, --offset or --count";
    return has_same_limits(&old.row->check.array, &check->array) ? NULL
                                                                 : "other lengths, alignments or launches";
}

struct loss lost_coverage(struct side old, struct side new) {
    const struct given *a = &old.row->given, *b = &new.row->given;
    uint64_t before = outcome_inputs(&old.row->outcome), now = outcome_inputs(&new.row->outcome);
    if (a->inputs && b->inputs)
        return missing_inputs(&new.row->check, a->inputs, b->inputs);
    if (!covers(&new.row->check, &old.row->check))
        return SHOWN("its domain, %s, leaves out inputs that were checked before", new.row->check.domain);
    if (now < before && !(a->digest && new.row->exhaustive))
        return SHOWN("only %s of the %s inputs that were checked before", COUNT_TEXT(now),
                     COUNT_TEXT(before));
    if (new.row->exhaustive || (a->digest && a->digest == b->digest))
        return NO_LOSS;
    if (old.row->exhaustive && !b->digest)
        return SHOWN("a sample, where every input was checked before");
    if (b->inputs && old.row->exhaustive) {
        struct domain domain = call_domain(&new.row->check, 0);
        return b->inputs->len == domain_size(&domain)
                   ? NO_LOSS
                   : SHOWN("only %s distinct inputs, where every input was checked before",
                           COUNT_TEXT(b->inputs->len));
    }
    if (a->digest || b->digest)
        return IN_DOUBT(
            "its file has other inputs, and the records cannot show that none of the old ones is missing");
    const char *other = other_sample(old, new);
    return other ? IN_DOUBT("its sample has other inputs than the old one, because of %s", other) : NO_LOSS;
}

uint32_t newly_waived(const struct row *old, const struct row *new) {
    enum status was = old ? old->outcome.status : STATUS_SKIPPED;
    uint32_t causes = 0;
    // A fault that was there before its waiver is still held against the old run. So is one whose waivers are
    // not known.
    if (was == STATUS_FAIL || (was == STATUS_WAIVED && !old->waived))
        return 0;
    for (const struct waived *w = new->waived; w && w->ticket; w++) {
        uint32_t before = 0;
        for (const struct waived *v = old ? old->waived : NULL; v && v->ticket; v++)
            before |= strcmp(v->ticket, w->ticket) ? 0 : v->causes;
        causes |= w->causes & ~before;
    }
    return causes;
}

// Whether a result that fails is at least as good as one that failed for the same input.
static bool is_no_worse(const struct check *check, const struct failure *old, const struct failure *new) {
    if (old->got == new->got)
        return true;
    struct operands x;
    if (check->op->kind == OPERATION_COMPLEX ||
        (check_is_stochastic(check) && (old->cause == CAUSE_BIASED || new->cause == CAUSE_BIASED)) ||
        !operands_of_key(check, new->input, &x))
        return false;
    double before = judge(check, x, old->got).error, now = judge(check, x, new->got).error;
    return (now > 0 && now <= before) ||
           (old->cause == CAUSE_NAN_INVENTED && new->cause == CAUSE_NAN_INVENTED);
}

static struct loss worse_in_lists(const struct row *old, const struct row *new, uint32_t waived) {
    const struct failure *before = (const struct failure *)old->failures->data,
                         *end = before + old->failures->len, *examples[2] = {NULL};
    uint64_t counts[2] = {0}; // of inputs that did not fail before, and of those that did
    for (guint i = 0; i < new->failures->len; i++) {
        const struct failure *now = &g_array_index(new->failures, struct failure, i);
        bool failed = false, excused = waived >> now->cause & 1;
        while (before < end && failure_order(before, now) < 0)
            before++;
        for (const struct failure *f = before; !excused && f < end && !failure_order(f, now); f++) {
            failed = true;
            excused = is_no_worse(&new->check, f, now);
        }
        if (!excused && !counts[failed]++)
            examples[failed] = now;
    }
    bool grown = !examples[0];
    if (!examples[grown])
        return NO_LOSS;
    g_autofree char *input = input_text(&new->check, examples[grown]->input);
    if (!*input)
        return grown ? IN_DOUBT("%s of its failing results changed, and may be worse",
                                COUNT_TEXT(counts[grown]))
                     : SHOWN("%s of its failing results did not fail before", COUNT_TEXT(counts[grown]));
    return SHOWN(grown ? "%s of its failing results changed, and came no nearer to the truth, such as for %s"
                       : "%s of its failing results did not fail before, such as for %s",
                 COUNT_TEXT(counts[grown]), input);
}

// Each part of the map has the failures that it had, or none.
static bool has_no_new_cell(const struct outcome *old, const struct outcome *new) {
    if (!outcome_has_cell_digests(old) || !outcome_has_cell_digests(new))
        return false;
    for (int cell = 0; cell < MAP_CELLS; cell++)
        if (new->map[cell] &&
            (new->map[cell] != old->map[cell] || new->cell_digests[cell] != old->cell_digests[cell]))
            return false;
    return true;
}

// A record keeps nine digits.
static bool has_grown(double before, double now) {
    return now > before * (1 + 1e-8);
}

struct loss worse_results(const struct row *old, const struct row *new) {
    const struct outcome *a = &old->outcome, *b = &new->outcome;
    uint32_t waived = newly_waived(old, new);
    uint64_t before = failing_among(a, ~waived), now = failing_among(b, ~waived);
    g_autofree char *old_terms = contract_text(&old->check);
    g_autofree char *new_terms = contract_text(&new->check);
    bool same_inputs = outcome_inputs(a) == outcome_inputs(b) && old->given.digest == new->given.digest,
         grown = same_inputs && !waived && !check_has_cases(&new->check) && has_grown(a->max_ulp, b->max_ulp);
    // An error may move within its contract, but a contract that changes must not hide its growth.
    if (grown && strcmp(old_terms, new_terms) != 0)
        return SHOWN("its worst error grew from %.6g to %.6g ulp, under another contract", a->max_ulp,
                     b->max_ulp);
    if (!now)
        return NO_LOSS;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (b->failing[cause] && !a->failing[cause] && !(waived >> cause & 1))
            return SHOWN("a new cause, %s", row_cause_name(new, cause));
    if (row_lists_failures(old) && row_lists_failures(new)) {
        struct loss loss = worse_in_lists(old, new, waived);
        if (loss.text || !same_inputs || now <= before)
            return loss;
    }
    if (same_inputs && now > before)
        return SHOWN("%s more failures", COUNT_TEXT(now - before));
    if (same_inputs && (has_no_new_cell(a, b) ||
                        (a->digest == b->digest && !memcmp(a->failing, b->failing, sizeof a->failing))))
        return NO_LOSS;
    return grown
               ? SHOWN("its worst error grew from %.6g to %.6g ulp", a->max_ulp, b->max_ulp)
               : IN_DOUBT(
                     "its failing results differ, and the records do not list them, so some may be new or worse");
}
