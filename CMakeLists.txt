cmake_minimum_required(VERSION 3.20)
project(conform VERSION 0.1.0 LANGUAGES C)

option(CONFORM_STATIC "Link everything but the C library statically, giving one file to copy" OFF)
option(CONFORM_WERROR "Treat warnings as errors" OFF)
option(CONFORM_SANITIZE "Build with ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
include(GNUInstallDirs)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0>=2.72 mpfr>=4 jansson>=2.13 yaml-0.1 libxxhash>=0.8)
# libcsv has no pkg-config file.
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
include(cmake/arb.cmake)

include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${LIBRARIES_INCLUDE_DIRS} ${CSV_INCLUDE_DIR})
add_compile_definitions(_GNU_SOURCE CONFORM_VERSION="${PROJECT_VERSION}")
# The screens' error-free sums need every operation rounded by itself.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wshadow -Wstrict-prototypes -Wmissing-prototypes -ffp-contract=off
                    $<$<BOOL:${CONFORM_WERROR}>:-Werror>)
# Branch-free code joins conditions with & and | on purpose.
add_compile_options($<$<C_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical>)
if(CONFORM_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

function(embed name strip)
  set(output ${PROJECT_BINARY_DIR}/${name}.c)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DSTRIP=${strip} "-DFILES=${ARGN}" -DOUTPUT=${output} -P cmake/embed.cmake
    DEPENDS ${ARGN} cmake/embed.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    VERBATIM)
  target_sources(conform_core PRIVATE ${output})
endfunction()

# The enumerators and screens are built once for each instruction set, and one is chosen at run time.
file(GLOB block_sources CONFIGURE_DEPENDS enumerators/block.c checks/screen/*block.c checks/enclosure/*block.c
     checks/interval/*block.c checks/runs/*block.c)
# The interval kernels run while the processor rounds up.
set_source_files_properties(checks/interval/kernels_block.c PROPERTIES COMPILE_OPTIONS -frounding-math)
function(build_blocks_for isa)
  add_library(blocks_${isa} OBJECT ${block_sources})
  target_compile_definitions(blocks_${isa} PRIVATE BLOCK_FILL=block_fill_${isa} ISA=${isa})
  target_compile_options(blocks_${isa} PRIVATE -fno-math-errno -fno-trapping-math ${ARGN}
    # These passes turn selects back into branches, and gcc then gives up on vectorising the loop.
    $<$<C_COMPILER_ID:GNU>:-fno-thread-jumps -fno-tree-pre -fno-split-paths -funroll-loops --param=max-unrolled-insns=60>)
  target_sources(conform_core PRIVATE $<TARGET_OBJECTS:blocks_${isa}>)
endfunction()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS support/*.c formats/*.c operations/*.c enumerators/*.c checks/*.c
     record/*.c devices/*.c kernels/*.c sweep/*.c schedule/*.c reports/*.c streams/*.c job/*.c)
list(REMOVE_ITEM core_sources ${block_sources})
add_library(conform_core STATIC ${core_sources})

# No result passes through these folders, so a quick first build matters more than their speed.
file(GLOB_RECURSE cold_sources devices/*.c kernels/*.c reports/*.c record/json/*.c job/*.c cli/*.c)
set(cold_optimisation $<IF:$<BOOL:${CONFORM_SANITIZE}>,-O0,$<$<CONFIG:Release>:-O1>>)
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS ${cold_optimisation})

if(CONFORM_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL Clang)
  file(GLOB_RECURSE parsers support/*.c operations/formula/*.c kernels/*.c record/*.c reports/*.c streams/*.c checks/term*.c
       devices/emulated/*.c devices/*includes.c devices/*object_file.c checks/format_definition.c)
  set_property(SOURCE ${parsers} checks/names.c checks/accuracy/parse.c checks/accuracy/profile.c checks/elementwise.c
               enumerators/intervals.c enumerators/array_case.c enumerators/blocks/given.c PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()

build_blocks_for(plain)
# Sanitized code is not vectorised, so one copy shows all that three would.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT CONFORM_SANITIZE)
  target_compile_definitions(conform_core PUBLIC CONFORM_X86_SCREENS)
  build_blocks_for(avx2 -mavx2 -mfma -mbmi -mbmi2 -mtune=haswell)
  build_blocks_for(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512cd -mbmi -mbmi2
                   -mtune=skylake-avx512 -mprefer-vector-width=512)
endif()

file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} kernels/suites/*)
embed(embedded_suites "kernels/suites/|.yaml" ${suites})
file(GLOB page CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} reports/page/*)
embed(embedded_page "reports/page/" ${page})
embed(embedded_profiles "checks/accuracy/" checks/accuracy/profiles.yaml)
embed(embedded_formulas "operations/formula/" operations/formula/builtin.yaml)
embed(embedded_mistakes "operations/formula/" operations/formula/mistakes.yaml)
embed(embedded_usage "cli/" cli/usage.txt)
file(GLOB_RECURSE gpu_text CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} kernels/gpu/* checks/screen/*.h)
embed(embedded_gpu_text "kernels/gpu/libc/" ${gpu_text} checks/verdict.h operations/relation.h formats/portable.h formats/encoding.h
      enumerators/codes.h enumerators/input_kinds.h enumerators/lanes.h enumerators/squares32.h kernels/call.h kernels/entries.h)

if(CONFORM_STATIC)
  # The C library stays dynamic: NVRTC and the driver are loaded into this process and need the same one.
  set(archives ${LIBRARIES_STATIC_LIBRARIES} csv)
  cmake_path(GET CSV_LIBRARY PARENT_PATH csv_folder)
  list(REMOVE_ITEM archives m c dl rt pthread)
  list(TRANSFORM archives REPLACE "(.+)" "-l:lib\\1.a")
  target_link_directories(conform_core PUBLIC ${LIBRARIES_STATIC_LIBRARY_DIRS} ${csv_folder})
  target_link_libraries(conform_core PUBLIC ${archives})
else()
  target_link_libraries(conform_core PUBLIC PkgConfig::LIBRARIES ${CSV_LIBRARY})
endif()
target_link_libraries(conform_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER cli_sources EXCLUDE REGEX /main.c$)
# The library has the commands too, for python -m conform.
add_library(commands OBJECT ${cli_sources})
add_executable(conform cli/main.c)
target_link_libraries(conform PRIVATE commands conform_core)

add_executable(cubin EXCLUDE_FROM_ALL bench/cubin.c)
target_link_libraries(cubin PRIVATE conform_core)

if(NOT CONFORM_STATIC)
  add_subdirectory(library)
endif()
if(SKBUILD)
  install(TARGETS conform DESTINATION ${SKBUILD_SCRIPTS_DIR})
  install(PROGRAMS nightly/conform-nightly DESTINATION ${SKBUILD_SCRIPTS_DIR})
  return()
endif()
install(TARGETS conform)
add_subdirectory(packaging)

pkg_check_modules(CRITERION IMPORTED_TARGET criterion)
if(CRITERION_FOUND AND NOT CONFORM_STATIC)
  enable_testing()
  add_subdirectory(tests)
endif()
