# The functions that widen one small format, with small_functions.yaml's variables. $KIND names the format.
op: convert
from: $small
format: f16
types: {f16: __half_raw, f16x2: __half2_raw}
subjects:
  - {name: $cvt_$kind_to_halfraw($KIND), code: "$cvt_$kind_to_halfraw(a, $KIND)"}
  - {name: $cvt_$kindx2_to_halfraw2($KIND), lanes: 2, code: "$cvt_$kindx2_to_halfraw2(a, $KIND)"}
