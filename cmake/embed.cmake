# Writes OUTPUT: a C array called NAME of {name, text} for FILES, which are relative to the current folder.
# STRIP is a regular expression for the part of each path that its name leaves out.
set(code "#include \"kernels/embedded.h\"\nconst struct header ${NAME}[] = {\n")
foreach(file IN LISTS FILES)
  file(READ "${file}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" text "${hex}")
  string(REGEX REPLACE "${STRIP}" "" name "${file}")
  string(APPEND code "    {\"${name}\", \"${text}\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}    {0}};\n")
