#include "enumerators/matrix/matmul.h"
#include "enumerators/matrix/factors.h"

struct matmul_side matmul_side_of(const struct array_domain *d, const struct array_case *t, uint32_t side) {
    bool transposed = matrix_terms_of(d)->transposed >> side & 1;
    const struct block_format *block = d->blocks[side];
    return (struct matmul_side){side ? t->n : t->m, transposed == side, block,
                                block && block->element.width == 4 ? d->packing : PACKING_NONE,
                                signature_operand(&d->signature, side ? "y_scales" : "x_scales")};
}

static uint64_t stored_length(const struct matmul_side *side, uint64_t k) {
    return side->packing ? k / 2 : k;
}

uint64_t matmul_line_start(const struct matmul_side *side, uint64_t k, uint64_t product, uint64_t line) {
    uint64_t length = stored_length(side, k);
    return product * side->lines * length + line * (side->runs_along ? length : 1);
}

static struct dimensions matrix_of(const struct array_domain *d, const struct array_case *t, uint64_t rows,
                                   uint64_t columns) {
    return matrix_terms_of(d)->batched ? (struct dimensions){3, {or_one(t->batch), rows, columns}}
                                       : (struct dimensions){2, {rows, columns}};
}

static void form(const struct array_domain *d, const struct array_case *t, struct call_form *f) {
    for (uint32_t i = 0; i < 2; i++) {
        struct matmul_side side = matmul_side_of(d, t, i);
        f->operands[i] = side.runs_along ? matrix_of(d, t, side.lines, stored_length(&side, t->k))
                                         : matrix_of(d, t, t->k, side.lines);
        if (side.block)
            f->operands[side.scales] = matrix_of(d, t, side.lines, t->k / side.block->length);
    }
    f->results[0] = matrix_of(d, t, t->m, t->n);
    f->scalars[0] = (double)or_one(t->batch);
    f->scalars[1] = matmul_scale(t);
    f->scalars[2] = matmul_beta(d, t);
}

static void write_block_line(const struct factor_recipe *r, const struct matmul_side *side, uint32_t number,
                             uint64_t line, uint8_t *codes, uint8_t *bytes, void *scales) {
    const struct block_format *block = side->block;
    uint64_t blocks = r->array_case->k / block->length;
    write_factors(r, number, line, r->array_case->k, codes, 1);
    for (uint64_t i = 0; i < blocks; i++) {
        block_pack(block, side->packing, codes + i * block->length,
                   bytes + i * block_bytes(block, side->packing));
        store_bits(scales, element_bytes(block->scale), line * blocks + i,
                   block_scale_code(r, block, number, line, i));
    }
}

static void write_side(const struct array_domain *d, const struct factor_recipe *r, uint32_t number,
                       void *const operands[]) {
    const struct array_case *t = r->array_case;
    struct matmul_side side = matmul_side_of(d, t, number);
    g_autofree uint8_t *codes = side.block ? g_malloc(t->k) : NULL;
    for (uint64_t line = 0; line < r->lines[number]; line++) {
        uint8_t *start = (uint8_t *)operands[number] +
                         matmul_line_start(&side, t->k, line / side.lines, line % side.lines) *
                             element_bytes(r->sides[number].encoding);
        if (side.block)
            write_block_line(r, &side, number, line, codes, start, operands[side.scales]);
        else
            write_factors(r, number, line, t->k, start, side.runs_along ? 1 : side.lines);
    }
}

static struct factor_recipe recipe_of(const struct array_domain *d, const struct array_case *t) {
    struct factor_recipe r = {t, seed_of_case(d, t), .result = value_range_of(d->result, NULL),
                              .lines = {or_one(t->batch) * t->m, or_one(t->batch) * t->n}};
    for (uint32_t i = 0; i < 2; i++)
        r.sides[i] = value_range_of(d->signature.operands[i].encoding, d->blocks[i]);
    return r;
}

void matmul_old_values(const struct array_domain *d, const struct array_case *t, void *out) {
    struct factor_recipe r = recipe_of(d, t);
    uint64_t count = or_one(t->batch) * t->m * t->n;
    if (matmul_beta(d, t) != 0)
        write_addends(&r, 1, d->result, count, out);
    else
        for (uint64_t i = 0; i < count; i++)
            store_bits(out, element_bytes(d->result), i, code_for_nan(d->result));
}

