// A ggml backend that forwards to a real CPU backend, and plants one fault in it.
//
//   WRAPPED_BACKEND   the real libggml-cpu.so, of llama.cpp 9222
//   WRAPPED_FAULT     the fault's name; any other text plants none
//   WRAPPED_NMSE_LOG  optional: a file that gets, for each call, the normalised mean squared error
//                     against the real backend, which is what ggml's own test judges

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <span>
#include <string_view>
#include <vector>

#include <dlfcn.h>

namespace {

// The layouts of ggml 0.12's structures, as far as they are needed.
struct Tensor {
  int type;
  void* buffer;
  std::array<std::int64_t, 4> ne;
  std::array<std::size_t, 4> nb;
  int op;
  std::array<std::int32_t, 16> op_params;
  std::int32_t flags;
  std::array<Tensor*, 10> src;
  Tensor* view_src;
  std::size_t view_offs;
  std::byte* data;

  std::byte* row(std::int64_t index) const { return data + index * nb[1]; }
  std::span<float> floats() const {
    return {reinterpret_cast<float*>(data),
            static_cast<std::size_t>(ne[0] * ne[1] * ne[2] * ne[3])};
  }
};
constexpr int init_backend_slot = 5;    // Of a device.
constexpr int supports_op_slot = 9;     // Of a device.
constexpr int graph_compute_slot = 13;  // Of a backend, whose functions follow its GUID.

constexpr int q4_0 = 2;
constexpr std::int64_t block_elements = 32;
constexpr std::int64_t block_bytes = 18;  // An f16 scale, and then the nibbles.

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_planted(std::string_view fault) {
  return variable("WRAPPED_FAULT") == fault;
}

template <class Signature>
Signature* real(const char* name) {
  static void* const library = dlopen(std::getenv("WRAPPED_BACKEND"), RTLD_NOW);
  return reinterpret_cast<Signature*>(dlsym(library, name));
}

/// Returns the function that was in the slot.
template <class Signature>
Signature* replace(void* object, int slot, Signature* function) {
  void*& entry = static_cast<void**>(object)[slot];
  auto* const old = reinterpret_cast<Signature*>(entry);
  entry = reinterpret_cast<void*>(function);
  return old;
}

/// Changes inputs, and restores them when the call is over.
class InputChanges {
 public:
  InputChanges() = default;
  InputChanges(const InputChanges&) = delete;
  InputChanges& operator=(const InputChanges&) = delete;
  ~InputChanges() {
    std::for_each(old_.rbegin(), old_.rend(), [](const auto& one) { *one.first = one.second; });
  }

  void set(std::byte* place, std::byte value) {
    old_.emplace_back(place, *place);
    *place = value;
  }

 private:
  std::vector<std::pair<std::byte*, std::byte>> old_;
};

void plant_in_inputs(const Tensor& product, InputChanges& changes) {
  const Tensor& weights = *product.src[0];
  const Tensor& activations = *product.src[1];
  const std::int64_t k = weights.ne[0];
  if (weights.ne[1] > 5) {
    std::byte* const block = weights.row(5) + (k / block_elements - 1) * block_bytes;
    if (is_planted("scale")) {  // Doubles or halves it.
      changes.set(block + 1, block[1] ^ std::byte{0x04});
    }
    if (is_planted("nibble")) {
      changes.set(block + 9, block[9] ^ std::byte{0x10});
    }
  }
  if (is_planted("tail") && k % 256 != 0) {  // Leaves out the last block of each row.
    for (std::int64_t token = 0; token < activations.ne[1]; ++token) {
      for (auto i = (k - block_elements) * sizeof(float); i < k * sizeof(float); ++i) {
        changes.set(activations.row(token) + i, std::byte{0});
      }
    }
  }
  if (const Tensor* const ids = product.src[2]; ids != nullptr && is_planted("expert")) {
    for (std::int64_t i = 0; i < ids->ne[0] * ids->ne[1]; ++i) {
      std::byte* const id = ids->row(i / ids->ne[0]) + i % ids->ne[0] * sizeof(std::int32_t);
      changes.set(id, *id == std::byte{3} ? std::byte{2} : *id);
    }
  }
}

void plant_in_output(const Tensor& product) {
  const std::span<float> output = product.floats();
  const std::int64_t m = product.ne[0];
  if (is_planted("element") && m > 11) {
    output[output.size() - m + 11] = 0;
  }
  if (is_planted("batch_size") && product.ne[1] == 7) {  // The last token repeats the one before.
    std::ranges::copy(output.subspan(5 * m, m), output.begin() + 6 * m);
  }
  if (is_planted("overrun") && m % 2 == 1) {
    *std::to_address(output.end()) = 0;
  }
  if (is_planted("abort") && product.ne[1] == 7) {
    std::abort();
  }
}

void log_nmse(std::span<const float> right, std::span<const float> faulty) {
  double errors = 0;
  double squares = 0;
  for (std::size_t i = 0; i < right.size(); ++i) {
    const double value = right[i];
    errors += (faulty[i] - value) * (faulty[i] - value);
    squares += value * value;
  }
  std::ofstream(std::getenv("WRAPPED_NMSE_LOG"), std::ios::app) << errors / squares << '\n';
}

int (*real_compute)(void*, void*) = nullptr;
void* (*real_init)(void*, const char*) = nullptr;

/// Only products with q4_0 weights have the fault.
int compute(void* backend, void* graph) {
  const Tensor& last = *real<Tensor*(void*, int)>("ggml_graph_node")(graph, -1);
  const std::string_view op = real<const char*(int)>("ggml_op_name")(last.op);
  if (!op.starts_with("MUL_MAT") || last.src[0]->type != q4_0) {
    return real_compute(backend, graph);
  }
  std::vector<float> right;
  if (!variable("WRAPPED_NMSE_LOG").empty()) {
    real_compute(backend, graph);
    right.assign(last.floats().begin(), last.floats().end());
  }
  InputChanges changes;
  plant_in_inputs(last, changes);
  const int status = real_compute(backend, graph);
  plant_in_output(last);
  if (!right.empty()) {
    log_nmse(right, last.floats());
  }
  return status;
}

void* init(void* device, const char* parameters) {
  void* const backend = real_init(device, parameters);
  real_compute = replace(backend, graph_compute_slot, compute);
  return backend;
}

bool decline(void* /*device*/, const void* /*op*/) {
  return false;
}

}  // namespace

extern "C" __attribute__((visibility("default"))) void* ggml_backend_init() {
  static void* const reg = [] {
    void* const real_reg = real<void*()>("ggml_backend_cpu_reg")();
    void* const device = real<void*(void*, std::size_t)>("ggml_backend_reg_dev_get")(real_reg, 0);
    real_init = replace(device, init_backend_slot, init);
    if (is_planted("decline")) {
      replace(device, supports_op_slot, decline);
    }
    return real_reg;
  }();
  return reg;
}
