#include "record/merge.h"
#include "record/describe.h"
#include "record/readings.h"
#include "record/store.h"

// Which of two like GPUs ran a part makes no difference.
static char *environment_mismatch(const struct record *a, const struct record *b) {
    g_auto(GStrv) first = environment_of(a);
    g_auto(GStrv) second = environment_of(b);
    for (int side = 0; side < 2; side++)
        for (char **pair = side ? second : first; *pair; pair += 2) {
            const char *x = environment_value(first, *pair), *y = environment_value(second, *pair);
            if (g_strcmp0(x, y) && strcmp(*pair, "device") != 0 && strcmp(*pair, "shard") != 0)
                return g_strdup_printf("%s '%s' against '%s'", *pair, x ? x : "", y ? y : "");
        }
    return NULL;
}

char *records_mismatch(const struct record *a, const struct record *b) {
    char *mismatch = environment_mismatch(a, b);
    if (mismatch || a->row_count != b->row_count)
        return mismatch ? mismatch : g_strdup_printf("%zu subjects against %zu", a->row_count, b->row_count);
    for (size_t i = 0; i < a->row_count; i++) {
        g_autofree char *first = row_identity(&a->rows[i]);
        g_autofree char *second = row_identity(&b->rows[i]);
        if (strcmp(first, second) != 0)
            return g_strdup_printf("subject '%s' against '%s'", g_strdelimit(first, "\n", ' '),
                                   g_strdelimit(second, "\n", ' '));
    }
    return NULL;
}

struct merger {
    struct record *merged;
    const char *first_place;
    const char **places; // by shard
    uint64_t *explained; // by row: the failures of the shards that named its model
};

// The model is that of the first shard to name one. Shards with no failures were never held against it.
static void add_diagnosis(struct diagnosis *total, uint64_t *explained, const struct outcome *part) {
    total->sought |= part->diagnosis.sought;
    if (!part->diagnosis.model || (total->model && total->model != part->diagnosis.model))
        return;
    total->model = part->diagnosis.model;
    total->matches += part->diagnosis.matches;
    total->held += part->diagnosis.held;
    *explained += sum_of_causes(part->failing);
}

static bool add_row(struct row *total, uint64_t *explained, const struct row *part) {
    struct progress *s = &total->progress;
    struct outcome *o = &total->outcome;
    uint64_t fingerprint = part->progress.fingerprint;
    if (s->whole_inputs != part->progress.whole_inputs ||
        (s->fingerprint && fingerprint && s->fingerprint != fingerprint) ||
        !readings_add(&s->files, part->progress.files))
        return false;
    if (part->outcome.status == STATUS_SKIPPED && !fingerprint)
        return true;
    s->fingerprint = fingerprint ? fingerprint : s->fingerprint;
    // What was counted stays, also where a shard broke; the first error is then the row's status.
    enum status status = o->status == STATUS_ERROR ? STATUS_ERROR : part->outcome.status;
    if (o->status != STATUS_ERROR && !has_run(&part->outcome))
        g_strlcpy(o->message, part->outcome.message, sizeof o->message);
    outcome_add(o, &part->outcome);
    if (part->failures)
        failures_append(&total->failures, (const struct failure *)part->failures->data, part->failures->len);
    add_diagnosis(&o->diagnosis, explained, &part->outcome);
    if (status == STATUS_ERROR || !outcome_inputs(o))
        o->status = status;
    return true;
}

