#include "cli/conclude.h"
#include "cli/commands.h"
#include "reports/files.h"
#include "reports/terminal.h"

bool conclusion_prepare(struct conclusion *c, const struct options *o, GError **error) {
    c->waivers = o->waivers ? waivers_read(o->waivers, error) : NULL;
    return (!o->waivers || c->waivers) &&
           (!o->baseline || record_read_finished(o->baseline, &c->baseline, error)) &&
           (!o->out || files_prepare(o->out, error));
}

int conclude(const struct conclusion *c, const struct options *o, struct record *record, GError **error) {
    record->command = record->command ? record->command : o->argv;
    if (c->waivers)
        waivers_apply(c->waivers, record);
    g_auto(Diff) diff = o->baseline ? diff_records(&c->baseline, record) : (struct diff){0};
    guint own_notices = record->notices ? record->notices->len : 0;
    for (enum change change = 0; o->baseline && change < CHANGE_KINDS; change++)
        for (guint i = 0; i < diff.lines[change]->len; i++)
            record_notice(record, g_strdup_printf("Since the baseline, %s: %s", change_names[change],
                                                  (char *)diff.lines[change]->pdata[i]));
    // The files come first: a reader that has closed standard output ends this process.
    if (o->out)
        files_write(o->out, record, error);
    if (record->notices)
        g_ptr_array_set_size(record->notices, (gint)own_notices);
    print_summary(stdout, record);
    if (o->baseline) {
        printf("\nSince the baseline:\n");
        print_diff(stdout, &diff);
    }
    enum status status = record_status(record);
    return status == STATUS_ERROR                                   ? EXIT_BROKEN
           : (o->baseline ? diff.regressed : status == STATUS_FAIL) ? EXIT_FAILED
                                                                    : EXIT_PASSED;
}

void conclusion_clear(struct conclusion *c) {
    g_clear_pointer(&c->waivers, waivers_free);
    record_clear(&c->baseline);
}
