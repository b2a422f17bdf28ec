// argmax, argmin, top-k, sort and argsort all give the first k of a row, as values, as indices or as both.
#include "checks/array/ranking.h"
#include "checks/family.h"
#include "formats/real.h"

enum { ORDER_BAD_INDEX = FIRST_OWN_CAUSE, ORDER_NOT_IN_INPUT, ORDER_NANS, ORDER_WRONG, ORDER_TIES };

struct row {
    struct ranking ranking;
    struct encoding index;
    const void *x, *values, *indices; // either output may be NULL
    const uint32_t *right;
    uint64_t n, k;
};

static uint64_t index_at(const struct row *row, uint64_t j) {
    return load_bits(row->indices, element_bytes(row->index), j);
}

static struct finding wrong_index(const struct row *row, uint64_t j) {
    return (struct finding){j, index_at(row, j), row->right[j], .of_indices = true};
}

// Whether value j is not x[i], and if so in which part. Any NaN stands for any other, unless NaNs go by their
// bits.
static bool differs(const struct row *row, uint64_t j, uint64_t i, struct finding *f) {
    const struct ranking *r = &row->ranking;
    for (uint32_t part = 0; part < r->parts; part++) {
        uint64_t got = part_in(r, row->values, j, part), want = part_in(r, row->x, i, part);
        if (got != want && (r->nans_by_bits || !is_nan(r->part, got) || !is_nan(r->part, want))) {
            *f = (struct finding){j * r->parts + part, got, .want = want};
            return true;
        }
    }
    return false;
}

static bool is_right(const struct row *row) {
    struct finding f;
    for (uint64_t j = 0; j < row->k; j++)
        if ((row->indices && index_at(row, j) != row->right[j]) ||
            (row->values && differs(row, j, row->right[j], &f)))
            return false;
    return true;
}

// These return a cause, or -1.
static int check_indices(const struct row *row, struct finding *f) {
    g_autofree bool *taken = g_new0(bool, row->n);
    for (uint64_t j = 0; j < row->k; j++) {
        uint64_t i = index_at(row, j);
        *f = wrong_index(row, j);
        if (i >= row->n || taken[i])
            return i == poison_of(row->index) ? ARRAY_NOT_WRITTEN : ORDER_BAD_INDEX;
        taken[i] = true;
        if (row->values && differs(row, j, i, f))
            return f->got == poison_of(row->ranking.part) ? ARRAY_NOT_WRITTEN : ORDER_NOT_IN_INPUT;
    }
    return -1;
}

// With no indices, the values must be drawn from the input. Putting both in one total order shows whether
// they are.
static int check_values(const struct row *row, struct finding *f) {
    struct ranking total = row->ranking;
    total.zeros_equal = false;
    g_autofree uint32_t *offered = ranked_indices(&total, row->x, row->n, row->n);
    g_autofree uint32_t *taken = ranked_indices(&total, row->values, row->k, row->k);
    for (uint64_t j = 0, i = 0; j < row->k; j++, i++) {
        while (i < row->n && rank_compare(&total, row->x, offered[i], row->values, taken[j]) < 0)
            i++;
        if (i < row->n && !rank_compare(&total, row->x, offered[i], row->values, taken[j]))
            continue;
        // A value that is there too often may be right in this place, so the first wrong place stands for it.
        for (j = differs(row, taken[j], row->right[taken[j]], f) ? row->k : 0;
             j < row->k && !differs(row, j, row->right[j], f);)
            j++;
        return f->got == poison_of(total.part) ? ARRAY_NOT_WRITTEN : ORDER_NOT_IN_INPUT;
    }
    return -1;
}

static bool has_nan(const struct ranking *r, const void *array, uint64_t i) {
    return is_nan(r->part, part_in(r, array, i, 0)) || is_nan(r->part, part_in(r, array, i, r->parts - 1));
}

