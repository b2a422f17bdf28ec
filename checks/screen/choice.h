// Which vector screen judges an operation.
#pragma once
#include "checks/screen/rules.h"
#include "operations/operation.h"

// For operands that are all in one format. SCREEN_NONE if no screen does.
enum vector_screen choose_screen(const struct operation *op, const struct format *operands,
                                 const struct format *result);
