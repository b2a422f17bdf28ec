// Where a sweep's inexact results lie and how wrong they are. Everything here is a sum or a maximum, so
// threads, devices and shards leave no trace.
#pragma once
#include "checks/screen/rules.h"
#include "enumerators/input_kinds.h"

enum { MAP_SIDE = 64, MAP_CELLS = MAP_SIDE * MAP_SIDE, BINADES = 256, ERROR_BUCKETS = 8, REACHES = 3 };

// So many failing results are kept one by one: all that a function of one 16-bit operand can have.
enum { MOST_LISTED = 1 << 16, SKETCH_BITS = 10, SKETCH_SLOTS = 1 << SKETCH_BITS };

// All zero is empty: `below` counts down from BINADES, and `above` is one past the highest.
struct reach {
    uint32_t below, above;
};

// Where the failures of a function of one operand lie. For each cell, `below` is the complement of its first
// failing code and `above` is its last, so that all zero is empty. Not every screen gathers this, and the
// count shows whether any failure is left out.
struct failing_codes {
    unsigned long long count;
    struct reach cells[2 * BINADES];
};

struct error_map {
    struct reach reaches[CAUSE_COUNT][REACHES]; // of failing results
    uint32_t sketch[SKETCH_SLOTS]; // of a sample's failing inputs, to estimate how many are distinct
    struct failing_codes failing_codes;

    // The rest is gathered only for a run that keeps a record.
    unsigned long long digest, histogram[ERROR_BUCKETS];
    unsigned long long cells[2][MAP_CELLS]; // failing, and within-ulp
    uint32_t cell_digests[MAP_CELLS];       // of the failing results
    uint32_t worst[2 * BINADES];            // with one operand, each cell's largest error size
};

// A float's exponent field, with binary64's cut to binary32's range; or an integer's length in bits.
PORTABLE uint32_t binade_of(struct encoding e, uint64_t bits) {
    if (e.kind == KIND_FLOAT) {
        int32_t field = (int32_t)((bits & ~sign_bit(e)) >> e.fraction_bits);
        return (uint32_t)(e.width < 64 ? field : field == 2047 ? 255 : larger(smaller(field - 896, 254), 0));
    }
    uint64_t size = e.kind == KIND_SIGNED && bits & sign_bit(e) ? (0 - bits) & all_bits(e) : bits;
    return size >> 32 ? 64 - (uint32_t)leading_zeros((uint32_t)(size >> 32))
           : size     ? 32 - (uint32_t)leading_zeros((uint32_t)size)
                      : 0;
}

// A NaN that shares its exponent field with numbers counts as lying above them all.
PORTABLE uint32_t binade_or_nan(struct encoding e, uint64_t bits) {
    bool nan = e.specials == SPECIALS_TOP_NAN ? (bits & ~sign_bit(e)) == nan_code(e)
                                              : e.specials == SPECIALS_SIGN_NAN && bits == sign_bit(e);
    return nan ? (uint32_t)smaller(1 << exponent_bits(e), BINADES - 1) : binade_of(e, bits);
}

// The reaches are those of a, of b, and of c or else the smaller of those two.
PORTABLE uint32_t reach_binade(struct encoding e, uint32_t arity, struct operands x, int which) {
    uint32_t a = binade_or_nan(e, x.a), b = binade_or_nan(e, x.b);
    return which == 0 ? a : which == 1 ? b : arity == 3 ? binade_or_nan(e, x.c) : a < b ? a : b;
}

PORTABLE uint32_t binades_per_cell(struct encoding e) {
    return exponent_bits(e) > 6 ? BINADES / MAP_SIDE : 1;
}

PORTABLE uint32_t cell_of(struct encoding e, uint32_t arity, struct operands x) {
    if (arity == 1)
        return (e.kind != KIND_UNSIGNED && x.a & sign_bit(e) ? BINADES : 0) + binade_of(e, x.a);
    return binade_of(e, x.a) / binades_per_cell(e) * MAP_SIDE + binade_of(e, x.b) / binades_per_cell(e);
}

// An error's size is the top 16 bits of its binary32 pattern in ulps, with the sign as one more exponent bit.
// 0 is no finite distance.
PORTABLE uint16_t size_of_key(struct encoding format, uint32_t key) {
    return (uint16_t)(key ? (key >> 16) - (spare_bits(format) << 7) : 0);
}

// Bucket 0 has no distance. The others start just above 0, and at 1/2, 1, 2, 4, 16 and 256 ulp.
PORTABLE uint16_t bucket_start(int bucket) {
    return (uint16_t)(bucket < 2 ? bucket : (bucket < 6 ? 124 + bucket : 107 + 4 * bucket) << 7);
}

PORTABLE int bucket_of(uint16_t size) {
    int bucket = 0;
    for (int i = 1; i < ERROR_BUCKETS; i++)
        bucket += size >= bucket_start(i);
    return bucket;
}

// The digest is the sum of run_weight * digest_term over inexact results, in runs of 2048 inputs. The term is
// a bijection of the result and the weight is odd, so one changed result always changes the sum.
enum { DIGEST_RUN = 2048 };

PORTABLE uint16_t digest_salt(uint16_t place) {
    return (uint16_t)(place * 0x9e37u);
}

PORTABLE uint16_t digest_term(uint16_t salt, uint16_t got) {
    uint16_t mixed = (uint16_t)((uint16_t)(got ^ salt) * 0x2c1bu);
    return mixed ^ mixed >> 7;
}

// Each result also adds this, so that none counts for nothing.
enum { DIGEST_PRESENCE = 1 << 16 };

PORTABLE uint64_t run_weight(uint64_t index) {
    uint64_t x = (index / DIGEST_RUN + 1) * 0x9e3779b97f4a7c15u;
    return (x ^ x >> 29) * 0xc8e4fd154ce32f6du | 1;
}

static const uint32_t CELL_SALT = 0x9e3779b1u;

// A failing result's term in its cell's digest, which weighs it as above. It too is a bijection of a 32-bit
// result.
PORTABLE uint32_t cell_term(uint32_t place, uint32_t got) {
    uint32_t x = (got + place * CELL_SALT) * 0x85ebca6bu;
    x = (x ^ x >> 15) * 0xc2b2ae35u;
    return x ^ x >> 16;
}

PORTABLE uint32_t cell_digest_of(uint64_t index, uint64_t got) {
    return (uint32_t)run_weight(index) *
           cell_term(index % DIGEST_RUN, (uint32_t)got + cell_term(0, (uint32_t)(got >> 32)));
}

// An input's operands as one number, for the sketch. Where there are several, none has over 32 bits.
PORTABLE uint64_t input_key(struct encoding e, uint32_t arity, struct operands x) {
    if (arity == 3 && e.width > 16)
        return x.a * 0x9e3779b97f4a7c15u ^ (x.b << 32 | x.c);
    return arity == 1 ? x.a : arity == 2 ? x.a << e.width | x.b : (x.a << e.width | x.b) << e.width | x.c;
}

// SplitMix64's finaliser.
PORTABLE uint64_t scrambled(uint64_t key) {
    key += 0x9e3779b97f4a7c15u;
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9u;
    key = (key ^ key >> 27) * 0x94d049bb133111ebu;
    return key ^ key >> 31;
}

// A sketch's slot keeps the largest rank among the scrambled keys whose low bits are its number.
PORTABLE uint32_t sketch_rank(uint64_t hash) {
    return (uint32_t)leading_zeros((uint32_t)(hash >> 32) | 1) + 1;
}
