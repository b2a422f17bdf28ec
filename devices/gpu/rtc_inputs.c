#include "devices/gpu/rtc_inputs.h"
#include "devices/cache.h"
#include "devices/cpu/linked.h"
#include "devices/includes.h"
#include <dlfcn.h>
#include <link.h>

static int note_library(struct dl_phdr_info *library, size_t size, void *paths) {
    (void)size;
    if (g_regex_match_simple("/lib(nvrtc|hiprtc|amd_comgr)[^/]*$", library->dlpi_name, 0, 0))
        g_ptr_array_add(paths, g_strdup(library->dlpi_name));
    return 0;
}

// A compiler opens its other libraries by bare name, which may find a copy that the caller loaded earlier.
void rtc_describe_libraries(GString *material) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    dl_iterate_phdr(note_library, paths);
    for (guint i = 0; i < paths->len; i++) {
        void *library = dlopen(paths->pdata[i], RTLD_LAZY | RTLD_NOLOAD);
        cache_key_add_program(material, paths->pdata[i]);
        if (!library)
            continue;
        g_string_append_printf(material, "%jx;", (uintmax_t)linked_digest(library));
        dlclose(library);
    }
}

// Options that make the compiler read no file, or only headers that includes_describe finds.
static const char plain_option[] =
    "^(-[DUI].*|--((un)?define-macro|include-path|pre-include|gpu-architecture|offload-arch)=.*"
    "|--?(std|ftz|fmad|prec-div|prec-sqrt|maxrregcount|dopt|ffp-contract|fuse-cuid)=[\\w+-]+"
    "|--?(use_fast_math|default-device|no-cache|restrict|lineinfo|device-int128)"
    "|-[OWwgG][\\w-]*|-[fm](?!.*(module|profile|llvm|link))[\\w-]+)$";

static bool are_plain(GStrv options) {
    g_autoptr(GRegex) plain = g_regex_new(plain_option, G_REGEX_RAW, 0, NULL);
    for (; *options; options++)
        if (options[1] && g_strv_contains((const char *[]){"-D", "-U", "-I", "-include", NULL}, *options))
            options++;
        else if (!g_regex_match(plain, *options, 0, NULL))
            return false;
    return true;
}

// What NVRTC, hiprtc, comgr and clang look up. CUDA_ and HIP_ as a whole would take in the choice of GPU.
static const char compilers_variable[] =
    "^(NVRTC|NVVM|LIBNVVM|NV_NVVM|EDG_|HIPRTC_|AMD_COMGR_|AMD_OCL_|CLANG_|CCC_|LLVM_|LLD_|CONDA_BUILD_SYSROOT="
    "|(ROCM|HIP|HIP_DEVICE_LIB|COMPILER|\\w+_INCLUDE)_PATH=|CPATH=|SOURCE_DATE_EPOCH=|LD_PRELOAD=)";

// Some variables hold more options, or folders of headers. Those go to `words`.
static bool describe_environment(GStrvBuilder *words, GString *material) {
    g_autoptr(GRegex) known = g_regex_new(compilers_variable, G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) environment = g_get_environ();
    for (char **entry = environment; *entry; entry++) {
        if (!g_regex_match(known, *entry, 0, NULL) || !strchr(*entry, '='))
            continue;
        cache_key_add(material, *entry, strlen(*entry));
        char *value = strchr(*entry, '=');
        *value++ = '\0';
        bool folders = !strcmp(*entry, "CPATH") || g_str_has_suffix(*entry, "_INCLUDE_PATH");
        g_auto(GStrv) parts = g_strsplit_set(value, folders ? ":" : " \t\n", -1);
        for (char **part = parts; *part; part++)
            if (folders)
                g_strv_builder_add_many(words, "-I", **part ? *part : ".", NULL);
            else if (**part && strstr(*entry, "APPEND"))
                g_strv_builder_add(words, *part);
    }
    // It names a folder of bitcode, and no rule lists what was taken from there.
    return !g_getenv("HIP_DEVICE_LIB_PATH");
}

bool rtc_describe_inputs(const GString *identity, const struct unit *unit, GStrv options, GString *material) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)options);
    if (!identity || !describe_environment(words, material))
        return false;
    g_auto(GStrv) all = g_strv_builder_end(words);
    cache_key_add(material, identity->str, identity->len);
    cache_key_add_words(material, (const char *const *)options);
    for (const struct header *header = unit->headers; header->name; header++)
        cache_key_add_words(material, (const char *const[]){header->name, header->text, NULL});
    return are_plain(all) && includes_describe(unit->source, (const char *const *)all, material);
}

bool rtc_inputs_cover(const GString *material, const char *rule_path) {
    g_autofree char *rule = NULL;
    g_auto(GStrv) words = NULL;
    if (!g_file_get_contents(rule_path, &rule, NULL, NULL) || !g_shell_parse_argv(rule, NULL, &words, NULL))
        return false;
    // The target is FOLDER/output/NAME, and FOLDER had the texts that the compiler was handed.
    g_autofree char *output = g_path_get_dirname(words[0]);
    g_autofree char *folder = g_path_get_dirname(output);
    for (char **word = words + 1; *word; word++) {
        if (g_str_has_prefix(*word, folder) && (*word)[strlen(folder)] == '/')
            continue;
        g_autofree char *path = realpath(*word, NULL);
        if (!path)
            return false;
        g_autoptr(GString) field = g_string_new(NULL);
        cache_key_add(field, path, strlen(path));
        if (!memmem(material->str, material->len, field->str, field->len))
            return false;
    }
    return true;
}
