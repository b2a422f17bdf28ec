// report.html. The verdict and the table are plain HTML. A subject's details are data, drawn when its row
// opens.
#include "checks/blocks/blocks.h"
#include "checks/family.h"
#include "checks/fault_model.h"
#include "formats/real.h"
#include "record/blocks/words.h"
#include "record/severity.h"
#include "reports/blocks.h"
#include "reports/files.h"
#include "reports/groups.h"
#include "reports/markup.h"
#include "reports/ranges.h"
#include "support/shell.h"
#include <inttypes.h>
#include <jansson.h>
#include <math.h>

enum { WITNESSES_SHOWN = 2 };

static json_t *taken(char *text) {
    json_t *string = json_text(text);
    g_free(text);
    return string;
}

static json_t *value_json(struct shown_value v) {
    return json_pack("[ssoo]", v.name, bits_text(v.shape, v.bits, (char[BITS_TEXT_SIZE]){0}),
                     taken(decimal_text(v.shape, v.bits)), taken(fields_text(v.shape, v.bits)));
}

static json_t *witness_json(const struct row *row, const struct witness *w) {
    g_auto(WitnessView) view = witness_view(row, w);
    json_t *values = json_array();
    for (uint32_t i = 0; i < view.operand_count; i++)
        json_array_append_new(values, value_json(view.operands[i]));
    json_array_append_new(values, value_json(view.got));
    json_array_append_new(values, value_json(view.want));
    g_autoptr(GString) title = g_string_new(row_cause_name(row, w->cause));
    g_string_append_printf(title, "%s%s", w->within ? ", within-ulp" : "", w->worst ? ", the worst" : "");
    if (w->error > 0)
        g_string_append_printf(title, ", %.4g ulp", w->error);
    if (w->right)
        g_string_append_printf(title, ", %s", right_side_text(w->right));
    if (row->check.packed)
        g_string_append(title, w->lane ? ", high lane" : ", low lane");
    return json_pack("{s:s, s:o, s:o}", "title", title->str, "values", values, "text",
                     view.place ? taken(witness_text(row, w)) : json_null());
}

static json_t *witnesses_json(const struct row *row) {
    json_t *list = json_array();
    int shown[BIN_COUNT] = {0};
    for (int within = 0; within < 2; within++)
        for (const struct witness *w = row->outcome.witnesses;
             w < row->outcome.witnesses + row->outcome.witness_count; w++)
            if (w->within == within &&
                (shown[w->cause + within * CAUSE_COUNT]++ < WITNESSES_SHOWN - within || w->worst))
                json_array_append_new(list, witness_json(row, w));
    return list;
}

static json_t *causes_json(const struct row *row) {
    const struct outcome *o = &row->outcome;
    json_t *list = json_array();
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (o->failing[cause] || o->within[cause])
            json_array_append_new(list, json_pack("[ssso]", row_cause_name(row, cause),
                                                  COUNT_TEXT(o->failing[cause]), COUNT_TEXT(o->within[cause]),
                                                  taken(reach_text(row, cause))));
    return list;
}

// A letter for each value, on a scale that is 0 only for 0.
static json_t *levels_json(const uint64_t *values, size_t count, size_t stride, size_t row_length,
                           double (*level)(uint64_t)) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        uint64_t value = values[i / row_length * stride + i % row_length];
        g_string_append_c(text, (char)('@' + (value ? (int)CLAMP(level(value), 1, 60) : 0)));
    }
    return taken(g_string_free(text, false));
}

static double count_level(uint64_t count) {
    return 1 + floor(log2((double)count));
}

// Level 30 is an error of up to 1 ulp. There are two levels to a doubling up to 256 ulp, and one to 32
// beyond.
static double error_level(uint64_t size) {
    double power = log2(error_of_size((uint16_t)size));
    return 30 + ceil(power <= 8 ? 2 * power : 16 + (power - 8) / 5);
}

// On the plot's axis, in binades from zero.
static json_t *position_json(struct encoding e, uint64_t code) {
    double value = real_value(real_decode(e, code)), size = fabs(value),
           least = e.kind == KIND_FLOAT ? ldexp(1, least_exponent(e)) : 1;
    double within = !isfinite(size) ? 0 : size < least ? size / least : ldexp(size, -ilogb(size)) - 1;
    return json_real(copysign(binade_of(e, code) + within, value));
}

