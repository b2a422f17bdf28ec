// Whether an array subject takes all of a case's rows in one call. It does if its code uses the parameter m,
// and is otherwise called once for each row.
#pragma once
#include "operations/operation.h"

enum m_use {
    M_ABSENT,    // comments, strings and members do not count
    M_OWN,       // each m is a variable that the code declares
    M_PARAMETER, // some m is not
};

// Cases are listed before anything is compiled, so this reads the text and expands no macro. The wrapper has
// the compiler confirm the answer. Either way, every row of every case is judged.
enum m_use use_of_m(const char *code);

// A caller's function and a file have no code.
static inline bool takes_rows(const struct operation *op, const char *code) {
    const struct prototype *prototype = operation_prototype(op);
    return prototype_is_whole(prototype) || (*code ? use_of_m(code) == M_PARAMETER : prototype->shaped);
}
