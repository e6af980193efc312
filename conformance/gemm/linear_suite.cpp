// LinearLayer: y = W x with weights that stay on the device.

#include <fmt/format.h>

#include "conformance/harness/harness.h"
#include "worker/operands/linear_layer.h"

namespace gpuvet::conformance {
namespace {

struct LayerCase : Named {
  DType dtype;
  Layout layout;
  std::int64_t inputs;
  std::int64_t outputs;
};

constexpr std::array<std::int64_t, 6> batch_sizes{0, 1, 2, 3, 8, 33};

std::vector<LayerCase> layer_cases() {
  std::vector<LayerCase> cases;
  for (const DType dtype : {DType::f32, DType::f64}) {
    for (const Layout layout : {Layout::column_major, Layout::row_major}) {
      for (const auto& [inputs, outputs] : {std::pair{1, 1}, {7, 5}, {64, 33}, {130, 257}}) {
        const std::string name =
            fmt::format("{}_{}_in{}_out{}", name_of(dtype), name_of(layout), inputs, outputs);
        cases.push_back({{name}, dtype, layout, inputs, outputs});
      }
    }
  }
  return cases;
}

class LayerFixture : public testing::TestWithParam<LayerCase> {
 protected:
  void SetUp() override { label_case(GetParam().dtype); }

  /// The layer's product as row-major Y = X W', with one vector per row. It differs on purpose from
  /// the layer's own GEMM, so that one mistake cannot be in both.
  static GemmProblem reference_problem(std::int64_t batch, Layout layout) {
    const LayerCase& p = GetParam();
    return with_storage(
        {.dtype = p.dtype,
         .layout = Layout::row_major,
         .transpose_b = layout == Layout::row_major ? Transpose::yes : Transpose::no,
         .shape = {batch, p.outputs, p.inputs}});
  }

  HostArray random_weights(Values values = Values::small_integers) {
    return random_matrix(input_of(GetParam().dtype),
                         reference_problem(1, GetParam().layout).view_b(), values, random_);
  }

  Defect check_forward(const HostArray& weights, Layout layout, std::int64_t batch,
                       Values values = Values::small_integers) {
    const GemmProblem problem = reference_problem(batch, layout);
    const GemmInputs inputs{
        values, random_matrix(input_of(problem.dtype), problem.view_a(), values, random_), weights,
        HostArray(output_of(problem.dtype), problem.view_c().extent())};
    const std::vector<std::byte> y = layer_.forward(inputs.a.bytes());
    const Defect defect =
        y.size() == inputs.c.bytes().size()
            ? check_elements(problem, expect_all(problem, inputs), {output_of(problem.dtype), y})
            : fmt::format("y has {} bytes, not {}", y.size(), inputs.c.bytes().size());
    return defect ? Defect(fmt::format("batch of {}: {}", batch, *defect)) : std::nullopt;
  }

  Defect check_all_batches(Values values) {
    const HostArray weights = random_weights(values);
    layer_.set_weights(weights.bytes(), GetParam().layout);
    for (const std::int64_t batch : batch_sizes) {
      if (Defect defect = check_forward(weights, GetParam().layout, batch, values)) {
        return defect;
      }
    }
    return std::nullopt;
  }

  Random random_{case_seed()};
  LinearLayer layer_{gemm_context(), GetParam().dtype, GetParam().inputs, GetParam().outputs};
};

using linear = LayerFixture;

TEST_P(linear, exact) {
  expect_no_defect([&] { return check_all_batches(Values::small_integers); });
}

TEST_P(linear, bounded) {
  expect_no_defect([&] { return check_all_batches(Values::reals); });
}

TEST_P(linear, uploads_weights_once) {
  expect_no_defect([&]() -> Defect {
    const LayerCase& p = GetParam();
    const HostArray weights = random_weights();
    const std::size_t before = gemm_context().stream().bytes_uploaded();
    constexpr std::size_t passes = 3;
    for (std::size_t pass = 0; pass < passes; ++pass) {
      layer_.set_weights(HostArray(weights).bytes(), p.layout);  // Same values at a new address.
      if (Defect defect = check_forward(weights, p.layout, 1)) {
        return defect;
      }
    }
    const std::size_t uploaded = gemm_context().stream().bytes_uploaded() - before;
    const std::size_t needed =
        weights.bytes().size() + passes * p.inputs * format_of(input_of(p.dtype)).bytes;
    return uploaded == needed ? std::nullopt
                              : Defect(fmt::format("uploaded {} bytes, not {}", uploaded, needed));
  });
}

TEST_P(linear, replaces_changed_weights) {
  expect_no_defect([&]() -> Defect {
    const LayerCase& p = GetParam();
    HostArray weights = random_weights();
    const auto check_with = [&](Layout layout) {
      layer_.set_weights(weights.bytes(), layout);
      return check_forward(weights, layout, 2);
    };
    if (Defect defect = check_with(p.layout)) {
      return defect;
    }
    const std::int64_t last = p.inputs * p.outputs - 1;
    weights.set(last, -weights[last]);
    if (const Defect defect = check_with(p.layout)) {
      return "after one weight changed in place: " + *defect;
    }
    const Defect defect =
        check_with(p.layout == Layout::row_major ? Layout::column_major : Layout::row_major);
    return defect ? Defect("after the layout changed: " + *defect) : std::nullopt;
  });
}

TEST_P(linear, refuses_wrong_sizes) {
  expect_no_defect([&]() -> Defect {
    const LayerCase& p = GetParam();
    const HostArray weights = random_weights();
    const auto array_of = [&](std::int64_t elements) {
      return HostArray(input_of(p.dtype), elements);
    };
    if (check_refused([&] { layer_.forward(array_of(p.inputs).bytes()); })) {
      return "x was accepted before any weights";
    }
    layer_.set_weights(weights.bytes(), p.layout);
    if (check_refused([&] { LinearLayer(gemm_context(), p.dtype, 0, p.outputs); })) {
      return "a layer with no inputs was accepted";
    }
    // One and a half vectors. With a single input, that ends in the middle of an element.
    const HostArray two_vectors = array_of(2 * p.inputs);
    const auto ragged = two_vectors.bytes().first(two_vectors.bytes().size() * 3 / 4);
    if (check_refused([&] { layer_.forward(ragged); })) {
      return "a ragged x was accepted";
    }
    for (const std::int64_t excess : {-1, 1}) {
      const HostArray wrong = array_of(p.inputs * p.outputs + excess);
      if (check_refused([&] { layer_.set_weights(wrong.bytes(), p.layout); })) {
        return "a W of the wrong size was accepted";
      }
    }
    return check_forward(weights, p.layout, 1);
  });
}

INSTANTIATE_TEST_SUITE_P(, linear, testing::ValuesIn(layer_cases()), case_name);

}  // namespace
}  // namespace gpuvet::conformance
