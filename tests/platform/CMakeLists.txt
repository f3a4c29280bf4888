find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)

idmill_add_gtests(platform)
target_link_libraries(platform_tests PRIVATE OpenSSL::Crypto)
