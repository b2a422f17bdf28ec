# Turns cli/usage.txt into the man page, so that each option is described once.
function roff(text) {
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    sub(/^ +/, "", text)
    return "\\&" text
}

# A term has its description from the given column, or on the next line if it is too long for that.
function entry(line, column,    at, term) {
    at = substr(line, column - 1) ~ /^ [A-Za-z]/ ? column : length(line) + 1
    term = substr(line, 1, at - 1)
    sub(/ +$/, "", term)
    print ".TP\n\\fB" roff(term) "\\fR"
    if (at <= length(line))
        print roff(substr(line, at))
}

BEGIN {
    print ".TH CONFORM 1 \"\" \"conform " version "\""
    print ".SH NAME\nconform \\- check low\\-precision arithmetic on every input\n.SH SYNOPSIS"
}
{ sub(/^Usage:/, "      ") }
/^       conform/ { entry($0, 38); next }
/^  --/ { entry($0, 22); next }
/^  conform/ { print ".PP\n" roff($0); next }
/^$/ { blank = 1; next }
/^Exit status: / { print ".SH EXIT STATUS"; sub(/^Exit status: /, ""); blank = 0 }
/^Examples:/ { print ".SH EXAMPLES"; next }
/:$/ { print (sections++ ? "" : ".SH OPTIONS\n") ".SS " roff(substr($0, 1, length($0) - 1)); blank = 0; next }
blank { print ".SH DESCRIPTION"; blank = 0 }
{ print roff($0) }
END { print ".SH SEE ALSO\nThe manual, starting with README.md, is in share/doc/conform under the prefix." }
