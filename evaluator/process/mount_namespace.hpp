#pragma once

#include "evaluator/process/merged_tree.hpp"
#include "support/descriptor.hpp"

#include <functional>

namespace lamarck::evaluator {

/// A mount namespace that holds a confinement's mounts, and no process yet. Without the privilege to mount, it lies in
/// a user namespace in which the user keeps their ids.
class MountNamespace {
public:
    static bool is_available();

    /// Throws std::system_error.
    explicit MountNamespace(Confinement confinement);
    MountNamespace(const MountNamespace&) = delete;
    MountNamespace& operator=(const MountNamespace&) = delete;
    ~MountNamespace();

    /// As Sandbox::enter().
    bool enter() const noexcept;

private:
    /// Empty folders in the copy. They are removed again unless something was put into them.
    class MountPoints {
    public:
        MountPoints() = default;
        MountPoints(const MountPoints&) = delete;
        MountPoints& operator=(const MountPoints&) = delete;
        ~MountPoints();

        void add(const std::string& folder);

    private:
        std::vector<std::string> m_made;
    };

    MountNamespace() = default;
    void create(const std::function<void()>& arrange);

    Confinement m_confinement;
    MergedTree m_merged;
    MountPoints m_mount_points;
    support::Descriptor m_users; ///< None if it is the one that we are in.
    support::Descriptor m_mounts;
    support::Descriptor m_root;
};

} // namespace lamarck::evaluator
