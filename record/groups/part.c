#include "record/groups/part.h"
#include "record/describe.h"

uint32_t failing_causes(const struct row *row) {
    uint32_t causes = 0;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        causes |= (uint32_t)(row->outcome.failing[cause] != 0) << cause;
    return causes;
}

bool part_is_waived(struct failure_part part) {
    uint32_t open = part.causes;
    for (const struct waived *w = part.row->waived; w && w->ticket; w++)
        open &= ~w->causes;
    return !open || part.row->outcome.status == STATUS_WAIVED;
}

char *short_hash(const char *text, int digits) {
    char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    hash[digits] = 0;
    return hash;
}

static GString *operation_text(const struct check *c) {
    GString *text = g_string_new(NULL);
    g_autofree char *operands = operand_formats_text(c);
    g_string_printf(text, "%s %s>%s %s\n%s\n%s\n%s\n", c->op->name, operands, c->format->name,
                    rounding_names[c->contract.round], c->op->formula ? c->op->text : "",
                    c->op->formula ? c->op->params : "", c->against ? c->against : "");
    return text;
}

char *part_terms(struct failure_part part) {
    const struct row *row = part.row;
    GString *text = operation_text(&row->check);
    g_autofree char *contract = contract_text(&row->check);
    g_string_append_printf(text, "%s\n%s\n%d %d %d %ju %jx", contract,
                           row->check.domain ? row->check.domain : "", row->check.packed, row->check.answer,
                           row->convention, (uintmax_t)outcome_inputs(&row->outcome),
                           (uintmax_t)row->given.digest);
    return g_string_free(text, false);
}

static int rising(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

// A fault that spares a lane, or a kind of call, is not the fault of a subject that has only one.
static void append_list(GString *text, struct failure_part part) {
    const struct row *row = part.row;
    const struct failure *f = (const struct failure *)row->failures->data, *end = f + row->failures->len;
    g_autofree uint64_t *results = g_new(uint64_t, row->failures->len);
    uint64_t hash = 0;
    uint32_t lanes = 0;
    while (f < end) {
        uint64_t input = f->input;
        size_t count = 0;
        for (; f < end && f->input == input; f++)
            if (part.causes >> f->cause & 1) {
                lanes |= 1u << f->lane % 32;
                results[count++] = f->got;
            }
        qsort(results, count, sizeof *results, rising);
        for (size_t i = 0; i < count; i++)
            if (!i || results[i] != results[i - 1])
                hash = scrambled(scrambled(hash ^ input) ^ results[i]);
    }
    g_string_append_printf(text, "results %jx", (uintmax_t)hash);
    if (lanes != (1u << check_lanes(&row->check) * passes_of(&row->check, row->convention)) - 1)
        g_string_append_printf(text, " in %x of %d", lanes, row->convention);
}

static void append_summary(GString *text, struct failure_part part) {
    const struct row *row = part.row;
    const struct outcome *o = &row->outcome;
    g_string_append_printf(text, "%d %d %ju", row->check.packed, row->convention,
                           (uintmax_t)outcome_inputs(o));
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (part.causes >> cause & 1)
            g_string_append_printf(text, "\n%s %ju", row_cause_name(row, cause),
                                   (uintmax_t)o->failing[cause]);
    for (const struct witness *w = o->witnesses; w < o->witnesses + o->witness_count; w++) {
        if (w->within || w->worst || !(part.causes >> w->cause & 1))
            continue;
        char fields[WITNESS_FIELDS][BITS_TEXT_SIZE];
        witness_fields(row, w, fields);
        for (int i = 0; i < WITNESS_FIELDS; i++)
            g_string_append_printf(text, " %s", fields[i]);
    }
}

char *part_evidence(struct failure_part part) {
    const struct outcome *o = &part.row->outcome;
    GString *text = operation_text(&part.row->check);
    if (part.listed) {
        append_list(text, part);
        return g_string_free(text, false);
    }
    append_summary(text, part);
    // The digest is of all the causes together.
    if (part_is_whole(part))
        g_string_append_printf(text, " %jx", (uintmax_t)o->digest);
    return g_string_free(text, false);
}

char *row_seal(const struct row *row) {
    struct failure_part part = {row, failing_causes(row)};
    if (!part.causes || !row->outcome.digest)
        return g_strdup("");
    g_autofree char *identity = row_identity(row);
    g_autofree char *terms = part_terms(part);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s\n%s\n%jx %x\n", identity, terms, (uintmax_t)row->outcome.digest, part.causes);
    append_summary(text, part);
    return short_hash(text->str, SEAL_DIGITS);
}

struct row *part_as_row(struct failure_part part) {
    struct row *row = g_memdup2(part.row, sizeof *row);
    struct outcome *o = &row->outcome;
    o->status = part_is_waived(part) ? STATUS_WAIVED : o->status;
    if (part_is_whole(part))
        return row;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (!(part.causes >> cause & 1)) {
            o->exact += o->failing[cause];
            o->failing[cause] = 0;
        }
    int kept = 0;
    bool has_worst = false;
    for (int i = 0; i < o->witness_count; i++)
        if (part.causes >> o->witnesses[i].cause & 1 && !o->witnesses[i].within) {
            has_worst |= o->witnesses[i].worst;
            o->witnesses[kept++] = o->witnesses[i];
        }
    o->witness_count = kept;
    // What is known only of all the failures together is left out.
    o->max_ulp = has_worst ? o->max_ulp : 0;
    o->diagnosis = (struct diagnosis){.sought = o->diagnosis.sought && !o->diagnosis.model};
    o->failing_codes = (struct failing_codes){0};
    memset(o->sketch, 0, sizeof o->sketch);
    row->failures = NULL;
    return row;
}
