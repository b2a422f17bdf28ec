#include "schedule/scheduler.h"
#include "record/readings.h"
#include "schedule/fingerprint.h"

// Work items are sized to take this long. A subject can turn twenty times slower where it starts to fail.
static const double ITEM_SECONDS = 1;
enum { FASTEST_GROWTH = 16 };

struct subject_work {
    struct partition partition;
    uint64_t terms; // their fingerprint
    enum task task;
    bool all_issued;
    uint64_t issued, budget, least_budget;
    uint64_t owed;                      // results of this task that have not come back
    GSList *early;                      // replies that overtook an earlier one
    struct pending_part *failed_sample; // from timing, until the sweep comes to it; may be NULL
    int worker;
    const char *note; // interned, or NULL
};

struct pending_part {
    struct span span;
    uint64_t after;
    struct outcome outcome;
    guint failure_count;
    struct failure failures[];
};

struct scheduler {
    const struct plan *plan;
    struct record *record;
    struct subject_work *work;
    size_t first_open;
    struct workload workload;
};

static bool is_estimating(const struct scheduler *l) {
    return l->plan->settings.estimates;
}

static void mark_unfinished(struct outcome *o) {
    o->status = STATUS_ERROR;
    g_strlcpy(o->message, "unfinished", sizeof o->message);
}

static void start_over(struct row *row) {
    row->progress.judged = row->progress.confirmed = 0;
    row->progress.fingerprint = 0;
    row->progress.files = NULL;
    row->progress.seen_failing = false;
    row->outcome = (struct outcome){0};
    g_clear_pointer(&row->failures, g_array_unref);
    mark_unfinished(&row->outcome);
}

static void set_owed(struct scheduler *l, struct subject_work *a, uint64_t owed) {
    l->workload.total += owed - a->owed;
    a->owed = owed;
}

static void finish_subject(struct scheduler *l, size_t i, enum status status, const char *message) {
    struct subject_work *a = &l->work[i];
    struct outcome *o = &l->record->rows[i].outcome;
    o->status = status;
    g_strlcpy(o->message, message, sizeof o->message);
    l->workload.unloaded -= a->task == TASK_LOAD;
    l->workload.open--;
    a->task = TASK_NONE;
    a->all_issued = true;
    set_owed(l, a, 0);
    g_clear_slist(&a->early, g_free);
    g_clear_pointer(&a->failed_sample, g_free);
}

static void note_coverage(struct row *row, const struct partition *partition) {
    row->progress.whole_inputs = walk_results(partition->walk);
    row->progress.whole_exhaustive = partition->walk->exhaustive;
    row->exhaustive = partition->walk->exhaustive && partition->turn.count == 1;
}

static void leave_to_other_shards(struct scheduler *l, size_t i) {
    start_over(&l->record->rows[i]);
    finish_subject(l, i, STATUS_SKIPPED, "other shards have all of it");
}

struct scheduler *scheduler_new(const struct plan *plan, struct record *record) {
    struct scheduler *l = g_new(struct scheduler, 1);
    *l = (struct scheduler){plan, record, g_new0(struct subject_work, record->row_count),
                            .workload = {.unloaded = record->row_count, .open = record->row_count}};
    for (size_t i = 0; i < record->row_count; i++) {
        struct row *row = &record->rows[i];
        struct subject_work *a = &l->work[i];
        a->partition = partition_of(plan, i);
        note_coverage(row, &a->partition);
        a->terms = fingerprint_of_terms(plan, i, row->progress.whole_inputs);
        a->issued = row->progress.judged;
        set_owed(l, a, partition_left(&a->partition, row->progress.judged, partition_results));
        mark_unfinished(&row->outcome);
        if (!partition_left(&a->partition, 0, partition_results))
            leave_to_other_shards(l, i);
    }
    return l;
}

void scheduler_free(struct scheduler *l) {
    for (size_t i = 0; i < l->record->row_count; i++) {
        partition_clear(&l->work[i].partition);
        g_slist_free_full(l->work[i].early, g_free);
        g_free(l->work[i].failed_sample);
    }
    g_free(l->work);
    g_free(l);
}

static uint64_t *cursor_of(struct row *row, enum task task) {
    return task == TASK_JUDGE ? &row->progress.judged : &row->progress.confirmed;
}

