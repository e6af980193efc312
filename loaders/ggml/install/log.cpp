#include "loaders/ggml/install/log.h"

#include <cstdio>
#include <mutex>

#include "core/text/text.h"

namespace gpuvet::ggml {
namespace {

struct CapturedLog {
  static constexpr std::size_t max_bytes = 16 << 10;

  std::mutex mutex;
  std::string text;
  bool is_echoing = false;
};

/// It is never destroyed, because a backend's static destructors may still log.
CapturedLog& captured_log() {
  static auto* const log = new CapturedLog;
  return *log;
}

void receive_log_text(int level, const char* text, void* /*user_data*/) {
  CapturedLog& log = captured_log();
  const std::lock_guard lock(log.mutex);
  if (level != GgmlApi::log_continued) {
    log.is_echoing = level == GgmlApi::log_warning || level == GgmlApi::log_error;
  }
  if (log.is_echoing) {
    std::fputs(text, stderr);
  }
  if (log.text.size() < CapturedLog::max_bytes) {
    log.text += text;
  }
}

}  // namespace

void capture_log(const GgmlApi& api) {
  api.log_set(receive_log_text, nullptr);
}

std::vector<std::string> logged_lines() {
  CapturedLog& log = captured_log();
  const std::lock_guard lock(log.mutex);
  std::vector<std::string> lines = split(log.text, '\n');
  std::erase(lines, "");
  return lines;
}

}  // namespace gpuvet::ggml
