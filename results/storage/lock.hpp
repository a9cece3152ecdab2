#pragma once

#include "support/flag.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace lamarck::results {

/// The right to write a database. It is the kernel's lock on a file beside it, so it dies with its holder.
///
/// The file names the holder, and takes requests to stop from any host that can write it. Since some network file
/// systems keep locks to the host that took them, the holder also touches it several times a second. If the
/// file is removed, the holder makes it again, or stops if another writer was quicker.
class WriteLock {
public:
    struct Holder {
        std::string name;       ///< "process 12 on HOST".
        bool is_locking = true; ///< False if its locks do not reach this host.
    };

    /// Throws Failure that names the holder if there is one, and InputError if the folder cannot be written or
    /// another file has the lock file's name.
    /// A request to stop raises `stop`, which must outlive the lock.
    explicit WriteLock(const std::filesystem::path& database, const support::Flag* stop = nullptr);
    WriteLock(const WriteLock&) = delete;
    WriteLock& operator=(const WriteLock&) = delete;
    ~WriteLock();

    /// Nothing if nobody writes. Looking takes no lock, so it cannot block a writer.
    static std::optional<Holder> find_holder(const std::filesystem::path& database);
    /// The name alone.
    static std::optional<std::string> holder(const std::filesystem::path& database);

    /// Whom the lock file names, dead or alive; empty if there is none.
    static std::string last_holder(const std::filesystem::path& database);
    /// The name that this process has as a holder.
    static std::string own_name();

    /// Asks the present holder, and no later one. Throws Failure if the request cannot be left.
    static void ask_to_stop(const std::filesystem::path& database);

private:
    class Watcher;

    void take(const std::filesystem::path& database);

    std::filesystem::path m_file;
    support::Descriptor m_descriptor;
    std::unique_ptr<Watcher> m_watcher;
};

} // namespace lamarck::results
