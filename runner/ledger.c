#include "runner/ledger.h"
#include "reports/readings.h"
#include "runner/fingerprint.h"
#include "runner/subject.h"

// Orders are sized to take this long. A subject can turn twenty times slower where it starts to fail.
static const double ORDER_SECONDS = 1;
enum { FASTEST_GROWTH = 16 };

struct account {
    struct course course;
    uint64_t terms; // their fingerprint
    enum task task;
    bool all_issued;
    uint64_t issued, budget, least_budget;
    uint64_t owed;                     // results of this task that have not come back
    GSList *early;                     // replies that overtook an earlier one
    struct early_reply *failed_sample; // from timing, until the sweep comes to it; may be NULL
};

struct early_reply {
    struct span span;
    uint64_t after;
    struct outcome outcome;
    guint failure_count;
    struct failure failures[];
};

struct ledger {
    const struct plan *plan;
    struct record *record;
    struct account *accounts;
    size_t first_open;
    struct balance balance;
};

static bool is_estimating(const struct ledger *l) {
    return l->plan->settings.effort == EFFORT_FULL;
}

static void mark_unfinished(struct outcome *o) {
    o->status = STATUS_ERROR;
    g_strlcpy(o->message, "unfinished", sizeof o->message);
}

static void start_over(struct row *row) {
    row->standing.judged = row->standing.confirmed = 0;
    row->standing.fingerprint = 0;
    row->standing.files = NULL;
    row->standing.seen_failing = false;
    row->outcome = (struct outcome){0};
    g_clear_pointer(&row->failures, g_array_unref);
    mark_unfinished(&row->outcome);
}

static void set_owed(struct ledger *l, struct account *a, uint64_t owed) {
    l->balance.total += owed - a->owed;
    a->owed = owed;
}

static void close_account(struct ledger *l, size_t i, enum status status, const char *message) {
    struct account *a = &l->accounts[i];
    struct outcome *o = &l->record->rows[i].outcome;
    o->status = status;
    g_strlcpy(o->message, message, sizeof o->message);
    l->balance.unloaded -= a->task == TASK_LOAD;
    l->balance.open--;
    a->task = TASK_NONE;
    a->all_issued = true;
    set_owed(l, a, 0);
    g_clear_slist(&a->early, g_free);
    g_clear_pointer(&a->failed_sample, g_free);
}

struct ledger *ledger_new(const struct plan *plan, struct record *record) {
    struct ledger *l = g_new(struct ledger, 1);
    *l = (struct ledger){plan, record, g_new0(struct account, record->row_count),
                         .balance = {.unloaded = record->row_count, .open = record->row_count}};
    for (size_t i = 0; i < record->row_count; i++) {
        struct row *row = &record->rows[i];
        struct account *a = &l->accounts[i];
        a->course = course_of(plan, i);
        row->standing.whole_inputs = course_results(&a->course, (struct span){0, a->course.steps});
        a->terms = fingerprint_of_terms(plan, i, row->standing.whole_inputs);
        row->standing.whole_exhaustive = row->exhaustive;
        row->exhaustive = row->exhaustive && a->course.turn.count == 1;
        a->issued = row->standing.judged;
        set_owed(l, a, course_left(&a->course, row->standing.judged, course_results));
        mark_unfinished(&row->outcome);
        if (!course_left(&a->course, 0, course_results)) {
            start_over(row);
            close_account(l, i, STATUS_SKIPPED, "other shards have all of it");
        }
    }
    return l;
}

void ledger_free(struct ledger *l) {
    for (size_t i = 0; i < l->record->row_count; i++) {
        course_clear(&l->accounts[i].course);
        g_slist_free_full(l->accounts[i].early, g_free);
        g_free(l->accounts[i].failed_sample);
    }
    g_free(l->accounts);
    g_free(l);
}

static uint64_t *cursor_of(struct row *row, enum task task) {
    return task == TASK_JUDGE ? &row->standing.judged : &row->standing.confirmed;
}

