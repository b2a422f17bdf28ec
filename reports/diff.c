#include "reports/diff.h"
#include "reports/words.h"

const char *const change_names[] = {"newly failing", "no longer run", "changed for the worse",
                                    "changed",       "newly fixed",   "added",
                                    "environment"};

// Takes the detail.
static void note(struct diff *diff, enum change change, const struct row *row, char *detail) {
    g_autofree char *name = printable(row->subject, 200);
    g_autofree char *label = check_label(&row->check);
    g_autofree char *line = printable(detail, 400);
    g_ptr_array_add(diff->lines[change], g_strdup_printf("%s  [%s]  %s", name, label, line));
    g_free(detail);
    diff->regressed |= change <= WORSE;
}

static char *state_of(const struct row *row) {
    g_autofree char *extent = has_run(&row->outcome) ? extent_text(row) : g_strdup(row->outcome.message);
    g_autofree char *diagnosis = row->outcome.diagnosis.model ? diagnosis_text(row) : NULL;
    return g_strconcat(status_names[row->outcome.status], ", ", extent, diagnosis ? "; " : NULL, diagnosis,
                       NULL);
}

static char *both_states(const struct row *old, const struct row *new) {
    g_autofree char *before = state_of(old);
    g_autofree char *after = state_of(new);
    return g_strconcat(after, " (was ", before, ")", NULL);
}

// Both ran, and both pass or both have failures. Counts are comparable only over the same inputs.
static void compare_results(struct diff *diff, const struct row *old, const struct row *new,
                            bool same_sample) {
    const struct outcome *a = &old->outcome, *b = &new->outcome;
    bool same_inputs = outcome_inputs(a) == outcome_inputs(b) && (same_sample || new->exhaustive),
         new_cause = false;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        new_cause |= b->failing[cause] && !a->failing[cause];
    bool more = same_inputs && sum_of_causes(b->failing) > sum_of_causes(a->failing);
    bool same_counts =
        !memcmp(a->failing, b->failing, sizeof a->failing) && !memcmp(a->within, b->within, sizeof a->within);
    bool steady = a->across_runs != OTHER_BITS || b->across_runs != OTHER_BITS;
    g_autofree char *old_terms = contract_text(&old->check);
    g_autofree char *new_terms = contract_text(&new->check);
    if (b->status == STATUS_FAIL && (more || new_cause || a->status == STATUS_WAIVED))
        note(diff, WORSE, new, both_states(old, new));
    else if (a->status != b->status || outcome_inputs(a) != outcome_inputs(b) ||
             (same_inputs && steady && !same_counts))
        note(diff, CHANGED, new, both_states(old, new));
    else if (same_inputs && steady && a->digest != b->digest)
        note(diff, CHANGED, new, g_strdup("the counts are the same, but the result bits are not"));
    g_autofree char *old_unit = identity_text(&a->identity);
    g_autofree char *new_unit = identity_text(&b->identity);
    if (strcmp(old_unit, new_unit) != 0)
        note(diff, CHANGED, new, g_strconcat("its unit is now: ", new_unit, NULL));
    if (strcmp(old_terms, new_terms) != 0)
        note(diff, CHANGED, new,
             g_strdup_printf("its contract is now '%s' (was '%s')", new_terms, old_terms));
}

// A subject that fails, and was not known to, is newly failing even if it is new.
static void compare_rows(struct diff *diff, const struct row *old, const struct row *new, bool same_sample) {
    enum status was = old ? old->outcome.status : STATUS_SKIPPED, is = new->outcome.status;
    bool failed = was == STATUS_FAIL || was == STATUS_WAIVED;
    if ((is == STATUS_FAIL && !failed) || (is == STATUS_ERROR && was != STATUS_ERROR))
        note(diff, NEWLY_FAILING, new, old ? both_states(old, new) : state_of(new));
    else if (is == STATUS_SKIPPED && was != STATUS_SKIPPED)
        note(diff, was == STATUS_ERROR ? CHANGED : NO_LONGER_RUN, new, state_of(new));
    else if (!old || (was == STATUS_SKIPPED && is != STATUS_SKIPPED))
        note(diff, ADDED, new, state_of(new));
    else if (has_run(&new->outcome) && outcome_inputs(&new->outcome) < outcome_inputs(&old->outcome))
        note(diff, NO_LONGER_RUN, new,
             g_strdup_printf("only %s of the %s inputs that were checked before",
                             COUNT_TEXT(outcome_inputs(&new->outcome)),
                             COUNT_TEXT(outcome_inputs(&old->outcome))));
    else if (is == STATUS_PASS && was != STATUS_PASS)
        note(diff, NEWLY_FIXED, new, both_states(old, new));
    else if (has_run(&new->outcome))
        compare_results(diff, old, new, same_sample);
}

static void compare_environments(struct diff *diff, const struct record *old, const struct record *new) {
    g_auto(GStrv) before = environment_of(old);
    g_auto(GStrv) after = environment_of(new);
    for (char **pair = before; *pair; pair += 2) {
        const char *now = environment_value(after, *pair);
        if (g_strcmp0(now, pair[1]))
            g_ptr_array_add(diff->lines[ENVIRONMENT],
                            g_strdup_printf("%s: %s -> %s", *pair, pair[1], now ? now : "none"));
    }
    for (char **pair = after; *pair; pair += 2)
        if (!environment_value(before, *pair))
            g_ptr_array_add(diff->lines[ENVIRONMENT], g_strdup_printf("%s: none -> %s", *pair, pair[1]));
}

struct diff diff_records(const struct record *old, const struct record *new) {
    struct diff diff = {0};
    g_autoptr(GHashTable) unmatched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (enum change change = 0; change < CHANGE_KINDS; change++)
        diff.lines[change] = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < old->row_count; i++)
        g_hash_table_insert(unmatched, row_identity(&old->rows[i]), &old->rows[i]);
    for (size_t i = 0; i < new->row_count; i++) {
        g_autofree char *identity = row_identity(&new->rows[i]);
        compare_rows(&diff, g_hash_table_lookup(unmatched, identity), &new->rows[i], old->seed == new->seed);
        g_hash_table_remove(unmatched, identity);
    }
    for (size_t i = 0; i < old->row_count; i++) {
        g_autofree char *identity = row_identity(&old->rows[i]);
        if (g_hash_table_contains(unmatched, identity) && old->rows[i].outcome.status != STATUS_SKIPPED)
            note(&diff, NO_LONGER_RUN, &old->rows[i],
                 g_strconcat("was ", status_names[old->rows[i].outcome.status], NULL));
    }
    compare_environments(&diff, old, new);
    diff.regressed |= new->unfinished;
    return diff;
}

void diff_clear(struct diff *diff) {
    for (enum change change = 0; change < CHANGE_KINDS; change++)
        g_clear_pointer(&diff->lines[change], g_ptr_array_unref);
}
