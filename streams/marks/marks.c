#include "streams/marks/marks.h"
#include "checks/oracle.h"
#include "record/flags_cause.h"

struct findings {
    struct outcome outcome;
    struct error_map error_map;
    struct domain domain;
    GArray *failures;
};

struct marks marks_for(struct stream stream) {
    return (struct marks){stream, habits_of(stream.check, stream.reading->tininess)};
}

static void copy_case(struct cases *to, uint64_t place, const struct cases *from, uint64_t i,
                      uint32_t bytes) {
    to->operands[place] = from->operands[i];
    to->lines[place] = from->lines[i];
    to->marks[place] = from->marks[i];
    store_bits(to->results, bytes, place, load_bits(from->results, bytes, i));
}

static void set_unknown_aside(struct cases *cases, uint32_t bytes) {
    g_autofree struct cases *aside = g_new(struct cases, 1);
    uint64_t known = 0, unknown = 0;
    for (uint64_t i = 0; i < cases->count; i++)
        if (cases->marks[i] & MARK_UNKNOWN)
            copy_case(aside, unknown++, cases, i, bytes);
        else
            copy_case(cases, known++, cases, i, bytes);
    for (uint64_t i = 0; i < unknown; i++)
        copy_case(cases, known + i, aside, i, bytes);
    cases->count = known;
}

bool marks_take(struct marks *m, struct cases *cases, GError **error) {
    const struct check *check = m->stream.check;
    const char *obstacle = flags_obstacle(check);
    uint8_t seen = 0;
    m->total = cases->count;
    for (uint64_t i = 0; i < cases->count; i++)
        seen |= cases->marks[i];
    if (seen & MARK_UNKNOWN)
        set_unknown_aside(cases, storage_bytes(check_result(check)));
    m->any_flags |= (seen & MARK_HAS_FLAGS) != 0;
    if (m->stream.reading->tininess && obstacle)
        return fail(error, FAULT_INPUT, "--tininess is for exception flags, which are not judged, since %s",
                    obstacle);
    if (m->stream.reading->tininess && !m->any_flags && m->total < MOST_CASES)
        return fail(error, FAULT_INPUT, "--tininess is for exception flags, and %s has none", m->stream.name);
    if (!(seen & MARK_HAS_FLAGS))
        return true;
    if (!obstacle)
        habits_learn(&m->habits, check, cases);
    g_free(*m->stream.flags_note);
    *m->stream.flags_note = obstacle
                                ? g_strconcat("The exception flags were not judged, since ", obstacle, NULL)
                                : habits_text(&m->habits);
    return true;
}

// No format has the code that stands for the result here, so two runs never compare it as a number.
static void add_failure(struct findings *f, struct witness w) {
    struct outcome *o = &f->outcome;
    uint64_t code = w.got == UNKNOWN_RESULT ? w.got : UNKNOWN_RESULT - 1 - w.got;
    if (o->failing[w.cause]++ < WITNESSES_PER_BIN)
        o->witnesses[o->witness_count++] = w;
    error_map_add_input(&f->error_map, &f->domain,
                        (struct inexact){w.index, code, w.operands, (uint16_t)(1 << w.cause)});
    if (f->failures->len <= MOST_LISTED)
        g_array_append_val(f->failures,
                           ((struct failure){key_of_input(&f->domain, w.operands), code, w.cause}));
}

void marks_judge(const struct marks *m, const struct cases *cases, uint64_t before, struct part part) {
    const struct check *check = m->stream.check;
    bool judges_flags = m->any_flags && !flags_obstacle(check);
    if (!judges_flags && cases->count == m->total)
        return;
    uint32_t bytes = storage_bytes(check_result(check));
    g_autofree struct findings *f = g_new0(struct findings, 1);
    g_autoptr(GArray) failures = f->failures = g_array_new(false, false, sizeof(struct failure));
    f->domain = call_domain(check, 0);
    for (uint64_t i = judges_flags ? 0 : cases->count; i < m->total; i++) {
        struct operands x = cases->operands[i];
        uint8_t got = cases->marks[i] & ALL_FLAGS, want = 0;
        if (i >= cases->count)
            add_failure(f,
                        (struct witness){before + i, cases->lines[i], x, UNKNOWN_RESULT,
                                         check->against ? 0 : oracle_answer(check, x), .cause = CAUSE_GROSS});
        else if (cases->marks[i] & MARK_HAS_FLAGS &&
                 flags_expected(check, &m->habits, x, load_bits(cases->results, bytes, i), &want) &&
                 got != want)
            add_failure(
                f, (struct witness){before + i, cases->lines[i], x, got, want, .cause = flags_cause(check)});
    }
    if (!outcome_inputs(&f->outcome))
        return;
    uint64_t wrong_flags = f->outcome.failing[flags_cause(check)];
    struct diagnosis *d = &part.outcome->diagnosis;
    outcome_take_error_map(&f->outcome, &f->error_map);
    outcome_add(part.outcome, &f->outcome);
    part.outcome->exact -= wrong_flags;
    // No fault model explains these.
    d->held += d->model ? m->total - cases->count : 0;
    d->matches -= MIN(d->matches, wrong_flags);
    failures_append(part.failures, (const struct failure *)failures->data, failures->len);
}
