find_package(Threads REQUIRED)

# The Python tests run both programs, and give each a database.
idmill_add_test_program(db)
target_link_libraries(db_tests PRIVATE idmill::db)

add_executable(sequence_driver sequence_driver.cpp)
idmill_configure(sequence_driver)
target_link_libraries(sequence_driver PRIVATE idmill::db Threads::Threads)

add_test(NAME sequence_threads COMMAND db_tests --gtest_filter=SequenceThreads.*)
if(IDMILL_BUILD_CLI)
  idmill_add_pytests(db)
endif()
