# The functions and operators that CUDA and HIP spell alike, with CUDA's contracts. The importer sets
#   $narrow  the format            $half       its name inside functions' names
#   $Half    its C++ type          $all_lanes  the mask of a whole warp
#   $device  a preprocessor condition that holds in device code
#   $clamps  one that holds where the _sat functions compile
format: $narrow
optional: true
lacks: this version's header lacks it, or has it only for other devices
types: {$narrow: $Half, $narrowx2: $Half2, f32: float, f32x2: float2, f64: double}
prelude: |
  /* Never the same bits as x, so a move from the wrong place shows. */
  template <class T> static inline T decoy(T x) {
      unsigned char bytes[sizeof x];
      memcpy(bytes, (void *)&x, sizeof x);
      for (unsigned i = 0; i < sizeof x; i++) bytes[i] ^= 0x55;
      memcpy((void *)&x, bytes, sizeof x);
      return x;
  }
  template <class Pair, class T> static inline Pair in_low(T x) { return Pair(x, decoy(x)); }
  template <class Pair, class T> static inline Pair in_high(T x) { return Pair(decoy(x), x); }
import: [shared/conversions, shared/packing]
subjects:
  - {let: {x2: ""}, import: [shared/arithmetic, shared/operators, shared/memory]}
  - {let: {x2: "2"}, lanes: 2, import: [shared/arithmetic, shared/operators, shared/memory]}
  - {name: __hdiv, op: div}
  - {name: __h2div, op: div, lanes: 2}
  - {name: __hisnan, op: isnan}
  - {name: __hisnan2, op: isnan, lanes: 2, answer: number}
  - {name: __hisinf, op: isinf_sign}
  - {name: __hcmadd, op: cmadd, lanes: 2}
  - op: [eq, ne, lt, le, gt, ge, equ, neu, ltu, leu, gtu, geu]
    subjects:
      - {name: __h$op}
      - {name: __h$op2, lanes: 2, answer: number}
      - {name: __h$op2_mask, lanes: 2, answer: mask}
      - {name: __hb$op2, lanes: 2}
