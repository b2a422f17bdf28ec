// The codes that an operand takes under a domain, and a walk of them all. Codes are counted here without
// their padding.
#pragma once
#include "formats/encoding.h"

struct code_span {
    uint64_t first, count;
};

// An interval of numbers is one stretch of the codes whose top bit is clear, and one of the others.
struct codes {
    struct code_span clear, set;
};

// The screens are fastest on so many neighbouring codes, starting at a multiple of that number.
enum { CODE_RUN = 2048 };

PORTABLE uint64_t top_code_bit(struct encoding e) {
    return (uint64_t)1 << (e.width - e.padding - 1);
}

PORTABLE struct codes every_code(struct encoding e) {
    struct codes all = {{0, top_code_bit(e)}, {top_code_bit(e), top_code_bit(e)}};
    return all;
}

PORTABLE uint64_t codes_count(struct codes c) {
    return c.clear.count + c.set.count;
}

PORTABLE bool codes_hold(struct codes c, uint64_t code) {
    return (code - c.clear.first < c.clear.count) | (code - c.set.first < c.set.count);
}

PORTABLE uint64_t code_at(struct codes c, uint64_t rank) {
    return rank < c.clear.count ? c.clear.first + rank : c.set.first + (rank - c.clear.count);
}

// The part of a stretch that is whole runs. If there is none, it is empty and lies at the stretch's end.
PORTABLE struct code_span whole_runs(struct code_span s) {
    uint64_t before = (0 - s.first) % CODE_RUN;
    uint64_t count = s.count > before ? (s.count - before) / CODE_RUN * CODE_RUN : 0;
    struct code_span runs = {s.first + (count ? before : s.count), count};
    return runs;
}

PORTABLE uint64_t codes_in_runs(struct codes c) {
    return whole_runs(c.clear).count + whole_runs(c.set).count;
}

// The code of some rank among those in whole runs, or else among the rest, and the neighbours that follow it
// there.
PORTABLE struct code_span stretch_at(struct codes c, bool in_runs, uint64_t rank) {
    uint64_t clear = in_runs ? whole_runs(c.clear).count : c.clear.count - whole_runs(c.clear).count;
    struct code_span s = rank < clear ? c.clear : c.set, runs = whole_runs(s);
    rank -= rank < clear ? 0 : clear;
    bool early = !in_runs && rank < runs.first - s.first;
    uint64_t code = in_runs ? runs.first + rank : s.first + rank + (early ? 0 : runs.count);
    struct code_span rest = {code, (in_runs ? runs.first + runs.count
                                    : early ? runs.first
                                            : s.first + s.count) -
                                       code};
    return rest;
}

// A sample's code stays if it can, or else changes its sign, which keeps a tie a tie. Failing that, it
// becomes any of the codes.
PORTABLE uint64_t code_within(struct codes c, uint64_t top, uint64_t code) {
    uint64_t count = codes_count(c), hash = (uint32_t)(code ^ code >> 32) * 0x9e3779b1u;
    uint64_t rank = count >> 32 ? code * 0x9e3779b97f4a7c15u % count : hash * (uint32_t)count >> 32;
    return codes_hold(c, code) ? code : codes_hold(c, code ^ top) ? code ^ top : code_at(c, rank);
}

// A special value goes to the nearest end, so that a sample meets the ends.
PORTABLE uint64_t code_at_nearest_end(struct codes c, uint64_t top, uint64_t code) {
    struct code_span s = (code & top ? c.set.count : !c.clear.count) ? c.set : c.clear;
    uint64_t own = (code & ~top) | (s.first & top);
    return own < s.first ? s.first : own - s.first < s.count ? own : s.first + s.count - 1;
}
