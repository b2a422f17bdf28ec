/* The loops that call subject k's wrapper. Like call.h, this text is in every unit of subjects, so they are
   macros, which C and C++ both take. A, B, C and Result are a block's integer types. */

#define CONFORM_BLOCK_ENTRY(k, A, B, C, Result, calls, arity)                                                \
    CONFORM_EXPORT void conform_subject_##k(const A *__restrict a, const B *__restrict b,                    \
                                            const C *__restrict c, Result *__restrict results,               \
                                            struct conform_view view) {                                      \
        uint64_t scratch[1];                                                                                 \
        int i;                                                                                               \
        for (i = 0; i < (calls); i++) {                                                                      \
            struct conform_call call = {                                                                     \
                a[i], (arity) > 1 ? b[i] : (B)0, (arity) > 2 ? c[i] : (C)0, a + i, scratch, view};           \
            results[i] = conform_code_##k(call);                                                             \
        }                                                                                                    \
    }

/* Gives a block to code that takes arrays of InA, InB, InC and Out. view.shift chooses one aligned call,
   calls too short for any vector, or odd lengths and alignments. A call that writes past its end has its last
   result poisoned. */
#define CONFORM_PIECES_ENTRY(k, A, B, C, Result, InA, InB, InC, Out, block, poison_byte, arity)              \
    CONFORM_EXPORT void conform_subject_##k(const A *a, const B *b, const C *c, Result *results,             \
                                            struct conform_view view) {                                      \
        struct {                                                                                             \
            __attribute__((aligned(64))) InA a[(block) + 256];                                               \
            InB b[(block) + 256];                                                                            \
            InC c[(block) + 256];                                                                            \
        } in;                                                                                                \
        __attribute__((aligned(64))) Out out[(block) + 256];                                                 \
        const Out poison = (Out)(0x0101010101010101ull * (poison_byte));                                     \
        size_t i, n, turn = (a[0] ^ a[(block)-1] >> 3 ^ ((arity) > 1 ? b[0] >> 11 : 0)) % 61;                \
        for (i = 0; i < (block); i++)                                                                        \
            in.a[i] = a[i], in.b[i] = (arity) > 1 ? b[i] : 0, in.c[i] = (arity) > 2 ? c[i] : 0;              \
        memset(out, poison_byte, sizeof out);                                                                \
        for (i = 0; i < (block); i += n, turn++) {                                                           \
            n = view.shift == 0 ? (block) : view.shift == 1 ? 1 + turn % 3 : 5 + turn * 34 % 128;            \
            n = n < (block)-i ? n : (block)-i;                                                               \
            __asm__ volatile("" : : "r"(&in), "r"(out) : "memory");                                          \
            conform_code_##k(in.a + i, in.b + i, in.c + i, out + i, n);                                      \
            __asm__ volatile("" : : "r"(&in), "r"(out) : "memory");                                          \
            if (out[i + n] != poison)                                                                        \
                out[i + n - 1] = poison, memset(out + i + n, poison_byte, 255 * sizeof *out);                \
        }                                                                                                    \
        for (i = 0; i < (block); i++)                                                                        \
            results[i] = out[i];                                                                             \
    }

/* On a GPU there is a thread for each element, and every thread runs the code for each of some hundred
 * pieces. */
#define CONFORM_GPU_PIECES(k, chunk, a_bytes, b_bytes, c_bytes, out_bytes)                                   \
    size_t all = (size_t)gridDim.x * blockDim.x, shift = (chunk).view.shift;                                 \
    size_t n = shift ? (all / (shift == 1 ? 251 : 67) + (chunk).first / all % 61) | 1 : all;                 \
    for (size_t i = 0; i < all; i += n) {                                                                    \
        conform_code_##k((char *)(chunk).a + i * (a_bytes), (char *)(chunk).b + i * (b_bytes),               \
                         (char *)(chunk).c + i * (c_bytes), (char *)(chunk).results + i * (out_bytes),       \
                         n < all - i ? n : all - i);                                                         \
    }
