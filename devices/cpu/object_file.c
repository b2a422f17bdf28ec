#include "devices/cpu/object_file.h"
#include <link.h>

GBytes *map_file(const char *path) {
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

bool bytes_contain(GBytes *bytes, const char *text) {
    size_t size = 0;
    const void *data = g_bytes_get_data(bytes, &size);
    return size && memmem(data, size, text, strlen(text));
}

static const void *if_aligned(const void *element, size_t alignment) {
    return (uintptr_t)element % alignment ? NULL : element;
}

// NULL where the bytes have no such element.
#define ELEMENT(bytes, type, offset, i)                                                                      \
    ((const type *)if_aligned(g_bytes_get_region(bytes, sizeof(type), (offset) + (i) * sizeof(type), 1),     \
                              _Alignof(type)))

static const ElfW(Ehdr) * header_of(GBytes *file) {
    const ElfW(Ehdr) *header = ELEMENT(file, ElfW(Ehdr), 0, 0);
    return header && !memcmp(header->e_ident, ELFMAG, SELFMAG) ? header : NULL;
}

bool is_elf(GBytes *file) {
    return header_of(file);
}

bool is_shared_object(GBytes *file) {
    return is_elf(file) && header_of(file)->e_type == ET_DYN;
}

static GBytes *contents_of(GBytes *file, const ElfW(Shdr) * section) {
    return section && g_bytes_get_region(file, 1, section->sh_offset, section->sh_size)
               ? g_bytes_new_from_bytes(file, section->sh_offset, section->sh_size)
               : g_bytes_new(NULL, 0);
}

static const char *string_at(GBytes *strings, size_t offset) {
    const char *start = ELEMENT(strings, char, offset, 0);
    return start && memchr(start, 0, g_bytes_get_size(strings) - offset) ? start : "";
}

GBytes *object_section(GBytes *file, const char *name) {
    const ElfW(Ehdr) *header = header_of(file);
    if (!header || header->e_shentsize != sizeof(ElfW(Shdr)))
        return contents_of(file, NULL);
    g_autoptr(GBytes) names =
        contents_of(file, ELEMENT(file, ElfW(Shdr), header->e_shoff, header->e_shstrndx));
    for (size_t i = 0; i < header->e_shnum; i++) {
        const ElfW(Shdr) *section = ELEMENT(file, ElfW(Shdr), header->e_shoff, i);
        if (section && !strcmp(string_at(names, section->sh_name), name))
            return contents_of(file, section);
    }
    return contents_of(file, NULL);
}

static GPtrArray *symbols_of(GBytes *file, bool defined) {
    g_autoptr(GBytes) table = object_section(file, ".dynsym");
    g_autoptr(GBytes) strings = object_section(file, ".dynstr");
    GPtrArray *names = g_ptr_array_new();
    const ElfW(Sym) *symbol = NULL;
    for (size_t i = 1; (symbol = ELEMENT(table, ElfW(Sym), 0, i)); i++)
        if ((symbol->st_shndx != SHN_UNDEF) == defined)
            g_ptr_array_add(names, (char *)string_at(strings, symbol->st_name));
    return names;
}

GPtrArray *object_exports(GBytes *file) {
    return symbols_of(file, true);
}

GPtrArray *object_imports(GBytes *file) {
    return symbols_of(file, false);
}

GPtrArray *object_names(GBytes *file, int tag) {
    g_autoptr(GBytes) table = object_section(file, ".dynamic");
    g_autoptr(GBytes) strings = object_section(file, ".dynstr");
    GPtrArray *names = g_ptr_array_new();
    const ElfW(Dyn) *entry = NULL;
    for (size_t i = 0; (entry = ELEMENT(table, ElfW(Dyn), 0, i)); i++)
        if (entry->d_tag == tag)
            g_ptr_array_add(names, (char *)string_at(strings, entry->d_un.d_val));
    return names;
}

// C++ initialises all of a file's variables from one entry, but a template's each have a guard, _ZGV and the
// name. Those of functions' own statics, _ZGVZ, are not run at load time.
size_t object_initialisers(GBytes *file) {
    g_autoptr(GBytes) entries = object_section(file, ".init_array");
    g_autoptr(GPtrArray) names = object_exports(file);
    size_t count = MAX(g_bytes_get_size(entries) / sizeof(void *), 1) - 1;
    for (guint i = 0; i < names->len; i++)
        count += g_str_has_prefix(names->pdata[i], "_ZGV") && !g_str_has_prefix(names->pdata[i], "_ZGVZ");
    return count;
}
