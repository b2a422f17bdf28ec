// One result judged by MPFR alone. This is the definition that the screens are held against.
#pragma once
#include "checks/check.h"
#include "checks/judgement.h"

struct judgement judge(const struct check *check, struct operands x, uint64_t got);

// The same for an input of a space. cmadd can be judged only so, since it reads the other lane too.
struct judgement judge_input(const struct check *check, const struct space *space, uint64_t index,
                             uint64_t got);