// The next task follows from the row alone, so a resumed run finds its place.
static void move_on(struct ledger *l, size_t i) {
    struct account *a = &l->accounts[i];
    struct row *row = &l->record->rows[i];
    struct outcome *o = &row->outcome;
    bool failed = sum_of_causes(o->failing);
    enum task task = course_left(&a->course, row->standing.judged, course_results) ? TASK_JUDGE
                     : failed && !row->check.op->array && !o->diagnosis.sought     ? TASK_CHOOSE
                     : o->diagnosis.model && course_left(&a->course, row->standing.confirmed, course_results)
                         ? TASK_CONFIRM
                         : TASK_NONE;
    if (task == TASK_NONE && !failed && row->standing.seen_failing) {
        close_account(
            l, i, STATUS_ERROR,
            "it gave a wrong result before the run was stopped, and not when that input came again");
    } else if (task == TASK_NONE) {
        outcome_weigh_diagnosis(o, 0);
        row->standing.judged = row->standing.confirmed = EVERY_STEP;
        close_account(l, i, failed ? STATUS_FAIL : STATUS_PASS, "");
    } else if (task != a->task) {
        l->balance.unloaded -= a->task == TASK_LOAD;
        a->task = task;
        a->issued = *cursor_of(row, task);
        a->budget = a->least_budget;
        a->all_issued = false;
        set_owed(l, a, task == TASK_CHOOSE ? 0 : course_left(&a->course, a->issued, course_results));
    }
}

// A sample that failed gets an order of exactly its span.
static struct span next_span(const struct account *a) {
    struct span span = course_within(&a->course, course_next(&a->course, a->issued), a->budget);
    struct span sample = a->failed_sample ? a->failed_sample->span : (struct span){0};
    if (span.start < sample.start)
        span.end = MIN(span.end, sample.start);
    return sample.end && span.start == sample.start ? sample : span;
}

bool ledger_next(struct ledger *l, struct order *order) {
    while (l->first_open < l->record->row_count && l->accounts[l->first_open].task == TASK_NONE)
        l->first_open++;
    for (size_t i = l->first_open; i < l->record->row_count; i++) {
        struct account *a = &l->accounts[i];
        if (a->all_issued || (is_estimating(l) && l->balance.unloaded && a->task != TASK_LOAD))
            continue;
        *order = (struct order){.task = a->task,
                                .subject = i,
                                .after = a->issued,
                                .estimate = is_estimating(l) && a->owed,
                                .so_far = l->record->rows[i].outcome};
        a->all_issued = a->task == TASK_LOAD || a->task == TASK_CHOOSE;
        if (!a->all_issued) {
            order->span = next_span(a);
            a->issued = order->span.end;
            a->all_issued = course_next(&a->course, a->issued).start == a->course.steps;
        }
        return true;
    }
    return false;
}

// False if the row has results of other code than this reply's.
static bool take_code(struct ledger *l, size_t i, const struct reply *reply) {
    struct standing *s = &l->record->rows[i].standing;
    uint64_t fingerprint = l->accounts[i].terms ^ reply->code_digest;
    if (fingerprint == s->fingerprint && readings_add(&s->files, reply->files))
        return true;
    if (s->judged)
        return false;
    s->fingerprint = fingerprint;
    s->files = reply->files;
    s->seen_failing = l->accounts[i].failed_sample;
    return true;
}

static struct early_reply *early_reply_new(struct span span, const struct reply *reply) {
    guint count = reply->failures ? reply->failures->len : 0;
    struct early_reply *early = g_malloc(sizeof *early + count * sizeof *early->failures);
    *early = (struct early_reply){span, 0, reply->outcome, count};
    if (count)
        memcpy(early->failures, reply->failures->data, count * sizeof *early->failures);
    return early;
}