static void make_arrays(const struct array_domain *d, const struct array_case *t, void *const operands[],
                        void *const results[]) {
    struct factor_recipe r = recipe_of(d, t);
    int bias = signature_operand(&d->signature, "bias");
    write_side(d, &r, 0, operands);
    write_side(d, &r, 1, operands);
    if (bias >= 0)
        write_addends(&r, 0, d->signature.operands[bias].encoding, t->n, operands[bias]);
    if (d->signature.reads_out)
        matmul_old_values(d, t, results[0]);
}

static struct workload workload_of(const struct array_case *t) {
    double batch = (double)or_one(t->batch), m = (double)t->m, n = (double)t->n, k = (double)t->k;
    return (struct workload){batch * (m * k + k * n + m * n), batch * m * n * k, batch * (2 * m + n)};
}

static uint64_t cost(const struct array_domain *d, const struct array_case *t) {
    (void)d;
    return workload_cost(workload_of(t));
}

static uint64_t results(const struct array_domain *d, const struct array_case *t) {
    (void)d;
    return or_one(t->batch) * t->m;
}

// Rounds up each size that must be whole blocks, or that is the length of a row which must stay aligned.
static struct array_case with_whole_rows(const struct array_domain *d, struct array_case t) {
    for (uint32_t i = 0; i < 2; i++) {
        struct matmul_side side = matmul_side_of(d, &t, i);
        uint64_t *length = side.runs_along ? &t.k : i ? &t.n : &t.m;
        *length =
            rounded_up(*length, aligned_elements(d, &d->signature.operands[i]) * (side.packing ? 2 : 1));
        t.k = rounded_up(t.k, side.block ? side.block->length : 1);
    }
    t.n = rounded_up(t.n, aligned_elements(d, d->signature.results));
    return t;
}

static const char *problem(const struct array_domain *d, const struct array_case *t) {
    const struct matrix_terms *terms = matrix_terms_of(d);
    struct array_case whole = with_whole_rows(d, *t);
    if (whole.m != t->m || whole.n != t->n || whole.k != t->k)
        return "k must be whole blocks of a block format, and each row whole units of 'aligned'";
    if ((t->batch > 1 && !terms->batched) || (t->scale != 0 && !d->scales) || (t->beta != 0 && !terms->beta))
        return "a batch, a scale and a beta need the terms 'batched', 'scales' and 'beta'";
    return problem_of_matrix_case(d, t, MATMUL_SIZES, workload_of(t));
}

// Powers of two keep an exact pattern exact.
static void complete(const struct array_domain *d, struct array_case *t) {
    const struct matrix_terms *terms = matrix_terms_of(d);
    bool drawn = is_drawn_pattern(t->pattern);
    uint64_t turn = t->variant / 4;
    *t = with_whole_rows(d, *t);
    t->batch = !terms->batched                ? 0
               : t->batch                     ? t->batch
               : t->m * t->n * t->k > 1 << 14 ? 1 + turn % 8 / 7
                                              : 1 + turn % 3;
    t->scale = d->scales ? (const double[]){0.5, 1, -2, drawn ? 0.3f : 0.75}[turn % 4] : 0;
    t->beta = terms->beta ? (const double[]){0, 1, -0.5, 0, drawn ? 0.7f : 2}[turn % 5] : 0;
}

#define SHAPE(rows, columns, inner)                                                                          \
    (struct array_case) {                                                                                    \
        .m = (rows), .n = (columns), .k = (inner)                                                            \
    }

static void add_edges(struct shape_planner *p) {
    for (uint64_t size = 1; size <= (1 << 17) + 1; size = next_edge(size, 272)) {
        uint64_t others[2];
        for (int i = 0; i < 2; i++)
            others[i] = size <= 128    ? CHOOSE(p, 1, 2, 3, 4, 5, 8, 16, 17)
                        : size <= 1025 ? CHOOSE(p, 1, 2, 4, 5, 8)
                                       : CHOOSE(p, 1, 2, 3);
        add_shape(p, SHAPE(others[0], others[1], size));
        if (size > 72 && size <= 272 && (size + 1) % 16 > 2)
            continue;
        add_shape(p, SHAPE(size, others[0], others[1]));
        add_shape(p, SHAPE(others[1], size, others[0]));
    }
}

