#pragma once

// A file's name and its text.
struct header {
    const char *name, *text;
};
