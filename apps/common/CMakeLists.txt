file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(idmill_app STATIC ${sources})
idmill_configure(idmill_app)
target_include_directories(idmill_app PUBLIC "${PROJECT_SOURCE_DIR}/apps")
target_compile_definitions(idmill_app PRIVATE IDMILL_VERSION="${PROJECT_VERSION}")
# Header-only fmt leaves one shared library fewer to load at each start.
target_link_libraries(idmill_app PUBLIC idmill_api fmt::fmt-header-only)
