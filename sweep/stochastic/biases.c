#include "sweep/stochastic/biases.h"

struct biases {
    const struct check *check;
    struct domain values, call;
    struct outcome found;
    struct witness worst;
    struct error_map error_map;
    GArray *failures;
};

struct biases *biases_new(const struct check *check, uint64_t seed) {
    struct biases *b = g_new0(struct biases, 1);
    b->check = check;
    b->values = check_domain(check, seed);
    b->call = call_domain(check, seed);
    b->failures = g_array_new(false, false, sizeof(struct failure));
    return b;
}

void biases_free(struct biases *b) {
    g_array_unref(b->failures);
    g_free(b);
}

// A packed witness has the same in both lanes.
static uint64_t in_each_lane(const struct biases *b, struct encoding e, uint64_t bits) {
    return b->values.packed ? bits << lane_bits(e) | bits : bits;
}

static struct witness witness_of(const struct biases *b, struct counted_input input, struct bias bias) {
    struct encoding result = check_result(b->check);
    return (struct witness){.index = input.index,
                            .line = input.line,
                            .operands = {in_each_lane(b, b->values.operands[0], input.x.a),
                                         in_each_lane(b, b->values.operands[1], input.x.b),
                                         in_each_lane(b, b->values.operands[2], input.x.c)},
                            .got = in_each_lane(b, result, bias.got),
                            .want = in_each_lane(b, result, bias.want),
                            .error = bias.error,
                            .cause = CAUSE_BIASED,
                            .lane = (int)input.lane,
                            .within = bias.verdict & VERDICT_WITHIN,
                            .repeats = input.leaning.results,
                            .away = input.leaning.away};
}

bool biases_judge(struct biases *b, struct counted_input input) {
    struct outcome *o = &b->found;
    struct bias bias = judge_bias(b->check, input.x, input.leaning);
    o->repeated_inputs += !input.judged_before;
    o->repeated_results += input.leaning.results - input.judged_before;
    if (!bias.verdict)
        return false;
    struct witness w = witness_of(b, input, bias);
    if ((w.within ? o->within : o->failing)[CAUSE_BIASED]++ < WITNESSES_PER_BIN)
        o->witnesses[o->witness_count++] = w;
    b->worst = w.error > b->worst.error ? w : b->worst;
    // Where runs are compared, the count stands for the result.
    error_map_add_input(
        &b->error_map, &b->values,
        (struct inexact){input.index, input.leaning.away, input.x, bias.verdict, size_of_error(w.error)});
    if (!w.within && b->failures->len <= MOST_LISTED)
        g_array_append_val(b->failures, ((struct failure){key_of_input(&b->call, input.x), input.leaning.away,
                                                          CAUSE_BIASED, input.lane}));
    return true;
}

static void mark_worst(struct biases *b) {
    struct outcome *o = &b->found;
    struct witness *w = o->witnesses;
    while (w < o->witnesses + o->witness_count && w->index != b->worst.index)
        w++;
    o->witness_count += w == o->witnesses + o->witness_count;
    *w = b->worst;
    w->worst = true;
    o->worst_rank = o->max_ulp = w->error;
}

void biases_add_to(struct biases *b, struct outcome *outcome, GArray **failures) {
    uint64_t count = outcome_inputs(&b->found);
    if (count)
        mark_worst(b);
    outcome_take_error_map(&b->found, &b->error_map);
    outcome_add(outcome, &b->found);
    outcome->exact -= count;
    failures_append(failures, (const struct failure *)b->failures->data, b->failures->len);
    biases_free(b);
}
