#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include <sys/types.h>

namespace lamarck::evaluator {

struct LaunchRequest {
    std::string program; ///< A path; the PATH is not searched.
    std::vector<std::string> arguments;
    std::vector<std::string> environment;
    std::string folder;
    std::array<int, 3> streams{0, 1, 2}; ///< What becomes its input, output and error stream.
    bool dies_with_parent = false;

    /// A child's ru_maxrss starts from the memory that it had before it executed: all that we ever held if it shared
    /// ours, but only our heap and stack if it had a copy. Copying is slower, and needs a process with one thread.
    bool copies_memory = false;

    /// Called in the child before it enters its folder. It must not allocate. False, with errno set, ends the launch.
    std::function<bool()> prepare;

    /// Likewise, as the last thing before it executes.
    std::function<void()> finish;
};

struct Launched {
    pid_t pid = -1;
    int error = 0; ///< The errno if it could not start.
};

/// Starts a process in a session of its own, with no signal blocked or ignored. The caller reaps it.
Launched launch(const LaunchRequest& request);

} // namespace lamarck::evaluator
