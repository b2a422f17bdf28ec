// The commands that read records. None of them compiles or runs anything.
#include "checks/names.h"
#include "checks/oracle.h"
#include "cli/commands.h"
#include "cli/watch.h"
#include "record/merge.h"
#include "reports/files.h"
#include "reports/groups.h"
#include "reports/history.h"
#include "reports/repro/relocate.h"
#include "reports/repro/repro.h"
#include "reports/terminal.h"
#include "support/patterns.h"

int command_diff(const struct options *o, GError **error) {
    g_auto(Record) old = {0};
    g_auto(Record) new = {0};
    if (!record_read_finished(o->arguments[0], &old, error) || !record_read(o->arguments[1], &new, error))
        return EXIT_BAD_INPUT;
    g_auto(Diff) diff = diff_records(&old, &new);
    print_diff(stdout, &diff);
    return diff.regressed ? EXIT_FAILED : EXIT_PASSED;
}

int command_merge(const struct options *o, GError **error) {
    g_auto(Record) record = {0};
    g_auto(Job) job = {0};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (!merge_shards(o->arguments, &record, error))
        return EXIT_BAD_INPUT;
    for (size_t i = 0; i < record.row_count; i++)
        g_ptr_array_add(names, (char *)record.rows[i].subject);
    for (const struct format *const *format = record.formats; *format; format++)
        format_bind((*format)->name, (*format)->encoding); // for the waivers
    if (!watch_open(&job, o, names, error))
        return EXIT_BAD_INPUT;
    print_heading(stdout, &record);
    return watch_conclude(&job, &record, error);
}

static char *folder_of(const char *place) {
    return g_file_test(place, G_FILE_TEST_IS_DIR) ? g_strdup(place) : g_path_get_dirname(place);
}

// Takes the text.
static bool write_and_name(const char *folder, const char *name, char *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_write(folder, name, text, error) && printf("wrote %s\n", path) > 0;
}

// Reports beside a record must be that record's.
static bool has_no_run(const char *folder, GError **error) {
    return !folder_has_record(folder) ||
           fail(error, FAULT_INPUT,
                "%s has a run of its own, whose reports would be overwritten; name another folder with --out",
                folder);
}

static bool report_one(const struct options *o, GError **error) {
    g_auto(Record) record = {0};
    g_autofree char *folder = o->out ? g_strdup(o->out) : folder_of(o->arguments[0]);
    if (!record_read(o->arguments[0], &record, error) ||
        !(out_folder_holds(folder, o->arguments[0]) || has_no_run(folder, error)))
        return false;
    g_autoptr(OutFolder) out = out_folder_open(folder, false, error);
    if (!out || !files_write_reports(out, &record, error))
        return false;
    print_heading(stdout, &record);
    print_summary(stdout, &record);
    return true;
}

static bool report_many(const struct options *o, GError **error) {
    g_autoptr(History) history = history_new();
    const char *folder = o->out ? o->out : ".";
    for (char **place = o->arguments; *place; place++) {
        g_auto(Record) record = {0};
        if (!record_read(*place, &record, error))
            return false;
        history_add(history, &record);
    }
    return has_no_run(folder, error) && files_prepare(folder, error) &&
           file_is_replaceable(folder, "report.html", error) &&
           write_and_name(folder, "report.html", history_html(history), error);
}

int command_report(const struct options *o, GError **error) {
    return (o->arguments[1] ? report_many : report_one)(o, error) ? EXIT_PASSED : EXIT_BAD_INPUT;
}

