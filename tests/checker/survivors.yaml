# The mutants of scripts/mutate-checker's sample that no test catches, each with its reason.

# These change no verdict, count or witness, though some cost time. They are not run, and are left out of the score.
equivalent:
  'checks/accuracy/bounds.c, allowed_by_formula: width [<= to <] allowed.low * 0x1p-50':
    At equality it tightens the enclosure once more.
  'checks/array/order.c, judge_orders: cause [< to <=] 0':
    No cause of an order has the number 0.
  'checks/blocks/quantize.c, count_whole_blocks: run.first [+ to -] k':
    Only the first block of a run can be a witness. The place of the others is a weight in the digest.
  'checks/enclosure/batch_block.c, answer: count [- to +] (uint32_t)c.start':
    The last chunk is worked out whole, within the arrays, and nothing reads the rest.
  'checks/enclosure/batch_block.c, measure: allowed.high [> to >=] 0':
    Where nothing is allowed, no distance lies within it.
  'checks/enclosure/batch_block.c, measure_plainly: r.ulp [> to >=] 0':
    With no bound, no distance lies within it, and the reference gives the share that is reported.
  'checks/enclosure/bounds.c, may_be_at_an_edge: b->got[i] [& to |] size_bits':
    Every batch then gets the thorough look.
  'checks/enclosure/distance.h, greater: a [> to >=] b':
    Of equal numbers, either will do.
  'checks/enclosure/evidence.h, number_evidence_of: w [> to >=] r.largest':
    If both sizes are the largest, the signs differ, and this evidence is masked.
  'checks/enclosure/quick.h, clamp_misses: size [< to <=] r.one_zero':
    More results miss the quick test, and the thorough one finds them exact.
  'checks/enclosure/quick.h, narrow_misses: 1 [- to +] n.any_nan':
    Every NaN misses the quick test, and the thorough one judges it.
  'checks/interval/ends.c, ends_of_formula: ++tries [< to <=] MOST_TRIES':
    It tightens the enclosure once more.
  'checks/matrix/matmul.c, has_scale_and_addend: has_scale(check) [&& to ||] (has_bias(check) || has_old_value(check))':
    Without both a scale and an addend, that fault model is the right answer, so it explains nothing.
  'checks/runs/anchor.c, divisor_of: next [<= to <] MOST_DIVISOR':
    The divisor is a guess, and an anchor is proven or not used.
  'checks/runs/encloser.c, is_last_try: value_of(r, first) [== to !=] 0':
    It changes which runs are left to the interval screen.
  'checks/runs/encloser.c, refine: other->high[*i] [< to <=] own->high[*i]':
    Of equal ends, either will do.
  'checks/runs/fit.c, fit_constant: fmin(fmax(s.low, -s.high), 0x1p500) [* to /] (1 - 0x1p-52)':
    The value is above 2^130, where every format has overflowed.
  'checks/runs/fit.c, fit_polynomial: 2 [* to /] UNIT_ROUNDOFF':
    The radius covers the imprecision however large it is, and the reference judges what is then in doubt.
  'checks/runs/functions.c, erf_of: -size [* to /] size':
    The bound on the dust still holds, and the interval screen takes the run.
  'checks/runs/functions.c, expm1_of: least_size(x) [> to <=] 1':
    Both ways enclose the value.
  'checks/runs/functions.c, tanh_of: 1 [- to +] 2 * least_size(x)':
    The bound on the dust still holds, and the interval screen takes the run.
  'checks/runs/model.c, are_short_lines: limbs [< to <=] 64':
    It moves a limit on work by one limb.
  'checks/runs/model.c, model_exp: s.high - s.low [< to <=] FAR_LOGARITHM':
    It moves a limit on work by one binary64 number.
  'checks/runs/polynomial_block.c, recentre: MOST_DEGREE [+ to -] 1':
    C ignores the length of an array parameter.
  'checks/screen/counted_block.c, is_dwarfed: (127 - 3 - r.format.fraction_bits) [<< to >>] 23':
    The shortcut is then never taken.
  'checks/screen/quantize_block.c, widen: i [< to <=] count':
    It widens one more code, which nothing reads.
  'checks/screen/table.c, table_verdict: key [* to /] 0x9e3779b97f4a7c15u':
    Any slot will do, since the whole key is compared.

# These could change a verdict, and count against the score.
untested:
  'checks/rows/moments.c, sizes_of: call->x.drifts[i] [* to /] (1 + 0x1p-32)':
    It takes 2^-31 of a drift from a margin for binary64's rounding, which only a row of millions could use up.
  'checks/screen/quantize_block.c, screen: fraction [< to >=] 0.25f':
    In a directed mode, a code that only the division's error excuses could count as exact and not as within-ulp.
