#pragma once

#include "problems/problem.hpp"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace lamarck::server {

/// The folder whose problem files may be started.
class ProblemFolder {
public:
    /// Throws InputError unless it is a folder.
    explicit ProblemFolder(const std::filesystem::path& folder);

    const std::filesystem::path& path() const { return m_root; }

    /// The canonical path of a file, given its path within the folder. Throws HttpError if it is not a regular file
    /// there, or if a link leads outside. The message does not reveal whether a file exists outside.
    std::filesystem::path resolve(const std::string& name) const;

    /// By paths within the folder, sorted.
    struct Listing {
        std::map<std::string, std::vector<problems::Aspects>>
            problems;                         ///< Files that can be tuned, with their variants.
        std::vector<std::string> value_files; ///< Those that may hold values to fix.
    };

    /// It looks at a bounded part of a huge tree.
    Listing list() const;

private:
    std::filesystem::path m_root;
};

} // namespace lamarck::server
