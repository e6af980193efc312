#include "sim/gemm/element.h"
#include "tests/sim/support/vendor_test.h"

namespace gpuvet::sim {
namespace {

class CublasLtFp8 : public VendorTest {
 protected:
  static constexpr double not_supported = -15;

  struct Options {
    int transpose_a = 1;
    int transpose_b = 0;
    std::int8_t fast_accumulation = 0;
    const char* library = "libcublasLt.so.13";
  };

  void on(const std::string& architecture, const std::function<void()>& body) const {
    expect_clean(run(R"("devices": [{"architecture": ")" + architecture + "\"}]", body));
  }

  /// Returns 256 x 256 plus 255 products of 1, in E4M3, or minus the status if the call fails.
  double long_sum(const Options& options) const {
    constexpr std::int64_t size = 256;
    Floats words(size * size / sizeof(float));
    store<float>(Element::e4m3, Floats{256, 1}, reinterpret_cast<std::byte*>(words.data()));
    const std::span bytes = std::as_writable_bytes(std::span(words));
    std::ranges::fill(bytes.subspan(2), bytes[1]);
    float* const input = upload(words);
    float* const output = allocate(size * size);

    const auto lt = [&](const std::string& name, auto... arguments) {
      return call(options.library, "cublasLt" + name, arguments...);
    };
    void* handle = nullptr;
    void* operation = nullptr;
    void* in = nullptr;
    void* out = nullptr;
    lt("Create", &handle);
    lt("MatmulDescCreate", &operation, 68, 0);
    lt("MatmulDescSetAttribute", operation, 3, &options.transpose_a, sizeof(int));
    lt("MatmulDescSetAttribute", operation, 4, &options.transpose_b, sizeof(int));
    EXPECT_EQ(lt("MatmulDescSetAttribute", operation, 25, &options.fast_accumulation, 1UL), 0);
    lt("MatrixLayoutCreate", &in, 28, size, size, size);
    lt("MatrixLayoutCreate", &out, 0, size, size, size);
    const float alpha = 1;
    const float beta = 0;
    const int status = lt("Matmul", handle, operation, &alpha, input, in, input, in, &beta, output,
                          out, output, out, nullptr, nullptr, 0UL, default_stream);
    const double result = status == 0 ? download(output, 1)[0] : static_cast<float>(-status);
    lt("MatrixLayoutDestroy", in);
    lt("MatrixLayoutDestroy", out);
    lt("MatmulDescDestroy", operation);
    lt("Destroy", handle);
    must("Free", input);
    must("Free", output);
    return result;
  }

  /// Next to 2^16, a 14-bit accumulator loses every product of 1. A promotion resets it to 0.
  void expect_promotion() const {
    EXPECT_EQ(long_sum({}), 65536 + 128);
    EXPECT_EQ(long_sum({.fast_accumulation = 1}), 65536);
    EXPECT_EQ(long_sum({.transpose_a = 0}), not_supported);
  }
};
INSTANTIATE_TEST_SUITE_P(Vendors, CublasLtFp8, testing::Values("nvidia"));

TEST_P(CublasLtFp8, AdaPromotesItsSumsUnlessAccumulationIsFast) {
  on("sm_89", [&] { expect_promotion(); });
}

TEST_P(CublasLtFp8, HopperPromotesItsSumsUnlessAccumulationIsFast) {
  on("sm_90", [&] { expect_promotion(); });
}

TEST_P(CublasLtFp8, AB200SumsInF32AndTakesAnyTransposes) {
  on("sm_100", [&] {
    EXPECT_EQ(long_sum({.fast_accumulation = 1}), 65536 + 255);
    EXPECT_EQ(long_sum({.transpose_a = 0, .transpose_b = 1}), 65536 + 255);
  });
}

TEST_P(CublasLtFp8, Sm120TakesNnFromRelease13) {
  on("sm_120", [&] {
    EXPECT_EQ(long_sum({.transpose_a = 0}), 65536 + 255);
    EXPECT_EQ(long_sum({.transpose_b = 1}), not_supported);
    const std::string older = shipped_library("libcublasLt.so.12");
    EXPECT_EQ(long_sum({.transpose_a = 0, .library = older.c_str()}), not_supported);
  });
}

}  // namespace
}  // namespace gpuvet::sim
