# A program that uses an installed Pumice.
cmake_minimum_required(VERSION 3.25)
project(solve LANGUAGES CXX)

find_package(pumice 0.1 REQUIRED)
add_executable(solve solve.cpp)
target_link_libraries(solve PRIVATE pumice::pumice)
