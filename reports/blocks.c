#include "reports/blocks.h"
#include "checks/blocks/explain.h"
#include "checks/blocks/quantizer.h"
#include <math.h>

// The operands of one block of a witness's case.
struct remade {
    uint64_t block;
    uint32_t x[LONGEST_BLOCK], scale;
};

static char *quantized_text(const struct check *check, const struct witness *w, const struct remade *r) {
    const struct block_format *b = check_block(check);
    struct encoding source = operand_encoding(check, 0);
    enum packing packing = check->array.block.packing;
    g_autofree char *largest = number_text(source, largest_of(source, r->x, 0, b->length));
    if (w->of_indices) {
        g_autofree char *got = scale_text(b, w->got);
        g_autofree char *want = scale_text(b, w->want);
        return g_strdup_printf("scales[%ju] is %s, want %s; the block's largest is %s", (uintmax_t)w->index,
                               got, want, largest);
    }
    for (uint32_t i = 0; i < b->length; i++) {
        struct code_place place = code_place_of(b, packing, i);
        if (place.byte != w->index % block_bytes(b, packing) ||
            !((w->got ^ w->want) >> place.shift & place.mask))
            continue;
        g_autofree char *x = number_text(source, load_bits(r->x, source.width / 8, i));
        g_autofree char *got = code_text(b, w->got >> place.shift & place.mask);
        g_autofree char *want = code_text(b, w->want >> place.shift & place.mask);
        return g_strdup_printf("x[%ju] = %s gave %s in %sout[%ju], want %s; the block's largest is %s",
                               (uintmax_t)(r->block * b->length + i), x, got,
                               !packing      ? ""
                               : place.shift ? "the high half of "
                                             : "the low half of ",
                               (uintmax_t)w->index, want, largest);
    }
    return NULL;
}

static char *dequantized_text(const struct check *check, const struct witness *w, const struct remade *r) {
    const struct block_format *b = check_block(check);
    struct encoding result = check->format->encoding;
    uint8_t codes[LONGEST_BLOCK];
    block_unpack(b, check->array.block.packing, (const uint8_t *)r->x, codes);
    g_autofree char *code = code_text(b, codes[w->index % b->length]);
    g_autofree char *scale = scale_text(b, load_bits(&r->scale, element_bytes(b->scale), 0));
    g_autofree char *got = number_text(result, w->got);
    g_autofree char *want = number_text(result, w->want);
    return g_strdup_printf("the code %s under the scale %s gave %s in out[%ju], want %s", code, scale, got,
                           (uintmax_t)w->index, want);
}

// A case holds its own seed.
char *block_witness_text(const struct row *row, const struct witness *w) {
    const struct check *check = &row->check;
    if (!check_block(check) || (int)w->cause < ARRAY_NOT_WRITTEN)
        return NULL;
    struct array_domain d = array_domain_of(check, 0);
    struct array_case one =
        isolate_block(&d, w->array_case, (struct finding){w->index, .of_indices = w->of_indices}).alone;
    struct remade r = {block_of_place(&d, w->index, w->of_indices)};
    if (!d.maker->has_pattern(&d, one.pattern) || d.maker->problem(&d, &one))
        return NULL;
    case_make_arrays(&d, &one, (void *[MOST_OPERANDS]){r.x, &r.scale}, (void *[MOST_RESULTS]){0});
    return (check->op->kind == OPERATION_QUANTIZE ? quantized_text : dequantized_text)(check, w, &r);
}

// A row is named by its least scale, as a power of two. A column is named by its code of least magnitude.
json_t *block_axes_json(const struct check *check) {
    const struct block_format *b = check_block(check);
    json_t *rows = json_array(), *columns = json_array();
    for (uint64_t row = 0; row < SCALE_CELLS; row++) {
        double scale = block_scale_value(
            b, (uint32_t)(row * ((all_bits(b->scale) & ~sign_bit(b->scale)) + 1) / SCALE_CELLS));
        json_array_append_new(rows, isnormal(scale) ? json_integer(ilogb(scale)) : json_null());
    }
    for (uint32_t column = 0; column < code_cells(b); column++) {
        double least = NAN;
        for (uint32_t code = 0; code <= all_bits(b->element); code++)
            if (code_cell(b, code) == column &&
                (isnan(least) || fabs(block_element_value(b, code)) < fabs(least)))
                least = block_element_value(b, code);
        json_array_append_new(columns, json_sprintf("%.3g", least));
    }
    return json_pack("{s:o, s:o, s:b}", "scales", rows, "codes", columns, "quantizes",
                     check->op->kind == OPERATION_QUANTIZE);
}
