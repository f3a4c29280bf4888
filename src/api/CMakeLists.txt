# The operations that the command line, the web page and idmill_call share, and the readers of tables
# under them. They are a target apart, so that idmill::idmill needs no JSON library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp "${PROJECT_SOURCE_DIR}/src/tables/*.cpp")
idmill_add_library_part(idmill_api ${sources} "${PROJECT_SOURCE_DIR}/src/c/call.cpp")
target_link_libraries(idmill_api_objects PUBLIC nlohmann_json::nlohmann_json)
idmill_compile_as_one(idmill_api_objects)
idmill_optimise_moderately(idmill_api_objects)
