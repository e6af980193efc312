#include "model/shapes_file/shapes_file.h"
#include "model/workload/gguf/layers.h"
#include "tests/fuzz/fuzz_target.h"

void gpuvet::fuzz::try_input(std::string_view bytes) {
  for (const ModelOptions& options : {ModelOptions{{1}}, ModelOptions{{3, 1 << 24}}}) {
    UserWorkload workload;
    try {
      workload = gguf::workload_of(gguf::parse_header(bytes), options);
    } catch (const UsageError&) {
      continue;
    }
    require(!workload.rows.empty());
    require(parse_shapes_file(format_shapes_file(workload)) == workload);
  }
}
