#include "server/http_message.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck::server;
using Texts = std::map<std::string, std::string>;

TEST_CASE("a request's path and query are decoded, and its headers joined")
{
    const Request request = make_request("GET", "/a%2Fb+c?name=caf%C3%A9+x%2B&flag&=0&odd=%zz%4&name=2&sum=a=b",
                                         {{"Host", "localhost"}, {"ACCEPT", "50%25"}, {"accept", "b"}});
    CHECK(request.method == "GET");
    CHECK(request.path == "/a/b+c");
    CHECK(request.query == Texts{{"name", "café x+"}, {"flag", ""}, {"odd", "%zz%4"}, {"sum", "a=b"}});
    CHECK(request.headers == Texts{{"host", "localhost"}, {"accept", "50%25, b"}});
}
