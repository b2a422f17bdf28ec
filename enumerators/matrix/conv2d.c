#include "enumerators/matrix/conv2d.h"
#include "enumerators/matrix/factors.h"

static uint64_t span_of(const struct array_case *t, int i) {
    return (or_one(t->kernel[i]) - 1) * or_one(t->dilation[i]) + 1;
}

static struct axis axis_of(const struct array_case *t, int i) {
    struct axis a = {i ? t->n : t->m,       0, or_one(t->kernel[i]), or_one(t->stride[i]), t->padding[i],
                     or_one(t->dilation[i])};
    uint64_t padded = a.in + 2 * a.padding;
    a.out = padded < span_of(t, i) ? 0 : (padded - span_of(t, i)) / a.stride + 1;
    return a;
}

struct convolution convolution_of(const struct array_case *t) {
    uint64_t groups = or_one(t->groups);
    return (struct convolution){or_one(t->batch), groups,       t->k / groups, or_one(t->filters) / groups,
                                axis_of(t, 0),    axis_of(t, 1)};
}

static void form(const struct array_domain *d, const struct array_case *t, struct call_form *f) {
    (void)d;
    struct convolution c = convolution_of(t);
    uint64_t filters = or_one(t->filters);
    const uint64_t scalars[] = {c.batch,         filters,           c.down.kernel,  c.across.kernel,
                                c.down.stride,   c.across.stride,   c.down.padding, c.across.padding,
                                c.down.dilation, c.across.dilation, c.groups,       c.down.out,
                                c.across.out};
    f->operands[0] = (struct dimensions){4, {c.batch, t->k, t->m, t->n}};
    f->operands[1] = (struct dimensions){4, {filters, c.channels, c.down.kernel, c.across.kernel}};
    f->operands[2] = (struct dimensions){1, {filters}};
    f->results[0] = (struct dimensions){4, {c.batch, filters, c.down.out, c.across.out}};
    for (size_t i = 0; i < G_N_ELEMENTS(scalars); i++)
        f->scalars[i] = (double)scalars[i];
}

// A line runs through a group's channels, at one tap or pixel. Sparse patterns take a whole filter as a line.
static void make_arrays(const struct array_domain *d, const struct array_case *t, void *const operands[],
                        void *const results[]) {
    (void)results;
    const struct argument *arguments = d->signature.operands;
    struct convolution c = convolution_of(t);
    bool sparse = t->pattern == PATTERN_lone || t->pattern == PATTERN_cancelling;
    uint64_t pixels = t->m * t->n, taps = sparse ? 1 : convolution_taps(&c),
             length = c.channels * convolution_taps(&c) / taps;
    struct factor_recipe r = {
        t,
        seed_of_case(d, t),
        {value_range_of(arguments[1].encoding, NULL), value_range_of(arguments[0].encoding, NULL)},
        value_range_of(d->result, NULL),
        {or_one(t->filters) * taps, c.batch * c.groups * pixels},
        .finite_first = c.down.padding || c.across.padding};
    for (uint64_t line = 0; line < r.lines[0]; line++)
        write_factors(&r, 0, line, length,
                      (char *)operands[1] +
                          (line / taps * taps * length + line % taps) * element_bytes(arguments[1].encoding),
                      taps);
    for (uint64_t line = 0; line < r.lines[1]; line++)
        write_factors(&r, 1, line, c.channels,
                      (char *)operands[0] + (line / pixels * pixels * c.channels + line % pixels) *
                                                element_bytes(arguments[0].encoding),
                      pixels);
    if (matrix_terms_of(d)->bias)
        write_addends(&r, 0, arguments[2].encoding, or_one(t->filters), operands[2]);
}

static double outputs_of(const struct convolution *c) {
    return (double)c->down.out * (double)c->across.out;
}

static double terms_of(const struct convolution *c) {
    return (double)c->channels * (double)c->down.kernel * (double)c->across.kernel;
}

static struct workload workload_of(const struct array_case *t) {
    struct convolution c = convolution_of(t);
    double images = (double)c.batch * (double)c.groups, filters = (double)c.filters,
           pixels = (double)t->m * (double)t->n;
    return (struct workload){images * (pixels * (double)c.channels + filters * outputs_of(&c)) +
                                 (double)c.groups * filters * terms_of(&c),
                             images * outputs_of(&c) * terms_of(&c) * filters,
                             images * (pixels + outputs_of(&c) + 2 * filters)};
}

// The judge also gathers the terms of each pixel.
static uint64_t cost(const struct array_domain *d, const struct array_case *t) {
    (void)d;
    struct workload w = workload_of(t);
    w.elements += w.products / (double)or_one(convolution_of(t).filters) / 2;
    return workload_cost(w);
}

static uint64_t results(const struct array_domain *d, const struct array_case *t) {
    (void)d;
    return or_one(t->batch) * or_one(t->filters);
}

static const char *problem(const struct array_domain *d, const struct array_case *t) {
    struct convolution c = convolution_of(t);
    const char *shared = problem_of_matrix_case(d, t, CONV2D_SIZES, workload_of(t));
    if (shared)
        return shared;
    if (t->k % c.groups || or_one(t->filters) % c.groups)
        return "the channels, k, and the filters must be multiples of the groups";
    if (outputs_of(&c) == 0)
        return "the dilated kernel must fit in the padded input";
    if (outputs_of(&c) > LONGEST_SIDE || terms_of(&c) > LONGEST_SIDE)
        return "a channel of the output has at most 2^20 elements, and so has a filter";
    return t->scale != 0 || t->beta != 0 ? "conv2d has no scale and no beta" : NULL;
}

