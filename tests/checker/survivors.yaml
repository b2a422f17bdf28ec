# The mutants of scripts/mutate-checker's samples that no test catches, each with its reason.

# These change no verdict, count or witness, though some cost time. They are not run, and are left out of the score.
equivalent:
  'checks/accuracy/bounds.c, allowed_by_formula: i [< to <=] MIN(operation_arity(check->op), MOST_VALUES)':
    It sets one more variable, which the bound cannot name or which is set again.
  'checks/accuracy/bounds.c, allowed_by_formula: width [<= to <] allowed.low * 0x1p-50':
    At equality it tightens the enclosure once more.
  'checks/accuracy/bounds.c, allowed_by_formula: width [> to >=] last_width / 2':
    At equality it stops tightening one step sooner, and the enclosure still holds.
  'checks/array/fill_range.c, judge_element: f.got [> to >=] all_bits(e)':
    The code with all bits set is a NaN, which takes the same branch.
  'checks/array/order.c, judge_orders: cause [< to <=] 0':
    No cause of an order has the number 0.
  'checks/array/ranking.c, by_insertion: least_key(r, (const uint16_t *)x + MIN(index, visited(r, n, i + STRETCH - 1))) [>= to >] last_key':
    A stretch that only ties with the last kept element is then searched, and yields nothing.
  'checks/array/ranking.c, least_key: r->nan_key [^ to |] 0x8000':
    The bound on the stretch's keys is the same or lower, so fewer stretches are skipped.
  'checks/array/unit_dot.c, unit_answer: start [< to <=] end':
    The further block has no terms, and rounding the sum again changes nothing.
  'checks/blocks/quantize.c, count_codes: audited [- to +] run.lane':
    It only changes which codes are audited.
  'checks/blocks/quantize.c, count_whole_blocks: run.first [+ to -] k':
    Only the first block of a run can be a witness. The place of the others is a weight in the digest.
  'checks/blocks/quantizer.c, judge_number: r.error [> to >=] 1.5':
    At exactly that error no neighbour fits either.
  'checks/bounds/arithmetic.c, holds_all: largest_value(wide) [>= to >] largest_value(narrow)':
    The drifts are then worked out, and are 0.
  'checks/bounds/enclosure.c, enclosures_audit: share [<= to <] 1':
    A share of exactly 1 is then held against MPFR by the other branch.
  'checks/bounds/enclosure.c, set_edge: distance [< to <=] 0':
    Adding zero is exact in either direction.
  'checks/enclosure/batch_block.c, answer: c.start [< to <=] count':
    The further chunk is empty.
  'checks/enclosure/batch_block.c, answer: count [- to +] (uint32_t)c.start':
    The last chunk is worked out whole, within the arrays, and nothing reads the rest.
  'checks/enclosure/batch_block.c, digest: b->verdict[i] - 1 [< to <=] VERDICT_WITHIN - 1':
    That verdict would have no cause, and none has.
  'checks/enclosure/batch_block.c, find_allowed: 1 [+ to -] 0x1p-52':
    The steps are whole, so their share is further above 1 than that.
  'checks/enclosure/batch_block.c, find_allowed: r.steps [> to >=] 0':
    With no steps allowed, 1 / 0 is the same infinity, and the share is barred anyway.
  'checks/enclosure/batch_block.c, measure: allowed.high [> to >=] 0':
    Where nothing is allowed, no distance lies within it.
  'checks/enclosure/batch_block.c, measure: rank_with_slack(most, RANK_SLACK) [& to |] (uint32_t)(least < __builtin_inf() ? -1LL : 0)':
    The share is then in doubt, and the reference gives it.
  'checks/enclosure/batch_block.c, measure_plainly: r.ulp [> to >=] 0':
    With no bound, no distance lies within it, and the reference gives the share that is reported.
  'checks/enclosure/batch_block.c, results_are_alike: results->u16[0] [* to /] 0x10001u':
    Only blocks of zeros then count as alike, and the others are judged lane by lane.
  'checks/enclosure/bounds.c, bound_enclosures_new: k [< to >=] MOST_VALUES':
    The operands are then decoded without a table.
  'checks/enclosure/bounds.c, evidence_of_overflow: t.near < beyond [|| to &&] t.near - largest > reach_of(b, t.i, t.near, largest, epsilon)':
    More results go to the reference.
  'checks/enclosure/bounds.c, gather_operand: table [|| to &&] (e.kind == KIND_FLOAT && e.width == 32 && is_ieee(e))':
    The operands are then decoded in the general way.
  'checks/enclosure/bounds.c, may_be_at_an_edge: (uint32_t)(f64_bits(b->truth->low[i]) >> 32) [& to |] INT32_MAX':
    Every batch then gets the thorough look.
  'checks/enclosure/bounds.c, may_be_at_an_edge: b->got[i] [& to |] size_bits':
    Every batch then gets the thorough look.
  'checks/enclosure/bounds.c, may_be_at_an_edge: f64_bits(b->truth->high[i]) [>> to <<] 32':
    An enclosure that only this end takes past the largest number straddles it, and goes to the reference anyway.
  'checks/enclosure/bounds.c, may_be_at_an_edge: i [< to <=] b->count':
    One more lane can only ask for the thorough look.
  'checks/enclosure/count.c, size_of_lane: ranks->low[i] != ranks->high[i] [&& to ||] size_of_rank(ranks->high[i]) > MAX(size, enough)':
    More sizes come from the reference.
  'checks/enclosure/distance.h, greater: a [> to >=] b':
    Of equal numbers, either will do.
  'checks/enclosure/evidence.h, integer_finding_of: first [< to <=] second':
    Of equal ends, either will do.
  'checks/enclosure/evidence.h, number_evidence_of: w [> to >=] r.largest':
    If both sizes are the largest, the signs differ, and this evidence is masked.
  'checks/enclosure/given.c, add_limits: arity_of(j) [> to >=] 1':
    The limits of one operand are then found twice.
  'checks/enclosure/given.c, add_reversed_zeros: low [< to <=] 0':
    More results go to the reference.
  'checks/enclosure/given.c, given_evidence_varies: arity_of(j) [> to >=] 1':
    More blocks are judged lane by lane.
  'checks/enclosure/given.c, given_evidence_varies: j->check.contract.reaches_limits [&& to ||] arity_of(j) > 1':
    More blocks are judged lane by lane.
  'checks/enclosure/judge.c, find_verdicts: i [< to <=] j->batch.count':
    The lane past the batch is exact or holds a quick test's miss, and is never counted.
  'checks/enclosure/judge.c, swap_lanes: i [< to <=] BLOCK':
    It exchanges two lanes past the block, which nothing reads.
  'checks/enclosure/quick.h, clamp_misses: size [< to <=] r.one_zero':
    More results miss the quick test, and the thorough one finds them exact.
  'checks/enclosure/quick.h, narrow_misses: 1 [- to +] n.any_nan':
    Every NaN misses the quick test, and the thorough one judges it.
  'checks/enclosure/rank.h, rank_with_slack: error [< to <=] 1':
    Both branches give 2 there.
  'checks/enclosure/rules.c, enclosure_rules_of: all_bits(e) [>> to <<] e.padding':
    A padded format fills its 32 bits, so no result lies above either value.
  'checks/enclosure/rules.c, rounding_table: i [< to <=] 16':
    It sets a bit that no index reaches.
  'checks/formula/judge.c, all_agree: 1 [+ to -] fmin(j->error, first->error)':
    It asks for more precision, until the errors are equal.
  'checks/formula/judge.c, all_agree: j->error [- to +] first->error':
    It asks for more precision, until the errors are equal.
  'checks/formula/judge.c, formula_validate_integers: i [< to <=] operation_arity(check->op)':
    It sets the bit of a variable that the formula cannot name.
  'checks/formula/judge.c, with_largest_error: h->judgements[i].error [> to <=] largest.error':
    The candidates have one verdict, and errors within 2^-40 of each other.
  'checks/formula/truth.c, memo_slot: hash [^ to |] hash >> 29':
    Any slot will do, since the whole key is compared.
  'checks/formula/truth.c, memo_slot: x.a [>> to <<] 16':
    Any slot will do, since the whole key is compared.
  'checks/formula/truth.c, simplest_within: bits [<= to <] ENCLOSURE_BITS':
    At that length the value is an end or lies beside one, and either rounds alike.
  'checks/interval/emit.c, emit_step: i [< to <=] step->operand_count':
    It copies one more operand, which the instruction does not read.
  'checks/interval/emit.c, is_short_fraction: step->kind == STEP_NUMBER [&& to ||] mpz_popcount(mpq_denref(step->number)) > 1':
    A fraction over a power of two is then multiplied and divided too, which encloses the same value.
  'checks/interval/emit.c, small_exponent: mpz_cmpabs_ui(mpq_numref(y->number), MOST_MULTIPLIED) [> to >=] 0':
    That power is then enclosed through its logarithm.
  'checks/interval/emit.c, small_exponent: y->kind [!= to ==] STEP_NUMBER':
    Whole powers are then enclosed through their logarithms.
  'checks/interval/encloser.c, decode: e.width [== to !=] 32':
    binary32 is then decoded in the general way.
  'checks/interval/encloser.c, reading_of: i [< to <=] MOST_INPUTS':
    It sets one flag past the array, which nothing reads.
  'checks/interval/encloser.c, widen_binary32: i [< to <=] BLOCK':
    It goes one lane past the block, which nothing reads.
  'checks/interval/ends.c, ends_leave_doubt: 1 [+ to -] 0x1p-40':
    It only chooses which enclosures are worked out again.
  'checks/interval/ends.c, ends_leave_doubt: f64_bits(least) >> 27 [!= to ==] (f64_bits(most) - 1) >> 27':
    It only chooses which enclosures are worked out again.
  'checks/interval/ends.c, ends_of_formula: ++tries [< to <=] MOST_TRIES':
    It tightens the enclosure once more.
  'checks/interval/exponential.h, exponential: huge | tiny [| to &] less(greater(-low, high), splat(0x1p-49))':
    The series is then summed where it need not be.
  'checks/interval/kernels_block.c, any_wide: less(size.low * (1 + 0x1p-36), size.high) & less(size.low, splat(0x1p200)) [& to |] less(splat(0x1p-200), size.high)':
    It only chooses which enclosures are worked out again.
  'checks/interval/second_way.c, may_return_to_range: kind == STEP_ADD [|| to &&] kind == STEP_SUB':
    More enclosures stay wide, and the reference judges those results.
  'checks/interval/special.h, erfinv_at: i [< to <=] 24':
    It takes one more of Newton's steps, and the ends are proven afterwards.
  'checks/interval/table.c, is_plain_run: e.width == MOST_TABLED_BITS [&& to ||] isfinite(x)':
    Runs of narrower formats are then enclosed whole too, which is as sound.
  'checks/interval/table.c, is_plain_run: e.width [== to !=] MOST_TABLED_BITS':
    It changes which runs are enclosed whole.
  'checks/judge.c, is_excused: (c.unit_range || c.relu) [&& to ||] got':
    With no clamp, that zero is the right result and never comes here.
  'checks/matrix/attention.c, imitate_lapses: max + log((double)h->keys * MAX(h->values.largest, 1)) [> to >=] 88':
    It differs only at exactly 88, where a sum does not yet overflow.
  'checks/matrix/conv2d.c, read_filter: (length - taken) [* to /] sizeof *values':
    The patch is zero at those places too.
  'checks/matrix/head.c, head_read_values: i [< to <=] start + h->keys':
    It looks at one more value, which is padding or has had its NaN replaced.
  'checks/matrix/matmul.c, has_scale_and_addend: has_scale(check) [&& to ||] (has_bias(check) || has_old_value(check))':
    Without both a scale and an addend, that fault model is the right answer, so it explains nothing.
  'checks/rows/exponentials.c, exponential_sum_of: slope [< to <=] 1':
    No format's slope is exactly 1.
  'checks/rows/exponentials.c, exponential_sum_of: summed_exponentials(call, highs) [+ to -] (double)call->n * DROPPED_EXP':
    The sum is at least 1, so binary64 loses that term either way.
  'checks/rows/sums.c, enclose_sum: (s->negative + s->drift) * SIZE_MARGIN [> to >=] reach':
    At equality the margin still keeps the sum in range, and either answer is sound.
  'checks/rows/truth.c, set_exponential: mpfr_cmp_si(argument, -1000) [< to <=] 0':
    Either way of taking exp(-1000) will do.
  'checks/runs/anchor.c, divisor_of: next [<= to <] MOST_DIVISOR':
    The divisor is a guess, and an anchor is proven or not used.
  'checks/runs/encloser.c, is_last_try: value_of(r, first) [== to !=] 0':
    It changes which runs are left to the interval screen.
  'checks/runs/encloser.c, refine: i [< to >=] lanes + count':
    No enclosure is refined, and the reference judges those results.
  'checks/runs/encloser.c, refine: other->high[*i] [< to <=] own->high[*i]':
    Of equal ends, either will do.
  'checks/runs/encloser.c, refine: other->low[*i] [> to >=] own->low[*i]':
    Of equal ends, either will do.
  'checks/runs/fit.c, attempt_fit: attempt == NEEDS_SPLITTING [&& to ||] e->starved':
    More runs are tried again with more bits.
  'checks/runs/fit.c, block_remainder: k [<= to <] degree':
    The remainder grows, so more powers are kept.
  'checks/runs/fit.c, fit_constant: fabs(value) [<= to <] HUGE_SIZE':
    That constant is then fitted as a polynomial.
  'checks/runs/fit.c, fit_constant: fabs(value) [>= to <] TINY':
    A constant is then fitted as a polynomial, and a tiny one is given exactly.
  'checks/runs/fit.c, fit_constant: fmin(fmax(s.low, -s.high), 0x1p500) [* to /] (1 - 0x1p-52)':
    The value is above 2^130, where every format has overflowed.
  'checks/runs/fit.c, fit_polynomial: !(scale > TINY * TINY && scale < HUGE_SIZE * HUGE_SIZE) [|| to &&] dust > UNIT_ROUNDOFF * scale':
    The radius covers the dust however large it is, and values of such sizes are taken as constants first.
  'checks/runs/fit.c, fit_polynomial: 2 [* to /] UNIT_ROUNDOFF':
    The radius covers the imprecision however large it is, and the reference judges what is then in doubt.
  'checks/runs/fit.c, fit_polynomial: fabs(c[k]) [> to >=] scale * 0x1p-64':
    The radius covers a coefficient that is dropped.
  'checks/runs/functions.c, erf_of: -size [* to /] size':
    The bound on the dust still holds, and the interval screen takes the run.
  'checks/runs/functions.c, expm1_of: least_size(x) [> to <=] 1':
    Both ways enclose the value.
  'checks/runs/functions.c, expm1_of: model_span(x).high [> to <=] FAR_LOGARITHM':
    Both forms are the same function, and a model that is given up leaves its run to the interval screen.
  'checks/runs/functions.c, tanh_of: 1 [- to +] 2 * least_size(x)':
    The bound on the dust still holds, and the interval screen takes the run.
  'checks/runs/model.c, are_short_lines: limbs [< to <=] 64':
    It moves a limit on work by one limb.
  'checks/runs/model.c, expansion_clear: 2 [* to /] e->terms':
    It leaks memory.
  'checks/runs/model.c, finished: finite && arb.arb_is_finite(m->at + k) [&& to ||] arb.arb_is_finite(m->over + k)':
    A ball that is not finite fails the fit's test of its error.
  'checks/runs/model.c, model_exp: s.high - s.low [< to <=] FAR_LOGARITHM':
    It moves a limit on work by one binary64 number.
  'checks/runs/model.c, model_exp: s.high [- to +] s.low':
    It changes which runs are left to the interval screen.
  'checks/runs/model.c, model_exp: s.high [< to <=] -FAR_LOGARITHM':
    Both forms of the model hold there.
  'checks/runs/model.c, model_is_double: m->kind != MODEL_NUMBER [|| to &&] m->length > 1':
    The span of any other model has two ends, so the answer is still no.
  'checks/runs/model.c, model_sum: arb.arb_rel_accuracy_bits(m->at) [< to <=] LEAST_ACCURACY':
    It only chooses when to try more bits.
  'checks/runs/model.c, sum_of_exponentials: ratio->kind [!= to ==] MODEL_NUMBER':
    The identity holds whichever term is taken out, and a model that is given up leaves its run to the interval screen.
  'checks/runs/model.c, sum_of_exponentials: ratio->kind [== to !=] MODEL_EXPONENTIAL':
    The identity holds whichever term is taken out, and a model that is given up leaves its run to the interval screen.
  'checks/runs/model.c, sum_of_exponentials: y->kind [== to !=] MODEL_EXPONENTIAL':
    The identity holds whichever term is taken out, and a model that is given up leaves its run to the interval screen.
  'checks/runs/polynomial_block.c, enclose_by_anchor: low [< to <=] least':
    Of equal ends, either will do.
  'checks/runs/polynomial_block.c, recentre: MOST_DEGREE [+ to -] 1':
    C ignores the length of an array parameter.
  'checks/screen/array_block.c, sift: fabs(base + rest) + slack [< to <=] s.flushed * (1 - 0x1p-40)':
    The margin beside it keeps the value under the limit at equality too.
  'checks/screen/block.c, count_matches: i [< to <=] BLOCK':
    It exchanges two lanes past the block, which nothing reads.
  'checks/screen/counted_block.c, answer_run: steps [|| to &&] first == last':
    Every quotient is then worked out.
  'checks/screen/counted_block.c, is_dwarfed: (127 - 3 - r.format.fraction_bits) [<< to >>] 23':
    The shortcut is then never taken.
  'checks/screen/dwarfed.h, judge_dwarfed: present [& to |] CAUSE_BIT(GROSS)':
    The bound on the errors grows, so the part may take the general path.
  'checks/screen/near_block.c, locate_lanes: is_sum [&& to ||] r.round != ROUND_EVEN':
    A position beside infinity moves by one unit and rounds alike, and such a result is screened by itself if it is wrong.
  'checks/screen/quantize_block.c, screen: steps [* to /] margin':
    More codes are in doubt, and the definition judges them.
  'checks/screen/quantize_block.c, screen: want [^ to |] codes[i]':
    More codes are in doubt, and the definition judges them.
  'checks/screen/quantize_block.c, widen: i [< to <=] count':
    It widens one more code, which nothing reads.
  'checks/screen/quantize_block.c, widen_f16: size [< to <=] 0x400':
    Both formulas give the least normal number.
  'checks/screen/rules.h, has_bound: r.error_failing [> to >=] 1':
    With no bound, weighing one changes nothing.
  'checks/screen/table.c, table_verdict: key [* to /] 0x9e3779b97f4a7c15u':
    Any slot will do, since the whole key is compared.
  'checks/stochastic/neighbours.c, answer_in_mode: truth.class [== to !=] REAL_FINITE':
    Both ways of rounding give the same answer.
  'checks/stochastic/neighbours.c, stochastic_answer: n.directions.fraction + added [< to <=] added':
    With no fraction, both neighbours are the same.
  'checks/tally.c, tally_block: bin [< to <=] BIN_COUNT':
    It reads the padding after the counts, which is zero.
  'checks/tally.c, tally_block: verdicts->exact [< to <=] BLOCK':
    A search of an exact block finds no worst result.

