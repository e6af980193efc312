#include "cli/program.h"

namespace gpuvet::cli {

CommandSpec program_spec() {
  const CommandSpec baseline_save{
      Cmd::baseline_save,
      "save",
      "Save a result as the baseline that later runs are compared with",
      "Example:\n  gpuvet baseline save gpuvet-out --baselines /srv/baselines",
      {{"FILE", "A result file, or the output folder of `gpuvet run`"}}};
  const CommandSpec baseline_list{Cmd::baseline_list, "list", "List the saved baselines",
                                  "Example:\n  gpuvet baseline list --baselines /srv/baselines"};
  return {
      .name = "gpuvet",
      .description =
          "Tests a GPU compute stack: does it load, is it correct, are its cards healthy, and has "
          "its speed changed?",
      .footer =
          "Example:\n"
          "  gpuvet run                        # check and time this machine's libraries\n"
          "  gpuvet baseline save gpuvet-out   # later runs are compared with this one\n\n"
          "`gpuvet COMMAND --help` shows a command's flags and an example.\n"
          "Add --json for scripts, --quiet for only the verdict, or --verbose for more detail.\n"
          "Exit codes: 0 PASS, 1 FAIL, 2 bad usage or input, 3 UNAVAILABLE, 4 INCOMPLETE.",
      .subcommands = {
          {Cmd::run, "run",
           "Check the libraries and cards, time GEMM, and compare with the baselines",
           "Examples:\n"
           "  gpuvet run --require cuda --baselines /srv/baselines\n"
           "  gpuvet run --dtype bf16 --dtype fp8 --shapes llm --out h100"},
          {Cmd::doctor, "doctor", "List every library and device, or say why one does not load",
           "Example:\n  gpuvet doctor --require cuda:8"},
          {Cmd::conform, "conform", "Check GEMM results and driver behaviour for correctness",
           "Example:\n  gpuvet conform --target cublas --tier full --filter bf16"},
          {Cmd::bench, "bench", "Time GEMM shapes, occupancy or driver calls",
           "Example:\n  gpuvet bench --target cublaslt --shape 8192x8192x8192 --dtype bf16"},
          {Cmd::health, "health", "Check each GPU's speed, sensors, error counters and links",
           "Example:\n  gpuvet health --require cuda:8"},
          {Cmd::burn, "burn", "Load all GPUs with large GEMMs, and check every output",
           "Examples:\n"
           "  gpuvet burn --duration 10m\n"
           "  gpuvet burn --duration 8h --dtype bf16 --fail-fast --out node17"},
          {Cmd::ab,
           "ab",
           "Time two libraries alternately, and report whether B is slower than A",
           "Examples:\n"
           "  gpuvet ab cublas@/opt/cuda-12.4 cublas@/opt/cuda-12.8 -o ab.html\n"
           "  gpuvet ab cublas cublas --cuda-lib-b /opt/new-driver",
           {{"A", "The reference target, written as NAME or NAME@PATH"},
            {"B", "The target to compare with A"}}},
          {Cmd::bisect,
           "bisect",
           "Find the library version in which speed or correctness changed",
           "Examples:\n"
           "  gpuvet bisect rocblas@/opt/rocm-6.1 rocblas@/opt/rocm-6.2 rocblas@/opt/rocm-6.3\n"
           "  gpuvet bisect --target ggml-vulkan@/opt/llama.cpp mesa-25/radv.json "
           "mesa-26/radv.json\n"
           "  gpuvet bisect blis@0.9/lib blis@1.0/lib blis@2.0/lib --for speed -o bisect.md",
           {{"OLDEST", "The oldest version, written as NAME@PATH, or a Vulkan driver's manifest"},
            {"NEWER", "One or more later versions, in order", true}}},
          {Cmd::capture,
           "capture",
           "Run a program, and write the GEMMs that it makes to a shapes file",
           "Example:\n"
           "  gpuvet capture -o mine.csv -- python3 train.py --steps 10\n"
           "  gpuvet run --shapes mine.csv",
           {{"PROGRAM", "The program to run. Put -- before it, and its arguments after it"}}},
          {Cmd::shapes,
           "shapes",
           "List the GEMMs of a model or a library's log, as a shapes file",
           "Examples:\n"
           "  gpuvet shapes Llama-3.1-70B/config.json --tokens 1,2048 --tensor-parallel 8\n"
           "  gpuvet shapes cublaslt.log -o mine.csv",
           {{"FILE",
             "A library's log, a model's config.json, GGUF file or folder, or a shapes file"}}},
          {.name = "baseline",
           .description = "Save and list baselines",
           .footer = "Example:\n  gpuvet baseline save gpuvet-out",
           .subcommands = {baseline_save, baseline_list}},
          {Cmd::compare,
           "compare",
           "Report what changed between two results",
           "Examples:\n"
           "  gpuvet compare before/result.json after/result.json\n"
           "  gpuvet compare before after -o ticket.md --title 'Driver 580 on node17'",
           {{"OLD",
             "A result file, the output folder of `gpuvet run`, a folder of baselines, or a Google "
             "Benchmark JSON file"},
            {"NEW", "The result to compare with OLD, in any of the same forms"}}},
          {Cmd::history,
           "history",
           "Show the times by version, and the versions at which speed or correctness changed",
           "Examples:\n"
           "  gpuvet history gpuvet-baselines\n"
           "  gpuvet history gpuvet-baselines -o history.html -o history.csv",
           {{"DIR", "A folder with results at any depth, such as a folder of baselines"}}},
          {Cmd::fleet,
           "fleet",
           "Find the slow, failing or missing nodes of a cluster",
           "Example:\n  gpuvet fleet survey --expect nodes.txt",
           {{"DIR", "A folder with each node's result, at any depth"}}},
          {Cmd::report,
           "report",
           "Write one report that compares any number of results",
           "Example:\n  gpuvet report h100 mi300x -o vendors.html",
           {{"FILE", "Result files, or folders that contain them", true}}},
          // main() passes these three on to programs of their own.
          {.name = "occupancy", .description = "Calculate a kernel's occupancy without a GPU"},
          {.name = "sim", .description = "Run a program on a simulated GPU stack"},
          {.name = "exercise",
           .description = "Test how a program handles broken GPU stacks, by simulating them"},
      }};
}

}  // namespace gpuvet::cli
