#include "checks/array/ranking.h"

enum { MOST_INSERTED = 40, DIGIT_BITS = 8, STRETCH = 64 };

// argmax and argmin have their direction in their names.
bool order_descends(const struct check *check) {
    bool is_fixed = check->op->prototype->results[0].extent == EXTENT_ONE;
    return is_fixed || check->array.order == DIRECTION_USUAL ? check->op->greatest_first
                                                             : check->array.order == DIRECTION_DESCENDING;
}

struct ranking ranking_of(const struct check *check) {
    struct encoding element = operand_encoding(check, 0);
    bool descending = order_descends(check);
    enum nans nans = check->array.nans;
    uint64_t ones = all_bits(part_of(element));
    bool nans_lead = nans == NANS_FIRST || nans == (descending ? NANS_ABOVE : NANS_BELOW);
    return (struct ranking){.part = part_of(element),
                            .parts = parts_of(element),
                            .nan_key = nans_lead ? 0 : ones,
                            .flip = descending ? ones : 0,
                            .nans_by_bits = nans == NANS_BY_BITS,
                            .zeros_equal = check->array.zeros == ZEROS_EQUAL,
                            .last_tie_first = check->array.ties == TIES_LAST};
}

// Both methods are stable, so the order of visiting settles ties.
static uint32_t visited(const struct ranking *r, uint64_t n, uint64_t i) {
    return (uint32_t)(r->last_tie_first ? n - 1 - i : i);
}

static bool is_one_16_bit_float(const struct ranking *r) {
    return r->part.kind == KIND_FLOAT && r->part.width == 16 && r->parts == 1;
}

// The least rank_key of a stretch of 16-bit floats, in arithmetic narrow enough to be vectorised.
static uint16_t least_key(const struct ranking *r, const uint16_t *x) {
    int16_t least = INT16_MAX, last_number = r->nans_by_bits ? INT16_MAX : (int16_t)infinity_code(r->part),
            nan_key = (int16_t)(r->nan_key ^ 0x8000), flip = (int16_t)r->flip,
            least_negative = r->zeros_equal;
    for (int i = 0; i < STRETCH; i++) {
        int16_t size = (int16_t)(x[i] & 0x7fff),
                negative = (int16_t) - ((x[i] >> 15) & (size >= least_negative));
        int16_t key = (int16_t)(size > last_number ? nan_key : size ^ negative ^ flip);
        least = MIN(least, key);
    }
    return (uint16_t)least ^ 0x8000;
}

PORTABLE uint32_t *by_insertion(struct ranking ranking, const void *x, uint64_t n, uint64_t k) {
    const struct ranking *r = &ranking;
    uint32_t *kept = g_new0(uint32_t, k + 1);
    uint64_t last_key = UINT64_MAX;
    for (uint64_t i = 0; i < n; i++) {
        uint32_t index = visited(r, n, i);
        if (is_one_16_bit_float(r) && i % STRETCH == 0 && i + STRETCH <= n &&
            least_key(r, (const uint16_t *)x + MIN(index, visited(r, n, i + STRETCH - 1))) >= last_key) {
            i += STRETCH - 1;
            continue;
        }
        if (rank_key(r, part_in(r, x, index, 0)) > last_key)
            continue;
        uint64_t place = MIN(i, k);
        for (; place && rank_compare(r, x, index, x, kept[place - 1]) < 0; place--)
            kept[place] = kept[place - 1];
        kept[place] = index;
        if (i + 1 >= k)
            last_key = rank_key(r, part_in(r, x, kept[k - 1], 0));
    }
    return kept;
}

// A word is 32 bits of key above an index.
static void sort_by_digit(uint64_t **words, uint64_t **spare, uint64_t n, uint32_t shift) {
    uint32_t starts[(1 << DIGIT_BITS) + 1] = {0};
    uint64_t *from = *words, *to = *spare;
    for (uint64_t i = 0; i < n; i++)
        starts[(uint8_t)(from[i] >> shift) + 1]++;
    for (int digit = 0; digit < 1 << DIGIT_BITS; digit++)
        starts[digit + 1] += starts[digit];
    for (uint64_t i = 0; i < n; i++)
        to[starts[(uint8_t)(from[i] >> shift)]++] = from[i];
    *words = to;
    *spare = from;
}

// Least significant digit first.
static uint32_t *by_digits(const struct ranking *r, const void *x, uint64_t n, uint64_t k) {
    g_autofree uint64_t *words = g_new(uint64_t, n);
    uint64_t *spare = g_new(uint64_t, n);
    for (uint64_t i = 0; i < n; i++)
        words[i] = visited(r, n, i);
    for (uint32_t part = r->parts; part--;)
        for (uint32_t low = 0; low < r->part.width; low += 32) {
            for (uint64_t i = 0; i < n; i++)
                words[i] =
                    rank_key(r, part_in(r, x, (uint32_t)words[i], part)) >> low << 32 | (uint32_t)words[i];
            for (uint32_t bit = 0; bit < MIN(r->part.width, 32); bit += DIGIT_BITS)
                sort_by_digit(&words, &spare, n, 32 + bit);
        }
    g_free(spare);
    uint32_t *indices = g_new(uint32_t, k);
    for (uint64_t i = 0; i < MIN(k, n); i++)
        indices[i] = (uint32_t)words[i];
    return indices;
}

uint32_t *ranked_indices(const struct ranking *r, const void *x, uint64_t n, uint64_t k) {
    if (k > MOST_INSERTED)
        return by_digits(r, x, n, k);
    // With these constant, the commonest loop loses most of its branches.
    struct ranking narrow = *r;
    narrow.part = (struct encoding){KIND_FLOAT, 16, r->part.fraction_bits};
    narrow.parts = 1;
    return is_one_16_bit_float(r) ? by_insertion(narrow, x, n, k) : by_insertion(*r, x, n, k);
}
