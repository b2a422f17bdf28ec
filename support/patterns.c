#include "support/patterns.h"
#include <fnmatch.h>
#include <string.h>

bool matches_any(char **patterns, const char *name) {
    for (char **pattern = patterns; pattern && *pattern; pattern++)
        if (!strcmp(*pattern, name) || !fnmatch(*pattern, name, FNM_CASEFOLD))
            return true;
    return !patterns;
}
