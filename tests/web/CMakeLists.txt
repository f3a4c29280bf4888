add_test(NAME web COMMAND "${PROJECT_SOURCE_DIR}/scripts/web" --test)
set_tests_properties(web PROPERTIES ENVIRONMENT "IDMILL_BUILD=${PROJECT_BINARY_DIR}")

# Never built: it gives clang-tidy a compile command for the page's C++.
file(GLOB glue CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/apps/web/module/*.cpp")
add_library(web_module OBJECT EXCLUDE_FROM_ALL ${glue})
idmill_configure(web_module)
target_link_libraries(web_module PRIVATE idmill_app)
