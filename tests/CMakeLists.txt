pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)

# The stand-in driver and toolkit lie in a folder of their own, where only the tests look.
set(standin ${CMAKE_CURRENT_BINARY_DIR}/standin)
add_library(standin_driver MODULE standin/driver.c)
add_library(standin_nvrtc MODULE standin/nvrtc.c)
add_library(standin_builtins SHARED standin/builtins.c)
set_target_properties(standin_builtins PROPERTIES OUTPUT_NAME nvrtc-builtins SUFFIX .so.13.0)
set_target_properties(standin_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LINK_OPTIONS LINKER:-soname,libcuda.so.1)
set_target_properties(standin_nvrtc PROPERTIES OUTPUT_NAME nvrtc)
foreach(target standin_driver standin_nvrtc standin_builtins)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${standin}/lib C_VISIBILITY_PRESET default)
  target_compile_definitions(${target} PRIVATE SHIM="${CMAKE_CURRENT_SOURCE_DIR}/standin/shim.hpp")
  target_compile_options(${target} PRIVATE -Wno-missing-prototypes)
  target_link_libraries(${target} PRIVATE PkgConfig::GLIB ${CMAKE_DL_LIBS})
endforeach()
file(WRITE ${standin}/include/cuda_fp16.h "// Marks this folder as a toolkit.\n")
file(WRITE ${standin}/rocm/include/hip/hip_fp16.h "// Marks this folder as a toolkit.\n")
file(MAKE_DIRECTORY ${standin}/rocm/lib)
file(CREATE_LINK ../../lib/libcuda.so.1 ${standin}/rocm/lib/libamdhip64.so SYMBOLIC)
file(CREATE_LINK ../../lib/libnvrtc.so ${standin}/rocm/lib/libhiprtc.so SYMBOLIC)
file(CREATE_LINK ../../lib/libnvrtc-builtins.so.13.0 ${standin}/rocm/lib/libamd_comgr.so SYMBOLIC)

file(GLOB test_sources CONFIGURE_DEPENDS *.c */test_*.c)
add_executable(conform_tests ${test_sources})
target_compile_definitions(conform_tests PRIVATE PROGRAM="$<TARGET_FILE:conform>" STANDIN="${standin}"
                           SANITIZED=$<BOOL:${CONFORM_SANITIZE}>
                           SOURCE_ROOT="${PROJECT_SOURCE_DIR}" BUILD_ROOT="${PROJECT_BINARY_DIR}"
                           SCRATCH="${CMAKE_CURRENT_BINARY_DIR}/scratch")
target_compile_options(conform_tests PRIVATE ${cold_optimisation})
target_link_libraries(conform_tests PRIVATE conform_core conform_library PkgConfig::CRITERION)
set_target_properties(conform_tests PROPERTIES C_VISIBILITY_PRESET default)
add_dependencies(conform_tests conform standin_driver standin_nvrtc standin_builtins)
add_test(NAME conform_tests COMMAND conform_tests)

# It links only in a clang build with CONFORM_SANITIZE.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz/fuzz.c ../cli/options.c ../library/request.c)
target_link_libraries(fuzz PRIVATE conform_core)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
target_compile_options(fuzz PRIVATE $<$<BOOL:${CONFORM_SANITIZE}>:-fsanitize=fuzzer>)
