cmake_minimum_required(VERSION 3.13)
project(tidewatch CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

file(GLOB sources CONFIGURE_DEPENDS
     app/*.cpp core/*.cpp net/*.cpp report/*.cpp sensors/*.cpp storage/*.cpp util/*.cpp)
add_executable(tidewatch ${sources})
target_include_directories(tidewatch PRIVATE ${PROJECT_SOURCE_DIR})

find_package(Threads REQUIRED)
target_link_libraries(tidewatch PRIVATE Threads::Threads)
