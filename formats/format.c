#include "formats/format.h"
#include <glib.h>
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
    {"e4m3b11fnuz", {"float8_e4m3b11fnuz"}, {KIND_FLOAT, 8, 3, SPECIALS_SIGN_NAN, .bias_offset = 3}},
    {"e4m3ieee", {"float8_e4m3"}, {KIND_FLOAT, 8, 3}},
    {"e3m4", {"float8_e3m4", "fp8_e3m4"}, {KIND_FLOAT, 8, 4}},
    {"e2m3", {"float6_e2m3fn", "e2m3fn", "fp6_e2m3"}, {KIND_FLOAT, 6, 3, SPECIALS_NONE}},
    {"e3m2", {"float6_e3m2fn", "e3m2fn", "fp6_e3m2"}, {KIND_FLOAT, 6, 2, SPECIALS_NONE}},
    {"e2m1", {"float4_e2m1fn", "e2m1fn", "fp4_e2m1", "fp4"}, {KIND_FLOAT, 4, 1, SPECIALS_NONE}},
    {"e8m0", {"float8_e8m0fnu", "e8m0fnu", "ue8m0"}, {KIND_FLOAT, 8, 0, SPECIALS_SCALE}},
    {"ue4m3", {0}, {KIND_FLOAT, 7, 3, SPECIALS_TOP_NAN, .no_sign = true}},
    {"ue5m3", {"float8_e5m3fnu", "e5m3fnu"}, {KIND_FLOAT, 8, 3, SPECIALS_TOP_NAN, .no_sign = true}},
    {"i1", {"int1"}, {KIND_SIGNED, 1, 0}},
    {"i2", {"int2", "s2"}, {KIND_SIGNED, 2, 0}},
    {"i4", {"int4", "s4"}, {KIND_SIGNED, 4, 0}},
    {"i8", {"int8", "s8"}, {KIND_SIGNED, 8, 0}},
    {"i16", {"int16", "s16", "short"}, {KIND_SIGNED, 16, 0}},
    {"i32", {"int32", "s32", "int"}, {KIND_SIGNED, 32, 0}},
    {"i64", {"int64", "s64"}, {KIND_SIGNED, 64, 0}},
    {"u1", {"uint1"}, {KIND_UNSIGNED, 1, 0}},
    {"u2", {"uint2"}, {KIND_UNSIGNED, 2, 0}},
    {"u4", {"uint4"}, {KIND_UNSIGNED, 4, 0}},
    {"u8", {"uint8", "uchar"}, {KIND_UNSIGNED, 8, 0}},
    {"u16", {"uint16", "ushort"}, {KIND_UNSIGNED, 16, 0}},
    {"u32", {"uint32", "uint", "unsigned"}, {KIND_UNSIGNED, 32, 0}},
    {"u64", {"uint64"}, {KIND_UNSIGNED, 64, 0}},
    {"c32", {"complex32"}, {KIND_COMPLEX, 32, 10}},
    {"bc32", {"bcomplex32"}, {KIND_COMPLEX, 32, 7}},
    {"c64", {"complex64"}, {KIND_COMPLEX, 64, 23}},
    {"c128", {"complex128"}, {KIND_COMPLEX, 128, 52}},
    {0},
};

const char *const rounding_names[] = {"rn", "rz", "rd", "ru", "ra", "ro", "sr", NULL};

// The latest definition of a name hides the others. Those from `first` on are the innermost scope's.
static _Thread_local struct {
    const struct format *defined[2 * MOST_DEFINED];
    size_t first, count;
} scope;

bool format_is_named(const struct format *format, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(format->aliases) && format->aliases[i]; i++)
        if (!strcasecmp(name, format->aliases[i]))
            return true;
    return !strcasecmp(name, format->name);
}

const struct format *format_find(const char *name) {
    for (const struct format *format = formats; format->name; format++)
        if (format_is_named(format, name))
            return format;
    for (size_t i = scope.count; i--;)
        if (format_is_named(scope.defined[i], name))
            return scope.defined[i];
    for (const struct format *format = block_formats; format->name; format++)
        if (format_is_named(format, name))
            return format;
    return NULL;
}

bool format_is_narrow(const struct format *format) {
    return format->encoding.kind == KIND_FLOAT && format->encoding.width - format->encoding.padding < 32;
}

// Equal definitions share one format, which is never freed, so that formats are compared by address.
static const struct format *interned(const char *name, struct encoding encoding) {
    static GMutex lock;
    static GSList *all;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    for (const GSList *link = all; link; link = link->next) {
        const struct format *format = link->data;
        if (!strcmp(format->name, name) && !memcmp(&format->encoding, &encoding, sizeof encoding))
            return format;
    }
    all = g_slist_prepend(all,
                          g_memdup2(&(struct format){g_intern_string(name), {0}, encoding}, sizeof *formats));
    return all->data;
}

const struct format *format_bind(const char *name, struct encoding encoding) {
    for (size_t i = scope.first; i < scope.count; i++)
        if (format_is_named(scope.defined[i], name))
            return scope.defined[i];
    if (scope.count - scope.first == MOST_DEFINED || scope.count == G_N_ELEMENTS(scope.defined))
        return NULL;
    return scope.defined[scope.count++] = interned(name, encoding);
}

bool format_is_defined(const struct format *format) {
    for (const struct format *built_in = formats; built_in->name; built_in++)
        if (format == built_in)
            return false;
    return !format->block;
}

const struct format **formats_in_scope(void) {
    const struct format **list = g_new0(const struct format *, scope.count - scope.first + 1);
    for (size_t i = scope.first; i < scope.count; i++)
        list[i - scope.first] = scope.defined[i];
    return list;
}

struct format_scope format_scope_open(void) {
    struct format_scope outer = {scope.first};
    scope.first = scope.count;
    return outer;
}

void format_scope_close(const struct format_scope *outer) {
    scope.count = scope.first;
    scope.first = outer->first;
}
