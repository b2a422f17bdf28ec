#include "cli/conclude.h"
#include "cli/commands.h"
#include "reports/changes.h"
#include "reports/files.h"
#include "reports/terminal.h"

static bool is_spared(const char *out, const char *place, const char *what, GError **error) {
    return !out || !out_folder_holds(out, place) ||
           fail(error, FAULT_INPUT, "--out %s would overwrite %s %s; name another folder", out, what, place);
}

bool conclusion_prepare(struct conclusion *c, const struct options *o, const GPtrArray *names,
                        GError **error) {
    for (char **shard = o->arguments; o->command == COMMAND_MERGE && *shard; shard++)
        if (!is_spared(o->out, *shard, "the shard", error))
            return false;
    if (o->waivers && !(c->waivers = waivers_read(o->waivers, names, error)))
        return false;
    if (o->baseline && !(is_spared(o->out, o->baseline, "the baseline", error) &&
                         record_read_finished(o->baseline, &c->baseline, error)))
        return false;
    c->out = o->out ? out_folder_open(o->out, o->resume, error) : NULL;
    return !o->out || c->out;
}

static void write_files(struct out_folder *out, const char *path, struct record *record, GError **error) {
    g_autofree char *aside = NULL;
    g_autofree char *folder = realpath(path, NULL);
    record->folder = record_keep(record, folder);
    if (checkpoint_set_aside(out, &aside, error))
        files_write(out, record, error);
    if (aside)
        fprintf(stderr, "the unfinished run that was in %s is kept as %s\n", path, aside);
}

int conclude(const struct conclusion *c, const struct options *o, struct record *record, GError **error) {
    record->command = record->command ? record->command : o->argv;
    g_autofree char *directory = realpath(".", NULL);
    record->directory = record->directory ? record->directory : record_keep(record, directory);
    if (c->waivers)
        waivers_apply(c->waivers, record);
    g_auto(Diff) diff = o->baseline ? diff_records(&c->baseline, record) : (struct diff){0};
    guint own_notices = record->notices ? record->notices->len : 0;
    for (enum change change = 0; o->baseline && change < CHANGE_KINDS; change++)
        for (guint i = 0; i < diff.differences[change]->len; i++) {
            g_autofree char *line = difference_text(&diff, change, i);
            record_notice(record, g_strdup_printf("Since the baseline, %s: %s", change_names[change], line));
        }
    // The files come first: a reader that has closed standard output ends this process.
    if (c->out)
        write_files(c->out, o->out, record, error);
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
    g_clear_pointer(&c->out, out_folder_close);
    record_clear(&c->baseline);
}
