# What is installed beside the program and the library, and the packages that CPack makes of it all.
# help2man runs the program, which a cross build cannot.
if(NOT CMAKE_CROSSCOMPILING)
  find_program(HELP2MAN help2man REQUIRED)
  add_custom_command(
    OUTPUT conform.1
    COMMAND ${HELP2MAN} --no-info --version-string=${PROJECT_VERSION} --include=${CMAKE_CURRENT_SOURCE_DIR}/conform.h2m
            --output=conform.1 ../conform
    DEPENDS conform conform.h2m
    VERBATIM)
  add_custom_target(manual ALL DEPENDS conform.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/conform.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

install(PROGRAMS ../nightly/conform-nightly ../cluster/conform-slurm TYPE BIN)
install(FILES conform.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME conform)
install(FILES ../README.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs ../examples ../nightly TYPE DOC)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The conform authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "exhaustive checks of low-precision arithmetic")
set(CPACK_PACKAGE_DESCRIPTION "Runs bf16, f16, fp8, fp6 and fp4 operations on every input, on a CPU or a GPU,
and judges each result against MPFR.")
set(CPACK_PACKAGE_FILE_NAME conform-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Subjects are compiled at run time, and Arb is opened then.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, g++, ${ARB_PACKAGE}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libeigen3-dev)
include(CPack)
