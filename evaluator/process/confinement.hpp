#pragma once

#include "evaluator/process/archive.hpp"

#include <string>

namespace lamarck::evaluator {

/// What a command's processes must not change. The default confines nothing.
struct Confinement {
    std::string tree; ///< Absolute.

    /// The file that a confined process reaches by an absolute path.
    std::string actual_path(const std::string& path) const { return path; }
};

template <>
struct archive::Layout<Confinement> {
    static auto of(auto& it) { return std::tie(it.tree); }
};

/// A confinement made ready in the supervisor, before the clock of the command starts.
class Sandbox {
public:
    explicit Sandbox(const Confinement& /*confinement*/) {}

    /// Confines the calling process. It is called between vfork and exec, so it allocates nothing.
    /// False, with errno set, if that fails.
    bool enter() const noexcept { return true; }
};

} // namespace lamarck::evaluator
