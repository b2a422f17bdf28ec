#include "reports/history.h"
#include "reports/markup.h"

struct entry {
    bool present;
    enum status status;
    uint64_t failing;
};

struct night {
    int64_t started;
    const char *device, *toolchain, *compiler, *flags;
    enum status status;
    size_t counts[STATUS_COUNT];
    GArray *entries; // by subject; those past its end are absent
};

struct history {
    GArray *nights;
    GHashTable *places; // a subject's identity -> its place, from 1
    GPtrArray *cells;   // each subject's opening cells
    GStringChunk *strings;
};

static void clear_night(void *night) {
    g_array_unref(((struct night *)night)->entries);
}

struct history *history_new(void) {
    struct history *h = g_new(struct history, 1);
    *h = (struct history){g_array_new(false, false, sizeof(struct night)),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          g_ptr_array_new_with_free_func(g_free), g_string_chunk_new(1024)};
    g_array_set_clear_func(h->nights, clear_night);
    return h;
}

void history_free(struct history *h) {
    g_array_unref(h->nights);
    g_hash_table_unref(h->places);
    g_ptr_array_unref(h->cells);
    g_string_chunk_free(h->strings);
    g_free(h);
}

static guint place_of(struct history *h, const struct row *row) {
    g_autofree char *identity = row_identity(row);
    if (!g_hash_table_contains(h->places, identity)) {
        g_autofree char *label = row_label(row);
        GString *cells = g_string_new(NULL);
        markup(cells, "<td class=\"name\">%s</td><td>%s</td>", row->subject, label);
        g_ptr_array_add(h->cells, g_string_free(cells, false));
        g_hash_table_insert(h->places, g_strdup(identity), GUINT_TO_POINTER(h->cells->len));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(h->places, identity)) - 1;
}

void history_add(struct history *h, const struct record *record) {
    const struct device_info *d = &record->device;
    g_autofree char *device = g_strdup_printf("%s (%s), suite %s", d->name, d->id, record->suite);
    g_autofree char *toolchain = g_strjoin(" ", d->toolkit, d->compiler, d->driver, NULL);
    g_autofree char *flags = g_strjoinv(" ", (char **)record->flags);
    struct night night = {record->started,
                          g_string_chunk_insert_const(h->strings, device),
                          g_string_chunk_insert_const(h->strings, toolchain),
                          g_string_chunk_insert_const(h->strings, d->compiler),
                          g_string_chunk_insert_const(h->strings, flags),
                          record_status(record),
                          .entries = g_array_new(false, true, sizeof(struct entry))};
    for (const struct row *row = record->rows; row < record->rows + record->row_count; row++) {
        guint place = place_of(h, row);
        g_array_set_size(night.entries, MAX(night.entries->len, place + 1));
        g_array_index(night.entries, struct entry, place) =
            (struct entry){true, row->outcome.status, sum_of_causes(row->outcome.failing)};
        night.counts[row->outcome.status]++;
    }
    g_array_append_val(h->nights, night);
}

static struct entry entry_at(const struct night *night, guint place) {
    return place < night->entries->len ? g_array_index(night->entries, struct entry, place)
                                       : (struct entry){0};
}

// A subject that passed every time, or was skipped every time, has no history to tell.
static bool is_shown(const GPtrArray *nights, guint place, bool eventful_only) {
    struct entry first = entry_at(nights->pdata[0], place);
    for (guint i = 0; i < nights->len; i++) {
        struct entry e = entry_at(nights->pdata[i], place);
        if (eventful_only ? e.present != first.present ||
                                (e.present && (e.status != first.status || e.status < STATUS_PASS))
                          : e.present)
            return true;
    }
    return false;
}

static void append_matrix(GString *page, const struct history *h, const GPtrArray *nights, bool by_night) {
    g_string_append(page, "<table class=\"matrix\"><thead><tr><th>Subject<th>Operation");
    for (guint i = 0; i < nights->len; i++) {
        const struct night *night = nights->pdata[i];
        g_autofree char *date = date_text(night->started);
        markup(page, by_night ? "<th title=\"%s %s %s\">%.5s" : "<th title=\"%s %s %s\">%s", date,
               night->compiler, night->flags, by_night ? date + 5 : night->device);
    }
    g_string_append(page, "</thead><tbody>\n");
    for (guint place = 0; place < h->cells->len; place++) {
        if (!is_shown(nights, place, by_night))
            continue;
        g_string_append_printf(page, "<tr>%s", (char *)h->cells->pdata[place]);
        for (guint i = 0; i < nights->len; i++) {
            struct entry e = entry_at(nights->pdata[i], place);
            g_string_append_printf(page, "<td data-rank=\"%d\">", e.present ? e.status : STATUS_COUNT);
            if (e.present)
                g_string_append_printf(
                    page, "<span class=\"status %1$s\" title=\"%1$s, %2$s failing\">%3$s %4$s</span>",
                    status_names[e.status], COUNT_TEXT(e.failing), status_signs[e.status],
                    by_night ? "" : status_names[e.status]);
        }
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, "</tbody></table>\n");
}

