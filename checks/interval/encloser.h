// An encloser for any formula, or any operation that rounds a real result: docs/interval-screen.md.
#pragma once
#include "checks/check.h"
#include "checks/enclosure/encloser.h"

// NULL unless the check's result is its operation's real value, rounded or whole.
struct encloser *interval_encloser_new(const struct check *check);
