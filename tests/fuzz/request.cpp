#include "server/http_message.hpp"
#include "tests/fuzz/target.hpp"

namespace lamarck::fuzz {
namespace {

const Target k_request("request", [](const std::string& input) {
    using namespace server;
    try {
        const Request request = make_request("GET", input, {});
        require(request.path.size() <= input.size() && !request.query.contains(""), "decoding adds nothing");
    } catch (const HttpError& refusal) {
        require(refusal.status / 100 == 4, "the fault is the client's");
    }
});

} // namespace
} // namespace lamarck::fuzz
