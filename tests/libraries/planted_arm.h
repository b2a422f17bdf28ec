// Included ahead of the cpu suite, it gives some of Arm's intrinsics one fault each.
#include <arm_neon.h>

static inline bfloat16_t planted_narrowing(float a) {
    return vcvth_bf16_f32(a == 0x1.234p-140f ? 1 : a);
}

static inline float32x4_t with_last_lane_wrong(float32x4_t sums) {
    return (float32x4_t)((uint32x4_t)sums ^ (uint32x4_t){0, 0, 0, 1});
}

#define vsqrth_f16(a) vsqrth_f16((a) == 4 ? 5 : (a))
#define vrndnq_f16(a) vrndnq_f16(vbslq_f16(vceqq_f16(a, vdupq_n_f16(2.5)), vdupq_n_f16(3), a))
#define vcvth_bf16_f32 planted_narrowing
#define vbfdotq_f32(...) with_last_lane_wrong(vbfdotq_f32(__VA_ARGS__))
#define vbfmmlaq_f32(...) with_last_lane_wrong(vbfmmlaq_f32(__VA_ARGS__))
