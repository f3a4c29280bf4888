idmill_add_gtests(core)
find_package(fmt REQUIRED)
target_link_libraries(core_tests PRIVATE fmt::fmt-header-only)
# It includes fmt before idmill, as fmt 9 requires.
set_source_files_properties(uuid_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
