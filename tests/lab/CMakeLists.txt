idmill_add_gtests(lab)
target_link_libraries(lab_tests PRIVATE idmill::db)
idmill_add_pytests(lab_command)
