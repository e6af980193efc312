#include <random>

#include <fmt/format.h>

#include "core/text/text.h"
#include "model/problem_id.h"
#include "model/shapes_file/shapes_file.h"
#include "model/workload/workload_builder.h"
#include "model/workload/workload_size.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

/// Makes workloads with every feature, and with text that a reader could take for something else.
class RandomWorkloads {
 public:
  UserWorkload next() {
    WorkloadBuilder builder;
    for (int row = pick({1, 2, 6}); row > 0; --row) {
      builder.add(valid_problem(), pick<std::int64_t>({1, 1000, 123'456'789'012'345}), text(),
                  pick({true, false}) ? text() : "");
    }
    for (int more = pick({0, 1, 2}); more > 0; --more) {
      builder.add_uncovered(text() + "!", text(), pick({1, 70}),
                            pick({0.0, 8.0, 123'456'789e6, 2e30}));
      builder.add_note(text() + ".");
    }
    return std::move(builder).finish();
  }

 private:
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  bool rarely() { return random_() % 4 == 0; }

  std::string text() {
    const auto word = [&] {
      return pick({"", "ffn up", "Total", "#", "# note: ", "'", "\"", ",", ";", "|", " ", "=1+1",
                   "-", "007", "m n k", "8x8x8", "TN", "caf\u00e9", "["});
    };
    std::string words = word();
    while (pick({true, false})) {
      words += word();
    }
    return std::string(trim(words));
  }

  GemmProblem with_random_sizes(GemmProblem problem) {
    const auto size = [&] { return pick<std::int64_t>({1, 7, 4096, 1'000'000}); };
    const auto scalar = [&] { return pick({0.0, 1.0, -2.0, 1.125, 1e-7, 1.0 / 3}); };
    problem.shape = {size(), size(), size()};
    problem.batch = problem.batched ? pick({1, 3}) : 1;
    problem.transpose_a = pick({Transpose::no, Transpose::yes, Transpose::lower_yes});
    problem.transpose_b = pick({Transpose::no, Transpose::conjugate, Transpose::lower_no});
    problem.alpha = problem.dtype == DType::int8 ? 2 : scalar();
    problem.beta = problem.dtype == DType::int8 ? -1 : scalar();
    problem.scale_a = is_fp8(problem.dtype) && rarely() ? scalar() : 1;
    problem.scale_b = is_fp8(problem.dtype) && rarely() ? scalar() : 1;
    problem = with_storage(problem, pick({0, 0, 3}));
    problem.b.batch_stride = rarely() ? 0 : problem.b.batch_stride;
    if (problem.d) {
      problem.c = pick({problem.c, Storage{0, 0}, with_storage(problem, 8).c});
    }
    return problem;
  }

  GemmProblem any_layer(DType dtype) {
    GemmProblem problem{dtype,
                        Layout::column_major,
                        rarely() ? Transpose::no : Transpose::yes,
                        rarely() ? Transpose::yes : Transpose::no,
                        {pick({1, 4096}), pick({1, 7}), pick({256, 4096})}};
    LayerOptions& layer = problem.layer;
    if (pick({true, false})) {
      layer = {pick({1, 8}), pick({1, 2}), pick({true, false})};
    } else if (pick({true, false})) {
      problem.batched = true;
      problem.batch = 8;
      layer = {.broadcast = pick({1, 2}), .sequences = pick({1, 2})};
    }
    layer.placement = pick({WeightPlacement::preferred, WeightPlacement::plain,
                            WeightPlacement::pinned_host, WeightPlacement::split});
    layer.f32_accumulation = rarely();
    problem = with_storage(problem);
    problem.a = with_storage(problem, pick({0, 256})).a;
    return problem;
  }

