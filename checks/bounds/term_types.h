// How the terms of kernels with several stages are read and printed.
#pragma once
#include "support/fields.h"

extern const struct field_type function_ulp_field, eps_field;
