// What a check hands a function and wants back, as conform_signature describes it.
#pragma once
#include "checks/check.h"
#include <jansson.h>

json_t *signature_json(const struct check *check, const char *device);
