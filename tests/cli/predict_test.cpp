#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <cmath>

#include <fmt/core.h>

namespace lamarck::testing {
namespace {

constexpr int k_known_kernels = 8;

/// A kernel takes `n` ms on the cpu and 4n / threads on the gpu, where it draws three times the power.
struct Kernel {
    std::string name;
    double threads = 1;
    bool is_on_gpu = true;

    double gpu_time(int n) const { return 4 * n / threads; }
};

std::vector<Kernel> some_kernels()
{
    std::vector<Kernel> kernels{{"wide", 48, false}, {"narrow", 1.2, false}, {"vast", 1e6, false}};
    for (int i = 0; i < k_known_kernels; ++i) {
        kernels.push_back({fmt::format("k{}", i), std::pow(2.0, i)});
    }
    return kernels;
}

/// Writes a table with the rows that `row` makes of each kernel in two sizes.
void write_rows(const Scratch& scratch, const std::string& name, std::string text,
                const std::function<std::string(const Kernel&, int)>& row)
{
    for (const Kernel& kernel : some_kernels()) {
        text += row(kernel, 10) + row(kernel, 20);
    }
    scratch.write(name, text);
}

void write_long_table(const Scratch& scratch)
{
    write_rows(scratch, "all.csv", "kernel,n,device,threads,time_ms,watts\n", [](const Kernel& one, int n) {
        return fmt::format("{},{},cpu,{},{},50\n", one.name, n, one.threads, n) +
               (one.is_on_gpu ? fmt::format("{},{},gpu,,{},150\n", one.name, n, one.gpu_time(n)) : "");
    });
}

double predicted_at(const support::Json& json, const std::string& path)
{
    return std::stod(at(json, path));
}

/// The predictions are sorted: narrow, vast and wide, each in two sizes.
void check_wide_kernel(const support::Json& json)
{
    CHECK(at(json, "models.0.cases") == "16");
    CHECK(at(json, "predictions.0.run_on") == "cpu");
    CHECK(at(json, "predictions.4.run_on") == "gpu");
    CHECK(predicted_at(json, "predictions.4.platforms.gpu.time.value") == Approx(0.04 / 48).epsilon(0.3));
}

TEST_CASE("predict learns time and power, names the platform, and warns where it extrapolates", "[predict]")
{
    const Scratch scratch;
    write_long_table(scratch);
    const ProgramResult ended = succeed(scratch, "predict all.csv --from cpu");
    CHECK_THAT(ended.err, has("kernel: kernel; keys: n; platform: device; time: time_ms; power: watts; 1 counter"));
    CHECK_THAT(ended.out, has("wide n=10: run it on gpu; least energy on gpu") && has("extrapolates: threads"));
    const support::Json json = succeed(scratch, "predict all.csv --from CPU --to gpu --evaluate --json").json();
    check_wide_kernel(json);
    CHECK(at(json, "predictions.4.platforms.gpu.time.warnings") == "[]");
    CHECK(predicted_at(json, "predictions.4.platforms.gpu.power.value") == Approx(150));
    CHECK(at(json, "models.1.model") == "ratio");
    CHECK(predicted_at(json, "models.0.evaluation.error") <
          predicted_at(json, "models.0.evaluation.baselines.ratio") / 2);
}

TEST_CASE("predict reads tables in every arrangement", "[predict]")
{
    const Scratch scratch;
    const auto gpu = [](const Kernel& one, int n) { return one.is_on_gpu ? fmt::format("{}", one.gpu_time(n)) : "NA"; };
    write_rows(scratch, "wide.csv", "My runs\n\nName;n;threads;CPU (ms);GPU (ms)\n", [&](const Kernel& one, int n) {
        return fmt::format("{};{};{};{};{}\n", one.name, n, one.threads, n, gpu(one, n));
    });
    write_rows(scratch, "features.csv", "kernel,threads\n",
               [](const Kernel& one, int) { return fmt::format("{},{}\n", one.name, one.threads); });
    write_rows(scratch, "cpu.csv", "kernel,n,run,time_s\n", [](const Kernel& one, int n) {
        return fmt::format("{0},{1},1,{2}\n{0},{1},2,{2}\n{0},{1},3,{3}\n", one.name, n, n / 1000.0, n / 900.0);
    });
    write_rows(scratch, "b.csv", "kernel,n,duration_ms\n",
               [&](const Kernel& one, int n) { return fmt::format("{},{}.0,{}\n", one.name, n, gpu(one, n)); });
    for (const std::string files : {"wide.csv", "features.csv cpu.csv gpu=b.csv"}) {
        INFO(files);
        check_wide_kernel(succeed(scratch, "predict --from cpu --to gpu --json " + files).json());
    }
}

TEST_CASE("predict learns from no column that gives the answer away", "[predict]")
{
    const Scratch scratch;
    const std::string column = GENERATE("speedup", "GPU speed-up", "ratio", "fpga_time", "FPGA (ms)");
    write_rows(scratch, "wide.csv", "kernel,n,GB/s,CPU (ms),GPU (ms),CPU (W),GPU (W)," + column + "\n",
               [](const Kernel& one, int n) {
                   return fmt::format("{},{},{},{},{},50,150,{}\n", one.name, n, one.threads, n,
                                      one.is_on_gpu ? fmt::format("{}", one.gpu_time(n)) : "", one.threads / 4);
               });
    const support::Json json = succeed(scratch, "predict wide.csv --from cpu --to gpu --json").json();
    CHECK(at(json, "files.0.counters") == "1");
    CHECK(at(json, "files.1.power") == "power_w");
    check_wide_kernel(json);
}

TEST_CASE("predict takes no counter for a platform, a time or a power", "[predict]")
{
    const Scratch scratch;
    const std::string counter = GENERATE("cpu_migrations", "cpu_time", "flops_per_watt", "GFlops/Watt");
    for (const std::string platform : {"CPU", "gpu"}) {
        write_rows(scratch, platform + ".csv", "kernel,n,threads,time / milliseconds," + counter + "\n",
                   [&](const Kernel& one, int n) {
                       const double time = platform == "CPU" ? n : one.gpu_time(n);
                       return one.is_on_gpu || platform == "CPU"
                                  ? fmt::format("{},{},{},{},1\n", one.name, n, one.threads, time)
                                  : "";
                   });
    }
    const support::Json json = succeed(scratch, "predict CPU.csv gpu.csv --from cpu --json").json();
    CHECK(at(json, "files.1.measured_on") == "gpu");
    CHECK(at(json, "files.1.counters") == "2");
    CHECK(predicted_at(json, "predictions.4.platforms.gpu.time.value") == Approx(0.04 / 48).epsilon(0.3));
}

TEST_CASE("predict passes over failed runs, and tells cases apart where runs are numbered through", "[predict]")
{
    const Scratch scratch;
    const std::string failure = GENERATE("FAILED", "error", "run_failed", "Timeout");
    int run = 0;
    write_rows(scratch, "all.csv", "run,kernel,n,device,status,threads,time_ms\n", [&](const Kernel& one, int n) {
        ++run;
        return fmt::format("{},{},{},cpu,Success,{},{}\n", run, one.name, n, one.threads, n) +
               fmt::format("{},{},{},gpu,{},,{}\n", run, one.name, n, one.is_on_gpu ? "ok" : failure, one.gpu_time(n));
    });
    check_wide_kernel(succeed(scratch, "predict all.csv --from cpu --json").json());
}

TEST_CASE("predict remarks on two runs that are hardly the same case, on either platform", "[predict]")
{
    const Scratch scratch;
    write_long_table(scratch);
    const std::string platform = GENERATE("cpu", "gpu");
    scratch.write("all.csv", scratch.read("all.csv") + "k2,10," + platform + ",4,30,50\n");
    CHECK_THAT(succeed(scratch, "predict all.csv --from cpu --model ratio").err,
               has("On " + platform + ", the repetitions of 1 case differ widely"));
}

TEST_CASE("predict pairs names in any letter case, and names a case that has no partner", "[predict]")
{
    const Scratch scratch;
    write_long_table(scratch);
    scratch.write("all.csv", scratch.read("all.csv") + "WIDE,10,GPU,,1,150\nnarow,10,gpu,,1,150\nTotal,,cpu,,99,\n");
    const ProgramResult ended = succeed(scratch, "predict all.csv --from cpu --model ratio");
    CHECK_THAT(ended.out, has("learnt from 17 cases of 9 kernels"));
    CHECK_THAT(ended.err, has("gpu has 1 case that cpu lacks, first 'narow n=10'"));
    CHECK_THAT(ended.err, has("'Total' is taken for a kernel"));
}

TEST_CASE("predict reads folders of perf stat and nvprof output", "[predict]")
{
    const Scratch scratch;
    for (const Kernel& kernel : some_kernels()) {
        for (const int n : {10, 20}) {
            const std::string name = kernel.name + "." + std::to_string(n);
            scratch.write("cpu/" + name + ".txt",
                          fmt::format("{},ns,duration_time,1,100.00,,\n{:.2f},,threads,1,100.00,,\n", n * 1'000'000,
                                      kernel.threads));
            if (kernel.is_on_gpu) {
                scratch.write("gpu/" + name + ".log", fmt::format("Time(%) Time Calls Avg Min Max Name\n"
                                                                  "100% {0}ms 1 {0}ms {0}ms {0}ms {1}(int)\n",
                                                                  kernel.gpu_time(n), kernel.name));
            }
        }
    }
    check_wide_kernel(succeed(scratch, "predict cpu gpu/ --from cpu --json").json());
    CHECK_THAT(succeed(scratch, "predict cpu gpu --from cpu --ignore-column Threads").out, has("It reads: time\n"));
    CHECK_THAT(run(scratch, "predict cpu gpu --from cpu --time-column threads").err, has("for tables and databases"));

    // Only the default format names its command, which must not make the others another case.
    scratch.write("cpu/k1.10.txt", scratch.read("cpu/k1.10.txt") + " Performance counter stats for './a':\n 7 cs\n");
    CHECK_THAT(succeed(scratch, "predict cpu gpu --from cpu").err, !has("needs the time"));
}

TEST_CASE("predict reads a problem that was measured on two platforms from the database", "[predict]")
{
    const Scratch scratch;
    for (const std::string platform : {"old-xeon", "new-epyc"}) {
        const bool is_old = platform.starts_with("old");
        std::string rows = "x,kind,time\n";
        for (int x = 1; x <= (is_old ? 9 : 8); ++x) {
            rows += fmt::format("{0},a,{1}\n{0},b,{2}\n", x, is_old ? x : x / 4.0, is_old ? x : x * 2.0);
        }
        scratch.write("rows.csv", rows);
        scratch.write("p.json",
                      R"({"parameters": {"x": {"range": [1, 9]}, "kind": ["a", "b"]}, "aspects": {"platform": ")" +
                          platform + "\"}}");
        succeed(scratch, "import rows.csv --problem p.json");
    }
    const support::Json json = succeed(scratch, "predict --from xeon --json").json();
    CHECK(at(json, "files.0.kernel") == "configuration");
    CHECK(at(json, "predictions.0.run_on") == "new-epyc");
    CHECK(at(json, "predictions.1.run_on") == "old-xeon");
    CHECK(predicted_at(json, "predictions.1.platforms.new-epyc.time.value") == Approx(18).epsilon(0.2));
    CHECK_THAT(run(scratch, "predict --from xeon --kernel-column problem").err, has("1 kernel"));
    CHECK_THAT(run(scratch, "predict --from xeon --ignore-column y").err, has("there is no counter 'y'"));
    CHECK_THAT(run(scratch, "predict --from xeon --key-column x").err, has("are for tables"));
    CHECK_THAT(succeed(scratch, "predict --from xeon --ignore-column KIND --save m").err,
               has("1 counter; ignored: kind"));
    CHECK_THAT(run(scratch, "predict --from epyc --load m").err, has("cannot start from it"));
}

TEST_CASE("a saved model of any kind predicts as it did", "[predict]")
{
    const Scratch scratch;
    write_long_table(scratch);
    const std::string kind = GENERATE("ratio", "linear", "quadratic", "network", "forest", "blend");
    const support::Json learnt = succeed(scratch, "predict all.csv --from cpu --save m --json --model " + kind).json();
    CHECK_THAT(at(learnt, "models.0.model"), has(kind));
    scratch.write("new.csv", "kernel,time_ms,threads,n,watts\nwide,10,48,10,50\nwide,20,48,20,50\n");
    const support::Json loaded = succeed(scratch, "predict new.csv --load m --json").json();
    CHECK(at(loaded, "predictions.0.platforms.gpu") == at(learnt, "predictions.4.platforms.gpu"));
    CHECK(at(loaded, "predictions.0.platforms.cpu") == at(learnt, "predictions.4.platforms.cpu"));
}

TEST_CASE("models of a released version give the answers that they gave then", "[predict]")
{
    // Neither these files nor these numbers may ever be made anew.
    const auto [kind, time, high, power, beyond] = GENERATE(table<std::string, double, double, double, double>(
        {{"v1_blend", 0.003081683338418, 0.01422436314541, 106.8323469269, 0.01307073005393},
         {"v1_quadratic", 0.003070282963468, 0.01309987397746, 102.6901024849, 0.0075},
         {"v1_network", 0.002582806620840, 0.01269960347113, 113.5315899839, 0.0075},
         {"v1_ratio", 0.00336, 0.020608, 100.4807692308, 0.032}}));
    INFO(kind);
    const Scratch scratch;
    std::filesystem::copy_file(source_folder() / "tests/fuzz/seeds/prediction_model" / kind, scratch.path() / "m");
    scratch.write("new.csv", "kernel,size,loads,misses,time_ms,watts\nnew,1,100,5,4,55\nnew,1,102,5,4.2,55\n"
                             "new,1,900,5,9,55\nvast,1,5000,,40,90\n");
    const support::Json json = succeed(scratch, "predict new.csv --load m --json").json();
    CHECK(predicted_at(json, "predictions.0.platforms.gpu.time.value") == Approx(time).epsilon(1e-10));
    CHECK(predicted_at(json, "predictions.0.platforms.gpu.time.high") == Approx(high).epsilon(1e-10));
    CHECK(predicted_at(json, "predictions.0.platforms.gpu.power.value") == Approx(power).epsilon(1e-10));
    CHECK(predicted_at(json, "predictions.1.platforms.gpu.time.value") == Approx(beyond).epsilon(1e-10));
}

TEST_CASE("a model finds its counters in perf's output under their other names", "[predict]")
{
    const Scratch scratch;
    std::string table = "kernel,device,time,cpu-cycles,cpu/mem-loads/\n";
    for (int kernel = 1; kernel <= 12; ++kernel) {
        table += fmt::format("k{0},cpu,1,{1},{2}\nk{0},gpu,{3},,\n", kernel, 100 * kernel, 900 / kernel, 0.2 * kernel);
    }
    scratch.write("known.csv", table);
    succeed(scratch, "predict known.csv --from cpu --save m");
    scratch.write("new.csv", "kernel,time,cpu-cycles,cpu/mem-loads/\nnew,1,1000,90\n");
    scratch.write("new.txt", " Performance counter stats for './new':\n\n  1000  cpu-cycles\n  90  cpu/mem-loads/\n\n"
                             "  1.0 seconds time elapsed\n");
    const auto predicted = [&](const std::string& file) {
        return predicted_at(succeed(scratch, "predict " + file + " --load m --json").json(),
                            "predictions.0.platforms.gpu.time.value");
    };
    CHECK(predicted("new.csv") > 1.6);
    CHECK(predicted("new.txt") == Approx(predicted("new.csv")));
}

TEST_CASE("predict says what is wrong with its input", "[predict]")
{
    const Scratch scratch;
    write_long_table(scratch);
    scratch.write("zero.csv", "kernel,device,time\na,cpu,1\nb,cpu,0\n");
    scratch.write("word.csv", "kernel,device,time\na,cpu,1\nb,cpu,2\nc,cpu,slow\n");
    scratch.write("unit.csv", "kernel,device,time\na,cpu,1 ms\n");
    scratch.write("two.csv", "kernel,device,wall_time,user_time\na,cpu,1,1\n");
    scratch.write("other.csv", "kernel,loads\nzz,1\n");
    scratch.write("status.csv", "kernel,device,status,time\na,cpu,ok,1\nb,cpu,139,1\n");
    scratch.write("prose.txt", "Nothing here.\n");
    const auto [arguments, message] = GENERATE(
        table<std::string, std::string>({{"all.csv", "--from: one of cpu; gpu"},
                                         {"all.csv --from cpu --to gpuu", "did you mean 'gpu'"},
                                         {"all.csv --from cpu --time-column time_m", "did you mean 'time_ms'"},
                                         {"all.csv --from cpu --save all.csv", "would replace"},
                                         {"all.csv --load all.csv", "this is no model"},
                                         {"all.csv other.csv --from cpu", "other.csv: it has no times"},
                                         {"zero.csv --from cpu", "zero.csv:3: column 'time': '0' is no measurement"},
                                         {"word.csv --from cpu", "word.csv:4: column 'time': 'slow' is not a number"},
                                         {"unit.csv --from cpu", "unit.csv:2: column 'time': '1 ms' is not a number"},
                                         {"two.csv --from cpu", "choose with --time-column"},
                                         {"status.csv --from cpu", "status.csv:3: column 'status': '139' does not say"},
                                         {"all.csv --from cpu --ignore-column thread", "did you mean 'threads'"},
                                         {"prose.txt --from cpu", "prose.txt: found no measurements"}}));
    const ProgramResult ended = run(scratch, "predict " + arguments);
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has(message));
}

