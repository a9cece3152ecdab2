#include "support/error.hpp"
#include "support/files.hpp"
#include "support/formats/csv.hpp"
#include "support/input/line_stream.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"
#include "tools/anomalies/detection/anomaly_report.hpp"
#include "tools/anomalies/traces/read.hpp"

#include <algorithm>

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::tools;
namespace traces = anomalies::traces;
using support::replace_all;
using testing::has;
using traces::Trace;

namespace {

const std::string k_three_tasks = "scale CPU0 1-3|add up CPU0 4-7|scale CUDA0_0 0.5-0.75";

std::string sample_trace(const std::string& name)
{
    return support::read_text(testing::source_folder() / "tests/fuzz/seeds/trace" / name, 1U << 20U);
}

Trace trace_from(const std::string& text, const traces::ReadOptions& options = {})
{
    auto lines = support::LineStream::of_text(text, "t");
    return traces::read_trace(lines, options);
}

std::string tasks_of(const Trace& trace)
{
    std::vector<std::string> parts;
    parts.reserve(trace.tasks.size());
    for (const traces::Task& task : trace.tasks) {
        parts.push_back(fmt::format("{} {} {:g}-{:g}", trace.types[task.type], trace.resources[task.resource].name,
                                    task.start, task.end));
    }
    return support::join(parts, "|");
}

std::vector<std::vector<std::string>> reference_rows(const std::filesystem::path& file, const std::string& trace)
{
    const std::string text = support::read_text(file, 1U << 20U);
    std::vector<std::vector<std::string>> rows;
    support::CsvReader reader(text, ',', file);
    for (support::CsvRow row; reader.next(row);) {
        if (row.cells[0] == trace) {
            rows.push_back(row.cells);
        }
    }
    return rows;
}

} // namespace

TEST_CASE("every format is told from its content and gives the same tasks", "[traces]")
{
    const std::string name = GENERATE("starpu.paje", "states.csv", "chrome.json", "tasks.csv");
    INFO(name);
    const std::string text = sample_trace(name);
    for (const std::string& saved : {text, "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n"), "\n\n" + text + "\n"}) {
        const Trace trace = trace_from(saved, {"gflop"});
        CHECK(tasks_of(trace) == k_three_tasks);
        CHECK(trace.warnings.empty());
        CHECK(trace.tasks.at(1).work[0] == 0.25);
        CHECK(trace.resources.at(0).kind + trace.resources.at(1).kind == "CPUCUDA");
    }
    CHECK_THROWS_WITH(trace_from(text, {"GFlob"}), has("did you mean 'GFlop'"));
}

TEST_CASE("a trace cut at any byte gives only tasks that it has, or says that it has none", "[traces]")
{
    const std::string name = GENERATE("starpu.paje", "states.csv", "chrome.json");
    const std::string text = sample_trace(name);
    std::size_t read = 0;
    for (std::size_t length = text.find("scale"); length < text.size() - 1; ++length) {
        INFO(name << " cut at " << length);
        try {
            const Trace trace = trace_from(text.substr(0, length));
            for (const traces::Task& task : trace.tasks) {
                CHECK_THAT(k_three_tasks, has(fmt::format(" {:g}-{:g}", task.start, task.end)));
                CHECK_THAT(k_three_tasks, has(trace.types[task.type] + " "));
            }
            CHECK((text[length - 1] == '\n' || !trace.warnings.empty()));
            ++read;
        } catch (const support::InputError& error) {
            CHECK_THAT(error.what(), has("no finished task"));
            CHECK(read < 20);
        }
    }
    CHECK(read > 80);
}

