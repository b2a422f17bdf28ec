#include "reports/ranges.h"
#include "checks/enclosure/choice.h"
#include "formats/real.h"
#include "reports/words.h"

static uint32_t count_wider(const struct holding_ranges *all, uint32_t i) {
    uint32_t wider = 0;
    for (uint32_t k = 0; k < all->count; k++)
        wider += all->ranges[k].count > all->ranges[i].count ||
                 (all->ranges[k].count == all->ranges[i].count && k < i);
    return wider;
}

char *holding_text(const struct row *row, uint32_t most) {
    struct holding_ranges all = row_holding_ranges(row);
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0, shown = 0; i < all.count; i++) {
        if (count_wider(&all, i) >= most)
            continue;
        char low[REAL_TEXT_SIZE], high[REAL_TEXT_SIZE];
        real_print(operand_encoding(&row->check, 0), all.ranges[i].low, low);
        real_print(operand_encoding(&row->check, 0), all.ranges[i].high, high);
        shown++;
        g_string_append_printf(text, "%s[%s, %s]",
                               shown == 1                      ? "a in "
                               : shown == MIN(most, all.count) ? " and "
                                                               : ", ",
                               low, high);
    }
    return g_string_free(text, false);
}

const struct witness *worst_witness(const struct outcome *outcome) {
    for (const struct witness *w = outcome->witnesses; w < outcome->witnesses + outcome->witness_count; w++)
        if (w->worst)
            return w;
    return NULL;
}

char *worst_text(const struct row *row) {
    const struct witness *w = worst_witness(&row->outcome);
    return w && (row->check.op->formula ||
                 (check_is_enclosed(&row->check) && operation_arity(row->check.op) == 1))
               ? witness_text(row, w)
               : g_strdup("");
}
