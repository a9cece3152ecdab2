#include "tests/cli/program.hpp"

#include "evaluator/process/environment.hpp"
#include "evaluator/process/launch.hpp"
#include "support/files.hpp"
#include "support/formats/csv.hpp"
#include "support/text.hpp"

#include <array>
#include <csignal>

#include <fcntl.h>
#include <sys/wait.h>

namespace lamarck::testing {

Program::Program(const Scratch& scratch, Words arguments)
{
    static int count = 0;
    std::signal(SIGPIPE, SIG_IGN);
    m_errors = scratch / ("errors-" + std::to_string(++count));
    const support::Descriptor errors(::open(m_errors.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    support::Pipe input = support::make_pipe();
    support::Pipe output = support::make_pipe();
    arguments.insert(arguments.begin(), "lamarck");
    m_pid = evaluator::launch({LAMARCK_PROGRAM,
                               std::move(arguments),
                               evaluator::current_environment(),
                               scratch.path(),
                               {input.reader.get(), output.writer.get(), errors.get()}})
                .pid;
    if (m_pid < 0) {
        throw std::runtime_error("cannot start " LAMARCK_PROGRAM);
    }
    m_input = std::move(input.writer);
    m_output = std::move(output.reader);
}

Program::~Program()
{
    if (m_pid > 0) {
        signal(SIGKILL);
        ::waitpid(m_pid, nullptr, 0);
    }
}

void Program::send(std::string_view text) const
{
    support::write_all(m_input.get(), text);
}

std::string Program::read_line()
{
    std::string line;
    for (std::array<char, 1> byte{}; support::read_some(m_output.get(), byte) == 1 && byte[0] != '\n';) {
        line += byte[0];
    }
    return line;
}

void Program::signal(int number) const
{
    ::kill(m_pid, number);
}

ProgramResult Program::wait()
{
    m_input.close();
    ProgramResult ended;
    std::array<char, 4096> block{};
    while (const std::size_t size = support::read_some(m_output.get(), block).value_or(0)) {
        ended.out.append(block.data(), size);
    }
    int status = 0;
    ::waitpid(std::exchange(m_pid, -1), &status, 0);
    ended.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    ended.err = support::read_file(m_errors, 1U << 30U);
    return ended;
}

ProgramResult run(const Scratch& scratch, std::string_view arguments)
{
    return Program(scratch, support::split_words(arguments)).wait();
}

ProgramResult succeed(const Scratch& scratch, std::string_view arguments)
{
    ProgramResult ended = run(scratch, arguments);
    if (ended.status != 0) {
        throw std::runtime_error(std::string(arguments) + " ended with " + std::to_string(ended.status) + ":\n" +
                                 ended.out + ended.err);
    }
    return ended;
}

std::vector<std::map<std::string, std::string>> exported(const Scratch& scratch, std::string_view options)
{
    const std::string text = succeed(scratch, "export --format csv " + std::string(options)).out;
    support::CsvReader reader(text, ',', "the export");
    support::CsvRow header;
    reader.next(header);
    std::vector<std::map<std::string, std::string>> rows;
    for (support::CsvRow row; reader.next(row);) {
        rows.emplace_back();
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            rows.back()[header.cells.at(column)] = row.cells[column];
        }
    }
    return rows;
}

std::string at(const support::Json& json, std::string_view path)
{
    const support::Json* place = &json;
    for (const std::string& step : support::split_words(support::replace_all(path, ".", " "))) {
        const auto* items = place->as<support::Json::Array>();
        place = items != nullptr ? &items->at(std::stoul(step)) : place->find(step);
        if (place == nullptr) {
            return "missing";
        }
    }
    const auto* text = place->as<std::string>();
    return text != nullptr ? *text : place->dump();
}

Words lines_of(const Scratch& scratch, const std::string& name)
{
    const std::string text = std::filesystem::exists(scratch / name) ? scratch.read(name) : "";
    const auto lines = support::split_lines(text);
    return {lines.begin(), lines.end()};
}

} // namespace lamarck::testing
