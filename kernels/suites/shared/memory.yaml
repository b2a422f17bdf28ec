# Part of shared/intrinsics, once for one lane and once for two: loads, stores, shuffles and atomics.
needs: $device
subjects:
  - op: bitcast
    from: $narrow
    subjects:
      - let: [{load: __ldg}, {load: __ldcg}, {load: __ldca}, {load: __ldcs}, {load: __ldlu}, {load: __ldcv}]
        name: $load($Half$x2)
        code: $load(a_address)
      - let: [{store: __stwb}, {store: __stcg}, {store: __stcs}, {store: __stwt}]
        name: $store($Half$x2)
        code: "(*scratch = decoy(a), $store(scratch, a), *scratch)"
      - {name: atomicAdd($Half$x2) old value, code: "(*scratch = a, atomicAdd(scratch, decoy(a)))"}
  - {name: atomicAdd($Half$x2), op: add, code: "(*scratch = a, atomicAdd(scratch, b), *scratch)"}
  - {let: {sync: _sync, mask: "$all_lanes, "}, import: shared/shuffles}
