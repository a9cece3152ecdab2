#include "search/campaign/stop.hpp"

#include "results/reader.hpp"
#include "results/storage/lock.hpp"
#include "results/storage/writer_mark.hpp"
#include "support/clock.hpp"

#include <thread>

namespace lamarck::search {
using results::WriteLock;

StopReport stop_writer(const std::filesystem::path& database, double seconds)
{
    constexpr std::chrono::milliseconds k_pause{20};
    // A process that has only just taken the lock has not written its name yet.
    results::settle_rename(database);
    StopReport report{WriteLock::holder(database)};
    if (report.writer) {
        std::this_thread::sleep_for(k_pause);
        report.writer = WriteLock::holder(database).value_or(*report.writer);
    } else {
        const results::Snapshot must_be_a_database(database);
    }
    for (const support::Stopwatch waited; report.writer && WriteLock::holder(database) == report.writer;) {
        WriteLock::ask_to_stop(database);
        if (waited.seconds() >= seconds) {
            report.has_ended = false;
            break;
        }
        std::this_thread::sleep_for(k_pause);
    }
    return report;
}

} // namespace lamarck::search
