#include "bench/health/peers/split_linear.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "reference/expectation.h"
#include "reference/output_check.h"

namespace gpuvet::health {
namespace {

using LayerBytes = std::vector<std::byte>;

Buffer place_on_card(const PeerCard& card, std::span<const std::byte> bytes) {
  const GemmContext& context = card.use();
  Buffer buffer = context.device().allocate(bytes.size());
  context.stream().upload(bytes, buffer);
  context.stream().synchronize();
  return buffer;
}

LayerBytes read_from_card(const PeerCard& card, const Buffer& buffer) {
  LayerBytes bytes(buffer.size());
  Stream& stream = card.use().stream();
  stream.download(buffer, bytes);
  stream.synchronize();
  return bytes;
}

/// Copies `source` into `destination`. Returns true if that changed exactly the right bytes.
bool send_between_cards(const PeerCard& from, const Buffer& source, const PeerCard& to,
                        Buffer& destination, std::size_t offset) {
  LayerBytes expected = read_from_card(to, destination);
  std::ranges::copy(read_from_card(from, source), expected.data() + offset);
  const std::unique_ptr<PeerLink> link = from.use().device().link_to(to.use().device());
  Stream& stream = from.use().stream();
  link->copy(stream, source, destination, offset);
  stream.synchronize();
  return read_from_card(to, destination) == expected;
}

CaseResult wrong_layer_part(std::string cause, std::string message) {
  return {.outcome = Outcome::failed,
          .message = std::move(message),
          .finding = finding_class::wrong_result,
          .cause = std::move(cause)};
}

CaseResult wrong_layer_copy(std::string_view what, const PeerCard& from, const PeerCard& to) {
  return wrong_layer_part("a copy in the split layer is wrong",
                          fmt::format("{} was wrong after its copy from device {} to device {}",
                                      what, from.index(), to.index()));
}

}  // namespace

SplitLinear::SplitLinear(const PeerCard& root, std::int64_t parts, bool is_simulated,
                         std::uint64_t seed)
    : root_(root),
      parts_(parts),
      part_shape_(is_simulated ? Shape{8, 8, 16} : Shape{32, 256, 1024}),
      seed_(seed) {}

SplitLinear::Layer& SplitLinear::layer_in(DType dtype) {
  if (!layers_.contains(dtype)) {
    const auto [batch, outputs, inputs] = part_shape_;
    const GemmProblem problem = with_storage({.dtype = dtype,
                                              .transpose_a = Transpose::yes,
                                              .shape = {batch, outputs * parts_, inputs}});
    GemmInputs values = random_inputs(problem, Values::small_integers, seed_);
    Buffer x = place_on_card(root_, values.a.bytes());
    Buffer y = place_on_card(root_, values.c.bytes());  // Poison, since beta is 0.
    layers_.emplace(dtype, Layer{problem, std::move(values), std::move(x), std::move(y)});
  }
  return layers_.at(dtype);
}

CaseResult SplitLinear::check_part(const PeerCard& card, std::int64_t part) {
  constexpr std::size_t largest_element = sizeof(float);
  const auto [batch, outputs, inputs] = part_shape_;
  const std::size_t x_and_y_bytes = batch * (inputs + outputs * parts_) * largest_element;
  root_.require_memory(x_and_y_bytes);
  card.require_memory(x_and_y_bytes + outputs * inputs * largest_element);
  try {
    return run_part(layer_in(DType::f32), card, part);
  } catch (const Unsupported&) {  // On RDNA, hipBLASLt has no f32.
    return run_part(layer_in(DType::f16), card, part);
  }
}

CaseResult SplitLinear::run_part(Layer& layer, const PeerCard& card, std::int64_t part) const {
  const GemmProblem problem = with_storage(
      {.dtype = layer.problem.dtype, .transpose_a = Transpose::yes, .shape = part_shape_});
  const auto [batch, outputs, inputs] = part_shape_;
  const std::size_t width = format_of(input_of(problem.dtype)).bytes;
  const std::size_t weight_bytes = outputs * inputs * width;
  const std::size_t output_bytes = batch * outputs * width;
  const Buffer weights =
      place_on_card(card, layer.inputs.b.bytes().subspan(part * weight_bytes, weight_bytes));
  Buffer own_x = place_on_card(card, LayerBytes(layer.x.size(), poison_byte));
  Buffer own_y = place_on_card(card, LayerBytes(output_bytes, poison_byte));

  const bool is_root = &card == &root_;
  if (!is_root && !send_between_cards(root_, layer.x, card, own_x, 0)) {
    return wrong_layer_copy("x", root_, card);
  }
  const GemmContext& context = card.use();
  const ScopedWait wait(context.stream());
  context.gemm().enqueue(problem, {is_root ? layer.x : own_x, weights, is_root ? layer.y : own_y});
  context.stream().synchronize();
  if (!is_root && !send_between_cards(card, own_y, root_, layer.y, part * output_bytes)) {
    return wrong_layer_copy("y", card, root_);
  }

  Indices own_outputs(outputs);
  std::iota(own_outputs.begin(), own_outputs.end(), part * outputs);
  const std::string what =
      fmt::format("rows {} to {} of a {} x {} layer in {}", own_outputs.front(), own_outputs.back(),
                  outputs * parts_, inputs, name_of(problem.dtype));
  const LayerBytes y = read_from_card(root_, layer.y);
  layer.inputs.inexact_sums = context.gemm().capabilities().inexact_sums;  // Cards may differ.
  if (const Defect defect = check_elements(
          layer.problem,
          expect(layer.problem, layer.inputs, {{0}, first_indices(batch), own_outputs}),
          {output_of(problem.dtype), y})) {
    return wrong_layer_part(
        "its part of the split layer is wrong",
        fmt::format("device {} computed {} wrongly\n{}", card.index(), what, *defect));
  }
  return {.outcome = Outcome::passed, .message = what};
}

}  // namespace gpuvet::health
