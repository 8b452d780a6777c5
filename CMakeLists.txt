cmake_minimum_required(VERSION 3.20)
project(hone VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
# Assertions state what no input can make false, and stay on in every build.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")

option(HONE_WERROR "Treat warnings as errors" OFF)
set(HONE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
if(HONE_WERROR)
  add_compile_options(-Werror)
endif()
if(HONE_SANITIZE)
  add_compile_options(-fsanitize=${HONE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HONE_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_library(ZYDIS Zydis REQUIRED)
find_library(IBERTY iberty REQUIRED)
find_library(XXHASH xxhash REQUIRED)
find_library(ZSTD zstd REQUIRED)
find_library(UNISTRING unistring REQUIRED)
find_package(ZLIB REQUIRED)

add_subdirectory(runtime)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/cli/")
add_library(hone_core STATIC ${core_sources})
target_include_directories(hone_core PUBLIC src include .)
target_compile_definitions(hone_core PUBLIC _GNU_SOURCE HONE_VERSION="${PROJECT_VERSION}")
target_link_libraries(hone_core PUBLIC ${ZSTD} ${ZYDIS} ${IBERTY} ${XXHASH} ${UNISTRING}
  ${ZLIB_LIBRARIES} Threads::Threads m)
add_dependencies(hone_core hone_runtime)
set_source_files_properties(src/rewrite/emit/runtime.c PROPERTIES
  COMPILE_DEFINITIONS RUNTIME_FOLDER="${CMAKE_BINARY_DIR}/runtime"
  OBJECT_DEPENDS "${CMAKE_BINARY_DIR}/runtime/runtime.elf;${CMAKE_BINARY_DIR}/runtime/tuning.elf")

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(hone ${cli_sources})
target_link_libraries(hone PRIVATE hone_core)

file(GLOB parts CONFIGURE_DEPENDS cmake/*.cmake)
foreach(part ${parts})
  include(${part})
endforeach()
include(packaging/install.cmake)

enable_testing()
add_subdirectory(tests)
