// Runs the real program as a user would, in a folder of the test's own.
#pragma once
#include <criterion/criterion.h>
#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// What the last run left. `record` is NULL if it wrote none.
extern struct last_run {
    int status;
    char *out, *err;
    json_t *record;
} last;

// With scripts/test --long, the costliest tests take all their cases. Sanitized code would need hours for
// those.
static inline bool is_long_run(void) {
    return !SANITIZED && g_getenv("CONFORM_TEST_LONG");
}

static inline void only_in_long_run(void) {
    if (!is_long_run())
        cr_skip_test("only scripts/test --long runs this");
}

void enter_scratch(void);
void leave_scratch(void);
void use_standin_cuda(void);
void use_standin_hip(void);

// Words are split as a shell would. `sweep` adds "--out out" and reads the record.
void conform(const char *format, ...) G_GNUC_PRINTF(1, 2);
void sweep(const char *format, ...) G_GNUC_PRINTF(1, 2);
void spawn(const char *command);

void put_file(const char *name, const char *text);
char *file_text(const char *name);

json_t *subjects(void);
json_t *subject_named(const char *name);
json_t *only_subject(void);
json_int_t number(const json_t *object, const char *key);
const char *text(const json_t *object, const char *key);
json_int_t failing_by(const json_t *subject, const char *cause);

// Each case is some arguments, which must exit with 2, and a part of the message.
void expect_refusals(const char *const cases[][2], size_t count);

// Subjects named "wrong ..." failed, and the others passed.
void expect_statuses_as_named(void);

// Everything that a subject's row says but its timing and its code's digest. The caller frees it.
char *verdict_text(const json_t *subject);

#define SUBJECTS_H "--include '" SOURCE_ROOT "/tests/subjects.h' "
#define ADD_BF16 "--op add --format bf16 " SUBJECTS_H

#define expect_status(wanted)                                                                                \
    cr_assert_eq(last.status, wanted, "exit status %d, not %d:\n%s%s", last.status, wanted, last.out,        \
                 last.err)
#define expect_in(haystack, needle) cr_expect(strstr(haystack, needle), "no '%s' in:\n%s", needle, haystack)
#define expect_text(object, key, wanted)                                                                     \
    cr_expect_str_eq(text(object, key), wanted, "%s is '%s', not '%s'\n%s", key, text(object, key), wanted,  \
                     last.out)
