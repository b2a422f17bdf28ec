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

static void browse(void) {
    g_autofree char *page = file_text("out/report.html");
    g_autofree char *checks = file_text(SOURCE_ROOT "/tests/page_checks.js");
    g_autofree char *both = g_strconcat(page, "<script>", checks, "</script>", NULL);
    cr_expect(!strstr(page, "src=\"") && !strstr(page, "href=") && !strstr(page, "url("));
    put_file("both.html", both);
    spawn(
        "chromium --headless --no-sandbox --disable-gpu --disable-background-networking --no-first-run --user-data-dir=profile --dump-dom both.html");
    expect_status(0);
}

Test(page, the_table_sorts_filters_and_opens_in_a_browser) {
    run_suite();
    browse();
    g_autofree char *name = g_uri_escape_string(HOSTILE, "'", false);
    g_autofree char *wanted = g_strdup_printf(
        "<title>first=a=sr;opened=1;byFailing=as=r;searched=s;passing=r;"
        "plots=Results,Count,Results,Worst,Results,Worst;numbers=true;injected=0;name=%s;</title>",
        name);
    cr_expect(strstr(last.out, wanted), "%.700s", last.out);
}

Test(page, a_group_shows_its_subjects_in_the_table) {
    put_file("s.yaml",
             "{op: neg, format: f16, subjects: [{name: <img src=x>, code: a ^ 0x8000 ^ (a == 5)},"
             "{name: nan, code: 'a == 5 ? 0x7fff : a ^ 0x8000'}, {name: too, code: (a == 5) ^ a ^ 0x8000}]}");
    sweep("--suite s.yaml");
    browse();
    expect_in(last.out, "<title>groups=n,&lt;t,;");
    expect_in(last.out, ";injected=0;");
}

Test(page, runs_with_other_flags_make_a_matrix) {
    put_file("s.yaml", "{op: neg, format: f16, subjects: [{name: x, code: a ^ 0x8000 ^ (a == BAD)}]}");
    conform("--device cpu --suite s.yaml --cflags -DBAD=5 --out bad");
    conform("--device cpu --suite s.yaml --cflags -DBAD=65536 --out good");
    conform("report bad good --out site");
    g_autofree char *page = file_text("site/report.html");
    cr_expect(g_regex_match_simple("Compilers against flags.*\n.*=5</code>.*=65536</code></thead>.*\n"
                                   "<tr><td>.*<td>.*fail: 1<td>.* pass</span></tr>\n</tbody>",
                                   page, 0, 0),
              "%s", strstr(page, "<body>"));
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