static void append_nights(GString *page, const GPtrArray *nights) {
    size_t most = 1;
    for (guint i = 0; i < nights->len; i++) {
        const size_t *counts = ((const struct night *)nights->pdata[i])->counts;
        most = MAX(most, counts[STATUS_ERROR] + counts[STATUS_FAIL] + counts[STATUS_WAIVED]);
    }
    g_string_append(page, "<table><thead><tr><th>Started");
    for (enum status status = 0; status < STATUS_COUNT; status++)
        g_string_append_printf(page, "<th class=\"number\">%s", status_names[status]);
    g_string_append(page, "<th>Not passing<th>Toolchain, where it changed</thead><tbody>\n");
    for (guint i = 0; i < nights->len; i++) {
        const struct night *night = nights->pdata[i], *before = i ? nights->pdata[i - 1] : NULL;
        g_autofree char *date = date_text(night->started);
        markup(page, "<tr><td>%s", date);
        for (enum status status = 0; status < STATUS_COUNT; status++)
            g_string_append_printf(page, "<td class=\"number\">%zu", night->counts[status]);
        g_string_append(page, "<td>");
        for (enum status status = 0; status < STATUS_PASS; status++)
            g_string_append_printf(page, "<span class=\"bar %s\" style=\"width:%zupx\"></span>",
                                   status_names[status], 200 * night->counts[status] / most);
        markup(page, "<td>%s</tr>\n",
               before && before->toolchain == night->toolchain ? "" : night->toolchain);
    }
    g_string_append(page, "</tbody></table>\n");
}

static void add_once(GPtrArray *texts, const char *text) {
    if (!g_ptr_array_find(texts, text, NULL))
        g_ptr_array_add(texts, (char *)text);
}

static void append_build(GString *page, const struct night *night) {
    append_status(page, night->status);
    for (enum status status = 0; status < STATUS_PASS; status++)
        if (night->counts[status])
            g_string_append_printf(page, "<br>%s: %zu", status_names[status], night->counts[status]);
}

// Each cell is the latest run with that compiler and those flags.
static void append_builds(GString *page, const GPtrArray *nights) {
    g_autoptr(GPtrArray) compilers = g_ptr_array_new();
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    for (guint i = 0; i < nights->len; i++) {
        add_once(compilers, ((const struct night *)nights->pdata[i])->compiler);
        add_once(flags, ((const struct night *)nights->pdata[i])->flags);
    }
    if (compilers->len == 1 && flags->len == 1)
        return;
    g_string_append(page,
                    "<h3>Compilers against flags</h3>\n<table class=\"matrix\"><thead><tr><th>Compiler");
    for (guint k = 0; k < flags->len; k++)
        markup(page, "<th><code>%s</code>", (char *)flags->pdata[k]);
    g_string_append(page, "</thead><tbody>\n");
    for (guint i = 0; i < compilers->len; i++) {
        markup(page, "<tr><td>%s", (char *)compilers->pdata[i]);
        for (guint k = 0; k < flags->len; k++) {
            const struct night *latest = NULL;
            for (guint n = 0; n < nights->len; n++) {
                const struct night *night = nights->pdata[n];
                latest = night->compiler == compilers->pdata[i] && night->flags == flags->pdata[k] ? night
                                                                                                   : latest;
            }
            g_string_append(page, latest ? "<td>" : "<td>not run");
            if (latest)
                append_build(page, latest);
        }
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, "</tbody></table>\n");
}

static int by_device_and_time(const void *a, const void *b) {
    const struct night *x = a, *y = b;
    return x->device != y->device ? strcmp(x->device, y->device)
                                  : (x->started > y->started) - (x->started < y->started);
}

char *history_html(struct history *h) {
    GString *page = page_open("conform: history");
    g_autoptr(GString) by_night = g_string_new(NULL);
    g_autoptr(GPtrArray) latest = g_ptr_array_new();
    g_autoptr(GPtrArray) of_device = g_ptr_array_new();
    g_array_sort(h->nights, by_device_and_time);
    for (guint i = 0; i < h->nights->len; i++) {
        struct night *night = &g_array_index(h->nights, struct night, i);
        g_ptr_array_add(of_device, night);
        if (i + 1 < h->nights->len && night[1].device == night->device)
            continue;
        markup(by_night, "<h2>History of %s</h2>\n", night->device);
        append_nights(by_night, of_device);
        append_builds(by_night, of_device);
        g_string_append(by_night, "<h3>Subjects that failed or changed</h3>\n");
        append_matrix(by_night, h, of_device, true);
        g_ptr_array_add(latest, night);
        g_ptr_array_set_size(of_device, 0);
    }
    g_string_append_printf(page, "<h1>%u runs of %u subjects</h1>\n<p class=\"lead\">", h->nights->len,
                           h->cells->len);
    for (enum status status = 0; status < STATUS_COUNT; status++)
        append_status(g_string_append_c(page, ' '), status);
    g_string_append_printf(page, "</p>\n%s<h2>Subject by device, in the latest runs</h2>\n", by_night->str);
    append_filters(page);
    append_matrix(page, h, latest, false);
    return page_close(page);
}
