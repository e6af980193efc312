// Makes a GEMM call on a target's first device, with values that can be checked by hand.
//   gemm_calls TARGET PROBLEM...        prints a line for each problem: its output, or the refusal
//   gemm_calls TARGET --loop PROBLEM    prints the vendor calls of a prepared loop of 100 GEMMs
//   gemm_calls TARGET --features        prints the names of the library's features
// The target `blas` stands for the simulator's CPU BLAS.
//
// Every operand repeats a 2 x 2 corner, and only the output's corner is printed, row by row. With
// t as the index in the batch, and zeros after A's first column and B's first row:
//   op(A) = | 1+t |   op(B) = | 1 -2 |   C = | 10 30 |   bias = | 3+10t 5+10t |
//           | 2+t |                          | 20 40 |
//   The row-wise scales are 1 and 2 for A, and 3 and 4 for B.

#include <deque>
#include <iostream>
#include <map>

#include <fmt/format.h>

#include "core/text/text.h"
#include "loaders/common/call_watch.h"
#include "model/problem_id.h"
#include "reference/host_array.h"
#include "worker/registry.h"

namespace gpuvet::test {
namespace {

using Index = std::int64_t;

/// A call's groups, with their operands on the device.
class Call {
 public:
  Call(const GemmContext& context, const GemmProblem& problem) : context_(context) {
    for (const GemmProblem& p : groups_of(problem)) {
      const Number out = output_of(p.dtype);
      const auto a = [](Index t, Index i, Index l) { return l == 0 ? 1 + t + i % 2 : 0; };
      const auto b = [](Index /*t*/, Index l, Index j) { return l == 0 ? 1 - j % 2 * 3 : 0; };
      const auto c = [&](Index /*t*/, Index i, Index j) {
        return 10 + i % 2 * 10 + (p.c.ld == 0 ? 0 : j % 2 * 20);
      };
      const auto bias = [&](Index i) { return 3 + i % 2 * 2 + i / p.view_d().inner_size() * 10; };
      const bool is_row_major = p.layout == Layout::row_major;
      groups.push_back(
          {p,
           {matrix(p.view_a(), is_row_major ? right_input_of(p.dtype) : input_of(p.dtype), a),
            matrix(p.view_b(), is_row_major ? input_of(p.dtype) : right_input_of(p.dtype), b),
            matrix(p.view_c(), out, c),
            p.d ? &upload(HostArray(out, p.view_d().extent())) : nullptr,
            &vector(p.bias_elements(), out, bias),
            &vector(p.shape.m, Number::f32, [](Index i) { return 1 + i % 2; }),
            &vector(p.shape.n, Number::f32, [](Index j) { return 3 + j % 2; })}});
    }
  }

  /// The matrices are separated by commas.
  std::string output() const {
    std::vector<std::string> corners;
    for (const auto& [p, operands] : groups) {
      const MatrixView view = p.view_d();
      HostArray d(output_of(p.dtype), view.extent());
      context_.stream().download(p.d ? *operands.d : operands.c, d.bytes());
      context_.stream().synchronize();
      for (Index t = 0; t < p.batch; ++t) {
        const auto at = [&](Index i, Index j) { return d[view.index(t, i, j)] + 0.0; };  // Not -0.
        corners.push_back(
            fmt::format("{:.4g} {:.4g} {:.4g} {:.4g}", at(0, 0), at(0, 1), at(1, 0), at(1, 1)));
      }
    }
    return join(corners, ", ");
  }

  std::vector<GemmGroup> groups;

 private:
  Buffer& matrix(const MatrixView& view, Number number, auto value) {
    HostArray array(number, view.extent());
    for (Index t = 0; t < view.batch; ++t) {
      for (Index i = 0; i < view.rows; ++i) {
        for (Index j = 0; j < view.columns; ++j) {
          array.set(view.index(t, i, j), static_cast<double>(value(t, i, j)));
        }
      }
    }
    return upload(array);
  }

  Buffer& vector(Index size, Number number, auto value) {
    HostArray array(number, size);
    for (Index i = 0; i < size; ++i) {
      array.set(i, static_cast<double>(value(i)));
    }
    return upload(array);
  }

  Buffer& upload(const HostArray& array) {
    Buffer& buffer = buffers_.emplace_back(context_.device().allocate(array.bytes().size()));
    context_.stream().upload(array.bytes(), buffer);
    context_.stream().synchronize();
    return buffer;
  }

  const GemmContext& context_;
  std::deque<Buffer> buffers_;
};

struct CallCounter final : CallWatcher {
  CallCounter() { call_watcher = this; }
  ~CallCounter() override { call_watcher = nullptr; }

  void before(const char* function, const void* /*address*/) noexcept override {
    ++counts[function];
  }
  void after(const char* /*function*/, std::span<const CallValue> /*arguments*/,
             CallValue /*result*/) noexcept override {}

  std::map<std::string, int> counts;
};

std::string run_once(const GemmContext& context, const GemmProblem& problem) {
  const Call call(context, problem);
  try {
    context.gemm().enqueue(call.groups);
    return call.output();
  } catch (const Unsupported& refusal) {
    return fmt::format("{}: {}", name_of(refusal.reason()), refusal.what());
  }
}

/// The calls differ in alpha, as a benchmark's do. The first one runs before the loop.
void run_loop(const GemmContext& context, const GemmProblem& problem) {
  Call call(context, problem);
  const auto for_each_alpha = [&](void (Gemm::*action)(GemmCall)) {
    for (int alpha = 1; alpha <= 100; ++alpha) {
      call.groups.front().problem.alpha = alpha;
      (context.gemm().*action)(call.groups);
    }
  };
  const ScopedWait wait(context.stream());
  context.gemm().enqueue(call.groups);
  for_each_alpha(&Gemm::prepare);
  const CallCounter counter;
  for_each_alpha(&Gemm::enqueue_timed);
  for (const auto& [function, count] : counter.counts) {
    std::cout << count << ' ' << function << '\n';
  }
}

void run(const std::vector<std::string>& arguments) {
  LoadContext load_context{current_environment()};
  if (arguments.at(0) == "blas") {
    load_context.pin = load_context.on_machine("/usr/lib/libgpuvet_sim_blas.so");
  }
  const std::unique_ptr<Backend> backend = target_named(arguments.at(0)).load(load_context);
  const GemmContext context(*backend, 0);
  if (arguments.at(1) == "--features") {
    for (const GemmFeature feature : context.gemm().capabilities().features) {
      std::cout << name_of(feature) << '\n';
    }
  } else if (arguments[1] == "--loop") {
    run_loop(context, parse_problem(arguments.at(2)));
  } else {
    for (const std::string& id : std::span(arguments).subspan(1)) {
      std::cout << run_once(context, parse_problem(id)) << '\n';
    }
  }
}

}  // namespace
}  // namespace gpuvet::test

int main(int argc, char** argv) {
  try {
    gpuvet::test::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
    return 1;
  }
}
