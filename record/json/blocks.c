#include "record/json/blocks.h"
#include "checks/blocks/quantizer.h"
#include "record/blocks/words.h"
#include "record/json/runs.h"

static const char *const factoring_names[FACTORINGS + 1] = {"none", "by_scale", "by_maximum", "thresholds",
                                                            "codes"};

static json_t *rule_json(const struct rule_evidence *e) {
    json_t *object =
        json_pack("{s:I, s:I}", "failing", (json_int_t)e->missed, "within_ulp", (json_int_t)e->near);
    if (!e->missed)
        return object;
    g_autofree char *cells = runs_text(e->missed_by_cell, SCALE_CELLS);
    g_autofree char *text = fields_print(case_fields, &e->first.array_case);
    json_object_update_new(object,
                           json_pack("{s:s, s:s, s:I, s:I, s:I, s:I}", "map", cells, "case", text, "step",
                                     (json_int_t)e->first.step, "index", (json_int_t)e->first.place, "got",
                                     (json_int_t)e->first.got, "want", (json_int_t)e->first.want));
    return object;
}

void add_block_evidence(json_t *object, const struct row *row) {
    const struct scale_evidence *e = &row->outcome.scales;
    if (!check_block(&row->check))
        return;
    g_autofree char *walked = walked_text(row);
    g_autofree char *text = scale_rule_text(row);
    json_object_update_new(object, json_pack("{s:s, s:s}", "factoring",
                                             factoring_names[row->outcome.factoring], "walked", walked));
    if (!e->rules)
        return;
    json_t *rules = json_object();
    for (enum scale_rule rule = 0; rule < SCALE_RULES; rule++)
        if (e->rules >> rule & 1)
            json_object_set_new(rules, scale_rule_names[rule], rule_json(&e->of[rule]));
    json_object_set_new(
        object, "scale_rule",
        json_pack("{s:s, s:I, s:o}", "text", text, "blocks", (json_int_t)e->blocks, "rules", rules));
}

static bool refuse(GError **error) {
    return fail(error, FAULT_INPUT, "its 'scale_rule' is malformed, or does not agree with its counts");
}

static bool read_rule(json_t *object, uint64_t blocks, struct rule_evidence *e, GError **error) {
    json_int_t missed = 0, near = 0, step = 0, place = 0, got = 0, want = 0;
    const char *cells = NULL, *text = "";
    if (json_unpack(object, "{s:I, s:I}", "failing", &missed, "within_ulp", &near) ||
        (uint64_t)missed > blocks || (uint64_t)near > blocks - (uint64_t)missed ||
        (missed && json_unpack(object, "{s:s, s:s, s:I, s:I, s:I, s:I}", "map", &cells, "case", &text, "step",
                               &step, "index", &place, "got", &got, "want", &want)))
        return refuse(error);
    *e = (struct rule_evidence){
        (uint64_t)missed, (uint64_t)near,
        .first = {.step = (uint64_t)step, (uint64_t)place, (uint64_t)got, (uint64_t)want}};
    return !missed || (runs_parse(cells, e->missed_by_cell, SCALE_CELLS, NULL, error) &&
                       fields_parse(case_fields, text, &e->first.array_case, error));
}

static bool read_scales(json_t *object, struct row *row, GError **error) {
    const struct outcome *o = &row->outcome;
    struct scale_evidence *e = &row->outcome.scales;
    json_int_t blocks = 0;
    json_t *rules = NULL;
    if (json_unpack(object, "{s:I, s:o}", "blocks", &blocks, "rules", &rules) ||
        (uint64_t)blocks > outcome_inputs(o))
        return refuse(error);
    *e = (struct scale_evidence){check_block(&row->check)->rules, row->check.array.block.scale_rule,
                                 (uint64_t)blocks};
    for (enum scale_rule rule = 0; rule < SCALE_RULES; rule++)
        if (e->rules >> rule & 1 &&
            !read_rule(json_object_get(rules, scale_rule_names[rule]), e->blocks, &e->of[rule], error))
            return false;
    const struct rule_evidence *deciding = &e->of[deciding_rule(e)];
    return (deciding->missed == o->failing[QUANTIZE_WRONG_SCALE] &&
            deciding->near == o->within[QUANTIZE_WRONG_SCALE]) ||
           refuse(error);
}

bool read_block_evidence(json_t *object, struct row *row, GError **error) {
    const char *factoring = json_string_value(json_object_get(object, "factoring"));
    json_t *scales = json_object_get(object, "scale_rule");
    if (!check_block(&row->check))
        return true;
    return field_parse(&(struct field){"factoring", .type = &choice_field, .choices = factoring_names},
                       factoring ? factoring : "", &row->outcome.factoring, error) &&
           (!scales || row->check.op->kind != OPERATION_QUANTIZE || read_scales(scales, row, error));
}
