// Compiled images, kept by a digest of everything that went into them. The cache only ever saves time: an
// entry that cannot be written is dropped, and one that is damaged is a miss.
#pragma once
#include <glib.h>
#include <stdbool.h>

// Makes `material` a sequence of fields that no other sequence can spell.
void cache_key_add(GString *material, const char *field, size_t length);
void cache_key_add_words(GString *material, const char *const *words);

// A program or library by its real path, inode, size and time.
void cache_key_add_program(GString *material, const char *path);

struct compilation {
    // Appends all that decides the image. Returns false if something else may count too.
    bool (*describe)(void *job, GString *material);
    // `material` is NULL if the image will not be kept. Clears `keep` if the compiler read what that lacks.
    GBytes *(*build)(void *job, const GString *material, bool *keep, GError **error);
};

// The image from the cache, or else a new one, which is then kept.
GBytes *cache_find_or_build(struct compilation compilation, void *job, GError **error);
