#pragma once

#include "evaluator/process/confinement.hpp"
#include "evaluator/process/file_trace.hpp"

#include <unordered_map>

namespace lamarck::evaluator {

/// Gathers the uses of files under their real paths. It is told of each before it happens, and looks at the links and
/// the file at that moment, since the command may remove them later.
class AccessLog {
public:
    /// The confinement must outlive the log.
    explicit AccessLog(const Confinement& confinement) : m_confinement(confinement) {}

    /// For an absolute path as a process has given it. Null if it is empty or the kernel's own.
    /// The result is valid until the next call.
    FileAccess* note(const std::string& path, unsigned uses);

    /// For a call that makes, moves or removes the name itself, and does not follow a link there.
    void note_entry(const std::string& path, unsigned uses);

    /// For a call that makes a link.
    void note_link(const std::string& path);

    std::vector<FileAccess> take() { return std::move(m_accesses); }

private:
    std::string real_path(const std::string& path);
    std::string real_entry(const std::string& folder, const std::string& name);
    FileAccess& add(const std::string& real, unsigned uses);

    const Confinement& m_confinement;
    std::vector<FileAccess> m_accesses;
    std::unordered_map<std::string, std::size_t> m_positions;
    std::unordered_map<std::string, std::string> m_real_paths;
    int m_links_left = 0;
};

} // namespace lamarck::evaluator