// The group may be NULL.
static bool write_repro(const struct record *record, const struct row *row, const struct group *group,
                        const char *folder, GHashTable *stems, GError **error) {
    for (int number = 0;; number++) {
        g_auto(Repro) repro = {0};
        if (!repro_make(&repro, record, row, number, error))
            return false;
        if (!g_hash_table_add(stems, g_strdup(repro.stem)))
            continue;
        repro.group = group;
        g_autofree char *report = g_strconcat(repro.stem, ".md", NULL);
        g_autofree char *inputs = g_strconcat(folder, "/", repro.stem, ".bin", NULL);
        return write_and_name(folder, repro.source_name, g_strdup(repro.program), error) &&
               write_and_name(folder, report, bug_report(&repro), error) &&
               (!repro.inputs || g_file_set_contents(inputs, g_bytes_get_data(repro.inputs, NULL),
                                                     (gssize)g_bytes_get_size(repro.inputs), error)) &&
               printf("  %s\n", repro.command) > 0;
    }
}

// Results that were made outside conform have no program, but can be waived all the same.
static bool write_group(const struct record *record, const struct group *group, const char *folder,
                        GError **error) {
    g_autofree struct row *leader = part_as_row(group->leader);
    g_autofree char *own = g_build_filename(folder, group->id, NULL);
    g_autofree char *text = group_text(group);
    g_autofree char *waiver = group_waiver(group);
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return files_prepare(own, error) && printf("group %s\n", text) > 0 &&
           (!*waiver || write_and_name(own, "waiver.yaml", g_steal_pointer(&waiver), error)) &&
           (!*leader->code ||
            (oracle_open(&leader->check, error) && write_repro(record, leader, group, own, stems, error)));
}

static bool write_groups(const struct record *record, char *pattern, const char *folder, GError **error) {
    g_auto(Groups) groups = groups_of(record);
    bool found = false;
    for (guint i = 0; i < groups.list->len; i++) {
        const struct group *group = groups.list->pdata[i];
        if (!matches_any((char *[]){pattern, NULL}, group->id))
            continue;
        if (!write_group(record, group, folder, error))
            return false;
        found = true;
    }
    return found ||
           fail(error, FAULT_INPUT,
                groups.list->len ? "this run has no group '%s'; its results.csv gives each subject's groups"
                                 : "there is nothing to reproduce: no subject of this run failed%.0s",
                pattern);
}

int command_repro(const struct options *o, GError **error) {
    g_auto(Record) record = {0};
    if (!record_read(o->arguments[0], &record, error))
        return EXIT_BAD_INPUT;
    g_autofree char *run = folder_of(o->arguments[0]);
    g_autofree char *folder = o->out ? g_strdup(o->out) : g_build_filename(run, "repro", NULL);
    record_relocate(&record, run);
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) failing = g_ptr_array_new();
    const struct row *named = NULL;
    for (const struct row *row = record.rows; row < record.rows + record.row_count; row++) {
        bool failed = sum_of_causes(row->outcome.failing);
        if (failed)
            g_ptr_array_add(failing, (char *)row->subject);
        if (!matches_any(o->arguments + 1, row->subject) ||
            !matches_any(o->filters.ops, row->check.op->name) ||
            !has_any_format(o->filters.formats, &row->check))
            continue;
        named = row;
        if (failed && !(oracle_open(&row->check, error) && files_prepare(folder, error) &&
                        write_repro(&record, row, NULL, folder, stems, error)))
            return EXIT_BAD_INPUT;
    }
    if (!named && g_str_has_prefix(o->arguments[1], "group:"))
        return write_groups(&record, strchr(o->arguments[1], ':') + 1, folder, error) ? EXIT_PASSED
                                                                                      : EXIT_BAD_INPUT;
    g_ptr_array_add(failing, NULL);
    const char *nearest = nearest_choice(o->arguments[1], (const char *const *)failing->pdata);
    if (named && !g_hash_table_size(stems))
        fail(error, FAULT_INPUT, "there is nothing to reproduce: the status of '%s' in this run is %s",
             o->arguments[1], status_names[named->outcome.status]);
    else if (!named)
        fail(error, FAULT_INPUT,
             nearest ? "this run has no subject '%s'; did you mean '%s'?"
                     : "this run has no subject '%s', and none that failed%.0s",
             o->arguments[1], nearest ? nearest : "");
    return EXIT_PASSED;
}
