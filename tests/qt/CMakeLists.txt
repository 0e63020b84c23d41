# The Qt editor's tests, built against an installed prefix. `make test-qt` and `make test-live-qt` run them.
cmake_minimum_required(VERSION 3.21)
project(garzone_qt_tests CXX)
enable_testing()
set_property(GLOBAL PROPERTY TARGET_MESSAGES OFF)

set(CMAKE_CXX_STANDARD 17)
# Most of the time goes into Qt's headers, which are then read once for the whole editor.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(sanitize -fsanitize=address -fno-omit-frame-pointer)
add_compile_options(-Wall -Wextra -Wpedantic -Werror -g1 ${sanitize})
add_link_options(${sanitize})

find_package(Qt6 REQUIRED COMPONENTS Test Widgets)
add_subdirectory(../../examples/qt example)

foreach(name scripted live)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE editor_parts Qt6::Test)
endforeach()

add_test(scripted scripted -platform offscreen)
