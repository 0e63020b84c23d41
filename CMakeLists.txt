# The C library, for `cmake --install` and for FetchContent. Cargo compiles it; docs/c.md has the options.
#
# The build fills a folder that is laid out as an install. Both routes take their targets from its config file.
#
# Corrosion would replace only the call to Cargo, and each build would have to download it: it sets no soname, writes no
# pkg-config file and leaves Rust's runtime exported from the static library. cargo-c gives CMake no targets.
cmake_minimum_required(VERSION 3.21)
file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(garzone VERSION ${version} LANGUAGES C)

set(GARZONE_BUILD http CACHE STRING "What the library has: http, host, agent or guard")
set(GARZONE_PROFILE "" CACHE STRING "Cargo's profile, if not the one that ships")
set(GARZONE_RUST_TARGET "" CACHE STRING "Rust's name for the system, if CMake's does not tell it")
set(GARZONE_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
find_program(GARZONE_CARGO cargo PATHS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
if(NOT GARZONE_CARGO)
  message(FATAL_ERROR "Garzone needs cargo. Install Rust from https://rustup.rs, or set GARZONE_CARGO.")
endif()

set(features ${GARZONE_BUILD})
set(profile dist)
if(GARZONE_BUILD STREQUAL "http")
  set(lacks NOTHING)
elseif(GARZONE_BUILD STREQUAL "host")
  set(lacks FILES)
elseif(GARZONE_BUILD STREQUAL "agent")
  set(lacks NETWORK)
elseif(GARZONE_BUILD STREQUAL "guard")
  set(lacks "ENGINE|NETWORK|FILES")
  set(features "")
  set(profile dist-small)
else()
  message(FATAL_ERROR "Garzone has no build named '${GARZONE_BUILD}': use http, host, agent or guard.")
endif()
if(GARZONE_PROFILE)
  set(profile ${GARZONE_PROFILE})
endif()

set(packaging "${PROJECT_SOURCE_DIR}/garzone-ffi/packaging")
set(stage "${PROJECT_BINARY_DIR}/stage")
include("${packaging}/system.cmake")

file(READ include/garzone.h header)
string(REGEX REPLACE "#define GARZONE_HAS_(${lacks}) [^\n]*\n" "" header "${header}")
file(CONFIGURE OUTPUT "${stage}/include/garzone.h" CONTENT "@header@" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/garzone.h Cargo.toml)
configure_file(include/garzone.hpp "${stage}/include/garzone.hpp" COPYONLY)
list(JOIN system_libs " " system_flags)
configure_file("${packaging}/garzone.pc.in" "${stage}/lib/pkgconfig/garzone.pc" @ONLY)
configure_file("${packaging}/garzoneConfig.cmake.in" "${stage}/lib/cmake/garzone/garzoneConfig.cmake" @ONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file("${stage}/lib/cmake/garzone/garzoneConfigVersion.cmake" COMPATIBILITY SameMajorVersion)
file(COPY LICENSE-APACHE LICENSE-MIT DESTINATION "${stage}/share/doc/garzone")

string(REGEX REPLACE "^dev$" debug profile_folder ${profile})
set(built "${GARZONE_TARGET_DIR}/${rust_target}/${profile_folder}")
set(selection --package=garzone-ffi --no-default-features --features=${features})
if(rust_target)
  list(APPEND selection --target=${rust_target})
endif()
configure_file("${packaging}/stage.cmake.in" "stage-${GARZONE_BUILD}.cmake" @ONLY)
set(libraries ${shared} ${static} ${import})
list(TRANSFORM libraries PREPEND "${stage}/")
# It always runs, since only Cargo knows what the library is made from.
add_custom_target(garzone_cargo ALL
  COMMAND "${CMAKE_COMMAND}" -E env ${cargo_environment}
    "${GARZONE_CARGO}" rustc --locked --lib ${selection} --profile=${profile} "--target-dir=${GARZONE_TARGET_DIR}"
    -- ${rustc_flags}
  COMMAND "${CMAKE_COMMAND}" -P "${PROJECT_BINARY_DIR}/stage-${GARZONE_BUILD}.cmake"
  BYPRODUCTS ${libraries}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY "${stage}/" DESTINATION . USE_SOURCE_PERMISSIONS)
else()
  include("${stage}/lib/cmake/garzone/garzoneConfig.cmake")
  set(garzone_NOTICES "${garzone_NOTICES}" CACHE INTERNAL "")
  foreach(library garzone::garzone garzone::static)
    set_target_properties(${library} PROPERTIES IMPORTED_GLOBAL TRUE)
    add_dependencies(${library} garzone_cargo)
  endforeach()
endif()