  GemmProblem any_problem() {
    GemmProblem first{names_of(DType{})[random_() % names_of(DType{}).size()].first,
                      pick({Layout::column_major, Layout::row_major})};
    first.batched = pick({true, false});
    if (is_weight_type(first.dtype)) {
      return any_layer(first.dtype);
    }
    first.alternate = rarely();
    first.rowwise_scales = is_fp8(first.dtype) && rarely();
    first.fast_accumulation = is_fp8(first.dtype) && rarely();
    first.device_scalars = rarely();
    first.d = rarely() ? std::optional(Storage{}) : std::nullopt;
    first.batch_api = pick({BatchApi::strided, BatchApi::pointer_array, BatchApi::grouped});
    if (first.batch_api == BatchApi::strided) {
      first.epilogue = {pick({Bias::none, Bias::shared, Bias::per_batch}),
                        pick({Activation::none, Activation::relu, Activation::gelu})};
    }
    std::vector<GemmProblem> groups(first.batch_api == BatchApi::grouped ? pick({1, 2, 3}) : 1);
    std::ranges::generate(groups, [&] { return with_random_sizes(first); });
    return join_groups(groups);
  }

  GemmProblem valid_problem() {
    while (true) {
      GemmProblem problem = any_problem();
      if (usage_error_of([&] { parse_problem(problem_id(problem)); }).empty()) {
        return problem;
      }
    }
  }

  std::mt19937 random_{1};
};

TEST(ShapesWriting, AnyWorkloadReadsBackExactly) {
  RandomWorkloads workloads;
  for (int i = 0; i < 300; ++i) {
    const UserWorkload workload = workloads.next();
    const std::string file = format_shapes_file(workload);
    UserWorkload read;
    ASSERT_EQ(usage_error_of([&] { read = parse_shapes_file(file); }), "") << file;
    ASSERT_TRUE(read == workload) << file << "\nwas read as\n" << format_shapes_file(read);
  }
}

UserWorkload workload_with_a_gap() {
  return {{{"bf16_col_TN_100x10x10", 3, "=ffn, up"},
           {"f32_col_NN_10x10x10_lda16_alpha0p08838834764831845", 20, "1-2"}},
          {{"complex types", "cublasZgemm 8x8x8", 2, 25'000}},
          {"The log omits beta, so it is 0."}};
}

TEST(ShapesWriting, WritesOnlyTheColumnsInUseAndKeepsTextAsText) {
  EXPECT_EQ(format_shapes_file(workload_with_a_gap()),
            "name,count,m,n,k,dtype,transa,lda,alpha,uncovered,uncovered_flops\n"
            "\"'=ffn, up\",3,100,10,10,bf16,T,,1,,\n"
            "'1-2,20,10,10,10,f32,N,16,'0.08838834764831845,,\n"
            "cublasZgemm 8x8x8,2,,,,,,,,complex types,25000\n"
            "# gpuvet cannot make the uncovered calls. Delete their row to accept the gap.\n"
            "\"# note: The log omits beta, so it is 0.\"\n");
}

TEST(ShapesWriting, ReadsTheSameAfterASpreadsheetSavedIt) {
  EXPECT_EQ(
      parse_shapes_file("# note: The log omits beta, so it is 0.;;;;;;;;;;\r\n"
                        "name;count;m;n;k;dtype;transa;lda;alpha;uncovered;uncovered_flops\r\n"
                        "cublasZgemm 8x8x8;2;;;;;;;;complex types;25 000\r\n"
                        "'=ffn, up;3;100;10;10;bf16;T;;1,00;;\r\n"
                        "'1-2;20;10;10;10;f32;N;16;'0.08838834764831845;;\r\n"
                        "Total;25;110;20;20;;;16;1,09;;25 000\r\n"),
      workload_with_a_gap());
}

TEST(ShapesWriting, TheSummaryGivesTheShareOfTheUncoveredCalls) {
  UserWorkload workload = workload_with_a_gap();  // Its rows have 100,000 FLOPs.
  EXPECT_EQ(summarize_workload(workload),
            "2 rows, for 23 calls\n"
            "gpuvet cannot make 2 more calls, with 20.0% of the FLOPs: complex types\n");
  workload.uncovered.front().flops = 0;
  EXPECT_TRUE(contains(summarize_workload(workload), "2 more calls, of unknown size"));
}

}  // namespace
}  // namespace gpuvet::test
