// What the host and the GPU kernels agree on: the shape of a launch, its argument, and where counts go.
#pragma once
#include "checks/screen/error_map.h"
#include "checks/screen/fill.h"
#include "enumerators/lanes.h"
#include "kernels/call.h"

// A thread block takes one tile. Each thread takes a few groups of neighbouring inputs, a group being one
// 16-byte access, and the threads of a block interleave so that those accesses coalesce.
enum { GPU_THREADS = 256, GROUP = 8, GROUPS = 4, GPU_TILE = GPU_THREADS * GROUP * GROUPS };

struct chunk {
    uint64_t first;   // index within the kind
    uint64_t a, b, c; // operand arrays; `a` is 0 for INPUTS_ALL, whose operands come from the index
    uint64_t results;
    uint64_t scratch; // a word for each thread
    struct conform_view view;
};

struct operands_job {
    struct chunk chunk;
    struct domain domain;
    uint32_t kind;
};

// A batch is the launches between two visits by the host: at most 2^32 inputs, so an offset fits 32 bits.
enum {
    COUNTER_EXACT = BIN_COUNT,
    COUNTER_REFERRALS,
    COUNTER_COPIES = 64, // blocks spread their atomic additions over these
    WORST_SPAN_BITS = 16,
    WORST_SLOTS = 1 << (32 - WORST_SPAN_BITS),
    UNSETTLED_CAPACITY = 1 << 20,
};

typedef unsigned long long atomic_word;

// All zero is empty. An indexed result is its offset in the batch, then the 16 bits of its result.
struct batch_counts {
    atomic_word counters[COUNTER_COPIES][32];
    atomic_word first[BIN_COUNT]
                     [WITNESSES_PER_BIN]; // complemented indexed results, so the earliest is the largest
    atomic_word unsettled, listed;        // the second stops soon after it passes MOST_LISTED
    atomic_word worst_span;               // error key, then the complemented number of the span
};

struct batch_tally {
    struct batch_counts counts;
    struct error_map error_map;
    atomic_word worst[WORST_SLOTS]; // for each span: error key, complemented offset in the span, result
    atomic_word unsettled[UNSETTLED_CAPACITY];
    atomic_word listed[MOST_LISTED]; // failing indexed results, with the cause above
};

struct screen_job {
    struct chunk chunk;
    struct rules rules;
    uint64_t index;  // of the chunk's first input, in the space
    uint32_t offset; // and in the batch
    uint32_t stratum_bits, thorough, detailed;
    uint64_t tally, samples; // `samples` is 0 if there is no audit
};

// A thread judges a row of results at a time, and a block 65536 rows.
enum { TRIPLES_ROW = 16, TRIPLES_BLOCK = TRIPLES_ROW << 16 };

struct triples_job {
    struct rules rules;
    uint64_t index, batch_start; // in the space
    uint32_t zeros[2], stratum_bits;
    uint64_t tally, samples, scratch;
};

struct fill_job {
    struct fill_rule rule;
    uint64_t offset;              // the first element's counter
    uint64_t first, count, total; // in elements: where the fill lies in the arena, and the arena's size
    uint64_t arena, right;
};

struct table_job {
    struct chunk chunk;
    uint64_t index; // of the chunk's first input, in the space
    uint64_t table, matches, samples;
    uint32_t shift, bytes, lanes, stratum_bits;
    uint32_t nan, nan_sign; // where the answer is `nan`, this bit of the result is free
};
