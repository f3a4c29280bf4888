idmill_add_commands(idmill_commands cli_commands
  new inspect convert validate sort range find scan mask unmask keygen collision volume advise sql)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
target_sources(idmill_commands PRIVATE ${support})
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/extensions/sql/*.sql")
idmill_embed(idmill_commands ${scripts})

add_executable(idmill_cli main.cpp)
idmill_configure(idmill_cli)
target_link_libraries(idmill_cli PRIVATE idmill_commands)
set_target_properties(idmill_cli PROPERTIES OUTPUT_NAME idmill)