static bool add_shard(struct merger *m, const char *place, const struct record *shard, GError **error) {
    struct record *merged = m->merged;
    g_autofree char *mismatch =
        merged->shard.count == shard->shard.count
            ? records_mismatch(merged, shard)
            : g_strdup_printf("%u shards against %u", merged->shard.count, shard->shard.count);
    for (size_t i = 0; !mismatch && !m->places[shard->shard.index] && i < merged->row_count; i++)
        if (!add_row(&merged->rows[i], &m->explained[i], &shard->rows[i]))
            mismatch =
                g_strdup_printf("the code, contract, files or cases of %s differ", shard->rows[i].subject);
    if (mismatch)
        return fail(error, FAULT_INPUT, "%s and %s are not shards of one run: %s", m->first_place, place,
                    mismatch);
    if (m->places[shard->shard.index])
        return fail(error, FAULT_INPUT, "shard %u/%u is given twice, as %s and %s", shard->shard.index,
                    shard->shard.count, m->places[shard->shard.index], place);
    m->places[shard->shard.index] = place;
    merged->seconds += shard->seconds;
    merged->started = MIN(merged->started, shard->started);
    return true;
}

static bool read_shard(const char *place, struct record *shard, GError **error) {
    if (!record_read(place, shard, error))
        return false;
    if (shard->unfinished)
        return fail(error, FAULT_INPUT, "the run in %s is unfinished; finish it with --resume", place);
    return shard->shard.count ||
           fail(error, FAULT_INPUT, "%s is a whole run; merge takes runs made with --shard", place);
}

static bool has_every_shard(const struct merger *m, GError **error) {
    enum { MOST_NAMED = 10 };
    g_autoptr(GString) names = g_string_new(NULL);
    uint32_t missing = 0, count = m->merged->shard.count;
    for (uint32_t i = 0; i < count; i++)
        if (!m->places[i] && missing++ < MOST_NAMED)
            g_string_append_printf(names, "%s%u/%u", names->len ? ", " : "", i, count);
    return !missing || fail(error, FAULT_INPUT, "%u of the %u shards %s missing: %s%s", missing, count,
                            missing == 1 ? "is" : "are", names->str, missing > MOST_NAMED ? ", .." : "");
}

// The command that would make the whole run at once.
static void drop_shard_option(struct record *record) {
    char **kept = (char **)record->command;
    for (char *const *word = record->command; *word; word++)
        if (!strcmp(*word, "--shard") && word[1])
            word++;
        else if (!g_str_has_prefix(*word, "--shard="))
            *kept++ = *word;
    *kept = NULL;
}

static bool finish(struct merger *m, GError **error) {
    m->merged->shard = (struct shard){0};
    drop_shard_option(m->merged);
    for (size_t i = 0; i < m->merged->row_count; i++) {
        struct row *row = &m->merged->rows[i];
        struct outcome *o = &row->outcome;
        row->exhaustive = row->progress.whole_exhaustive;
        row->progress.judged = row->progress.confirmed = 0;
        outcome_weigh_diagnosis(o, sum_of_causes(o->failing) - m->explained[i]);
        if (has_run(o) ? outcome_inputs(o) != row->progress.whole_inputs : !*o->message)
            return fail(error, FAULT_INPUT, "the shards have %s of the %s results of %s",
                        COUNT_TEXT(outcome_inputs(o)), COUNT_TEXT(row->progress.whole_inputs), row->subject);
    }
    return true;
}

bool merge_shards(char *const *places, struct record *merged, GError **error) {
    if (!read_shard(*places, merged, error))
        return false;
    g_autofree const char **by_shard = g_new0(const char *, merged->shard.count);
    g_autofree uint64_t *explained = g_new0(uint64_t, merged->row_count);
    struct merger m = {merged, *places, by_shard, explained};
    merged->seconds = 0;
    g_clear_pointer(&merged->notices, g_ptr_array_unref);
    for (size_t i = 0; i < merged->row_count; i++) {
        merged->rows[i].outcome = (struct outcome){.status = STATUS_SKIPPED};
        g_clear_pointer(&merged->rows[i].failures, g_array_unref);
    }
    for (; *places; places++) {
        g_auto(Record) shard = {0};
        if (!read_shard(*places, &shard, error) || !add_shard(&m, *places, &shard, error))
            return false;
    }
    return has_every_shard(&m, error) && finish(&m, error);
}
