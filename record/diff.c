#include "record/diff.h"
#include "record/describe.h"
#include "record/regression.h"

static void note(struct diff *diff, enum change change, struct difference difference) {
    g_array_append_val(diff->differences[change], difference);
    diff->regressed |= change <= UNPROVEN;
}

static void note_outcomes(struct diff *diff, enum change change, const struct row *old,
                          const struct row *new) {
    note(diff, change, (struct difference){old, new, NULL, true});
}

// Takes the reason.
static void note_reason(struct diff *diff, enum change change, const struct row *new, char *reason) {
    note(diff, change, (struct difference){NULL, new, reason, false});
}

static bool note_loss(struct diff *diff, enum change change, const struct row *old, const struct row *new,
                      struct loss loss) {
    if (loss.text)
        note(diff, loss.certain ? change : UNPROVEN,
             (struct difference){old, new, loss.text, change == WORSE});
    return loss.text;
}

// Both ran, and nothing got worse.
static void note_changes(struct diff *diff, const struct row *old, const struct row *new) {
    const struct outcome *a = &old->outcome, *b = &new->outcome;
    bool same_counts =
        !memcmp(a->failing, b->failing, sizeof a->failing) && !memcmp(a->within, b->within, sizeof a->within);
    bool steady = a->across_runs != OTHER_BITS || b->across_runs != OTHER_BITS;
    if (a->status != b->status || outcome_inputs(a) != outcome_inputs(b) || (steady && !same_counts))
        note_outcomes(diff, a->status != b->status && b->status == STATUS_PASS ? NEWLY_FIXED : CHANGED, old,
                      new);
    else if (steady && a->digest != b->digest)
        note_reason(diff, CHANGED, new, g_strdup("the counts are the same, but the result bits are not"));
}

static void note_other_terms(struct diff *diff, const struct row *old, const struct row *new) {
    const struct outcome *a = &old->outcome, *b = &new->outcome;
    g_autofree char *old_terms = contract_text(&old->check);
    g_autofree char *new_terms = contract_text(&new->check);
    g_autofree char *old_unit = identity_text(&a->identity);
    g_autofree char *new_unit = identity_text(&b->identity);
    if (strcmp(old_unit, new_unit) != 0)
        note_reason(diff, CHANGED, new, g_strconcat("its unit is now: ", new_unit, NULL));
    if (strcmp(old_terms, new_terms) != 0)
        note_reason(diff, CHANGED, new,
                    g_strdup_printf("its contract is now '%s' (was '%s')", new_terms, old_terms));
}

static void compare_results(struct diff *diff, struct side before, struct side now) {
    const struct row *old = before.row, *new = now.row;
    if (old->outcome.status == STATUS_WAIVED && new->outcome.status == STATUS_FAIL)
        note_outcomes(diff, WORSE, old, new);
    else if (!note_loss(diff, NO_LONGER_RUN, old, new, lost_coverage(before, now)) &&
             !note_loss(diff, WORSE, old, new, worse_results(old, new)))
        note_changes(diff, old, new);
    note_other_terms(diff, old, new);
}

// A subject that fails, and was not known to, is newly failing even if it is new. Only a new waiver excuses
// that.
static void compare_rows(struct diff *diff, struct side before, struct side now) {
    const struct row *old = before.row, *new = now.row;
    enum status was = old ? old->outcome.status : STATUS_SKIPPED, is = new->outcome.status;
    bool failed = was == STATUS_FAIL || was == STATUS_WAIVED;
    if (is == STATUS_ERROR)
        note_outcomes(diff, was == STATUS_ERROR ? UNPROVEN : NEWLY_FAILING, old, new);
    else if (!failed && failing_among(&new->outcome, ~newly_waived(old, new)))
        note_outcomes(diff, NEWLY_FAILING, old, new);
    else if (is == STATUS_SKIPPED && was != STATUS_SKIPPED)
        note_outcomes(diff, NO_LONGER_RUN, NULL, new);
    else if (!old || (was == STATUS_SKIPPED && is != STATUS_SKIPPED))
        note_outcomes(diff, ADDED, NULL, new);
    else if (was == STATUS_ERROR)
        note_outcomes(diff, is == STATUS_PASS ? NEWLY_FIXED : CHANGED, old, new);
    else if (is != STATUS_SKIPPED)
        compare_results(diff, before, now);
}

static void compare_environments(struct diff *diff, const struct record *old, const struct record *new) {
    g_auto(GStrv) before = environment_of(old);
    g_auto(GStrv) after = environment_of(new);
    for (char **pair = before; *pair; pair += 2) {
        const char *now = environment_value(after, *pair);
        if (g_strcmp0(now, pair[1]))
            note_reason(diff, ENVIRONMENT, NULL,
                        g_strdup_printf("%s: %s -> %s", *pair, pair[1], now ? now : "none"));
    }
    for (char **pair = after; *pair; pair += 2)
        if (!environment_value(before, *pair))
            note_reason(diff, ENVIRONMENT, NULL, g_strdup_printf("%s: none -> %s", *pair, pair[1]));
}

static void clear_difference(void *difference) {
    g_free(((struct difference *)difference)->reason);
}

struct diff diff_records(const struct record *old, const struct record *new) {
    struct diff diff = {old, new};
    g_autoptr(GHashTable) unmatched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (enum change change = 0; change < CHANGE_KINDS; change++) {
        diff.differences[change] = g_array_new(false, false, sizeof(struct difference));
        g_array_set_clear_func(diff.differences[change], clear_difference);
    }
    for (size_t i = 0; i < old->row_count; i++)
        g_hash_table_insert(unmatched, row_identity(&old->rows[i]), &old->rows[i]);
    for (size_t i = 0; i < new->row_count; i++) {
        g_autofree char *identity = row_identity(&new->rows[i]);
        compare_rows(&diff, (struct side){old, g_hash_table_lookup(unmatched, identity)},
                     (struct side){new, &new->rows[i]});
        g_hash_table_remove(unmatched, identity);
    }
    for (size_t i = 0; i < old->row_count; i++) {
        g_autofree char *identity = row_identity(&old->rows[i]);
        if (g_hash_table_contains(unmatched, identity) && old->rows[i].outcome.status != STATUS_SKIPPED)
            note_outcomes(&diff, NO_LONGER_RUN, &old->rows[i], NULL);
    }
    compare_environments(&diff, old, new);
    diff.regressed |= record_status(new) == STATUS_ERROR;
    return diff;
}

void diff_clear(struct diff *diff) {
    for (enum change change = 0; change < CHANGE_KINDS; change++)
        g_clear_pointer(&diff->differences[change], g_array_unref);
}
