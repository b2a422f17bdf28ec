#include "formats/format.h"
#include <strings.h>

const struct format formats[] = {
    {"bf16", {"bfloat16", "bfloat"}, {KIND_FLOAT, 16, 7}},
    {"f16", {"half", "fp16", "float16", "binary16"}, {KIND_FLOAT, 16, 10}},
    {"f32", {"float", "fp32", "float32", "binary32", "single"}, {KIND_FLOAT, 32, 23}},
    {"f64", {"double", "fp64", "float64", "binary64"}, {KIND_FLOAT, 64, 52}},
    {"tf32", {"tensorfloat32", "xf32"}, {KIND_FLOAT, 32, 23, .padding = 13}},
    {"e4m3", {"float8_e4m3fn", "e4m3fn", "fp8_e4m3", "f8e4m3fn"}, {KIND_FLOAT, 8, 3, SPECIALS_TOP_NAN}},
    {"e5m2", {"float8_e5m2", "fp8_e5m2", "f8e5m2", "bf8"}, {KIND_FLOAT, 8, 2}},
    {"e4m3fnuz", {"float8_e4m3fnuz", "e4m3_fnuz"}, {KIND_FLOAT, 8, 3, SPECIALS_SIGN_NAN}},
    {"e5m2fnuz", {"float8_e5m2fnuz", "e5m2_fnuz"}, {KIND_FLOAT, 8, 2, SPECIALS_SIGN_NAN}},
    {"e2m3", {"float6_e2m3fn", "e2m3fn", "fp6_e2m3"}, {KIND_FLOAT, 6, 3, SPECIALS_NONE}},
    {"e3m2", {"float6_e3m2fn", "e3m2fn", "fp6_e3m2"}, {KIND_FLOAT, 6, 2, SPECIALS_NONE}},
    {"e2m1", {"float4_e2m1fn", "e2m1fn", "fp4_e2m1", "fp4"}, {KIND_FLOAT, 4, 1, SPECIALS_NONE}},
    {"e8m0", {"float8_e8m0fnu", "e8m0fnu", "ue8m0"}, {KIND_FLOAT, 8, 0, SPECIALS_SCALE}},
    {"i8", {"int8", "s8"}, {KIND_SIGNED, 8, 0}},
    {"i16", {"int16", "s16", "short"}, {KIND_SIGNED, 16, 0}},
    {"i32", {"int32", "s32", "int"}, {KIND_SIGNED, 32, 0}},
    {"i64", {"int64", "s64"}, {KIND_SIGNED, 64, 0}},
    {"u8", {"uint8", "uchar"}, {KIND_UNSIGNED, 8, 0}},
    {"u16", {"uint16", "ushort"}, {KIND_UNSIGNED, 16, 0}},
    {"u32", {"uint32", "uint", "unsigned"}, {KIND_UNSIGNED, 32, 0}},
    {"u64", {"uint64"}, {KIND_UNSIGNED, 64, 0}},
    {"c64", {"complex64"}, {KIND_COMPLEX, 64, 23}},
    {"c128", {"complex128"}, {KIND_COMPLEX, 128, 52}},
    {0},
};

const char *const rounding_names[] = {"rn", "rz", "rd", "ru", "ra", "ro", NULL};

const struct format *format_find(const char *name) {
    for (const struct format *format = formats; format->name; format++) {
        if (!strcasecmp(name, format->name))
            return format;
        for (size_t i = 0; i < sizeof format->aliases / sizeof *format->aliases && format->aliases[i]; i++)
            if (!strcasecmp(name, format->aliases[i]))
                return format;
    }
    return NULL;
}

bool format_is_narrow(const struct format *format) {
    return format->encoding.kind == KIND_FLOAT && format->encoding.width - format->encoding.padding < 32;
}