# These could change a verdict, a diagnosis or a figure, and count against the score.
untested:
  'checks/blocks/quantizer.c, is_in_range: scale [^ to |] range.want':
    A negative scale beside the right one would fail, where it is allowed.
  'checks/blocks/screen.c, screen_factor: fabs(divisor) [<= to >] 0x1p126':
    Only divisors above 2^126 are then screened, and their reciprocals may be subnormal.
  'checks/blocks/screen.c, screen_factor: fabs(divisor) [>= to <] 0x1p-127':
    Only divisors under 2^-127 are then screened, and their reciprocals overflow.
  'checks/bounds/arithmetic.c, compounded: 1 [- to +] BOUND_MARGIN':
    It takes a margin for binary64's own rounding the wrong way, which is far less than the tests can see of an interval.
  'checks/bounds/enclosure.c, enclosures_judge: v.class [== to !=] GROUP_EXACT':
    A result whose exactness is in doubt could count as within-ulp, or the other way round.
  'checks/enclosure/bounds.c, evaluate: 1 [- to +] slack':
    It matters only to an error within 2^-49 of a relative bound.
  'checks/enclosure/bounds.c, may_be_at_an_edge: r->all_bits [& to |] ~r->sign':
    A lone -inf in f32 could miss the excuse of an overflow rule.
  'checks/enclosure/count.c, add_worst_size: *worst [< to >=] most':
    A binade's largest error could be plotted one step too low.
  'checks/enclosure/count.c, add_worst_size: i [< to >=] j->batch.count':
    A binade's largest error could be plotted one step too low.
  'checks/enclosure/count.c, challenge: i [< to <=] j->batch.count':
    A stale lane past the batch could be measured in place of the worst.
  'checks/enclosure/count.c, size_of_lane: size_of_rank(ranks->high[i]) [> to <=] MAX(size, enough)':
    A binade's largest error could be plotted one step too low.
  'checks/enclosure/evidence.h, integer_finding_of: far [<= to >] 0x1p40':
    More integers go to the reference, and one past 2^40 has its far end uncapped.
  'checks/enclosure/given.c, refer_signals: b->got[i] [>> to <<] j->rules.padding':
    In tf32, a NaN for an infinity and a signalling NaN could lose its excuse.
  'checks/enclosure/judge.c, take_sample: i [< to <=] j->batch.count':
    A stale lane past the batch could give the audit a false alarm.
  'checks/enclosure/judge.c, take_sample: lane [>= to >] BLOCK':
    The block before a sample would take it too, and is usually overruled by the right one.
  'checks/formula/truth.c, simplest_within: mpfr_cmpabs(value, negative ? e->low : e->high) [<= to <] 0':
    For an undecided result, the answer that is shown could be the enclosure's other end.
  'checks/interval/encloser.c, widen_binary32: (codes[i] & 0x7fffffff) [- to +] 1':
    It misreads the two largest subnormals on a thread that flushes them.
  'checks/interval/ends.c, ends_of_formula: e.unknown || mpfr_inf_p(e.low) [|| to &&] mpfr_inf_p(e.high)':
    An enclosure with one infinite end would claim that its value is finite.
  'checks/matrix/head.c, enclose_errors: e->of.slack[c] [+ to -] fabs(e->of.rest[c])':
    It takes a margin for binary64's own rounding the wrong way, which is far less than the tests can see of an interval.
  'checks/matrix/head.c, enclose_errors: w->true_weights[j] [* to /] (1 - 2 * w->screen_error)':
    It takes a margin for binary64's own rounding the wrong way, which is far less than the tests can see of an interval.
  'checks/matrix/head.c, enclose_truth: 8 [* to /] n':
    It narrows the slack for weights under 2^-576, which matters only where all the others have values of 0.
  'checks/matrix/head.c, find_weights: w->errors[j] * (1 + 0x1p-30) [+ to -] screen_error':
    It takes a margin for binary64's own rounding the wrong way, which is far less than the tests can see of an interval.
  'checks/matrix/matmul.c, read_blocks: i [< to <=] blocks':
    It goes one block past a line, which changes no result in the tests.
  'checks/matrix/products.c, facts_of_line: least [< to <=] normal':
    A matrix unit could lose more where an operand is exactly the least normal number.
  'checks/matrix/products.c, products_reach: i [< to <=] p->strip':
    It reads one row past the strip, which changes no result in the tests.
  'checks/rows/moments.c, enclose_norm: root [* to /] (1 - root_slack)':
    It takes a margin for binary64's own rounding the wrong way, which is far less than the tests can see of an interval.
  'checks/rows/moments.c, enclose_variance: m.range.high - m.square [+ to -] m.square_slack':
    It takes a margin for binary64's own rounding the wrong way, which is far less than the tests can see of an interval.
  'checks/rows/moments.c, moments_of: 3 * growth(a, height + 6) [* to /] (m.square + m.mean * m.mean)':
    It changes how much the diagnosis of a one-pass variance accepts.
  'checks/rows/moments.c, moments_of: height [+ to -] 6':
    It changes how much the diagnosis of a one-pass variance accepts.
  'checks/rows/moments.c, moments_of: m.mean [* to /] m.mean':
    It changes how much the diagnosis of a one-pass variance accepts.
  'checks/rows/moments.c, moments_of: m.square [- to +] m.square_slack':
    It takes a margin for binary64's own rounding the wrong way, which is far less than the tests can see of an interval.
  'checks/rows/moments.c, sizes_of: call->x.drifts[i] [* to /] (1 + 0x1p-32)':
    It takes 2^-31 of a drift from a margin for binary64's rounding, which only a row of millions could use up.
  'checks/rows/sums.c, enclose_cumsum: (relative + a->step.u * (1 + relative)) [* to /] (1 + 0x1p-51)':
    It takes a margin for binary64's own rounding the wrong way, which is far less than the tests can see of an interval.
  'checks/runs/expand.c, staircase: x->kind [>= to >] MODEL_NUMBER':
    A zero of unknown sign could be given one by rint or trunc.
  'checks/runs/fit.c, block_remainder: k [+ to -] 1':
    It understates a remainder of about half of binary64's last place, which the rounding term then covers in every test.
  'checks/screen/dwarfed.h, find_dwarfed: size [< to <=] f64_magnitude(first) * 0x1p-23':
    Where one term is exactly 2^-23 of the other, an error could be off by 2^-16 ulp.
  'checks/screen/quantize_block.c, screen: fraction [< to >=] 0.25f':
    In a directed mode, a code that only the division's error excuses could count as exact and not as within-ulp.
  'checks/stochastic/bias.c, judge_bias: (double)away / (double)leaning.results [- to +] ldexp((double)n.directions.fraction, -64)':
    It changes the size of a bias that is reported.
