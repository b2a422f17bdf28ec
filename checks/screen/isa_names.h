// The names of what is built once for each instruction set.
#pragma once

// In a file that is built so, FOR_ISA(name) is name_avx512 or the like.
#define FOR_ISA(name) NAME_FOR(name, ISA)
#define NAME_FOR(name, isa) JOINED_NAME(name, isa)
#define JOINED_NAME(name, isa) name##_##isa

// An initialiser with all the builds, in the order of choose_instruction_set.
#ifdef CONFORM_X86_SCREENS
#define EACH_ISA(name)                                                                                       \
    { name##_avx512, name##_avx2, name##_plain }
#else
#define EACH_ISA(name)                                                                                       \
    { name##_plain }
#endif
