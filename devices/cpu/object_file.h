// What a shared object says of itself, read without loading it. Anything that is not one says nothing.
#pragma once
#include <glib.h>
#include <stdbool.h>

// A regular file's contents, or NULL.
GBytes *map_file(const char *path);

bool bytes_contain(GBytes *bytes, const char *text);
bool is_elf(GBytes *file);
bool is_shared_object(GBytes *file);

// The lists point into the file.
GPtrArray *object_exports(GBytes *file);
GPtrArray *object_imports(GBytes *file);
GPtrArray *object_names(GBytes *file, int tag); // DT_NEEDED or DT_SONAME

// Empty if there is no such section.
GBytes *object_section(GBytes *file, const char *name);

// Grows with each piece of code that loading it runs. It is 0 if only the compiler's start files have any.
size_t object_initialisers(GBytes *file);
