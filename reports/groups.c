#include "reports/groups.h"
#include "reports/markup.h"

enum { SEALS_IN_A_LINE = 5, GROUPS_SHOWN = 50, NAMES_SHOWN = 12 };

char *group_title(const struct group *group) {
    if (group->title)
        return g_strdup(group->title);
    GString *text = g_string_new(group->parts->len > 1 ? "the same failing results, under " : "");
    const char *comma = "";
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (group->leader.causes >> cause & 1) {
            g_string_append_printf(text, "%s%s", comma, row_cause_name(group->leader.row, cause));
            comma = ", ";
        }
    return g_string_free(text, false);
}

static char *size_text(const struct group *group) {
    guint count = group->parts->len, waived = 0;
    for (guint i = 0; i < count && group->status != STATUS_WAIVED; i++)
        waived += part_is_waived(group_part(group, i));
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s subject%s", COUNT_TEXT(count), count == 1 ? "" : "s");
    if (waived)
        g_string_append_printf(text, " (%s waived)", COUNT_TEXT(waived));
    return g_string_free(text, false);
}

char *group_text(const struct group *group) {
    g_autofree char *size = size_text(group);
    g_autofree char *title = group_title(group);
    return g_strdup_printf("%s, %s: %s", group->id, size, title);
}

char *grouping_text(const struct groups *groups) {
    guint count = groups->list->len;
    return g_strdup_printf("%s subjects with failures fall into %s group%s",
                           COUNT_TEXT(g_hash_table_size(groups->of_row)), COUNT_TEXT(count),
                           count == 1 ? "" : "s");
}

char *group_waiver(const struct group *group) {
    g_autofree char *title = group_title(group);
    g_autoptr(GString) reason = g_string_new(title);
    g_string_replace(reason, "'", "''", 0);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "- group: '%s'\n  reason: '%s'\n  ticket: ''\n  members: [", group->id,
                    reason->str);
    for (guint i = 0; i < group->parts->len; i++) {
        g_autofree char *seal = row_seal(group_part(group, i).row);
        if (!*seal)
            return g_strdup("");
        g_string_append_printf(text, "%s%s%0*x",
                               !i                    ? ""
                               : i % SEALS_IN_A_LINE ? ", "
                                                     : ",\n    ",
                               seal, MEMBER_DIGITS - SEAL_DIGITS, group_part(group, i).causes);
    }
    return g_strconcat(text->str, "]\n", NULL);
}

static void append_members(GString *page, const struct group *group) {
    g_string_append(page, "<dt>subjects</dt><dd>");
    for (guint i = 0; i < MIN(group->parts->len, NAMES_SHOWN); i++) {
        const struct row *row = group_part(group, i).row;
        g_autofree char *label = row_label(row);
        markup(page, "<div><code>%s</code> [%s]</div>", row->subject, label);
    }
    if (group->parts->len > NAMES_SHOWN)
        markup(page, "<div>and %s more</div>", COUNT_TEXT(group->parts->len - NAMES_SHOWN));
    markup(page, "<button data-group=\"%s\">Show in the table</button></dd>", group->id);
}

static void append_group(GString *page, const struct group *group) {
    g_autofree struct row *row = part_as_row(group->leader);
    enum cause causes[CAUSE_COUNT];
    causes_by_count(&row->outcome, causes);
    g_autofree char *title = group_title(group);
    g_autofree char *size = size_text(group);
    g_autofree char *label = row_label(row);
    g_autofree char *witness = witness_text(row, first_witness(&row->outcome, causes[0]));
    g_autofree char *reach = reach_text(row, causes[0]);
    g_autofree char *waiver = group->status == STATUS_FAIL ? group_waiver(group) : g_strdup("");
    g_string_append(page, "<details class=\"group\"><summary>");
    append_status(page, group->status);
    markup(page,
           "<span class=\"number\">%s</span><span>%s</span><span><code>%s</code> [%s]</span></summary>"
           "<dl><dt>witness</dt><dd><code>%s</code></dd>",
           size, title, row->subject, label, witness);
    if (*reach)
        markup(page, "<dt>only for</dt><dd>%s</dd>", reach);
    append_members(page, group);
    if (*row->code)
        markup(page, "<dt>reproducer</dt><dd><code>conform repro DIR group:%s</code></dd>", group->id);
    if (*waiver)
        markup(page, "<dt>waiver</dt><dd><code class=\"waiver\">%s</code></dd>", waiver);
    g_string_append(page, "</dl></details>\n");
}

void append_groups(GString *page, const struct groups *groups) {
    g_autofree char *grouping = grouping_text(groups);
    guint count = groups->list->len;
    markup(page, "<h2>%s</h2>\n", grouping);
    for (guint i = 0; i < count; i++) {
        if (i == GROUPS_SHOWN)
            markup(page, "<details class=\"more\"><summary>%s more</summary>\n", COUNT_TEXT(count - i));
        append_group(page, groups->list->pdata[i]);
    }
    g_string_append(page, count > GROUPS_SHOWN ? "</details>\n<h2>Subjects</h2>\n" : "<h2>Subjects</h2>\n");
}
