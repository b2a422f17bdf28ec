// The HTML and XML reports, read by a browser and by an XML parser.
#include "tests/program.h"

TestSuite(page, .init = enter_scratch, .fini = leave_scratch);

#define HOSTILE "=1+1,\"q\"\n</script><script>window.injected=1</script><img src=x>&amp;'"

static void run_suite(void) {
    put_file(
        "s.yaml",
        "include: " SOURCE_ROOT "/tests/subjects.h\nformat: f16\nsubjects:\n"
        "- {name: \"=1+1,\\\"q\\\"\\n</script><script>window.injected=1</script><img src=x>&amp;'\", op: neg, source: \"<img src=x>\\x01\",\n"
        "   code: 'a ^ 0x8000 ^ (a == 5) /* </script><!--<script> */'}\n"
        "- {name: right, op: neg, code: a ^ 0x8000}\n"
        "- {name: sqrt, op: sqrt, code: chop_hf(sqrt(hf(a)))}\n"
        "- {name: add, op: add, code: chop_hf(hf(a) + hf(b))}\n");
    sweep("--device cpu --quick --suite s.yaml");
    expect_status(1);
}

Test(page, the_table_sorts_filters_and_opens_in_a_browser) {
    run_suite();
    g_autofree char *page = file_text("out/report.html");
    g_autofree char *checks = file_text(SOURCE_ROOT "/tests/page_checks.js");
    g_autofree char *both = g_strconcat(page, "<script>", checks, "</script>", NULL);
    cr_expect(!strstr(page, "src=\"") && !strstr(page, "href=") && !strstr(page, "url("));
    put_file("both.html", both);
    spawn(
        "chromium --headless --no-sandbox --disable-gpu --disable-background-networking --no-first-run --user-data-dir=profile --dump-dom both.html");
    expect_status(0);
    g_autofree char *name = g_uri_escape_string(HOSTILE, "'", false);
    g_autofree char *wanted = g_strdup_printf(
        "<title>first=a=sr;opened=1;byFailing=as=r;searched=s;passing=r;"
        "plots=Results,Count,Results,Worst,Results,Worst;numbers=true;injected=0;name=%s;</title>",
        name);
    cr_expect(strstr(last.out, wanted), "%.700s", last.out);
}

Test(page, names_stay_text_in_xml_and_csv) {
    run_suite();
    spawn(
        "xmllint --xpath 'concat(//testcase[1]/@name, count(//failure), //testsuite/@tests)' out/junit.xml");
    expect_status(0);
    expect_in(last.out, HOSTILE " [neg f16]34");
    g_autofree char *results = file_text("out/results.csv");
    expect_in(results, ",\"'=1+1,\"\"q\"\"\n</script>");
    conform("report out out --out history");
    g_autofree char *history = file_text("history/report.html");
    expect_in(history, "(cpu), suite s</thead>");
    cr_expect(strstr(history, "&lt;img src=x&gt;") && !strstr(history, "<img"));
}
