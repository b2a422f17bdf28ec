#include "enumerators/matrix/matmul.h"
#include "checks/matrix/plane.h"
#include "formats/block_format.h"

enum {
    READS_OLD = TAIL_FAULTS,
    OVERWRITES,
    IGNORES_SCALE,
    IGNORES_BETA,
    SCALES_ADDENDS,
    IGNORES_BIAS,
    OTHER_LAYOUT,
    FIRST_OF_BATCH,
    FIRST_BLOCK_SCALE,
    SWAPPED_NIBBLES
};

static bool has_beta(const struct check *check) {
    return check->array.matrix.beta;
}

static bool has_old_value(const struct check *check) {
    return has_beta(check) || check->array.adds;
}

static bool has_scale(const struct check *check) {
    return has_beta(check) || check->array.scales;
}

static bool has_bias(const struct check *check) {
    return check->array.matrix.bias;
}

static bool has_scale_and_addend(const struct check *check) {
    return has_scale(check) && (has_bias(check) || has_old_value(check));
}

static bool has_batch(const struct check *check) {
    return check->array.matrix.batched;
}

static bool has_blocks(const struct check *check) {
    return operand_format(check, 0)->block || operand_format(check, 1)->block;
}

static bool has_plain_y(const struct check *check) {
    return !operand_format(check, 1)->block;
}

static bool has_adjacent_nibbles(const struct check *check) {
    return check->array.block.packing == PACKING_LOW_FIRST ||
           check->array.block.packing == PACKING_HIGH_FIRST;
}

static const struct array_fault faults[] = {
    DROPPED("terms"),
    [READS_OLD] = {"reads_old", "an output that is read when beta is 0", .applies = has_beta},
    {"overwrites", "an output that is overwritten, and not added to", .applies = has_old_value},
    {"ignores_scale", "the scale left out", .applies = has_scale},
    {"ignores_beta", "beta taken for 1", .applies = has_beta},
    {"scales_addends", "the scale applied to the bias or the old output too",
     .applies = has_scale_and_addend},
    {"ignores_bias", "the bias left out", .applies = has_bias},
    {"other_layout", "y read in the other layout, which 'transposed' names", .applies = has_plain_y},
    {"first_of_batch", "the first y used for the whole batch", .applies = has_batch},
    {"first_block_scale", "one block scale for a whole row", .applies = has_blocks},
    {"swapped_nibbles", "swapped nibbles", .applies = has_adjacent_nibbles},
    {0},
};

struct reader {
    const struct matrix_judge *judge;
    struct matmul_side side;
    struct encoding encoding;
    const uint8_t *codes;
    uint64_t k, product;
    double elements[MOST_CODES]; // a block format's, by their codes
};

static void read_blocks(const struct reader *r, uint64_t line, double *values) {
    const struct block_format *block = r->side.block;
    const uint8_t *bytes = r->codes + matmul_line_start(&r->side, r->k, r->product, line);
    uint64_t blocks = r->k / block->length, first = (r->product * r->side.lines + line) * blocks;
    for (uint64_t i = 0; i < blocks; i++) {
        uint8_t codes[LONGEST_BLOCK];
        uint64_t code =
            load_bits(r->judge->answered->arrays.operands[r->side.scales], element_bytes(block->scale),
                      first + (imitates(r->judge, FIRST_BLOCK_SCALE) ? 0 : i));
        double scale = block_scale_value(block, (uint32_t)code);
        block_unpack(block, r->side.packing, bytes + i * block_bytes(block, r->side.packing), codes);
        for (uint32_t j = 0; j < block->length; j++)
            *values++ = scale * r->elements[codes[j]];
    }
}

static void read_line(const void *context, uint64_t line, double *values) {
    const struct reader *r = context;
    uint64_t taken = steps_taken(r->judge, r->k);
    if (r->side.block)
        read_blocks(r, line, values);
    else
        decode_apart(r->judge->loops, r->encoding, r->codes,
                     matmul_line_start(&r->side, r->k, r->product, line),
                     r->side.runs_along ? 1 : r->side.lines, r->k, values);
    memset(values + taken, 0, (r->k - taken) * sizeof *values);
}

// A block's element times its scale is held in f32, but for one rounding that the bound counts.
static struct lines_of open_side(const struct matrix_judge *judge, uint32_t side, struct reader *r) {
    const struct answered_case *answered = judge->answered;
    *r = (struct reader){judge, matmul_side_of(answered->domain, answered->array_case, side),
                         answered->domain->signature.operands[side].encoding, answered->arrays.operands[side],
                         answered->array_case->k};
    r->side.runs_along ^= side && imitates(judge, OTHER_LAYOUT);
    for (uint32_t code = 0; r->side.block && code <= all_bits(r->side.block->element); code++)
        r->elements[code] = block_element_value(r->side.block, code);
    return (struct lines_of){r->side.lines, r->side.block ? format_find("f32")->encoding : r->encoding,
                             read_line, r};
}

// The subject has overwritten them, so they are made again.
static void *old_values(const struct answered_case *answered) {
    const struct array_case *t = answered->array_case;
    void *old = g_malloc(or_one(t->batch) * t->m * t->n * element_bytes(answered->domain->result));
    matmul_old_values(answered->domain, t, old);
    return old;
}