// Where the worst result lies, the bound if it is a constant in ulps, and the ranges in which the contract
// holds.
static void add_landmarks(json_t *plot, const struct row *row, struct encoding e) {
    const struct witness *w = worst_witness(&row->outcome);
    struct holding_ranges holding = row_holding_ranges(row);
    json_t *ranges = json_array();
    for (const struct input_range *r = holding.ranges; r < holding.ranges + holding.count; r++)
        json_array_append_new(ranges, json_pack("[oo]", position_json(e, r->low), position_json(e, r->high)));
    json_object_set_new(plot, "holds", ranges);
    if (w)
        json_object_set_new(plot, "worst",
                            json_pack("[of]",
                                      position_json(e, lane_of(operand_shape(&row->check, 0), w->operands.a,
                                                               (uint32_t)w->lane)),
                                      MIN(MAX(error_level(size_of_error(w->error)), 1), 60)));
    if (row->check.contract.ulp > 0)
        json_object_set_new(plot, "bound", json_real(error_level(size_of_error(row->check.contract.ulp))));
}

static json_t *plot_json(const struct row *row) {
    const struct outcome *o = &row->outcome;
    struct domain domain = check_domain(&row->check, 0);
    struct encoding e = error_map_encoding(&domain);
    bool floating = e.kind == KIND_FLOAT;
    int bias = !floating ? 1 : e.width == 64 ? 127 : exponent_bias(e);
    size_t binades = floating ? (size_t)1 << MIN(exponent_bits(e), 8) : e.width + 1,
           side = binades / binades_per_cell(e);
    json_t *plot = json_pack("{s:i, s:b, s:s}", "bias", bias, "floating", floating, "of",
                             sum_of_causes(o->failing) ? "failing" : "within-ulp");
    json_object_update_new(
        plot,
        domain.arity == 1
            ? json_pack("{s:o, s:o}", "counts",
                        levels_json(o->map, 2 * binades, BINADES, binades, count_level), "errors",
                        levels_json(o->worst_sizes, 2 * binades, BINADES, binades, error_level))
            : json_pack("{s:o, s:i}", "map", levels_json(o->map, side * side, MAP_SIDE, side, count_level),
                        "step", (int)binades_per_cell(e)));
    if (witness_operand_count(&row->check) == 1)
        add_landmarks(plot, row, e);
    return plot;
}

static json_t *block_plot_json(const struct row *row) {
    json_t *plot = sum_of_causes(row->outcome.failing) ? block_axes_json(&row->check) : json_null();
    json_object_set_new(plot, "map",
                        levels_json(row->outcome.map, (size_t)SCALE_CELLS * (CODE_CELLS + 1), MAP_SIDE,
                                    CODE_CELLS + 1, count_level));
    return plot;
}

static json_t *details_json(const struct row *row) {
    const struct outcome *o = &row->outcome;
    json_t *details = json_pack("{s:o, s:o, s:o}", "code", json_text(row->code), "contract",
                                taken(contract_text(&row->check)), "source", json_text(row->source));
    if (*o->message)
        json_object_set_new(details, "note", json_text(o->message));
    if (o->identity.sought)
        json_object_set_new(details, "unit", taken(identity_text(&o->identity)));
    if (check_block(&row->check))
        json_object_update_new(details, json_pack("{s:o, s:o}", "walked", taken(walked_text(row)),
                                                  "scale rule", taken(scale_rule_text(row))));
    if (has_run(o))
        json_object_set_new(details, "extent", taken(extent_text(row)));
    if (o->exact == outcome_inputs(o))
        return details;
    json_t *histogram = json_pack("[f]", (double)o->exact);
    for (int i = 1; i <= ERROR_BUCKETS; i++)
        json_array_append_new(histogram, json_real((double)o->histogram[i % ERROR_BUCKETS]));
    json_object_update_new(
        details, json_pack("{s:o, s:o, s:o, s:o, s:o}", "diagnosis", taken(diagnosis_text(row)), "causes",
                           causes_json(row), "witnesses", witnesses_json(row), "histogram", histogram, "plot",
                           check_block(&row->check)       ? block_plot_json(row)
                           : check_has_cases(&row->check) ? json_null()
                                                          : plot_json(row)));
    json_object_update_new(details, json_pack("{s:o, s:o}", "worst", taken(worst_text(row)), "holds for",
                                              taken(holding_text(row, MOST_RANGES))));
    return details;
}

