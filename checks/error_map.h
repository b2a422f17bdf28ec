// Adding to an error map on the host.
#pragma once
#include "checks/check.h"
#include "checks/screen/block.h"

struct inexact {
    uint64_t index, got;
    struct operands x;
    uint16_t verdict, error_size;
};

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

uint16_t size_of_error(double ulps);
double error_of_size(uint32_t size);
