// One block in words: what it should become, and what is wrong with a given answer.
#pragma once
#include "checks/blocks/blocks.h"

// Bits, and then in brackets what they stand for. The caller frees these.
char *number_text(struct encoding e, uint64_t bits);
char *code_text(const struct block_format *block, uint64_t code);
char *scale_text(const struct block_format *block, uint64_t scale);

// The families' `explain`, of the block that holds the place.
void explain_quantized(FILE *out, const struct answered_case *answered, uint64_t place);
void explain_dequantized(FILE *out, const struct answered_case *answered, uint64_t place);

// Judges the first results of a case of the pattern `given`: a scale and then codes, or else values. Returns
// whether all are allowed.
bool explain_block_results(FILE *out, const struct check *check, const struct array_case *given,
                           const uint32_t *got, uint32_t count);
