// Compiled images, kept by a digest of everything that went into them. The cache only ever saves time: an
// entry that cannot be written is dropped, and one that is damaged is a miss.
#pragma once
#include <glib.h>

// Makes `material` a sequence of fields that no other sequence can spell.
void cache_key_add(GString *material, const char *field, size_t length);
void cache_key_add_words(GString *material, const char *const *words);

// A program or library by its real path, inode, size and time.
void cache_key_add_program(GString *material, const char *path);

GBytes *cache_find(const GString *material);
void cache_store(const GString *material, GBytes *image);
