# These are the quick runs. scripts/stress makes the long ones, with IDMILL_LONG_TESTS set.
idmill_add_gtests(stress)

function(idmill_configure_stress target)
  idmill_configure(${target})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${target} PRIVATE idmill::idmill)
  add_dependencies(stress_tests ${target})
endfunction()

add_library(stress_plugin MODULE plugin.cpp)
idmill_configure_stress(stress_plugin)
# A module that exports an inline variable can never be unloaded.
target_link_options(stress_plugin PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/plugin.map")
target_compile_definitions(stress_tests PRIVATE IDMILL_PLUGIN="$<TARGET_FILE:stress_plugin>")
target_link_libraries(stress_tests PRIVATE ${CMAKE_DL_LIBS})

add_executable(stress_static_lifetime static_lifetime.cpp)
idmill_configure_stress(stress_static_lifetime)
add_test(NAME stress_static_lifetime COMMAND stress_static_lifetime)

# libfaketime and a sanitizer both replace the clock, and each calls the other while it starts.
if(NOT IDMILL_SANITIZER)
  find_file(IDMILL_FAKETIME libfaketime.so.1 REQUIRED
    PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 /usr/lib PATH_SUFFIXES faketime)
  add_executable(stress_faked_clock faked_clock.cpp)
  idmill_configure_stress(stress_faked_clock)
  target_link_libraries(stress_faked_clock PRIVATE GTest::gtest_main)
  add_test(NAME stress_faked_clock COMMAND stress_faked_clock --gtest_brief=1)
  set(faked FAKETIME=+0 FAKETIME_NO_CACHE=1 FAKETIME_DONT_FAKE_MONOTONIC=1 TZ=UTC)
  set_tests_properties(stress_faked_clock PROPERTIES
    ENVIRONMENT "LD_PRELOAD=${IDMILL_FAKETIME};${faked}")
endif()
