#include "reports/progress_bar.h"
#include "reports/terminal.h"
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR = 20, REDRAW_US = 100000, LOG_US = 30000000 };

void progress_bar_draw(struct progress_bar *p, uint64_t done, uint64_t total, const char *doing) {
    bool terminal = isatty(fileno(p->out));
    int64_t now = g_get_monotonic_time();
    if (!done || !p->began)
        p->began = now;
    if (!p->drawn && !terminal)
        p->drawn = now;
    if (now - p->drawn < (terminal ? REDRAW_US : LOG_US))
        return;
    p->drawn = now;

    double share = total ? (double)done / (double)total : 0, elapsed = (double)(now - p->began) / 1e6;
    g_autoptr(GString) line = g_string_new("[");
    for (int i = 0; i < BAR; i++)
        g_string_append_c(line, i < (int)(share * BAR) ? '#' : '.');
    g_string_append_printf(line, "] %3.0f%%", 100 * share);
    if (done && elapsed > 0) {
        double rate = (double)done / elapsed;
        g_string_append_printf(line, "  %.3g %s/s  %s left", rate / (rate < 1e9 ? 1e6 : 1e9),
                               rate < 1e9 ? "M" : "G", DURATION_TEXT((double)(total - done) / rate));
    }
    g_string_append(line, "  ");
    for (; *doing; doing++)
        g_string_append_c(line, g_ascii_isprint(*doing) ? *doing : ' ');

    struct winsize window = {0};
    int columns = !ioctl(fileno(p->out), TIOCGWINSZ, &window) && window.ws_col ? window.ws_col : 100;
    fprintf(p->out, terminal ? "\r%.*s\033[K" : "%.*s\n", columns - 1, line->str);
    fflush(p->out);
}

void progress_bar_clear(const struct progress_bar *p) {
    if (isatty(fileno(p->out)))
        fputs("\r\033[K", p->out);
}
