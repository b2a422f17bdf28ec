#include "record/json/ranges.h"
#include "formats/real.h"
#include "record/json/runs.h"
#include "record/ranges/holding.h"

enum { CELLS = 2 * BINADES };

// Each cell that has failures, then its first failing code and its last.
static json_t *failing_codes_json(const struct failing_codes *codes) {
    static const char *const names[] = {"cells", "first", "last"};
    uint64_t columns[3][CELLS];
    size_t count = 0;
    json_t *object = json_pack("{s:I}", "count", (json_int_t)codes->count);
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        columns[0][count] = cell;
        columns[1][count] = (uint32_t)~codes->cells[cell].below;
        columns[2][count] = codes->cells[cell].above;
        count += codes->cells[cell].below || codes->cells[cell].above;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *text = steps_text(columns[i], count);
        json_object_set_new(object, names[i], json_string(text));
    }
    return object;
}

static json_t *end_json(const struct row *row, uint32_t code) {
    char text[REAL_TEXT_SIZE];
    real_print(operand_encoding(&row->check, 0), code, text);
    return json_string(text);
}

void add_ranges(json_t *object, const struct row *row) {
    if (!row_locates_failures(row))
        return;
    struct holding_ranges holding = row_holding_ranges(row);
    json_t *ranges = json_array();
    for (const struct input_range *r = holding.ranges; r < holding.ranges + holding.count; r++)
        json_array_append_new(ranges, json_pack("{s:o, s:o, s:I}", "low", end_json(row, r->low), "high",
                                                end_json(row, r->high), "inputs", (json_int_t)r->count));
    json_object_set_new(object, "failing_codes", failing_codes_json(&row->outcome.failing_codes));
    json_object_set_new(object, "holds_for", ranges);
}

bool read_ranges(const json_t *object, struct outcome *outcome, GError **error) {
    json_t *codes = json_object_get(object, "failing_codes");
    const char *texts[3] = {0};
    uint64_t columns[3][CELLS];
    size_t counts[3] = {0};
    json_int_t count = 0;
    if (!codes)
        return true;
    bool sound = !json_unpack(codes, "{s:I, s:s, s:s, s:s}", "count", &count, "cells", &texts[0], "first",
                              &texts[1], "last", &texts[2]);
    for (size_t i = 0; sound && i < G_N_ELEMENTS(texts); i++)
        sound = steps_parse(texts[i], columns[i], CELLS, &counts[i], NULL) && counts[i] == counts[0];
    for (size_t i = 0; sound && i < counts[0]; i++) {
        sound = columns[0][i] < CELLS && columns[1][i] <= columns[2][i] && columns[2][i] <= UINT32_MAX;
        if (sound)
            failing_codes_add(&outcome->failing_codes, (uint32_t)columns[0][i], (uint32_t)columns[1][i],
                              (uint32_t)columns[2][i], 0);
    }
    outcome->failing_codes.count = (uint64_t)count;
    return sound || fail(error, FAULT_INPUT, "'failing_codes' is malformed");
}
