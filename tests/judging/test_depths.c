#include "checks/check.h"
#include <criterion/criterion.h>

// A kind of input is a function of the index alone, so a longer run of it holds a shorter one.
Test(depths, a_deeper_space_holds_a_shallower_one) {
    static const char *const cases[][3] = {{"add", "bf16"},
                                           {"fma", "f16"},
                                           {"exp", "bf16"},
                                           {"pow", "f16"},
                                           {"convert", "bf16", "f32"},
                                           {"convert", "f16", "f64"},
                                           {"convert", "e4m3", "f32"},
                                           {"convert", "f16", "i64"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct check check = {operation_find(cases[i][0]), format_find(cases[i][1]),
                              .from = cases[i][2] ? format_find(cases[i][2]) : NULL};
        for (enum depth depth = DEPTH_BRIEF; depth < DEPTH_FULL; depth++) {
            struct space shallow = check_space(&check, depth, 7), deep = check_space(&check, depth + 1, 7);
            for (int s = 0; s < (int)shallow.segment_count && !space_is_exhaustive(&deep); s++) {
                const struct segment *part = &shallow.segments[s];
                bool held = false;
                for (const struct segment *d = deep.segments; d < deep.segments + deep.segment_count; d++)
                    held |= d->kind == part->kind && d->count >= part->count;
                cr_expect(held, "%s %s: kind %d at depth %d", cases[i][0], cases[i][1], part->kind, depth);
            }
        }
    }
}