TEST_CASE("a kernel or platform may be called none", "[predict]")
{
    const Scratch scratch;
    scratch.write("t.csv",
                  "kernel,device,time\na,none,1\na,gpu,2\nb,none,2\nb,gpu,4\nc,none,3\nc,gpu,6\nnone,none,4\n");
    CHECK_THAT(succeed(scratch, "predict t.csv --from none").out, has("none: run it on none"));
}

TEST_CASE("the baselines on the reference data are the published ones", "[predict]")
{
    const auto folder = reference_data("samples/counters");
    if (!folder) {
        return;
    }
    const Scratch scratch;
    const auto baselines = [&](const std::string& arguments) {
        const std::string line = fmt::format(fmt::runtime(arguments), folder->string());
        return succeed(scratch, "predict --model ratio --evaluate --json " + line).json();
    };
    const support::Json dwarfs = baselines("{0}/aiwc_features.csv {0}/aiwc_times.csv --from i7-6700k --to gtx1080");
    CHECK(at(dwarfs, "models.0.kernels") == "37");
    CHECK(predicted_at(dwarfs, "models.0.evaluation.baselines.ratio") == Approx(0.451).margin(0.0005));
    CHECK(predicted_at(dwarfs, "models.0.evaluation.baselines.logratio") == Approx(0.384).margin(0.0005));
    const support::Json rodinia = baselines("{0}/rodinia_gpus.csv --from Tesla-K40 --to GTX-980");
    CHECK(at(rodinia, "models.0.cases") == "514");
    CHECK(predicted_at(rodinia, "models.0.evaluation.baselines.ratio") == Approx(0.528).margin(0.0005));
}

} // namespace
} // namespace lamarck::testing