// The next task follows from the row alone, so a resumed run finds its place.
static void move_on(struct scheduler *l, size_t i) {
    struct subject_work *a = &l->work[i];
    struct row *row = &l->record->rows[i];
    struct outcome *o = &row->outcome;
    bool failed = sum_of_causes(o->failing);
    const struct walk *walk = a->partition.walk;
    bool diagnoses = failed && walk->kind->choose_model && !walk->once;
    enum task task = partition_left(&a->partition, row->progress.judged, partition_results) ? TASK_JUDGE
                     : diagnoses && !o->diagnosis.sought                                    ? TASK_CHOOSE
                     : diagnoses && o->diagnosis.model &&
                             partition_left(&a->partition, row->progress.confirmed, partition_results)
                         ? TASK_CONFIRM
                         : TASK_NONE;
    if (task == TASK_NONE)
        note_coverage(row, &a->partition);
    if (task == TASK_NONE && !failed && row->progress.seen_failing) {
        finish_subject(
            l, i, STATUS_ERROR,
            "it gave a wrong result before the run was stopped, and not when that input came again");
    } else if (task == TASK_NONE && !outcome_inputs(o)) {
        leave_to_other_shards(l, i);
    } else if (task == TASK_NONE) {
        outcome_weigh_diagnosis(o, 0);
        row->progress.judged = row->progress.confirmed = EVERY_STEP;
        finish_subject(l, i, failed ? STATUS_FAIL : STATUS_PASS, a->note ? a->note : "");
    } else if (task != a->task) {
        l->workload.unloaded -= a->task == TASK_LOAD;
        a->task = task;
        a->issued = *cursor_of(row, task);
        a->budget = a->least_budget;
        a->all_issued = false;
        set_owed(l, a, task == TASK_CHOOSE ? 0 : partition_left(&a->partition, a->issued, partition_results));
    }
}

// A sample that failed gets a work item of exactly its span.
static struct span next_span(const struct subject_work *a) {
    struct span span = partition_within(&a->partition, partition_next(&a->partition, a->issued), a->budget);
    struct span sample = a->failed_sample ? a->failed_sample->span : (struct span){0};
    if (span.start < sample.start)
        span.end = MIN(span.end, sample.start);
    return sample.end && span.start == sample.start ? sample : span;
}

bool scheduler_next(struct scheduler *l, int worker, struct work_item *item) {
    while (l->first_open < l->record->row_count && l->work[l->first_open].task == TASK_NONE)
        l->first_open++;
    for (size_t i = l->first_open; i < l->record->row_count; i++) {
        struct subject_work *a = &l->work[i];
        if (a->all_issued || (a->worker && a->worker != worker) ||
            (is_estimating(l) && l->workload.unloaded && a->task != TASK_LOAD))
            continue;
        a->worker = worker;
        *item = (struct work_item){.task = a->task,
                                   .subject = i,
                                   .after = a->issued,
                                   .estimate = is_estimating(l) && a->owed,
                                   .so_far = l->record->rows[i].outcome};
        a->all_issued = a->task == TASK_LOAD || a->task == TASK_CHOOSE;
        if (!a->all_issued) {
            item->span = next_span(a);
            a->issued = item->span.end;
            a->all_issued = partition_next(&a->partition, a->issued).start == a->partition.walk->steps;
        }
        return true;
    }
    return false;
}

// False if the row has results of other code than this reply's.
static bool take_code(struct scheduler *l, size_t i, const struct reply *reply) {
    struct progress *s = &l->record->rows[i].progress;
    uint64_t fingerprint = l->work[i].terms ^ reply->code_digest;
    if (fingerprint == s->fingerprint && readings_add(&s->files, reply->files))
        return true;
    if (s->judged)
        return false;
    s->fingerprint = fingerprint;
    s->files = reply->files;
    s->seen_failing = l->work[i].failed_sample;
    return true;
}

static struct pending_part *pending_part_new(struct span span, const struct reply *reply) {
    guint count = reply->failures ? reply->failures->len : 0;
    struct pending_part *early = g_malloc(sizeof *early + count * sizeof *early->failures);
    *early = (struct pending_part){span, 0, reply->outcome, count};
    if (count)
        memcpy(early->failures, reply->failures->data, count * sizeof *early->failures);
    return early;
}

