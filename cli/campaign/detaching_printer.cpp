#include "cli/campaign/detaching_printer.hpp"

#include "cli/printing/output.hpp"
#include "support/files.hpp"
#include "support/local_time.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <array>
#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lamarck::cli {
namespace fs = std::filesystem;
namespace {

/// Otherwise the reader of an inherited pipe, such as sshd, would wait for the search to end.
void close_inherited_descriptors()
{
    for (const fs::path& entry : support::glob("/proc/self/fd/*")) {
        const auto number = static_cast<int>(support::parse_integer(entry.filename().native()).value_or(0));
        if (number > STDERR_FILENO && ::fcntl(number, F_GETFD) == 0) {
            ::close(number);
        }
    }
}

} // namespace

DetachingPrinter::DetachingPrinter(fs::path log)
    : ProgressPrinter(Detail::all), m_log_file(std::move(log)), m_has_made_log(support::stamp_of(m_log_file).size < 0),
      m_log(::open(m_log_file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666))
{
    if (!m_log) {
        throw support::InputError(fmt::format("{}: the log cannot be written: {}; choose another place with --log",
                                              m_log_file.string(), support::error_text(errno)));
    }
    m_detached_pipe = support::make_pipe();
    flush_output();
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    m_child = ::fork();
    if (m_child < 0) {
        support::throw_system_failure("cannot detach");
    }
    (is_parent() ? m_detached_pipe.writer : m_detached_pipe.reader).close();
}

DetachingPrinter::~DetachingPrinter()
{
    if (m_detached_pipe.writer && m_has_made_log && support::stamp_of(m_log_file).size == 0) {
        ::unlink(m_log_file.c_str());
    }
}

int DetachingPrinter::await_start(const fs::path& database, bool as_json)
{
    if (std::array<char, 1> byte{}; support::read_some(m_detached_pipe.reader.get(), byte) != 1) {
        constexpr int k_shell_signal_offset = 128;
        int status = 0;
        ::waitpid(m_child, &status, 0);
        return WIFEXITED(status) ? WEXITSTATUS(status) : k_shell_signal_offset + WTERMSIG(status);
    }
    if (as_json) {
        print_json(support::Json::object({{"detached", true},
                                          {"process", m_child},
                                          {"database", fs::absolute(database).native()},
                                          {"log", fs::absolute(m_log_file).native()}}));
    } else {
        print(fmt::format("Running as process {0}; you can log out. Its log is {1}\n"
                          "  lamarck status --db {2}\n  lamarck stop --db {2}",
                          m_child, fs::absolute(m_log_file).string(), support::shell_quote(database.native())));
    }
    return 0;
}

void DetachingPrinter::on_start(const problems::Problem& problem, const results::Search& search)
{
    if (m_detached_pipe.writer) {
        detach();
    }
    ProgressPrinter::on_start(problem, search);
}

void DetachingPrinter::on_note(const std::string& text)
{
    m_early_notes += m_detached_pipe.writer ? "\n" + text : "";
    ProgressPrinter::on_note(text);
}

void DetachingPrinter::detach()
{
    // Until now it was in the terminal's foreground, so that Ctrl-C could reach it.
    static_cast<void>(std::signal(SIGHUP, SIG_IGN));
    ::setsid();
    const support::Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
    ::dup2(nothing.get(), STDIN_FILENO);
    ::dup2(m_log.get(), STDOUT_FILENO);
    ::dup2(m_log.get(), STDERR_FILENO);
    close_inherited_descriptors();
    leave_terminal();
    remark(fmt::format("Process {} started on {}.{}", ::getpid(), support::format_local_time(std::time(nullptr)),
                       m_early_notes));
    support::write_all(m_detached_pipe.writer.get(), "!");
    m_detached_pipe.writer.close();
}

} // namespace lamarck::cli