static void complete(const struct array_domain *d, struct array_case *t) {
    uint64_t step = or_one(matrix_terms_of(d)->multiple_of), *sides[] = {&t->m, &t->n};
    for (int i = 0; i < 2; i++)
        if (*sides[i] + 2 * t->padding[i] < span_of(t, i))
            *sides[i] = rounded_up(span_of(t, i) - 2 * t->padding[i], step);
    t->k = rounded_up(t->k, or_one(t->groups) * (t->k % or_one(t->groups) ? step : 1));
    t->filters = rounded_up(or_one(t->filters), or_one(t->groups));
}

// Each choice is made by a statement of its own, so that every compiler makes them in one order.
static struct array_case any_shape(struct shape_planner *p) {
    struct array_case t = {.batch = CHOOSE(p, 1, 1, 2, 3)};
    t.groups = CHOOSE(p, 1, 1, 1, 2, 3, 4);
    t.k = t.groups * CHOOSE(p, 1, 1, 2, 3, 4, 5);
    t.filters = t.groups * CHOOSE(p, 1, 1, 2, 3, 4, 5);
    t.m = CHOOSE(p, 1, 2, 3, 4, 5, 7);
    t.n = CHOOSE(p, 1, 2, 3, 5, 8, 9);
    for (int i = 0; i < 2; i++) {
        t.kernel[i] = CHOOSE(p, 1, 2, 3, 3, 3, 4, 5, 7);
        t.stride[i] = CHOOSE(p, 1, 1, 1, 2, 2, 3);
        t.padding[i] = CHOOSE(p, 0, 0, 1, 1, 2, 3);
        t.dilation[i] = CHOOSE(p, 1, 1, 1, 2, 3);
    }
    return t;
}

// A square kernel, with the padding that keeps an image's size.
static struct array_case layer(uint64_t channels, uint64_t filters, uint64_t m, uint64_t n, uint64_t kernel,
                               uint64_t stride) {
    return (struct array_case){.m = m,
                               .n = n,
                               .k = channels,
                               .filters = filters,
                               .kernel = {kernel, kernel},
                               .stride = {stride, stride},
                               .padding = {(kernel - 1) / 2, (kernel - 1) / 2}};
}

static void add_edges(struct shape_planner *p) {
    for (uint64_t size = 1; size <= (1 << 17) + 1; size = next_edge(size, 40)) {
        uint64_t kernel = CHOOSE(p, 1, 3, 3), stride = CHOOSE(p, 1, 1, 2),
                 few = size > 1025 ? 1 : CHOOSE(p, 1, 2, 3);
        struct array_case depthwise = layer(size, size, 3, 4, 3, stride),
                          batched = layer(2, 2, 2, 3, kernel, 1);
        add_shape(p, layer(few, 2, few, size, kernel, stride));
        add_shape(p, layer(size, few, 2, few, size > 4097 ? 1 : kernel, 1));
        if (size > 1025)
            continue;
        depthwise.groups = batched.batch = size;
        add_shape(p, layer(2, few, size, few, kernel, stride));
        add_shape(p, layer(few, size, 2, 3, kernel, 1));
        add_shape(p, depthwise);
        add_shape(p, batched);
    }
}

// Libraries have paths of their own for the layers that networks use.
static void add_layers(struct shape_planner *p) {
    static const uint64_t widths[] = {8, 16, 17, 32, 33, 64};
    struct array_case patches = layer(3, 32, 64, 64, 16, 16), grouped = layer(64, 64, 14, 14, 3, 1);
    for (size_t i = 0; i < 72; i++) {
        uint64_t side = CHOOSE(p, 4, 7, 8, 14, 17);
        add_shape(p, layer(widths[i / 6 % 6], widths[i % 6], side, side, i < 36 ? 1 : 3, 1 + i % 5 / 4));
    }
    patches.padding[0] = patches.padding[1] = 0;
    grouped.groups = 4;
    grouped.batch = 2;
    add_shape(p, patches);
    add_shape(p, grouped);
    add_shape(p, layer(3, 64, 112, 112, 7, 2));
    add_shape(p, layer(64, 64, 56, 56, 3, 1));
    add_shape(p, layer(128, 256, 28, 28, 1, 2));
    add_shape(p, layer(256, 256, 7, 7, 3, 1));
    add_shape(p, layer(2, 2, 257, 259, 5, 1));
}

static void add_shapes(struct shape_planner *p) {
    add_every_pattern(p, DEPTH_QUICK, layer(1, 1, 1, 1, 1, 1));
    add_every_pattern(p, DEPTH_QUICK, layer(4, 3, 2, 3, 1, 1));
    add_every_pattern(p, DEPTH_QUICK, layer(3, 5, 5, 6, 3, 1));
    add_every_pattern(p, DEPTH_QUICK, layer(34, 17, 5, 9, 3, 1));
    add_every_pattern(p, DEPTH_STANDARD, layer(64, 32, 16, 18, 3, 1));
    for (int i = 0; i < 500; i++)
        add_shape(p, any_shape(p));
    add_edges(p);
    add_layers(p);
    // Each filter has its one weight in another place.
    struct array_case lone = layer(7, 63, 4, 5, 3, 1);
    lone.pattern = PATTERN_lone;
    lone.variant = 4;
    add_pattern(p, DEPTH_QUICK, lone);
}

static void list(struct array_cases *cases) {
    list_shapes((struct shape_planner){cases, product_patterns, complete}, add_shapes,
                layer(17, 5, 4, 7, 3, 1));
}

const struct case_maker conv2d_cases = {.list = list,
                                        .has_pattern = has_product_pattern,
                                        .form = form,
                                        .make_arrays = make_arrays,
                                        .results = results,
                                        .cost = cost,
                                        .problem = problem};