static int check_order(const struct row *row, struct finding *f) {
    const struct ranking *r = &row->ranking;
    const void *array = row->indices ? row->x : row->values;
    bool tie_found = false;
    for (uint64_t j = 0; j < row->k; j++) {
        uint64_t i = row->indices ? index_at(row, j) : j;
        struct finding here = row->indices ? wrong_index(row, j) : (struct finding){0};
        if (row->indices ? i == row->right[j] : !differs(row, j, row->right[j], &here))
            continue;
        if (rank_compare(r, array, i, row->x, row->right[j])) {
            *f = here;
            return has_nan(r, array, i) || has_nan(r, row->x, row->right[j]) ? ORDER_NANS : ORDER_WRONG;
        }
        *f = tie_found ? *f : here;
        tie_found = true;
    }
    return ORDER_TIES;
}

static bool judge_orders(const struct answered_case *answered, struct array_tally *tally, GError **error) {
    (void)error;
    const struct check *check = answered->check;
    const struct array_case *array_case = answered->array_case;
    const struct arrays *arrays = &answered->arrays;
    int values = prototype_result(check->op->prototype, false),
        indices = prototype_result(check->op->prototype, true);
    struct row row = {ranking_of(check), index_format(&check->array)->encoding, .n = array_case->n,
                      .k = extent_length(result_extent(answered->domain), array_case->n, array_case->k)};
    size_t bytes = element_bytes(check->format->encoding);
    for (uint64_t i = 0; i < array_case->m; i++) {
        row.x = (const char *)arrays->operands[0] + i * row.n * bytes;
        row.values = values < 0 ? NULL : (const char *)arrays->results[values] + i * row.k * bytes;
        row.indices = indices < 0
                          ? NULL
                          : (const char *)arrays->results[indices] + i * row.k * element_bytes(row.index);
        g_autofree uint32_t *right = ranked_indices(&row.ranking, row.x, row.n, row.k);
        row.right = right;
        if (is_right(&row)) {
            tally->exact++;
            continue;
        }
        struct finding f = {0};
        int cause = row.indices ? check_indices(&row, &f) : check_values(&row, &f);
        cause = cause < 0 ? check_order(&row, &f) : cause;
        f.place += i * row.k * (f.of_indices ? 1 : row.ranking.parts);
        array_count(tally, cause, cause == ORDER_TIES && check->array.ties == TIES_ANY, f);
    }
    return true;
}

// A row is no longer than its indices can count.
static void describe(const struct check *check, struct array_domain *d) {
    struct encoding index = index_format(&check->array)->encoding;
    d->descending = order_descends(check);
    if (prototype_result(d->prototype, true) >= 0 && index.width < 32) {
        uint64_t reach = index.kind == KIND_SIGNED ? sign_bit(index) : all_bits(index) + 1;
        d->limits.longest = d->limits.longest ? MIN(d->limits.longest, reach) : reach;
    }
}

static bool validate(const struct check *check, GError **error) {
    const char *problem = problem_of_one_format(check);
    enum number_kind index = index_format(&check->array)->encoding.kind;
    if (!problem && index != KIND_SIGNED && index != KIND_UNSIGNED)
        problem = "'index' is an integer format";
    return array_validate(check, problem, error);
}

static bool has_one_answer(const struct check *check, int cause) {
    return cause == ARRAY_WROTE_OUTSIDE || check->array.ties != TIES_ANY;
}

const struct family order_family = {
    .name = "order",
    .counts = "rows",
    .causes = {ARRAY_CAUSES, [ORDER_BAD_INDEX] = "bad_index", [ORDER_NOT_IN_INPUT] = "value_not_in_input",
               [ORDER_NANS] = "nan_order", [ORDER_WRONG] = "wrong_order", [ORDER_TIES] = "tie_order"},
    .validate = validate,
    .cases = &order_cases,
    .describe = describe,
    .judge = judge_orders,
    .has_one_answer = has_one_answer,
    .isolate = isolate_row,
};
