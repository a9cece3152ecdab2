cmake_minimum_required(VERSION 3.22)
project(lamarck VERSION 0.2.0 LANGUAGES CXX)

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
option(LAMARCK_SANITIZE_THREADS "Build with ThreadSanitizer instead" OFF)
option(LAMARCK_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/folders.cmake)
include(cmake/sanitizers.cmake)
include(cmake/precompiled.cmake)

# Each folder uses only those above it.
lamarck_folder(support PUBLIC fmt::fmt
               PRIVATE ${regex_library} nlohmann_json::nlohmann_json PkgConfig::utf8proc PkgConfig::xxhash TBB::tbb
                       ZLIB::ZLIB)
lamarck_folder(models PUBLIC lamarck::support PRIVATE Boost::headers Eigen3::Eigen)
lamarck_folder(html PUBLIC lamarck::support PRIVATE Boost::headers)
lamarck_folder(problems PUBLIC lamarck::support PRIVATE Boost::headers)
lamarck_folder(ga PUBLIC lamarck::problems lamarck::models)
lamarck_folder(evaluator PUBLIC lamarck::problems lamarck::models Threads::Threads
               PRIVATE Boost::filesystem cereal::cereal PkgConfig::hwloc)
lamarck_folder(results PUBLIC lamarck::ga lamarck::evaluator PRIVATE SQLite3::SQLite3)
lamarck_folder(analysis PUBLIC lamarck::results)
lamarck_folder(knowledge PUBLIC lamarck::analysis)
lamarck_folder(search PUBLIC lamarck::knowledge)
lamarck_folder(tools PUBLIC lamarck::search lamarck::html PRIVATE nlohmann_json::nlohmann_json)
lamarck_folder(report PUBLIC lamarck::tools)
lamarck_folder(server PUBLIC lamarck::report PRIVATE Boost::headers)
lamarck_folder(api PUBLIC lamarck::search)
lamarck_folder(cli PUBLIC lamarck::server PRIVATE CLI11::CLI11)

lamarck_embed(html html)
lamarck_embed(tools tools/diagnose)
lamarck_embed(server server)
set_source_files_properties(support/version.cpp PROPERTIES COMPILE_DEFINITIONS LAMARCK_VERSION="${PROJECT_VERSION}")
# These loops measure the machine, so they must be as fast in every kind of build.
set_source_files_properties(tools/roofline/ceilings/loops.cpp PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast"
                                                                         SKIP_PRECOMPILE_HEADERS ON)
target_include_directories(lamarck_api PUBLIC include)

add_executable(lamarck cli/main.cpp)
target_link_libraries(lamarck PRIVATE lamarck::cli)
lamarck_warnings(lamarck)

include(cmake/install.cmake)

if(LAMARCK_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