static void set_addends(struct plane *plane, const void *old) {
    const struct matrix_judge *judge = plane->judge;
    const struct array_domain *d = judge->answered->domain;
    const struct array_case *t = judge->answered->array_case;
    struct addend *before = &plane->addends[0], *bias = &plane->addends[1];
    double beta = imitates(judge, IGNORES_BETA) && t->beta != 0 ? 1 : matmul_beta(d, t);
    int operand = signature_operand(&d->signature, "bias");
    bias->factor = imitates(judge, SCALES_ADDENDS) ? plane->scale : 1;
    before->factor = beta * bias->factor;
    before->codes = (beta != 0 || imitates(judge, READS_OLD)) && !imitates(judge, OVERWRITES) ? old : NULL;
    before->encoding = d->result;
    before->row_step = t->n;
    before->column_step = bias->column_step = 1;
    if (operand >= 0 && !imitates(judge, IGNORES_BIAS)) {
        bias->codes = judge->answered->arrays.operands[operand];
        bias->encoding = d->signature.operands[operand].encoding;
    }
}

static bool walk(struct matrix_judge *judge, GError **error) {
    const struct array_case *t = judge->answered->array_case;
    struct reader x, y;
    g_autofree void *old = judge->answered->domain->signature.reads_out ? old_values(judge->answered) : NULL;
    g_auto(Plane) plane = plane_new(judge, open_side(judge, 0, &x), open_side(judge, 1, &y), t->k);
    // Swapping both sides' nibbles would only reorder the terms.
    uint32_t *packing = y.side.packing ? &y.side.packing : &x.side.packing;
    if (imitates(judge, SWAPPED_NIBBLES))
        *packing = *packing == PACKING_LOW_FIRST ? PACKING_HIGH_FIRST : PACKING_LOW_FIRST;
    plane.scale = imitates(judge, IGNORES_SCALE) ? 1 : matmul_scale(t);
    plane.block_scales = (x.side.block != NULL) + (y.side.block != NULL);
    set_addends(&plane, old);
    for (; x.product < or_one(t->batch); x.product++) {
        y.product = imitates(judge, FIRST_OF_BATCH) ? 0 : x.product;
        plane.addends[0].start = x.product * t->m * t->n;
        if (!plane_judge(&plane, x.product * t->m, error))
            return false;
    }
    return true;
}

static bool judge_case(const struct answered_case *answered, struct array_tally *tally, GError **error) {
    return matrix_judge_case(walk, answered, tally, error);
}

static void explain(FILE *out, const struct answered_case *answered, uint64_t place) {
    matrix_explain(walk, out, answered, place);
}

// Codes are bytes, as quantize writes them.
static void add_block_scales(struct signature *s, uint32_t side) {
    const struct block_format *block = s->operands[side].format->block;
    if (!block)
        return;
    s->operands[side].encoding = (struct encoding){KIND_UNSIGNED, 8};
    s->operands[s->operand_count++] =
        (struct argument){{side ? "y_scales" : "x_scales", EXTENT_OWN, .skew = 6 + side},
                          format_find(block->scale_name),
                          block->scale,
                          1};
}

static void sign(const struct check *check, struct signature *s) {
    g_autofree char *sizes =
        g_strconcat(has_batch(check) ? "batch, " : "", "m, n, k", has_scale(check) ? ", scale" : "",
                    has_beta(check) ? ", beta" : "", NULL);
    add_block_scales(s, 0);
    add_block_scales(s, 1);
    add_bias_operand(check, s, EXTENT_SHARED_N);
    s->scalars[1].kind = has_scale(check) ? SCALAR_REAL : SCALAR_CONSTANT;
    s->scalars[2].kind = has_beta(check) ? SCALAR_REAL : SCALAR_CONSTANT;
    s->reads_out = has_old_value(check);
    s->arguments = arguments_of_operands(s, sizes);
}

static bool is_packable(const struct format *format) {
    return format->block && format->block->element.width == 4;
}

static const char *problem_of_matmul(const struct check *check) {
    const struct format *x = operand_format(check, 0), *y = operand_format(check, 1),
                        *accumulator = check->array.accumulator;
    uint32_t transposed = check->array.matrix.transposed;
    if (has_beta(check) && check->array.adds)
        return "'adds' is a beta of 1; give 'adds' or 'beta', not both";
    if ((x->block && transposed & TRANSPOSED_X) || (y->block && !(transposed & TRANSPOSED_Y)))
        return "blocks run along k, so a block-scaled x is m by k, and a block-scaled y is n by k, with 'transposed y'";
    if (check->array.block.packing && !is_packable(x) && !is_packable(y))
        return "'packing' is for block formats with 4-bit elements";
    const struct format *stages = check->array.stage.stages_via;
    if (has_blocks(check) && ((accumulator && exponent_bits(accumulator->encoding) < 8) ||
                              (stages && exponent_bits(stages->encoding) < 8)))
        return "with block scales, 'accumulator' and 'stages_via' need the range of f32";
    return NULL;
}

static bool validate(const struct check *check, GError **error) {
    return matrix_validate(check, problem_of_matmul(check), MATMUL_SIZES, error);
}

const struct family matmul_family = {.name = "matmul",
                                     MATRIX_FAMILY,
                                     .validate = validate,
                                     .cases = &matmul_cases,
                                     .judge = judge_case,
                                     .sign = sign,
                                     .explain = explain,
                                     .faults = faults,
                                     .takes_block_formats = true};
