#pragma once

#include "evaluator/process/environment.hpp"
#include "evaluator/process/supervisor.hpp"
#include "support/formats/json.hpp"
#include "tools/project/protection.hpp"

#include <filesystem>

namespace lamarck::tools::project {

/// A folder in which commands are tried before the search. It is removed with its content.
class ScratchDir {
public:
    ScratchDir(const std::filesystem::path& work_dir, const support::Flag& interrupt);
    ScratchDir(const ScratchDir&) = delete;
    ScratchDir& operator=(const ScratchDir&) = delete;
    ~ScratchDir();

    /// An empty folder of that name; what was there is removed.
    std::filesystem::path fresh(const std::string& name) const;

    /// From now on, run() cannot change the user's files. Throws InputError if this machine cannot enforce that.
    void confine(const Protection& protection);

    /// Runs a command with LC_ALL=C. A `confinement` replaces the one that confine() has set.
    /// Throws Cancelled when interrupted.
    evaluator::ProcessResult run(const Words& arguments, const std::filesystem::path& folder,
                                 const evaluator::Confinement* confinement = nullptr);

    /// Runs a stage, given as in a problem file, as a search would with these `{flags}`. `path` goes in front of the
    /// PATH.
    evaluator::ProcessResult run_stage(const support::Json& stage, const std::string& flags,
                                       const std::filesystem::path& folder, const std::filesystem::path& path = {});

private:
    std::filesystem::path m_folder;
    evaluator::Confinement m_confinement;
    evaluator::Supervisor m_supervisor;
};

/// Throws InputError unless the process succeeded: "<what> fails (<how>); <remedy>", and the end of its output.
void require_success(const evaluator::ProcessResult& result, std::string_view what, std::string_view remedy);

} // namespace lamarck::tools::project
