#include "sim/facades/lt.h"
#include "sim/facades/nvidia/cublas_status.h"
#include "sim/facades/nvidia/cublas_version.h"

namespace gpuvet::sim::cublas {

GPUVET_SIM_EXPORT int cublasLtGetProperty(unsigned property, int* value) {
  return write_cublas_property(__func__, property, value);
}

// It has no status to return, so a scripted failure makes it give 0.
GPUVET_SIM_EXPORT std::size_t cublasLtGetVersion() {
  const auto [major, minor, patch] = cublas_version();
  return engine::enter(nvidia_call(__func__)).ok() ? 10'000 * major + 100 * minor + patch : 0;
}

GPUVET_SIM_EXPORT const char* cublasLtGetStatusName(int status) {
  return name_of_status(__func__, status);
}

GPUVET_SIM_EXPORT int cublasLtCreate(BlasHandle* handle) {
  return translate(engine::create_blas(nvidia_call(__func__), handle));
}

GPUVET_SIM_EXPORT int cublasLtDestroy(BlasHandle handle) {
  return translate(engine::destroy_blas(nvidia_call(__func__), handle));
}

GPUVET_SIM_EXPORT int cublasLtMatmulDescCreate(DescriptorHandle* handle, int compute, int scalars) {
  const Descriptor operation{
      .element = decode_data_type(scalars),
      .sums = compute == 68 || compute == 77 ? Element::f32
              : compute == 70                ? Element::f64
              : compute == 72                ? Element::i32
                                             : Element::other,
      .shortcut = compute == 77 ? Shortcut::tf32 : Shortcut::as_the_handle_says};
  return translate(engine::create_descriptor(nvidia_call(__func__), handle, operation));
}

GPUVET_SIM_EXPORT int cublasLtMatrixLayoutCreate(DescriptorHandle* handle, int type,
                                                 std::uint64_t rows, std::uint64_t columns,
                                                 std::int64_t ld) {
  return translate(engine::create_descriptor(nvidia_call(__func__), handle,
                                             describe_layout(type, rows, columns, ld)));
}

GPUVET_SIM_EXPORT int cublasLtMatmulPreferenceCreate(DescriptorHandle* handle) {
  return translate(
      engine::create_descriptor(nvidia_call(__func__), handle, {DescriptorKind::preference}));
}

GPUVET_SIM_EXPORT int cublasLtMatmulDescSetAttribute(DescriptorHandle handle, int attribute,
                                                     const void* value, std::size_t bytes) {
  const DescriptorField field = field_of(
      attribute, {GPUVET_SIM_ATTRIBUTE(3, transpose_a), GPUVET_SIM_ATTRIBUTE(4, transpose_b),
                  GPUVET_SIM_ATTRIBUTE(17, scale_a), GPUVET_SIM_ATTRIBUTE(18, scale_b),
                  GPUVET_SIM_ATTRIBUTE(25, fast_accumulation)});
  return translate(engine::set_descriptor(nvidia_call(__func__), handle, DescriptorKind::operation,
                                          field, value, bytes));
}

GPUVET_SIM_EXPORT int cublasLtMatmulDescDestroy(DescriptorHandle handle) {
  return translate(
      engine::destroy_descriptor(nvidia_call(__func__), handle, DescriptorKind::operation));
}

GPUVET_SIM_EXPORT int cublasLtMatrixLayoutSetAttribute(DescriptorHandle handle, int attribute,
                                                       const void* value, std::size_t bytes) {
  const DescriptorField field =
      field_of(attribute, {GPUVET_SIM_ATTRIBUTE(5, batch), GPUVET_SIM_ATTRIBUTE(6, stride)});
  return translate(engine::set_descriptor(nvidia_call(__func__), handle, DescriptorKind::layout,
                                          field, value, bytes));
}

GPUVET_SIM_EXPORT int cublasLtMatrixLayoutDestroy(DescriptorHandle handle) {
  return translate(
      engine::destroy_descriptor(nvidia_call(__func__), handle, DescriptorKind::layout));
}

GPUVET_SIM_EXPORT int cublasLtMatmulPreferenceSetAttribute(DescriptorHandle handle, int attribute,
                                                           const void* value, std::size_t bytes) {
  const DescriptorField field = field_of(
      attribute, {GPUVET_SIM_ATTRIBUTE(1, workspace_limit), GPUVET_SIM_ATTRIBUTE(3, reductions),
                  GPUVET_SIM_ATTRIBUTE(5, alignment_a), GPUVET_SIM_ATTRIBUTE(6, alignment_b),
                  GPUVET_SIM_ATTRIBUTE(7, alignment_c), GPUVET_SIM_ATTRIBUTE(8, alignment_d)});
  return translate(engine::set_descriptor(nvidia_call(__func__), handle, DescriptorKind::preference,
                                          field, value, bytes));
}

GPUVET_SIM_EXPORT int cublasLtMatmulPreferenceDestroy(DescriptorHandle handle) {
  return translate(
      engine::destroy_descriptor(nvidia_call(__func__), handle, DescriptorKind::preference));
}

GPUVET_SIM_EXPORT int cublasLtMatmulAlgoGetHeuristic(BlasHandle handle, DescriptorHandle operation,
                                                     DescriptorHandle a, DescriptorHandle b,
                                                     DescriptorHandle c, DescriptorHandle d,
                                                     DescriptorHandle preference, int wanted,
                                                     HeuristicResult<64>* results, int* found) {
  return translate(run_heuristic(nvidia_call(__func__), handle, {operation, a, b, c, d}, preference,
                                 wanted, results, found));
}

GPUVET_SIM_EXPORT int cublasLtMatmul(BlasHandle handle, DescriptorHandle operation,
                                     const void* alpha, const void* a, DescriptorHandle layout_a,
                                     const void* b, DescriptorHandle layout_b, const void* beta,
                                     const void* c, DescriptorHandle layout_c, void* d,
                                     DescriptorHandle layout_d, const void* algorithm,
                                     void* workspace, std::size_t workspace_bytes,
                                     StreamHandle stream) {
  return translate(engine::lt_gemm(
      nvidia_call(__func__), handle, {operation, layout_a, layout_b, layout_c, layout_d},
      {alpha, beta, a, b, c, d, read_algorithm(algorithm), workspace, workspace_bytes, stream}));
}

// The id, and then the tile and the other parts, which are all 0.
GPUVET_SIM_EXPORT int cublasLtMatmulAlgoConfigGetAttribute(const void* algorithm, int attribute,
                                                           std::int32_t* value, std::size_t bytes,
                                                           std::size_t* written) {
  const Outcome outcome = engine::enter(nvidia_call(__func__));
  if (outcome.ok() && (algorithm == nullptr || bytes != sizeof *value)) {
    return invalid_value;
  }
  if (written != nullptr) {
    *written = bytes;
  }
  const int id = read_algorithm(algorithm).value_or(LtAlgorithm{}).id;
  return translate(answer(outcome, value, attribute == 0 ? id : 0));
}

}  // namespace gpuvet::sim::cublas
