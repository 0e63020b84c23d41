# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && GARZONE_MODEL=provider/model build/editor
cmake_minimum_required(VERSION 3.21)
project(editor CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_AUTOMOC ON)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)
find_package(garzone 0.1 REQUIRED) # The `host` build is enough.

add_library(editor_parts STATIC
  scene.cpp sample.cpp layout.cpp paint.cpp document.cpp canvas.cpp # An editor that knows nothing of Garzone.
  props.cpp edits.cpp port.cpp assistant.cpp panel.cpp              # What it adds for Garzone.
  window.cpp)
target_include_directories(editor_parts PUBLIC .)
target_link_libraries(editor_parts PUBLIC Qt6::Widgets garzone::garzone)

add_executable(editor main.cpp)
target_link_libraries(editor PRIVATE editor_parts)
