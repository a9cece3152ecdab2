#include "cli/commands/commands.hpp"
#include "cli/printing/output.hpp"
#include "cli/process/signals.hpp"
#include "evaluator/cluster/node/agent.hpp"
#include "evaluator/process/supervisor.hpp"
#include "support/error.hpp"
#include "tools/anomalies/detection/count.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace lamarck::cli {
namespace {

constexpr int k_failed = 1;
constexpr int k_bad_input = 2;

/// If a standard stream is closed, the next file to be opened would get its number, and our output.
void occupy_standard_streams()
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
        if (::fcntl(stream, F_GETFD) < 0) {
            ::open("/dev/null", O_RDWR);
        }
    }
}

void add_commands(const Command& root)
{
    add_demo(root);
    for (const auto add :
         {add_init,      add_check,   add_tune,      add_flags,    add_diagnose, add_rewrite, add_sweep,
          add_recommend, add_resume,  add_submit,    add_batch,    add_status,   add_stop,    add_best,
          add_compare,   add_analyze, add_anomalies, add_predict,  add_roofline, add_report,  add_serve,
          add_export,    add_import,  add_merge,     add_ask_tell, add_knowledge}) {
        add(root);
    }
    add_reference(root);
}

int report_error(const std::exception& error, int status)
{
    remark(std::string("lamarck: ") + error.what());
    return signal_status() != 0 ? signal_status() : status;
}

} // namespace
} // namespace lamarck::cli

int main(int argc, char** argv)
{
    using namespace lamarck;
    evaluator::serve_if_supervisor(argv[0]);
    evaluator::serve_if_agent(argc, argv, tools::anomalies::count_anomalies);
    cli::occupy_standard_streams();
    try {
        const int status = cli::parse_and_run(argc, argv, cli::add_commands);
        cli::flush_output();
        return status;
    } catch (const support::InputError& error) {
        return cli::report_error(error, cli::k_bad_input);
    } catch (const std::exception& error) {
        return cli::report_error(error, cli::k_failed);
    }
}
