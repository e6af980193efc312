#pragma once

#include "bench/harness/workload.h"
#include "reference/layer/layer_test_data.h"

namespace gpuvet::bench {

/// The size of the weights that a call reads, in their own format. An expert that no token chooses
/// is not read.
double weight_bytes_read(const GemmProblem& layer);

/// The size of all that a call reads and writes.
double layer_bytes_moved(const GemmProblem& layer);

/// Copies that keep the weights out of the cache, or nullopt if that would take too many.
std::optional<LayerCopies> cold_copies(const GemmProblem& layer, std::uint64_t memory_bytes);

/// One copy of the weights, and only as many outputs as stay in the cache.
LayerCopies warm_copies(const GemmProblem& layer);

/// A layer on values like a model's, whose outputs are checked in three ways:
///  - a first call, on exact values, must get every element right;
///  - a second call, on the timed values, must be within the reference's bound;
///  - so must the outputs of the last timed calls of each sample.
///
/// A layer has no alpha with which to change a warm-up call's answer. That call gets the last
/// output instead, which no timed call writes and nothing checks.
class LayerWorkload final : public Workload {
 public:
  /// Precondition: `layer` was created for `problem` with `copies`. There are at least two
  /// outputs, and one count of copies divides the other.
  LayerWorkload(const DeviceSite& site, std::unique_ptr<Layer> layer, GemmProblem problem,
                LayerCopies copies, std::uint64_t seed);

  void verify() override;
  std::int64_t set_calls_per_sample(std::int64_t calls) override;
  void enqueue(CallKind kind) override;
  void poison_output() override;
  void check_output() override;
  std::vector<AlgorithmRecord> list_algorithms() override;
  std::map<std::string, double> readings() const override;

 private:
  // These throw WrongOutput, with `when` as the last line of its message.
  void run_once(const LayerTestData& data, std::string_view when);
  void accept(const LayerTestData& data, std::vector<float> output, std::string_view when);
  void check_guards(std::string_view when);

  std::unique_ptr<Layer> layer_;
  GemmProblem problem_;
  std::uint64_t seed_;
  std::int64_t timed_outputs_;
  std::int64_t rotation_;  // The number of timed calls after which they repeat.
  std::optional<LayerTestData> reals_;
  std::vector<float> accepted_;  // An output that is known to be within the bound.
  double worst_error_ = 0;
  std::int64_t timed_calls_ = 0;
  std::int64_t calls_since_poison_ = 0;
  ScopedWait wait_{stream()};
};

}  // namespace gpuvet::bench
