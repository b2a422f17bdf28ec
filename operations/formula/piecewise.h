// The functions of values that jump or choose. Where the choice is in doubt, the result holds both answers.
#pragma once
#include "formats/format.h"
#include "operations/formula/value.h"

// 1 or 0. `possible` and `true_for` are sets of relations or of classes.
Value value_truth(uint32_t possible, uint32_t true_for);

// A bit for each enum real_class that it may have.
uint32_t value_classes(Value x);

Value value_extreme(Value x, Value y, bool greatest, bool zeros_reversed);

// The rule is one of MPFR's, such as mpfr_rint_floor.
Value value_to_integer(Value x, int (*rule)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t));

Value value_convert(Value x, const struct format *format);
Value value_fmod(Value x, Value y);
