# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(editor CXX)

set(CMAKE_CXX_STANDARD 17)
find_package(garzone 0.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)

add_library(editor_parts STATIC scene.cpp scene_port.cpp assistant.cpp)
target_include_directories(editor_parts PUBLIC .)
target_link_libraries(editor_parts PUBLIC garzone::garzone Threads::Threads PRIVATE nlohmann_json::nlohmann_json)

add_executable(editor main.cpp)
target_link_libraries(editor PRIVATE editor_parts)
