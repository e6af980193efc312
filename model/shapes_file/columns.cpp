#include "model/shapes_file/columns.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <vector>

#include "core/text/text.h"

namespace gpuvet {
namespace {

/// Each parameter's canonical column name, followed by its normalized aliases.
constexpr auto parameter_column_names = std::to_array<std::string_view>({
    "m",
    "n",
    "k",
    "shape mxnxk mnk",
    "batch batchcount batchsize batches",
    "layout order",
    "transposes trans transpose transab",
    "transa transposea transposeda atransposed atranspose atrans opa ta",
    "transb transposeb transposedb btransposed btranspose btrans opb tb",
    "lda",
    "ldb",
    "ldc",
    "ldd",
    "stride_a batchstridea",
    "stride_b batchstrideb",
    "stride_c batchstridec",
    "stride_d batchstrided",
    "dtype type datatype precision",
    "input_type inputdtype intype indtype",
    "a_type adtype typea dtypea",
    "b_type bdtype typeb dtypeb",
    "c_type cdtype typec dtypec",
    "output_type outputdtype outtype outdtype",
    "compute_type compute computedtype acctype accdtype accumtype accumdtype accumulator",
    "alpha",
    "beta",
    "scale_a ascale",
    "scale_b bscale",
    "epilogue",
    "activation activationtype",
    "bias usebias hasbias biasvector",
    "out_of_place",
    "rowwise_scales rowwise",
    "fast_accumulation fastaccum usefastaccum",
    "device_scalars",
    "batch_api",
    "grouped_call",
    "alternate",
    "experts expertcount numexperts nexpert",
    "experts_used expertusedcount numexpertspertok nexpertused",
    "input_per_expert",
    "broadcast",
    "sequences",
    "placement",
    "f32_accumulation f32acc",
});

/// The columns that label a row, in the same form. If a row has several aliases of one, the
/// earliest in its list applies and the others are only descriptive.
constexpr auto label_column_names = std::to_array<std::string_view>({
    "name layername layer label opname modulename module operator operation op tag",
    "count counts callcount calls numcalls ncalls numberofcalls totalcalls occurrences",
    "part",
    "uncovered",
    "uncovered_flops",
});

/// A name is descriptive only if all its words are here, so that "bias_count" is not.
constexpr std::string_view descriptive_words =
    "name label id index idx no number tag title description desc remark remarks source "
    "model network layer module op operation operator set suite category phase pass "
    "workload benchmark test case problem owner author date timestamp host gpu device "
    "count counts call calls num occurrences frequency share percent pct iters iterations "
    "time latency duration runtime elapsed s sec seconds ms msec milliseconds us usec microseconds "
    "\u00b5s \u03bcs ns flop flops gflop gflops tflop tflops tops gb gbps bytes bandwidth "
    "throughput speedup efficiency intensity total avg average mean median min max std stddev per "
    "of measured baseline version";

/// Splits a name such as "layerName", "Time (ms)" or "time_2" into lower-case words, without
/// digits.
std::vector<std::string> split_column_name(std::string_view name) {
  std::string spaced;
  unsigned char previous = ' ';
  for (const unsigned char c : name) {
    if (std::isupper(c) != 0 && std::islower(previous) != 0) {
      spaced += ' ';
    }
    // Non-ASCII letters are kept, so that a Greek beta is an unknown column and not an empty name.
    spaced += std::isalpha(c) != 0 || c >= 0x80 ? static_cast<char>(c) : ' ';
    previous = c;
  }
  std::vector<std::string> words = split(to_lower(spaced), ' ');
  std::erase(words, "");
  return words;
}

}  // namespace

std::string normalize_word(std::string_view text) {
  std::string word = to_lower(text);
  std::erase_if(word, [](unsigned char c) { return std::isalnum(c) == 0; });
  return word;
}

std::optional<std::string> parameter_column(std::string_view name) {
  static const std::map<std::string, std::string> columns = [] {
    std::map<std::string, std::string> by_word;
    for (const std::string_view line : parameter_column_names) {
      const std::vector<std::string> names = split(line, ' ');
      for (const std::string& other : names) {
        by_word.emplace(normalize_word(other), names.front());
      }
    }
    return by_word;
  }();
  if (to_lower(name) == "d_type") {  // In rocBLAS and hipBLASLt, D is the output.
    return "d_type";
  }
  const auto column = columns.find(normalize_word(name));
  return column == columns.end() ? std::nullopt : std::optional(column->second);
}

std::optional<LabelColumn> label_column(std::string_view name) {
  const std::string word = normalize_word(name);
  for (const std::string_view line : label_column_names) {
    const std::vector<std::string> names = split(line, ' ');
    if (const auto alias = std::ranges::find(names, word, normalize_word); alias != names.end()) {
      return LabelColumn{names.front(), alias - names.begin()};
    }
  }
  return std::nullopt;
}

bool is_descriptive_column(std::string_view name) {
  static const std::vector<std::string> known = split(descriptive_words, ' ');
  const std::vector<std::string> words = split_column_name(name);
  if (words.empty()) {
    return name == "#" || name == "%";
  }
  const std::string& first = words.front();
  if (first == "note" || first == "notes" || first == "comment" || first == "comments") {
    return true;
  }
  const auto is_known = [](const std::string& word) { return std::ranges::count(known, word) > 0; };
  // A single letter may be a unit, as in "time (s)", but alone it may be a size.
  return is_known(normalize_word(name)) ? normalize_word(name).size() > 1
                                        : std::ranges::all_of(words, is_known);
}

}  // namespace gpuvet
