// Words as a shell reads them. The caller frees the text.
#pragma once

// Quotes only the words that need it. The list ends with NULL.
char *shell_line(char *const *words);