static void enter_loading(struct scheduler *l, size_t i, const struct reply *reply) {
    struct subject_work *a = &l->work[i];
    struct row *row = &l->record->rows[i];
    if (!take_code(l, i, reply)) {
        record_notice(l->record,
                      g_strdup_printf("%s started over: its code, files, contract or cases may have changed",
                                      row->subject));
        start_over(row);
        take_code(l, i, reply);
    }
    if (reply->failed_sample.end)
        a->failed_sample = pending_part_new(reply->failed_sample, reply);
    a->least_budget = reply->least_budget;
    l->workload.expected_seconds +=
        reply->expected_seconds *
        (double)partition_left(&a->partition, row->progress.judged, partition_cost) /
        (double)partition_left(&a->partition, 0, partition_cost);
}

static void adjust_budget(struct subject_work *a, struct span span, double seconds) {
    double fitting = (double)partition_cost(&a->partition, span) * ITEM_SECONDS / MAX(seconds, 1e-6);
    uint64_t most = MIN(a->budget * FASTEST_GROWTH, LARGEST_PART);
    for (a->budget = a->least_budget; a->budget < most && 2 * (double)a->budget <= fitting;)
        a->budget *= 2;
}

static gint by_start(const void *a, const void *b) {
    return ((const struct pending_part *)a)->after > ((const struct pending_part *)b)->after ? 1 : -1;
}

// Parts are added in order, so that one number says how far the row has come.
static void enter_part(struct scheduler *l, const struct work_item *item, const struct reply *reply) {
    const struct outcome *part = &reply->outcome;
    struct subject_work *a = &l->work[item->subject];
    struct row *row = &l->record->rows[item->subject];
    uint64_t *cursor = cursor_of(row, item->task), results = partition_results(&a->partition, item->span);
    adjust_budget(a, item->span, part->seconds);
    // The walk may have found its end since this part was handed out.
    set_owed(l, a, MAX(a->owed, results));
    a->owed -= results;
    l->workload.done += results;
    // A wrong result need not come twice, so of two meetings with a span the worse one counts.
    g_autofree struct pending_part *sample =
        a->failed_sample && a->failed_sample->span.start == item->span.start
            ? g_steal_pointer(&a->failed_sample)
            : NULL;
    struct pending_part *next =
        sample && sum_of_causes(sample->outcome.failing) > sum_of_causes(part->failing)
            ? g_steal_pointer(&sample)
            : pending_part_new(item->span, reply);
    next->after = item->after;
    a->early = g_slist_insert_sorted(a->early, next, by_start);
    while (a->early && (next = a->early->data)->after == *cursor) {
        if (item->task == TASK_JUDGE)
            outcome_add(&row->outcome, &next->outcome);
        failures_append(&row->failures, next->failures, next->failure_count);
        row->outcome.diagnosis.sought |= next->outcome.diagnosis.sought;
        row->outcome.diagnosis.model |= next->outcome.diagnosis.model;
        row->outcome.diagnosis.matches += next->outcome.diagnosis.matches;
        row->outcome.diagnosis.held += next->outcome.diagnosis.held;
        *cursor = next->span.end;
        a->early = g_slist_delete_link(a->early, a->early);
        g_free(next);
    }
    mark_unfinished(&row->outcome);
}

void scheduler_take_reply(struct scheduler *l, const struct work_item *item, const struct reply *reply) {
    size_t i = item->subject;
    struct row *row = &l->record->rows[i];
    if (l->work[i].task == TASK_NONE)
        return;
    if (reply->outcome.status == STATUS_SKIPPED) {
        start_over(row);
        take_code(l, i, reply);
    }
    if (!has_run(&reply->outcome)) {
        finish_subject(l, i, reply->outcome.status, reply->outcome.message);
        return;
    }
    // On a CPU each process loads the subject's libraries anew, and under --full that can be days later.
    if (item->task != TASK_LOAD && !l->plan->gpu && !take_code(l, i, reply)) {
        finish_subject(l, i, STATUS_ERROR, "its code or files changed during the run");
        return;
    }
    if (item->task == TASK_LOAD)
        enter_loading(l, i, reply);
    else if (item->task == TASK_CHOOSE)
        row->outcome.diagnosis = reply->outcome.diagnosis;
    else
        enter_part(l, item, reply);
    l->work[i].note = *reply->note ? g_intern_string(reply->note) : l->work[i].note;
    row->progress.seen_failing |= sum_of_causes(reply->outcome.failing) > 0;
    move_on(l, i);
}

void scheduler_abandon(struct scheduler *l, const char *message) {
    for (size_t i = 0; i < l->record->row_count; i++)
        if (l->work[i].task != TASK_NONE)
            finish_subject(l, i, STATUS_ERROR, message);
}

struct workload scheduler_workload(const struct scheduler *l) {
    return l->workload;
}
