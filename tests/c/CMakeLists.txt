# The C and C++ tests, built against an installed prefix as a user's project is. `make test-c` runs them.
cmake_minimum_required(VERSION 3.16)
project(garzone_tests C CXX)
enable_testing()
set_property(GLOBAL PROPERTY TARGET_MESSAGES OFF)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
# So that the compiler warns about Garzone's headers too.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
set(sanitize -fsanitize=address -fno-omit-frame-pointer)
add_compile_options(-Wall -Wextra -Wpedantic -Werror -g1 ${sanitize})
add_link_options(${sanitize})

find_package(garzone REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)
get_filename_component(root ../.. ABSOLUTE)
add_subdirectory(${root}/examples/cpp/editor example)

function(program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE Threads::Threads ${ARGN})
endfunction()

program(bad_input bad_input.c garzone::garzone)
program(callbacks callbacks.c garzone::garzone)
program(wrapper wrapper.cpp garzone::garzone)
program(network network.cpp garzone::garzone)
program(editor_test editor_test.cpp editor_parts)
foreach(name bad_input callbacks wrapper network editor_test)
  add_test(${name} ${name})
endforeach()

# Each C++ block of the manual becomes fragmentN.inc.
add_custom_command(OUTPUT fragment1.inc fragment2.inc DEPENDS ${root}/docs/c.md VERBATIM
  COMMAND awk -f ${root}/tests/c/fragments.awk ${root}/docs/c.md)
program(docs "docs.cpp;fragment1.inc;fragment2.inc" garzone::garzone)
target_include_directories(docs PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_test(docs docs)

program(scenarios scenarios.cpp garzone::garzone nlohmann_json::nlohmann_json)
add_test(scenarios scenarios ${root}/tests/scenarios)

program(account account.cpp garzone::garzone)
add_test(account ${root}/tests/c/with_server ./account)
set_tests_properties(account PROPERTIES SKIP_RETURN_CODE 77)

program(with_provider with_provider.cpp garzone::garzone)
program(guard_c ${root}/examples/c/guard.c garzone::static)
program(edit_c ${root}/examples/c/edit.c garzone::garzone)
program(edit_cpp ${root}/examples/cpp/edit.cpp garzone::garzone)
add_test(examples ${root}/tests/c/examples)
add_test(installed ${root}/tests/c/installed ${CMAKE_PREFIX_PATH})
