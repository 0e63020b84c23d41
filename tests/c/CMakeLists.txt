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

function(program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE Threads::Threads ${ARGN})
endfunction()

program(bad_input bad_input.c garzone::garzone)
program(callbacks callbacks.c garzone::garzone)
program(wrapper wrapper.cpp garzone::garzone)
target_compile_options(wrapper PRIVATE -fno-rtti)
program(network network.cpp garzone::garzone)
foreach(name bad_input callbacks wrapper network)
  add_test(${name} ${name})
endforeach()

program(scenarios scenarios.cpp garzone::garzone nlohmann_json::nlohmann_json)
add_test(scenarios scenarios ${root}/tests/scenarios)

program(account account.cpp garzone::garzone)
add_test(account ${root}/tests/c/with_server ./account)
set_tests_properties(account PROPERTIES SKIP_RETURN_CODE 77)

program(with_provider with_provider.cpp garzone::garzone)

# Builds the C++ blocks of a page and the programs in a folder of examples, in the folder `name`.
function(manual name page examples)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(MAKE_DIRECTORY ${folder})
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${folder})
  set(fragments ${folder}/fragment1.inc ${folder}/fragment2.inc)
  add_custom_command(OUTPUT ${fragments} DEPENDS ${page} WORKING_DIRECTORY ${folder} VERBATIM
    COMMAND awk -f ${root}/tests/c/fragments.awk ${page})
  program(${name}_docs "docs.cpp;${fragments}" garzone::garzone)
  target_include_directories(${name}_docs PRIVATE ${folder})
  add_test(NAME ${name}_docs COMMAND ${name}_docs)

  program(${name}_guard_c ${examples}/c/guard.c garzone::static)
  program(${name}_edit_c ${examples}/c/edit.c garzone::garzone)
  program(${name}_edit_cpp ${examples}/cpp/edit.cpp garzone::garzone)
endfunction()

manual(today ${root}/docs/c.md ${root}/examples)
add_test(today_examples ${root}/tests/c/examples today)

set(released ${root}/tests/released/59d68f4)
manual(released ${released}/manual.md ${released}/examples)
file(GLOB released_editor ${released}/examples/cpp/editor/*.cpp)
program(released_editor "${released_editor}" garzone::garzone nlohmann_json::nlohmann_json)
add_test(released_examples ${root}/tests/c/examples released ./released_editor)

add_test(installed ${root}/tests/c/installed ${CMAKE_PREFIX_PATH})