static void append_details(GString *page, const struct record *record) {
    json_auto_t *list = json_array();
    for (size_t i = 0; i < record->row_count; i++)
        json_array_append_new(list, details_json(&record->rows[i]));
    g_autofree char *json = json_dumps(list, JSON_COMPACT);
    g_string_append(page, "<script type=\"application/json\" id=\"details\">");
    for (const char *c = json; *c; c++)
        *c == '<' ? g_string_append(page, "\\u003c") : g_string_append_c(page, *c);
    g_string_append(page, "</script>\n");
}

static void append_count(GString *page, uint64_t count) {
    g_string_append_printf(page, "<td class=\"number\">%s</td>", COUNT_TEXT(count));
}

static void append_row(GString *page, const struct row *row, size_t index, const struct groups *groups) {
    const struct outcome *o = &row->outcome;
    enum cause causes[CAUSE_COUNT];
    g_autofree char *label = row_label(row);
    g_autofree char *why = o->diagnosis.model           ? fault_model_text(&row->check, o->diagnosis.model)
                           : causes_by_count(o, causes) ? g_strdup(row_cause_name(row, causes[0]))
                                                        : printable(o->message, 70);
    g_autofree char *ids = group_ids(groups, row, CAUSE_BITS);
    g_string_append_printf(page,
                           "<tr data-index=\"%zu\" data-groups=\"%s\" tabindex=\"0\"><td data-rank=\"%d\">",
                           index, ids, o->status);
    append_status(page, o->status);
    markup(page, "</td><td class=\"name\">%s</td><td>%s</td><td>%s</td>", row->subject, label,
           has_run(o) ? coverage_name(row) : "");
    append_count(page, outcome_inputs(o));
    append_count(page, sum_of_causes(o->failing));
    append_count(page, sum_of_causes(o->within));
    // A sum that cancels has a tiny last place, so it is measured against its bound alone.
    double share = row_bound_used(row);
    bool bound_alone = check_has_cases(&row->check) && share > 0;
    g_string_append_printf(page, bound_alone ? "<td></td>" : "<td class=\"number\">%.4g</td>", o->max_ulp);
    g_string_append_printf(page, share > 0 ? "<td class=\"number\">%.3g</td>" : "<td></td>", 100 * share);
    markup(page, "<td>%s</td></tr>\n", why);
}

static void append_heading(GString *page, const struct record *record) {
    g_autofree char *tally = tally_text(record);
    g_autofree char *date = date_text(record->started);
    g_autofree char *command = shell_line(record->command);
    g_auto(GStrv) environment = environment_of(record);
    g_string_append(page, "<h1>");
    append_status(page, record_status(record));
    markup(
        page,
        " Suite %s on %s</h1>\n<p class=\"lead\">%s. %s results checked in %s, from %s.</p>\n<dl class=\"environment\">",
        record->suite, record->device.name, tally, COUNT_TEXT(record_inputs(record)),
        DURATION_TEXT(record->seconds), date);
    for (char **pair = environment; *pair; pair += 2)
        markup(page, "<div><dt>%s</dt><dd>%s</dd></div>", pair[0], pair[1]);
    markup(page, "<div><dt>command</dt><dd><code>%s</code></dd></div></dl>\n", command);
    for (guint i = 0; record->notices && i < record->notices->len; i++)
        markup(page, i ? "<li>%s</li>\n" : "<ul class=\"notices\"><li>%s</li>\n",
               (char *)record->notices->pdata[i]);
    g_string_append(page, record->notices ? "</ul>\n" : "");
}

char *report_html(const struct record *record) {
    g_autofree char *title = g_strdup_printf("conform: %s, suite %s on %s", record_verdict(record),
                                             record->suite, record->device.name);
    GString *page = page_open(title);
    append_heading(page, record);
    g_auto(Groups) groups = groups_of(record);
    if (groups.shared)
        append_groups(page, &groups);
    append_filters(page);
    g_string_append(
        page,
        "<table id=\"subjects\"><thead><tr><th>Status<th>Subject<th>Operation<th>Coverage<th class=\"number\">Inputs"
        "<th class=\"number\">Failing<th class=\"number\">Within-ulp<th class=\"number\">Worst ulp<th class=\"number\">Bound used, %<th>Why</thead><tbody>\n");
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        g_autoptr(GPtrArray) rows = rows_worst_first(record, status);
        for (guint i = 0; i < rows->len; i++)
            append_row(page, rows->pdata[i], (size_t)((struct row *)rows->pdata[i] - record->rows), &groups);
    }
    g_string_append(page, "</tbody></table>\n");
    append_details(page, record);
    return page_close(page);
}
