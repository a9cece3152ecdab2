#include "cli/process/signals.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>

#include <unistd.h>

namespace lamarck::cli {
namespace {

constexpr int k_signal_base = 128;

std::atomic<int> g_signal = 0;

const support::Flag& interrupt_flag()
{
    static const support::Flag flag;
    return flag;
}

extern "C" void on_signal(int number)
{
    const int saved = errno;
    if (g_signal.exchange(number) == SIGINT && number == SIGINT) {
        ::_exit(k_signal_base + number);
    }
    interrupt_flag().raise();
    errno = saved;
}

void handle(int number, void (*handler)(int))
{
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    ::sigaction(number, &action, nullptr);
}

} // namespace

const support::Flag& watch_signals()
{
    const support::Flag& flag = interrupt_flag();
    handle(SIGINT, on_signal);
    handle(SIGTERM, on_signal);
    if (struct sigaction before{}; ::sigaction(SIGHUP, nullptr, &before) == 0 && before.sa_handler != SIG_IGN) {
        handle(SIGHUP, on_signal);
    }
    handle(SIGPIPE, SIG_IGN);
    // A file size limit then shows as a failed write, which is reported.
    handle(SIGXFSZ, SIG_IGN);
    return flag;
}

int signal_status()
{
    return g_signal == 0 ? 0 : k_signal_base + g_signal;
}

int interruption_status()
{
    return g_signal == 0 ? k_signal_base + SIGTERM : signal_status();
}

} // namespace lamarck::cli
