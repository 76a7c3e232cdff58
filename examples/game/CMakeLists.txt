# This folder also builds alone, against an installed ossa.
cmake_minimum_required(VERSION 3.21)
project(game C)
if(NOT TARGET ossa::io)
    find_package(ossa REQUIRED)
endif()
find_package(Threads REQUIRED)

add_executable(example_game draw.c main.c)
target_link_libraries(example_game PRIVATE ossa::io Threads::Threads)
