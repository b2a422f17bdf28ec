#include "checks/screen/isa.h"

bool choose_instruction_set(struct instruction_set *chosen, GError **error) {
#ifdef CONFORM_X86_SCREENS
#define HAS(feature) __builtin_cpu_supports(feature)
    bool avx2 = HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("fma");
    bool avx512 =
        avx2 && HAS("avx512f") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") && HAS("avx512cd");
#endif
    const struct instruction_set sets[] = {
#ifdef CONFORM_X86_SCREENS
        {"avx512", avx512, block_fill_avx512, &block_screens_avx512, block_error_map_avx512},
        {"avx2", avx2, block_fill_avx2, &block_screens_avx2, block_error_map_avx2},
#endif
        {"plain", true, block_fill_plain, &block_screens_plain, block_error_map_plain},
    };
    const char *wanted = g_getenv("CONFORM_ISA"), *usable[G_N_ELEMENTS(sets) + 1] = {0};
    for (size_t i = 0, n = 0; i < G_N_ELEMENTS(sets); i++) {
        if (!sets[i].available)
            continue;
        usable[n++] = sets[i].name;
        *chosen = sets[i];
        chosen->index = (int)i;
        if (!wanted || !*wanted || !g_ascii_strcasecmp(wanted, chosen->name))
            return true;
    }
    return fail_unknown(error, "CONFORM_ISA for this CPU", wanted, usable);
}