TEST_CASE("a malformed line is named by its number", "[traces]")
{
    const auto broken = [](const std::string& name, std::string_view from, std::string_view to) {
        return trace_from(replace_all(sample_trace(name), from, to));
    };
    CHECK_THROWS_WITH(broken("starpu.paje", "10 3 w0", "10 3,5 w0"), has("t:59: the time '3,5'"));
    CHECK_THROWS_WITH(broken("starpu.paje", "10 3 w0 WS I", "10 3 w0"), has("t:59: PajeSetState with the id 10 has 4"));
    CHECK_THROWS_WITH(broken("starpu.paje", "10 3 w0", "99 3 w0"), has("t:59: no finished %EventDef has the id '99'"));
    CHECK_THROWS_WITH(broken("starpu.paje", "10 3 w0", "10 3 w9"), has("t:59: the container 'w9'"));
    CHECK_THROWS_WITH(broken("starpu.paje", "10 3 w0 WS", "10 3 w0 XS"), has("t:59: the type of state 'XS'"));
    CHECK_THROWS_WITH(broken("starpu.paje", "\"add up\"", "\"add up"), has("t:60: the quote"));
    CHECK_THROWS_WITH(broken("starpu.paje", "% Name string\n", ""),
                      has("t:4: PajeDefineStateType lacks the field Name"));
    CHECK_THROWS_WITH(broken("states.csv", "3, 4, 1, 0, Idle", "3, 4"), has("t:5: a state has at least 8"));
    CHECK_THROWS_WITH(broken("states.csv", "3, 4, 1, 0", "3, nan, 1, 0"), has("t:5: the end 'nan'"));
    CHECK_THROWS_WITH(broken("states.csv", ", a1, 0, 2, 0.25", ""), has("t:6: a task has at least 13"));
    CHECK_THROWS_WITH(broken("states.csv", "State, CUDA", "Stat, CUDA"), has("t:7: a row starts with"));
    CHECK_THROWS_WITH(broken("chrome.json", "\"ts\": 5,", "\"ts\": 5"), has("t:4: event 3: not valid JSON"));
    CHECK_THROWS_WITH(broken("chrome.json", ", \"ts\": 7", ""), has("t:5: event 4: it lacks its time"));
    CHECK_THROWS_WITH(broken("chrome.json", "\"dur\": 2", "\"dur\": -2"), has("t:2: event 1: this task starts at 1"));
    CHECK_THROWS_WITH(broken("tasks.csv", ";4;7", ";4;soon"), has("t:4: End (ms): 'soon' is not a number"));
    CHECK_THROWS_WITH(broken("tasks.csv", ";4;7", ";4;3"), has("t:4: this task starts at 4"));
    CHECK_THROWS_WITH(broken("tasks.csv", ";4;7;0,25", ""), has("t:4: 2 cells under a header of 5"));
    CHECK_THROWS_WITH(trace_from("hello\n"), has("this is no Paje"));
    CHECK_THROWS_WITH(trace_from(R"({"parameters": {}})"), has("no list \"traceEvents\""));
    CHECK_THROWS_WITH(trace_from("[{\"args\":" + std::string(100'000, '[')), has("no finished task"));
}

TEST_CASE("Paje events may come in any order of time", "[traces]")
{
    const std::string text = sample_trace("starpu.paje");
    const std::size_t body = text.find("7 0 t1");
    std::vector<std::string> moments{"7 0 t1 T 0 T1\n7 0 w0 W t1 CPU0",
                                     "7 0 w1 W 0 CUDA0_0",
                                     "10 1 w0 WS scale\n20 1 w0 WS scale 1 0.5",
                                     "11 1.5 w0 WS Su",
                                     "12 1.75 w0 WS",
                                     "10 3 w0 WS I",
                                     "20 4 w0 WS \"add up\" 2 0.25",
                                     "8 7 t1 T",
                                     "20 0.5 w1 WS scale 3 0.5",
                                     "10 0.75 w1 WS I"};
    support::Random random(1);
    for (int round = 0; round < 40; ++round) {
        random.shuffle(moments);
        CHECK(tasks_of(trace_from(text.substr(0, body) + support::join(moments, "\n") + "\n")) == k_three_tasks);
    }
}

TEST_CASE("without a job's details, tasks are the states that are neither the runtime's nor announcements", "[traces]")
{
    const std::string paje = replace_all(sample_trace("starpu.paje"), "JobId", "Other");
    CHECK(tasks_of(trace_from(paje)) == k_three_tasks);
    CHECK(tasks_of(trace_from(replace_all(paje, "Worker State", "Activity"))) == k_three_tasks);
    CHECK(tasks_of(trace_from("State, T1, Thread State, 0, 9, 9, 0, Working\n"
                              "State, CPU0, Worker State, 1, 1, 0, 0, scale\n"
                              "State, CPU0, Worker State, 1, 3, 2, 0, scale\n"
                              "State, CPU0, Worker State, 3, 4, 1, 0, Overhead\n"
                              "Variable, scheduler, Ready, 1, 2, 1, 3\n")) == "scale CPU0 1-3");
    const Trace open = trace_from(replace_all(sample_trace("starpu.paje"), "8 7 t1 T\n", ""));
    CHECK(open.tasks.size() == 2);
    CHECK_THAT(open.warnings.at(0), has("left out 1 task without an end"));
}

TEST_CASE("GFlop is found among the details of every version of StarPU", "[traces]")
{
    const std::string rest = GENERATE("0.250000, 4, 2, 0, 3, -1",          // 1.2.1
                                      "0.250000, 4, 2, 3, -1",             // 1.2.10
                                      "27, 0.250000, 4, 2, 3, -1",         // 1.3
                                      "27, 0.250000, 4, 2, 3, -1, 0_1",    // 1.4.0
                                      "27, 9, 0.250000, 4, 2, 3, -1, 0_1", // 1.4.8
                                      "27, 9, 0.250000, 4, 2, 3, -1, ");   // The same, for a task without data.
    const std::string row = "State, CPU0, Worker State, 1, 3, 2, 0, scale, 64, M8x8, a1, 0, 28, " + rest + "\n";
    std::vector<std::string> headers{"", "Container, Parent, Type, Start, End, Duration, Name\n"
                                         "State, Container, Type, Start, End, Duration, Imbrication, Value\n"};
    if (rest.starts_with("27")) {
        headers.emplace_back("Nature, ResourceId, Type, Start, End, Duration, Depth, Value, Size, Params, Footprint, "
                             "Tag, JobId, SubmitOrder, GFlop, X, Y, Iteration, Subiteration, NumaNodes\n");
        CHECK(trace_from(headers.back() + row, {"Iteration"}).tasks.at(0).work[0] == 3);
    }
    for (const std::string& header : headers) {
        INFO(header << row);
        CHECK(trace_from(header + row).tasks.at(0).work == traces::Work{0.25, 64});
    }
}

TEST_CASE("a Chrome event has the arguments of both its ends, and a process its labels", "[traces]")
{
    const Trace trace = trace_from(R"([
        {"ph": "M", "name": "process_labels", "pid": 0, "args": {"labels": "GPU 0"}},
        {"ph": "M", "name": "process_name", "pid": 0, "args": {"name": "python"}},
        {"ph": "B", "name": "a", "pid": 0, "tid": 7, "ts": 0, "args": {"flops": 5, "bytes": 1}},
        {"ph": "E", "pid": 0, "tid": 7, "ts": 2, "args": {"bytes": 8}},
        {"ph": "X", "name": "b", "pid": 1, "tid": 1, "ts": 0, "dur": 1}])");
    CHECK(tasks_of(trace) == "b process 1/thread 1 0-1|a python GPU 0/thread 7 0-2");
    CHECK(trace.tasks.at(1).work == traces::Work{5, 8});
    CHECK(trace.resources.at(1).kind == "GPU");
}

TEST_CASE("Chrome events nest, and their list needs no closing bracket", "[traces]")
{
    const std::string events = R"([{"ph": "B", "name": "main", "pid": 1, "tid": 1, "ts": 0},
        {"ph": "B", "name": "a", "pid": 1, "tid": 1, "ts": 2}, {"ph": "E", "pid": 1, "tid": 1, "ts": 10},
        {"args": {"ts": "x", "deep": {"name": 1}}, "ph": "X", "name": "b", "pid": 2, "tid": 1, "ts": 0, "dur": 10},
        {"ph": "E", "pid": 1, "tid": 1, "ts": 5}, {"ph": "M", "name": "process_name", "pid": 2, "args": {"name": "GPU 0"}})";
    for (const char* ending : {"]", "", ",\n", ",]", ",{}]"}) {
        const anomalies::AnomalyReport report(trace_from(events + ending), {});
        CHECK(tasks_of(report.trace) == "b GPU 0/thread 1 0-10|main process 1/thread 1 0-10|a process 1/thread 1 2-5");
        CHECK(report.trace.resources.at(0).kind == "GPU");
        CHECK(report.trace.warnings.empty());
        CHECK(report.occupancy.idle.at(1) == Approx(0.7));
    }
}

TEST_CASE("a trace may be longer than a piece of the stream, also on one line", "[traces]")
{
    const std::string separator = GENERATE(",\n", ",");
    std::string text = "[";
    for (int event = 0; event < 6000; ++event) {
        text +=
            fmt::format(R"({{"ph": "X", "name": "a", "pid": 1, "tid": 1, "ts": {}, "dur": 1}}{})", event, separator);
    }
    const testing::Scratch scratch;
    const Trace trace = traces::read_trace(scratch.write("trace", text));
    CHECK(trace.tasks.size() == 6000);
    CHECK(trace.tasks.back().origin == (separator == "," ? 1 : 6000));
}

TEST_CASE("a CSV may have any two of start, end and duration, in any units, under any headings", "[traces]")
{
    CHECK(tasks_of(trace_from("name,host,core_id,start_s,duration_ms\na,n1,3,2,5\n")) == "a n1_core 3 2000-2005");
    CHECK(tasks_of(trace_from("Task\tEndTime\tElapsed\na\t9\t5\n")) == "a all 4-9");
    CHECK_FALSE(trace_from("type,duration\na,5\n").has_times);
    const traces::ReadOptions named{"", {{traces::Role::type, "Was"}, {traces::Role::duration, "Dauer"}}};
    CHECK(tasks_of(trace_from("was;dauer\na;2,5\n", named)) == "a all 0-2.5");
    CHECK_THROWS_WITH(trace_from("type,start\na,5\n"), has("t:1: this header has neither a duration"));
    CHECK_THROWS_WITH(trace_from("type;duration\na;1,500\n"), has("t:2: duration: '1,500' could be"));
    const Trace typed = trace_from("type,core,duration\ncaf\u00E9,1,5\ncafe\u0301,1,6\nCaf\u00E9,1,7\nTotal,,18\n");
    CHECK(typed.tasks.size() == 3);
    CHECK(typed.types.size() == 2);
    CHECK_THAT(typed.warnings.at(0), has("count as different types"));
    const Trace cut = trace_from("type,start,end\na,10,20\na,20,3");
    CHECK(cut.tasks.size() == 1);
    CHECK(cut.is_cut);
}

TEST_CASE("StarPU's traces give the reference answers", "[traces]")
{
    const std::string file =
        GENERATE("cholesky_cpu.paje", "cholesky_cpu.pjdump.csv", "cholesky_cpu.pjdump-u.csv", "lu_gpu.worker_state.csv",
                 "lu_ties.worker_state.csv", "qr_cpu.worker_state.csv", "qr_cpu.tasks.csv");
    const auto folder = testing::reference_data("samples/traces");
    if (!folder) {
        return;
    }
    const Trace trace = traces::read_trace(*folder / (file + ".gz"));
    CHECK(trace.unit == "ms");
    const auto groups = reference_rows(*folder / "reference_groups.csv", file.substr(0, file.find('.')));
    const auto resources = reference_rows(*folder / "reference_resources.csv", file.substr(0, file.find('.')));
    for (const bool is_inclusive : {false, true}) {
        INFO(file << (is_inclusive ? ", >=" : ", >"));
        const anomalies::Flags flags = anomalies::flag_tasks(trace, {{is_inclusive ? "published" : "tukey", ""}});
        REQUIRE(flags.groups.size() == groups.size());
        for (const anomalies::Group& group : flags.groups) {
            const std::vector<std::string>& row = groups[&group - flags.groups.data()];
            CHECK(
                fmt::format("{} {} {} {}", trace.types[group.type], group.kind, group.tasks.size(), group.anomalies) ==
                support::join({row[1], row[2], row[3], row[is_inclusive ? 7 : 8]}, " "));
            CHECK(std::abs(group.summary.q1 - std::stod(row[4])) < 2e-6);
            CHECK(std::abs(group.summary.q3 - std::stod(row[5])) < 2e-6);
            CHECK(std::abs(group.threshold - std::stod(row[6])) < 4e-6);
        }
        std::map<std::string, models::Marks> found;
        for (std::size_t task = 0; task < trace.tasks.size(); ++task) {
            found[trace.resources[trace.tasks[task].resource].name].add(flags.tasks[task].is_anomalous);
        }
        CHECK(found.size() == resources.size());
        for (const std::vector<std::string>& row : resources) {
            CHECK(found[row[1]].count == std::stod(row[2]));
            CHECK(found[row[1]].marked == std::stod(row[is_inclusive ? 3 : 4]));
        }
    }
}

TEST_CASE("a comma in a task's name shifts no field", "[anomalies]")
{
    const std::string name = GENERATE("gemm<1,2,3>", "scale, then add", "copy(a, b)");
    const std::string written = GENERATE("{}", "\"{}\"");
    const std::string start = "State, CPU0, Worker State, 1, 3, 2, 0, " + support::replace_all(written, "{}", name);
    CHECK(tasks_of(trace_from(start + "\n")) == name + " CPU0 1-3");
    const Trace job = trace_from(start + ", 4096, p, f, 0, 7, 2.5\n", {.work = "Size"});
    CHECK(tasks_of(job) == name + " CPU0 1-3");
    CHECK(job.tasks.at(0).work[0] == 4096);
}
