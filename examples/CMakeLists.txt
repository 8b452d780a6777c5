cmake_minimum_required(VERSION 3.20)
project(hone_examples C)

find_package(hone 0.1 REQUIRED)

add_executable(loops_at loops_at.c)
target_link_libraries(loops_at PRIVATE hone::hone)

add_executable(where where.c)
target_link_libraries(where PRIVATE hone::static)
