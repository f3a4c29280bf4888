add_executable(idmill_manual_writer main.cpp man_page.cpp completion.cpp)
idmill_configure(idmill_manual_writer)
idmill_embed(idmill_manual_writer manual.1 completion.bash)
target_link_libraries(idmill_manual_writer PRIVATE idmill_commands)
if(IDMILL_BUILD_DB)
  target_link_libraries(idmill_manual_writer PRIVATE idmill_db_commands)
  target_compile_definitions(idmill_manual_writer PRIVATE IDMILL_HAS_DB)
endif()

add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/share/man/man1/idmill.1"
  COMMAND idmill_manual_writer "${PROJECT_BINARY_DIR}/share"
  DEPENDS idmill_manual_writer
  COMMENT "Writing the man page and the shell completions")
add_custom_target(idmill_manual ALL DEPENDS "${PROJECT_BINARY_DIR}/share/man/man1/idmill.1")