static void add_tiles(struct shape_planner *p) {
    static const uint64_t small[] = {1, 7, 16, 17, 32, 33, 64, 65}, large[] = {127, 128, 129, 256, 257};
    for (size_t i = 0; i < 512; i++)
        add_shape(p, SHAPE(small[i / 64], small[i / 8 % 8], small[i % 8]));
    for (size_t i = 0; i < 25; i++)
        add_shape(p, SHAPE(large[i / 5], large[i % 5], large[(i / 5 + i) % 5]));
}

// Between them, the lines of a lone case have their one term in every place.
static void add_lone_terms(struct shape_planner *p) {
    static const uint64_t lengths[] = {8, 63, 255, 1023};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        enum depth least = lengths[i] < 256 ? DEPTH_QUICK : DEPTH_STANDARD;
        add_pattern(p, least, (struct array_case){PATTERN_lone, lengths[i], 3, lengths[i], .variant = 4});
        add_pattern(p, least, (struct array_case){PATTERN_lone, 3, lengths[i], lengths[i], .variant = 5});
    }
}

static void add_large_shapes(struct shape_planner *p) {
    static const struct {
        enum pattern pattern;
        enum depth least;
        uint64_t m, n, k;
    } shapes[] = {
        {PATTERN_signed, DEPTH_QUICK, 129, 131, 133},    {PATTERN_signed, DEPTH_QUICK, 259, 261, 9},
        {PATTERN_signed, DEPTH_QUICK, 17, 33, 1027},     {PATTERN_balanced, DEPTH_QUICK, 2, 1, 70001},
        {PATTERN_signed, DEPTH_QUICK, 1, 65539, 2},      {PATTERN_signed, DEPTH_QUICK, 4099, 2, 2},
        {PATTERN_ones, DEPTH_SAMPLE, 1, 1, 70000},       {PATTERN_signed, DEPTH_STANDARD, 512, 512, 512},
        {PATTERN_signed, DEPTH_STANDARD, 513, 515, 517}, {PATTERN_normal, DEPTH_STANDARD, 1025, 1027, 33},
        {PATTERN_signed, DEPTH_STANDARD, 1, 1024, 4096}, {PATTERN_balanced, DEPTH_STANDARD, 33, 65, 16385},
        {PATTERN_normal, DEPTH_STANDARD, 64, 64, 4096},  {PATTERN_signed, DEPTH_FULL, 1025, 1027, 1029},
        {PATTERN_normal, DEPTH_FULL, 1024, 1024, 1024},  {PATTERN_balanced, DEPTH_FULL, 2, 3, 1 << 20}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        add_pattern(
            p, shapes[i].least,
            (struct array_case){shapes[i].pattern, shapes[i].m, shapes[i].n, shapes[i].k, .batch = 1});
}

static void add_shapes(struct shape_planner *p) {
    add_every_pattern(p, DEPTH_QUICK, SHAPE(1, 1, 1));
    add_every_pattern(p, DEPTH_QUICK, SHAPE(3, 2, 3));
    add_every_pattern(p, DEPTH_QUICK, SHAPE(15, 9, 20));
    add_every_pattern(p, DEPTH_QUICK, SHAPE(33, 35, 70));
    add_every_pattern(p, DEPTH_QUICK, SHAPE(1, 17, 258));
    add_every_pattern(p, DEPTH_STANDARD, SHAPE(130, 132, 260));
    add_edges(p);
    add_tiles(p);
    add_lone_terms(p);
    add_large_shapes(p);
    for (uint64_t batch = 1; batch <= 4097 && matrix_terms_of(&p->cases->domain)->batched;
         batch = next_edge(batch, 9))
        add_shape(p, (struct array_case){.m = 2, .n = 3, .k = 5, .batch = batch});
}

static void list(struct array_cases *cases) {
    list_shapes((struct shape_planner){cases, product_patterns, complete}, add_shapes, SHAPE(9, 17, 131));
}

const struct case_maker matmul_cases = {.list = list,
                                        .has_pattern = has_product_pattern,
                                        .form = form,
                                        .make_arrays = make_arrays,
                                        .results = results,
                                        .cost = cost,
                                        .problem = problem};
