#pragma once
#include "schedule/plan.h"

// Changes with every term of a subject's contract, and with the cases that it meets, of which there are
// `inputs`.
uint64_t fingerprint_of_terms(const struct plan *plan, size_t subject, uint64_t inputs);
