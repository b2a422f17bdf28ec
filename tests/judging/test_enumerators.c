#include "enumerators/block.h"
#include "sweep/selftest/vector.h"
#include <criterion/criterion.h>

Test(squares32, published_words) {
    static const uint32_t words[] = {0x5cc8f386, 0x073b54b0, 0xbbce4f64, 0x5ee98452};
    for (uint64_t i = 0; i < 4; i++)
        cr_expect_eq(squares32(12345678901234567890u + i, 1019827666124465388u), words[i]);
}

static struct space space_of(const char *op, const char *format, const char *from, enum depth depth,
                             uint64_t seed) {
    struct check check = {
        .op = operation_find(op), .format = format_find(format), .from = from ? format_find(from) : NULL};
    return check_space(&check, depth, seed);
}

Test(spaces, up_to_2_to_the_32_inputs_are_walked_whole_and_in_order) {
    struct space pairs = space_of("add", "f16", NULL, DEPTH_STANDARD, 0);
    struct space words = space_of("convert", "bf16", "f32", DEPTH_STANDARD, 0);
    cr_expect(space_is_exhaustive(&pairs) && pairs.count == UINT64_C(1) << 32);
    cr_expect(space_is_exhaustive(&words) && words.count == UINT64_C(1) << 32);
    cr_expect_eq(space_of("sqrt", "f16", NULL, DEPTH_QUICK, 0).count, 65536);
    for (uint64_t i = 0; i <= UINT32_MAX; i += 16843009) {
        struct operands x = space_operands(&pairs, i);
        cr_expect(x.a == i >> 16 && x.b == (i & 0xffff) && space_operands(&words, i).a == i);
    }
}

Test(spaces, larger_ones_are_sampled_and_follow_the_seed) {
    struct space one = space_of("fma", "f16", NULL, DEPTH_STANDARD, 1),
                 two = space_of("fma", "f16", NULL, DEPTH_STANDARD, 2);
    cr_expect_not(space_is_exhaustive(&one));
    cr_expect_neq(space_operands(&one, one.count - 1).a, space_operands(&two, two.count - 1).a);
}

// Every f16 midpoint from 1 to 2 is 1 + (2k + 1) * 2^-11.
Test(spaces, f64_sources_meet_each_midpoint_and_both_its_neighbours) {
    struct space space = space_of("convert", "f16", "f64", DEPTH_QUICK, 0);
    uint8_t met[1024] = {0};
    for (uint64_t i = 0; i < space.count; i++)
        for (uint64_t step = 0; step < 3; step++) {
            double halves = (f64_of(space_operands(&space, i).a + step - 1) - 1) * 2048;
            if (halves > 0 && halves < 2048 && halves == (int)halves && (int)halves % 2)
                met[(int)halves / 2] |= 1 << step;
        }
    for (int k = 0; k < 1024; k++)
        cr_assert_eq(met[k], 7, "midpoint %d", k);
}

static int misfilled(const struct space *space, uint64_t start) {
    static struct block block;
    int wrong = 0;
    block_fill_plain(space, start, &block);
    for (int i = 0; i < BLOCK; i++) {
        struct operands x = block_operands(&block, space->domain.arity, space->domain.operand, i);
        struct operands y = space_operands(space, start + (uint64_t)i);
        wrong += x.a != y.a || x.b != y.b || x.c != y.c;
    }
    return wrong;
}

Test(spaces, blocks_hold_what_the_indices_say) {
    g_autoptr(GArray) checks = selftest_checks();
    for (guint k = 0; k < checks->len; k++)
        for (enum depth depth = DEPTH_QUICK; depth <= DEPTH_STANDARD; depth += 2) {
            struct space space = check_space(&g_array_index(checks, struct check, k), depth, 7);
            for (const struct segment *s = space.segments; s < space.segments + space.segment_count; s++)
                cr_assert(!misfilled(&space, s->start) && !misfilled(&space, s->start + s->count - BLOCK));
        }
}
