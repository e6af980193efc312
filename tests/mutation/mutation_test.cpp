// Plants each fault of mutants.json, and expects conformance to find it. The libraries that a fault
// lists take turns; with GPUVET_EVERY_MUTANT=1, each of them gets it. To save time, the case in
// `found_by` runs first, alone; the whole tier runs if that does not find the fault.

#include <fmt/format.h>

#include "core/json/json_text.h"
#include "core/os/environment.h"
#include "core/text/text.h"
#include "model/result/findings.h"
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
  std::string found_by;
  bool is_advisory;  // This library does not promise what the fault breaks.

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
        const bool is_advisory = entry.value("advisory_on", "") == libraries[i].get<std::string>();
        all.push_back({entry.at("name"), libraries[i], to_line(entry.at("faults")),
                       entry.at("needs_gigabytes"),
                       every_mutant && !is_advisory ? "" : entry.value("found_by", ""),
                       is_advisory});
      }
    }
    ++turn;
  }
  return all;
}

class Mutation : public ProgramTest, public testing::WithParamInterface<Mutant> {};

TEST_P(Mutation, IsCaught) {
  const Mutant& mutant = GetParam();
  const char* const cases = mutant.needs_gigabytes           ? "--tier full --filter 'full.far*'"
                            : mutant.library.ends_with("lt") ? "--filter '*/e?m*'"  // Those in FP8.
                                                             : "";
  const auto conform = [&](const std::string& flags) {
    return run_on(
        mutant.library == "blas"           ? "cpu"
        : mutant.library.starts_with("cu") ? "nvidia"
                                           : "amd",
        R"("faults": )" + mutant.faults,
        "sh -c " +
            shell_quote(fmt::format(
                "gpuvet conform --fail-fast --out r.json {} {}",
                mutant.library == "blas" ? cpu_target : "--target " + mutant.library, flags)));
  };
  Output output{};
  if (!mutant.found_by.empty()) {
    output = conform(mutant.needs_gigabytes ? "--case " + mutant.found_by
                                            : "--filter " + mutant.found_by);
  }
  if (mutant.is_advisory) {
    EXPECT_NE(output.code, 1);
    EXPECT_GT(count(result_in("r.json").runs.at(0).cases, Outcome::advisory), 0) << output.out;
    return;
  }
  if (output.code != 1) {
    output = conform(cases);
  }
  ASSERT_EQ(output.code, 1) << output.out;
  const std::vector<Finding> findings = findings_of(result_in("r.json").runs.at(0));
  ASSERT_FALSE(findings.empty());
  RecordProperty("finding", headline(findings.front()));
  RecordProperty("found_by", findings.front().example.id);
}

INSTANTIATE_TEST_SUITE_P(, Mutation, testing::ValuesIn(mutants()), [](const auto& test) {
  std::string name = test.param.name + '_' + test.param.library;
  std::ranges::replace_if(name, [](char c) { return std::isalnum(c) == 0; }, '_');
  return name;
});

class Liberties : public ProgramTest, public testing::WithParamInterface<const char*> {};

TEST_P(Liberties, RaiseNoAlarm) {
  const std::string vendor = GetParam();
  // The model sizes are slow to simulate, and one type of each width stands for the others.
  const Output output = run(
      fmt::format("gpuvet sim liberal-{} -- sh -c 'gpuvet conform --out r.json --filter "
                  "\"*-models.*/?f32:models.*16f32:models.*/f16:models.*/f64:models.*/e5m2*\" {}'",
                  vendor, vendor == "cpu" ? cpu_target : ""));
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
