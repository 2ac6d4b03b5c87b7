cmake_minimum_required(VERSION 3.21)
project(count LANGUAGES C)

find_package(conicast 0.1 REQUIRED)
add_executable(count count.c)
target_link_libraries(count PRIVATE conicast::client)
