#include "search/executors/executor.hpp"

namespace lamarck::search {

std::optional<JobResult> Executor::await(const support::Flag& interrupt)
{
    constexpr double k_patience_seconds = 60;
    while (!interrupt.is_raised() && !is_closed()) {
        if (auto answer = wait(k_patience_seconds)) {
            return answer;
        }
    }
    return std::nullopt;
}

} // namespace lamarck::search
