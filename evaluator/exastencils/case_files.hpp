#pragma once

#include "problems/exastencils/setup.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lamarck::evaluator {

enum class GeneratorTask { check, generate };

/// Names and contents of the files that the generator is given in `folder`. The settings are the user's, turned so that
/// everything is written below that folder and nothing into the user's tree. If the layer files set any of the
/// `written` options otherwise, it gets changed copies of them.
std::vector<std::pair<std::string, std::string>> case_files(const problems::ExaStencilsSetup& setup,
                                                            problems::KnowledgeFile knowledge,
                                                            const problems::Assignment& written,
                                                            const std::filesystem::path& folder, GeneratorTask task);

/// How many ranks the generated program must be started with; nothing if it does not use MPI.
std::optional<std::int64_t> mpi_ranks(const problems::KnowledgeFile& knowledge);

} // namespace lamarck::evaluator