static void enter_loading(struct ledger *l, size_t i, const struct reply *reply) {
    struct account *a = &l->accounts[i];
    struct row *row = &l->record->rows[i];
    if (!take_code(l, i, reply)) {
        record_notice(l->record,
                      g_strdup_printf("%s started over: its code, files, contract or cases may have changed",
                                      row->subject));
        start_over(row);
        take_code(l, i, reply);
    }
    if (reply->failed_sample.end)
        a->failed_sample = early_reply_new(reply->failed_sample, reply);
    a->least_budget = reply->least_budget;
    l->balance.expected_seconds += reply->expected_seconds *
                                   (double)course_left(&a->course, row->standing.judged, course_cost) /
                                   (double)course_left(&a->course, 0, course_cost);
}

static void adjust_budget(struct account *a, struct span span, double seconds) {
    double fitting = (double)course_cost(&a->course, span) * ORDER_SECONDS / MAX(seconds, 1e-6);
    uint64_t most = MIN(a->budget * FASTEST_GROWTH, LARGEST_PART);
    for (a->budget = a->least_budget; a->budget < most && 2 * (double)a->budget <= fitting;)
        a->budget *= 2;
}

static gint by_start(const void *a, const void *b) {
    return ((const struct early_reply *)a)->after > ((const struct early_reply *)b)->after ? 1 : -1;
}

// Parts are added in order, so that one number says how far the row has come.
static void enter_part(struct ledger *l, const struct order *order, const struct reply *reply) {
    const struct outcome *part = &reply->outcome;
    struct account *a = &l->accounts[order->subject];
    struct row *row = &l->record->rows[order->subject];
    uint64_t *cursor = cursor_of(row, order->task), results = course_results(&a->course, order->span);
    adjust_budget(a, order->span, part->seconds);
    a->owed -= results;
    l->balance.done += results;
    // A wrong result need not come twice, so of two meetings with a span the worse one counts.
    g_autofree struct early_reply *sample =
        a->failed_sample && a->failed_sample->span.start == order->span.start
            ? g_steal_pointer(&a->failed_sample)
            : NULL;
    struct early_reply *next = sample && sum_of_causes(sample->outcome.failing) > sum_of_causes(part->failing)
                                   ? g_steal_pointer(&sample)
                                   : early_reply_new(order->span, reply);
    next->after = order->after;
    a->early = g_slist_insert_sorted(a->early, next, by_start);
    while (a->early && (next = a->early->data)->after == *cursor) {
        if (order->task == TASK_JUDGE)
            outcome_add(&row->outcome, &next->outcome);
        failures_append(&row->failures, next->failures, next->failure_count);
        row->outcome.diagnosis.matches += next->outcome.diagnosis.matches;
        row->outcome.diagnosis.held += next->outcome.diagnosis.held;
        *cursor = next->span.end;
        a->early = g_slist_delete_link(a->early, a->early);
        g_free(next);
    }
    mark_unfinished(&row->outcome);
}

void ledger_enter(struct ledger *l, const struct order *order, const struct reply *reply) {
    size_t i = order->subject;
    struct row *row = &l->record->rows[i];
    if (l->accounts[i].task == TASK_NONE)
        return;
    if (reply->outcome.status == STATUS_SKIPPED) {
        start_over(row);
        take_code(l, i, reply);
    }
    if (!has_run(&reply->outcome)) {
        close_account(l, i, reply->outcome.status, reply->outcome.message);
        return;
    }
    // On a CPU each process loads the subject's libraries anew, and under --full that can be days later.
    if (order->task != TASK_LOAD && !l->plan->gpu && !take_code(l, i, reply)) {
        close_account(l, i, STATUS_ERROR, "its code or files changed during the run");
        return;
    }
    if (order->task == TASK_LOAD)
        enter_loading(l, i, reply);
    else if (order->task == TASK_CHOOSE)
        row->outcome.diagnosis = reply->outcome.diagnosis;
    else
        enter_part(l, order, reply);
    row->standing.seen_failing |= sum_of_causes(reply->outcome.failing) > 0;
    move_on(l, i);
}

void ledger_abandon(struct ledger *l, const char *message) {
    for (size_t i = 0; i < l->record->row_count; i++)
        if (l->accounts[i].task != TASK_NONE)
            close_account(l, i, STATUS_ERROR, message);
}

struct balance ledger_balance(const struct ledger *l) {
    return l->balance;
}
