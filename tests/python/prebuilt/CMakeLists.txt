# Stands in for the project when a test makes a wheel: it installs what the main build has compiled.
cmake_minimum_required(VERSION 3.21)
project(prebuilt LANGUAGES NONE)
add_custom_target(idmill_wheel)
install(SCRIPT "$ENV{IDMILL_BUILD}/cmake_install.cmake" COMPONENT python)
