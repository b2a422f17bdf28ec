// Helpers of small_types.yaml and small_functions.yaml.
static inline unsigned part_of(unsigned bits, int width, int place) {
    return bits >> width * place & ((1u << width) - 1);
}

template <class T> static inline T decoy(T x) {
    x.x = -x.y;
    return x;
}

template <class Quad, class Pair> static inline Quad spread(Pair pair, int width, int place) {
    Quad quad;
    quad.__x = (unsigned)pair.__x << width * place | part_of(pair.__x ^ 0x11u, width, 0) << width * !place;
    return quad;
}

static inline float2 half_of(float4 four, int place) {
    return place ? make_float2(four.z, four.w) : make_float2(four.x, four.y);
}
