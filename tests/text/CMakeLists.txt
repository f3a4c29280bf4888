find_package(rapidcheck REQUIRED)

# main.cpp runs every test once on each kernel that the CPU has.
idmill_add_gtests(text main.cpp)
target_link_libraries(text_tests PRIVATE rapidcheck)
