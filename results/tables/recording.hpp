#pragma once

#include "results/tables/result_file.hpp"
#include "support/formats/json_parts.hpp"

/// Results in JSON: T4 files, and the caches of Kernel Tuner.
namespace lamarck::results {

/// The metric that holds how long compiling took.
constexpr std::string_view k_compile_time = "compile_time";

struct Recording {
    struct Row {
        std::size_t line = 0;
        std::vector<std::pair<std::size_t, problems::Value>>
            values; ///< With the position of their name among `parameters`.
        problems::Status status = problems::Status::ok;
        problems::Metrics metrics;
    };

    ResultFile::Facts facts;
    std::string name;
    std::string family;
    std::map<std::string, std::string> aspects;
    std::vector<std::string> parameters;
    std::map<std::string, std::vector<problems::Value>> declared; ///< The values that parameters could have had.
    std::vector<std::string> metrics;
    std::vector<std::string> objectives;
    std::map<std::string, problems::Direction> directions; ///< Neither format has them, but lamarck adds them to T4.
    std::vector<Row> rows;
};

/// These throw InputError. A cache may be cut off anywhere.
Recording read_t4(const support::JsonParts& parts, const std::string& source);
Recording read_cache(const support::JsonParts& parts, const std::string& source);

std::unique_ptr<ResultFile> open_recording(Recording recording);

} // namespace lamarck::results
