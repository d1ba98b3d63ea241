# Stands in for the project when a wheel is made, and takes what a build folder holds instead of compiling it again:
#   pip wheel . -C cmake.source-dir=cmake/wheel_of_build -C cmake.define.BUILT=$PWD/build
cmake_minimum_required(VERSION 3.25)
project(pumice LANGUAGES NONE)

add_custom_target(pumice)
add_custom_target(pumice_python)
install(SCRIPT ${BUILT}/solver/python/cmake_install.cmake COMPONENT python)
install(PROGRAMS ${BUILT}/pumice DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
