#include "support/encoding.hpp"
#include "tests/fuzz/target.hpp"
#include "tools/predict/estimate.hpp"
#include "tools/predict/input/nsight.hpp"
#include "tools/predict/input/nvprof.hpp"
#include "tools/predict/input/perf_stat.hpp"
#include "tools/predict/model_file.hpp"

namespace lamarck::fuzz {
namespace {

using namespace tools::predict;

const Target k_perf_stat("perf_stat", [](const std::string& input) { read_perf_stat(input, "perf.txt"); });

const Target k_nvprof("nvprof", [](const std::string& input) { read_nvprof(input, "nvprof.txt"); });

const Target k_nsight("nsight", [](const std::string& input) {
    if (looks_like_nsight(input)) {
        read_nsight(input, "ncu.csv");
    }
});

const Target k_measurement_table("measurement_table", [](const std::string& input) {
    const InputHints hints{.platforms = {"cpu", "gpu"}};
    if (const auto sheet = read_sheet(support::to_valid_utf8(support::decode_text(input, "f")), "a.csv", hints)) {
        LoadedSources loaded;
        add_sheets({*sheet}, hints, loaded);
        std::vector<std::string> remarks;
        const std::string source = require_platform(loaded.measurements, "cpu", "--from");
        estimate_cases(learn(loaded, source, {}, {Learner::linear}, remarks), loaded.measurements, source, remarks);
    }
});

const Target k_prediction_model("prediction_model", [](const std::string& input) {
    const Model model = parse_model(input, "a.model");
    for (const QuantityModel& quantity_model : model.quantity_models) {
        inputs_of(quantity_model, model);
        quantity_model.fitted.predict({std::vector<double>(model.counters.size(), 1), 1, 1});
    }
});

} // namespace
} // namespace lamarck::fuzz
