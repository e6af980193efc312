// Plants each fault of mutants.json, and expects conformance to find it. The libraries that a fault
// lists take turns; with GPUVET_EVERY_MUTANT=1, each of them gets it.

#include <fmt/format.h>

#include "core/environment.h"
#include "core/text.h"
#include "results/findings.h"
#include "results/json_text.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

/// Read before main() clears gpuvet's variables.
const bool every_mutant = !value_of(current_environment(), "GPUVET_EVERY_MUTANT").empty();

constexpr const char* cpu_target = "--target blas@$GPUVET_SIM_ROOT/usr/lib/libgpuvet_sim_blas.so";

struct Mutant {
  std::string name;
  std::string library;
  std::string faults;
  bool needs_gigabytes;

  friend std::ostream& operator<<(std::ostream& out, const Mutant& mutant) {
    return out << mutant.faults;
  }
};

std::vector<Mutant> mutants() {
  std::vector<Mutant> all;
  std::size_t turn = 0;
  for (const Json& entry :
       parse_json(read_file(source_folder() / "tests/mutation/mutants.json", 1 << 20))) {
    const Json& libraries = entry.at("libraries");
    for (std::size_t i = 0; i < libraries.size(); ++i) {
      if (every_mutant || i == turn % libraries.size()) {
        all.push_back({entry.at("name"), libraries[i], to_line(entry.at("faults")),
                       entry.at("needs_gigabytes")});
      }
    }
    ++turn;
  }
  return all;
}

class Mutation : public ProgramTest, public testing::WithParamInterface<Mutant> {};

TEST_P(Mutation, IsCaught) {
  const auto& [name, library, faults, needs_gigabytes] = GetParam();
  const char* const cases = needs_gigabytes           ? "--tier full --filter 'full.far*'"
                            : library.ends_with("lt") ? "--filter '*/e?m*'"  // Those in FP8.
                                                      : "";
  const Output output = run_on(
      library == "blas"           ? "cpu"
      : library.starts_with("cu") ? "nvidia"
                                  : "amd",
      R"("faults": )" + faults,
      "sh -c " +
          shell_quote(fmt::format("gpuvet conform --fail-fast --out r.json {} {}",
                                  library == "blas" ? cpu_target : "--target " + library, cases)));
  ASSERT_EQ(output.code, 1) << output.out;
  const std::vector<Finding> findings = findings_of(result_in("r.json").runs.at(0));
  ASSERT_FALSE(findings.empty());
  RecordProperty("finding", headline(findings.front()));
}

INSTANTIATE_TEST_SUITE_P(, Mutation, testing::ValuesIn(mutants()), [](const auto& test) {
  std::string name = test.param.name + '_' + test.param.library;
  std::ranges::replace_if(name, [](char c) { return std::isalnum(c) == 0; }, '_');
  return name;
});

class Liberties : public ProgramTest, public testing::WithParamInterface<const char*> {};

TEST_P(Liberties, RaiseNoAlarm) {
  const std::string vendor = GetParam();
  const Output output =
      run(fmt::format("gpuvet sim liberal-{} -- sh -c 'gpuvet conform --out r.json {}'", vendor,
                      vendor == "cpu" ? cpu_target : ""));
  EXPECT_EQ(output.code, 0) << output.out;
  for (const gpuvet::Run& run : result_in("r.json").runs) {
    EXPECT_EQ(count(run.cases, Outcome::advisory), 0) << output.out;
  }
  EXPECT_TRUE(contains(output.err, "0 leaks, 0 misuses"));
}

INSTANTIATE_TEST_SUITE_P(, Liberties, testing::Values("nvidia", "amd", "cpu"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace gpuvet::test
