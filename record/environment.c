#include "record/environment.h"
#include <stddef.h>

const char *const language_names[] = {"c", "c++", "cuda", "hip", NULL};
