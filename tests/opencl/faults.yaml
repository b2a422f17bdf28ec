# Right subjects, and ones that are wrong at one input, for each way that an OpenCL kernel is called.
# None needs cl_khr_fp16. Those that only a long run takes are on request.
language: opencl
format: f16
op: neg
types: {f16: ushort, f32: float}
prelude: |
  #define NEGATED(a, faulty) ((a) ^ 0x8000 ^ ((a) == (faulty)))
  static inline float widened(ushort bits) { return as_float((uint)bits << 16); }
subjects:
  - {name: wrong counted, code: "NEGATED(a, 0x1234)"}
  - {name: wrong stored, code: "NEGATED(*a_address, 0xc321)"}
  - {name: wrong in three lanes, types: {f16: ushort3},
     code: "a ^ (ushort)0x8000 ^ (as_ushort3(a == (ushort)0x7001) & (ushort)1)"}
  - on_request: true
    subjects:
      - {name: right counted, code: a ^ 0x8000}
      - {name: right in 16 lanes, types: {f16: ushort16}, code: a ^ (ushort)0x8000}
      - {name: right bytes, format: e4m3, types: {e4m3: uchar4}, code: a ^ (uchar)0x80}
      - {name: right packed, lanes: 2, types: {f16x2: ushort2}, code: a ^ (ushort)0x8000}
      - {name: right mask, op: isnan, answer: mask, types: {f16: ushort8}, code: (a & (ushort)0x7fff) > (ushort)0x7c00}
      - {name: wrong in a domain, domain: {a: [1, 2]}, code: "a < 0x3c00 || a > 0x4000 ? 0 : NEGATED(a, 0x3c01)"}
      - {name: wrong first operand, op: lt, format: bf16, types: {bf16: ushort},
         code: "(widened(a) < widened(b)) ^ (a == 0xabcd && b == 0x1234)"}
      - {name: wrong float, op: convert, from: f32, round: rz,
         code: "vstore_half_rtz(as_uint(a) == 0xbf812345 ? 2.0f : a, 0, (__global half *)scratch),
                as_ushort(vload2(0, (__global uchar *)scratch))"}
      - whole_array: true
        subjects:
          - {name: right elements, code: "size_t i = get_global_id(0); if (i < n) out[i] = a[i] ^ 0x8000"}
          - {name: wrong long call, code: "size_t i = get_global_id(0);
                                           if (i < n) out[i] = NEGATED(a[i], n == 70003 ? 0x4321 : -1)"}
