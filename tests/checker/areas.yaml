# The code that scripts/mutate-checker changes, and the C tests that then run. Messages and diagnosis give no verdict,
# and are left out.
- name: judge
  files: [checks/judge.c, checks/oracle.c, checks/tally.c, checks/audit.c, checks/verdict.h, checks/formula/*.c,
          checks/accuracy/bounds.c]
  tests: [judge/*, oracle/*, bounds/*, audit/*, contracts/*, enclosures/*, formula_reference/*, formulas/undecided*,
          formulas/faults_that*, interval_screen/gives*, mutants/of_functions*, subjects/a_bound*, screens/of_*,
          formulas/only_they*, counted_blocks/list*, array_mutants/of_cmadd*]
- name: vector screens
  files: [checks/screen/block.c, checks/screen/counted_block.c, checks/screen/near_block.c, checks/screen/answer.h,
          checks/screen/dwarfed.h,
          checks/screen/evidence.h, checks/screen/narrow.h, checks/screen/one.h, checks/screen/ordinary.h,
          checks/screen/rules.h, checks/screen/wide.h, checks/screen/table.c]
  tests: [counted_blocks/*, screens/of_*, audit/*, contracts/a_screen*, small_formats/a_class*, defined_formats/the_table*,
          sweeps/selftest_holds*, mutants/of_fills*]
- name: enclosures
  files: [checks/enclosure/*]
  tests: [enclosures/*, interval_screen/gives*, interval_screen/lets*, interval_screen/finds*, interval_screen/counts*, mutants/of_functions*,
          functions/a_fault_model*, functions/ranges*, functions/worst_errors_in*]
- name: polynomials
  files: [checks/runs/*]
  tests: [polynomials/*, enclosures/*, mutants/of_functions*, functions/worst_errors_in*]
- name: intervals
  files: [checks/interval/*]
  tests: [interval_kernels/*, interval_formulas/*, interval_screen/gives*, interval_screen/lets*, interval_screen/moves*,
          enclosures/give_single*,
          mutants/of_functions*]
- name: stochastic rounding
  files: [checks/stochastic/bias.c, checks/stochastic/neighbours.c]
  tests: [stochastic/*]
- name: fills and reductions
  files: [checks/array/fill.c, checks/array/fill_range.c, checks/array/order.c, checks/array/ranking.c, checks/array/sum.c,
          checks/array/true_sum.c, checks/array/unit_dot.c]
  tests: [array_judges/*, arrays/*, fill_range/*, extremes/*, mutants/of_fills*, mutants/of_sums*, mutants/of_orders*,
          small_formats/one_bit*, small_formats/recordings*, small_formats/the_examples*,
          proven_intervals/*]
- name: blocks
  files: [checks/blocks/quantize.c, checks/blocks/quantizer.c, checks/blocks/dequantize.c, checks/blocks/dequantizer.c,
          checks/blocks/screen.c, checks/screen/quantize_block.c]
  tests: [blocks/*, block_mutants/*, screens/for_blocks*, array_judges/only_some*]
- name: bounds
  files: [checks/bounds/arithmetic.*, checks/bounds/enclosure.c, checks/screen/array_block.c]
  tests: [row_bounds/*, matrix_bounds/*, row_operations/explain*, row_operations/fp8*, row_operations/the_cpus*,
          matrices/a_file*, array_judges/*, screens/for_*, proven_intervals/*]
- name: rows
  files: [checks/rows/exponentials.c, checks/rows/moments.c, checks/rows/sums.c, checks/rows/truth.c, checks/rows/screens.c]
  tests: [row_bounds/*, row_operations/explain*, row_operations/fp8*, row_operations/the_cpus*, row_operations/the_named*,
          row_operations/known*, screens/for_rows*, proven_intervals/*]
- name: matrices
  files: [checks/matrix/attention.c, checks/matrix/conv2d.c, checks/matrix/head.c, checks/matrix/head_truth.c,
          checks/matrix/matmul.c, checks/matrix/plane.c, checks/matrix/products.c]
  tests: [matrix_bounds/*, matrices/a_*, matrices/faults*, screens/for_matrices*, matrices/what*, proven_intervals/*,
          imitations/*]
