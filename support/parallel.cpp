#include "support/parallel.hpp"

#include <atomic>

#include <oneapi/tbb/parallel_for.h>

namespace lamarck::support {
namespace {

/// Not a tbb::global_control, which would also limit the threads of a program that uses our library.
std::atomic<int> g_single_threaded = 0;

} // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work)
{
    if (g_single_threaded == 0) {
        tbb::parallel_for(std::size_t{0}, count, work);
        return;
    }
    for (std::size_t index = 0; index < count; ++index) {
        work(index);
    }
}

SingleThreaded::SingleThreaded()
{
    ++g_single_threaded;
}

SingleThreaded::~SingleThreaded()
{
    --g_single_threaded;
}

} // namespace lamarck::support
