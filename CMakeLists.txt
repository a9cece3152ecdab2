cmake_minimum_required(VERSION 3.22)
project(lamarck VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# The third level of optimisation doubles the build time and gains nothing measurable here.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

option(LAMARCK_TESTS "Offer the tests and benchmarks" ON)
option(LAMARCK_UNITY "Compile the files of each subfolder as one" ON)
# Compiling file by file is for development, where the library would only cost time.
option(LAMARCK_LIBRARY "Offer the shared library, for which all code is position-independent" ${LAMARCK_UNITY})
option(LAMARCK_FUZZ "Offer the fuzzer, which needs Clang and slows all code down" OFF)
option(LAMARCK_SANITIZE "Build with ASan and UBSan" ${LAMARCK_FUZZ})
option(LAMARCK_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/folders.cmake)
include(cmake/precompiled.cmake)
include(cmake/sanitizers.cmake)

# Each folder uses only those above it.
lamarck_folder(support PUBLIC fmt::fmt
               PRIVATE ${regex_library} nlohmann_json::nlohmann_json PkgConfig::utf8proc PkgConfig::xxhash ZLIB::ZLIB)
lamarck_folder(models PUBLIC lamarck::support PRIVATE Boost::headers Eigen3::Eigen)
lamarck_folder(problems PUBLIC lamarck::support PRIVATE Boost::headers)
lamarck_folder(ga PUBLIC lamarck::problems lamarck::models)
lamarck_folder(evaluator PUBLIC lamarck::problems lamarck::models Threads::Threads
               PRIVATE Boost::filesystem PkgConfig::hwloc)
# These loops measure the machine, so they must be as fast in every kind of build.
set_source_files_properties(evaluator/ceilings/loops.cpp PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast"
                                                                    SKIP_PRECOMPILE_HEADERS ON)
lamarck_folder(results PUBLIC lamarck::ga PRIVATE SQLite3::SQLite3 Threads::Threads)
lamarck_folder(analysis PUBLIC lamarck::results PRIVATE nlohmann_json::nlohmann_json)
lamarck_folder(knowledge PUBLIC lamarck::analysis)
lamarck_folder(service PUBLIC lamarck::evaluator lamarck::knowledge PRIVATE Boost::headers)
set_source_files_properties(service/installation/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS LAMARCK_VERSION="${PROJECT_VERSION}")
lamarck_embed(lamarck_service service/report/assets/report.css service/report/assets/report.js
              service/serve/assets/live.html service/serve/assets/live.js
              service/diagnose/assets/rules.json service/diagnose/assets/compile.sh)
lamarck_folder(cli PUBLIC lamarck::service PRIVATE CLI11::CLI11)
lamarck_folder(api PUBLIC lamarck::service)
target_include_directories(lamarck_api PUBLIC include)

add_executable(lamarck cli/main.cpp)
target_link_libraries(lamarck PRIVATE lamarck::cli)
lamarck_warnings(lamarck)

include(cmake/install.cmake)

if(LAMARCK_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
