#include "core/text/text.h"
#include "model/shapes_file/table_text.h"
#include "results/report/report.h"
#include "results/terminal/summary.h"
#include "tests/report/timed_runs.h"

namespace gpuvet::test {
namespace {

/// Results with `text` in every field that a device or a user controls.
std::vector<Result> full_of(const std::string& text) {
  gpuvet::Run run = run_with(text, {cube_at(1), cube_at(1, 16)});
  run.device_stack.device.name = run.device_stack.stack.kernel_driver = text;
  run.device_stack.stack.libraries[0] = {text, text, text, text, text};
  run.device_stack.stack.variables[text] = text;
  Measurement& odd = run.measurements[1];
  odd.shape = odd.dtype = odd.math_mode = odd.cache_mode = text;
  odd.check.id = "gemm/" + text;
  odd.algorithms = {{text}};
  run.cases = {{text, Outcome::failed, text, text, text}, {"b", Outcome::skipped, text}};
  run.measurements.push_back(cube_at(1));
  run.measurements.back().check.id = fmt::format("occupancy/{0}/{0}", text);
  run.measurements.back().occupancy = OccupancyRecord{};
  Result result = on_day(1, {run, run_with("other", {cube_at(2)})}, text);
  result.unusable = {{{text}, true, {text, text, text, {text}}}};
  result.version = result.settings.tier = text;
  Result later = result;
  later.context.date = text;
  later.runs[0].device_stack.stack.kernel_driver += '2';
  return {result, later};
}

TEST(Formats, MarkupKeepsEveryPieceOfTextAsText) {
  Report report(full_of("<script>\"&\x01{}"));
  report.comparison = compare(report.results, report.results[0], {});
  for (const std::string& text : {html_report(report), junit_report(report)}) {
    EXPECT_FALSE(contains(text, "<script"));
    EXPECT_FALSE(contains(text, "\x01"));
    EXPECT_TRUE(contains(text, "&lt;script"));  // XML need not escape the '>' after it.
    EXPECT_TRUE(contains(text, "&quot;&amp;?{}"));
  }
}

TEST(Formats, MarkdownKeepsTextAsTextAndMentionsNobody) {
  const std::string text = markdown_report(Report(full_of("<b>|[x](y) *@team*\n``` #12")));
  std::string prose;
  bool in_code = false;
  for (const std::string& line : split(text, '\n')) {
    in_code = in_code != line.starts_with("``````");
    prose += in_code ? "" : line + '\n';
  }
  EXPECT_FALSE(in_code);
  EXPECT_TRUE(contains(prose, R"(\<b\>\|\[x\](y) \*@&#8203;team\* \`\`\` \#&#8203;12)"));
  for (const char* live : {"<b>", "[x]", "@team", "#12", "\n``` "}) {
    EXPECT_FALSE(contains(prose, live));
  }
}

TEST(Formats, MarkdownFitsACommentAndKeepsItsVerdict) {
  std::vector<Measurement> timings;
  for (int size = 1; size <= 800; ++size) {
    timings.push_back(cube_at(100, size));
  }
  std::vector<gpuvet::Run> runs;
  for (char name = 'a'; name < 'm'; ++name) {
    runs.push_back(run_with({name}, timings));
  }
  const std::string text = markdown_report(Report({on_day(1, runs)}));
  EXPECT_LT(text.size(), 65'536);
  EXPECT_TRUE(contains(text, "too close to rank"));
  EXPECT_TRUE(contains(text, "The HTML report has 1 more part"));
}

TEST(Formats, NoCellOfTheCsvIsAFormula) {
  for (const std::string formula :
       {"=1+1", "+1", "-1", "@SUM(A1)", " =HYPERLINK(\"a\",\"b\")\n;=1"}) {
    const std::vector<TableRow> rows = split_table(csv_report(Report(full_of(formula))), ',');
    EXPECT_EQ(rows.at(1).cells.at(1), "'" + formula);
    for (const TableRow& row : rows) {
      EXPECT_EQ(row.cells.size(), rows[0].cells.size());
      for (const std::string& cell : row.cells) {
        EXPECT_NE(trim(cell).find_first_of("=+-@"), 0) << cell;
      }
    }
  }
}

TEST(Formats, TheCsvHasEachTimingWithItsSpeedup) {
  Measurement efficient = cube_at(8);
  efficient.readings["joules"] = 2048e-12;
  const std::vector<std::string> lines = split(
      csv_report(Report({on_day(1, {run_with("a", {cube_at(2)}), run_with("b", {efficient})})})),
      '\n');
  // A new metric may add columns after these.
  EXPECT_TRUE(lines.at(0).starts_with(
      "target,device,kind,simulated,libraries,kernel_driver,host,date,id,dtype,outcome,"
      "disqualified,message,shape,math_mode,cache_mode,algorithm,rounds,microseconds,gflops,"
      "gflops_low,gflops_high,picojoules_per_flop,in_summary,against,speedup,speedup_low,"
      "speedup_high,method,inputs,checked_share"));
  EXPECT_TRUE(contains(
      lines.at(2),
      "b,Example GPU,gpu,false,ExampleBLAS 2.0,1.0,node,2026-03-01T00:00:00.000000Z,"
      "gemm/"
      "f32_col_NN_8x8x8,f32,passed,false,,8x8x8,default,warm,,5,0.128,8,8,8,2,true,a,4,4,4,,,"));
  EXPECT_TRUE(lines.at(2).ends_with('\r'));
}

TEST(Formats, TheRankingHasAMetricsMeanOnlyIfEveryCommonShapeHasIt) {
  std::vector timings{cube_at(8, 8), cube_at(8, 16)};
  timings[0].readings["joules"] = 2e-12 * timings[0].flops;
  const gpuvet::Run partial = run_with("a", timings);
  EXPECT_FALSE(contains(markdown_report(Report({on_day(1, {partial})})), "GFLOP/J"));
  timings[1].readings["joules"] = 8e-12 * timings[1].flops;
  const Report report({on_day(1, {partial, run_with("b", timings)})});
  EXPECT_TRUE(contains(markdown_report(report), "| 8.00 | 250 | 1.00× |"));
  EXPECT_TRUE(contains(html_report(report), "<b>8.00</b><td>250<td>1.00×"));
}

TEST(Formats, AllSayWhenTheyAreSimulated) {
  Result result = sample_result();
  EXPECT_FALSE(contains(to_lower(html_report(Report({result}))), "simulated"));
  result.simulated = result.runs[0].device_stack.stack.simulated = true;
  EXPECT_TRUE(contains(junit_report(Report({result})), "cublas (simulated)"));
  EXPECT_TRUE(contains(markdown_report(Report({result})), "### f32, warm caches, SIMULATED"));
  EXPECT_TRUE(contains(csv_report(Report({result})), ",gpu,true,"));
  EXPECT_TRUE(contains(describe(result), "GFLOP/s (simulated)"));
}

TEST(Formats, JunitCountsSkipsAndAdvisoriesApartFromPasses) {
  Result result = sample_result();
  result.runs[0].cases = {
      {"a", Outcome::failed}, {"b", Outcome::skipped}, {"c", Outcome::advisory}};
  EXPECT_TRUE(contains(junit_report(Report({result})),
                       R"(name="cublas" tests="4" failures="1" errors="0" skipped="2")"));
}

}  // namespace
}  // namespace gpuvet::test
