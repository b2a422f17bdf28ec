// Adding to an error map on the host.
#pragma once
#include "checks/check.h"
#include "checks/screen/block.h"

struct inexact {
    uint64_t index, got;
    struct operands x;
    uint16_t verdict, error_size;
};

// In the digest, the weight of a result's bits above the lowest 16.
static const uint64_t DIGEST_HIGH_WEIGHT = 0x9e3779b97f4a7c15u;

void error_map_add(struct error_map *error_map, struct encoding operand, uint32_t arity,
                   struct inexact result);

// A map places all operands by the binades of one encoding, which is binary32 where they have no float of up
// to 32 bits in common. error_map_add_input sees to that.
struct encoding error_map_encoding(const struct domain *domain);
void error_map_add_input(struct error_map *error_map, const struct domain *domain, struct inexact result);

// The parts of that which depend on the result's class.
void error_map_place(struct error_map *error_map, struct encoding operand, uint32_t arity,
                     struct inexact result);
void error_map_reach(struct error_map *error_map, struct encoding operand, uint32_t arity, int cause,
                     struct operands x);

// The digest is taken `weight` times, which tells the passes over one space apart.
void error_map_merge(struct error_map *into, const struct error_map *from, uint64_t weight);
void reach_merge(struct reach *into, struct reach from);

// So many failing results lie in a cell, from the code `first` to `last`.
void failing_codes_add(struct failing_codes *codes, uint32_t cell, uint32_t first, uint32_t last,
                       uint32_t count);
void failing_codes_merge(struct failing_codes *into, const struct failing_codes *from);

uint16_t size_of_error(double ulps);
double error_of_size(uint32_t size);
