idmill_add_gtests(core)
find_package(fmt REQUIRED)
target_link_libraries(core_tests PRIVATE fmt::fmt-header-only)
