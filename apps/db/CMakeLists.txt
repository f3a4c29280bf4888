idmill_add_commands(idmill_db_commands db_commands lab audit migrate)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
target_sources(idmill_db_commands PRIVATE ${support})
target_link_libraries(idmill_db_commands PUBLIC idmill::db)

add_executable(idmill_db_cli main.cpp)
idmill_configure(idmill_db_cli)
target_link_libraries(idmill_db_cli PRIVATE idmill_db_commands)
set_target_properties(idmill_db_cli PROPERTIES OUTPUT_NAME idmill-db)
