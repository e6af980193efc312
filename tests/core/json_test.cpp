#include "core/json/json_text.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

std::string json_error(const std::string& text, const JsonOptions& options = {}) {
  return usage_error_of([&] { parse_json(text, options); });
}

std::string object_with_fields(std::size_t count) {
  Json object;
  for (std::size_t i = 0; i < count; ++i) {
    object[std::to_string(i)] = i;
  }
  return to_line(object);
}

TEST(JsonText, KeepsEveryValueAndTheOrderOfFields) {
  const std::string text =
      R"({"z":[18446744073709551615,-9223372036854775808,0.30000000000000004,2.0,1e+300],)"
      R"("a":{"":null,"b":[[],{},true]},"s":"é\n\u0000"})";
  EXPECT_EQ(to_line(parse_json(text)), text);
}

TEST(JsonText, EnforcesTheLimitsExactly) {
  EXPECT_EQ(json_error(std::string(32, '[') + std::string(32, ']')), "");
  EXPECT_TRUE(contains(json_error(std::string(33, '[')), "deeper than the limit of 32"));
  EXPECT_EQ(json_error(object_with_fields(1000)), "");
  EXPECT_TRUE(contains(json_error(object_with_fields(1001)), "more fields than the limit of 1000"));
}

TEST(JsonText, AnErrorGivesItsPositionAndCause) {
  for (const auto& [text, message] : {std::pair{"[\"\\n\",\n  x]", "line 2, column 3"},
                                      {"{\"a\": [1,", "unexpected end of input"},
                                      {"[\"caf\xe9\"]", "not valid UTF-8"},
                                      {"{\"caf\xe9\": 1}", "not valid UTF-8"},
                                      {"[NaN]", "NaN or out of range"},
                                      {"[9e308]", "NaN or out of range"}}) {
    EXPECT_TRUE(contains(json_error(text), message));
  }
}

TEST(JsonText, TheLastDuplicateFieldWinsUnlessDuplicatesAreRejected) {
  const std::string text = R"({"a": 1, "b": {"a": 2}, "a": 3})";
  EXPECT_EQ(to_line(parse_json(text)), R"({"a":3,"b":{"a":2}})");
  EXPECT_TRUE(contains(json_error(text, {.reject_duplicate_fields = true}), "given twice"));
}

TEST(JsonText, SkipsAndStreamsOnlyTheNamedLists) {
  std::string items;
  const Json rest = parse_json(
      R"({"rows": [1, {"x": 7, "rows": [2]}], "a": {"skip": [{"skip": [3]}, 4], "rows": [5]}, "skip": 6})",
      {.skipped_lists = {"skip"},
       .streamed_list = "rows",
       .on_item = [&](const Json& item) { items += to_line(item); },
       .unused_item_fields = {"x", "rows"}});
  EXPECT_EQ(items, R"(1{"rows":[2]})");
  EXPECT_EQ(to_line(rest), R"({"rows":[],"a":{"skip":[],"rows":[5]},"skip":6})");
}

}  // namespace
}  // namespace gpuvet::test
