#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace lamarck::evaluator {

class Site;

/// Lets builds run side by side, and a timed stage only alone.
/// Unlike std::shared_mutex it promises that a waiting timed stage goes before builds that arrive later.
class Gate {
public:
    /// Waits for its turn, and holds it while it lives.
    class Pass {
    public:
        Pass(Gate& gate, bool is_exclusive);
        Pass(const Pass&) = delete;
        Pass& operator=(const Pass&) = delete;
        ~Pass();

    private:
        Gate& m_gate;
        bool m_is_exclusive;
    };

    /// On a node of a cluster the turns are the site's to give. It must outlive the gate.
    explicit Gate(Site* site) : m_site(site) {}
    Gate() = default;

    Site* site() const { return m_site; }

private:
    Site* m_site = nullptr;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::size_t m_inside = 0;
    std::size_t m_exclusive = 0; ///< Waiting or inside.
};

} // namespace lamarck::evaluator
