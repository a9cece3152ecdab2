#pragma once

#include <cstddef>
#include <functional>

/// Computing on all cores, with oneTBB. Not for work that waits.
namespace lamarck::support {

/// Calls `work` once for each index below `count`, in any order and on any thread, and rethrows an exception of it.
/// If each call writes only results of its own, they do not depend on the number of threads.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// While one exists, parallel_for uses only the calling thread, so that it disturbs no timed run.
class SingleThreaded {
public:
    SingleThreaded();
    SingleThreaded(const SingleThreaded&) = delete;
    SingleThreaded& operator=(const SingleThreaded&) = delete;
    ~SingleThreaded();
};

} // namespace lamarck::support
