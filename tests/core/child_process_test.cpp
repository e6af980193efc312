#include "core/os/child_process.h"

#include <csignal>

#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

using Event = ChildProcess::Event;
constexpr Seconds timeout{60};

Command shell(const std::string& script) {
  return {{"sh", "-c", script}};
}

TEST(ChildProcess, SeparatesTheChannelFromStdoutAndStderr) {
  ChildProcess child(shell("echo noise; echo one >&3; echo more >&2; echo two >&3; exit 4"));
  for (const char* line : {"one", "two"}) {
    ASSERT_EQ(child.wait(timeout), Event::line);
    EXPECT_EQ(child.line(), line);
  }
  ASSERT_EQ(child.wait(timeout), Event::ended);
  EXPECT_EQ(child.output(), "noise\nmore\n");
  EXPECT_EQ(child.status().describe(), "exited with status 4");
}

TEST(ChildProcess, TimesOutEvenWhileTheChildKeepsPrinting) {
  ChildProcess child(Command{{"yes"}});
  const Stopwatch watch;
  do {
    ASSERT_EQ(child.wait(Seconds(0.1)), Event::timed_out);
  } while (child.output().size() < 1 << 20 && watch.elapsed() < timeout);
  EXPECT_GE(child.output().size(), 1 << 20);
  EXPECT_LE(child.output().size(), 3 << 20);
  ASSERT_TRUE(child.kill());
  EXPECT_EQ(child.status().signal, SIGKILL);
}

TEST(ChildProcess, EndsThoughAGrandchildHoldsThePipes) {
  ChildProcess child(shell("sleep 100 & echo $! >&3"));
  ASSERT_EQ(child.wait(timeout), Event::line);
  const int grandchild = std::stoi(child.line());
  EXPECT_EQ(child.wait(timeout), Event::ended);
  EXPECT_EQ(::kill(grandchild, SIGKILL), 0);
}

TEST(ChildProcess, DiesWithItsOwner) {
  const int id = ChildProcess(Command{{"sleep", "100"}}).id();
  EXPECT_NE(::kill(id, 0), 0);
}

TEST(ChildProcess, NamesAProgramThatCannotStart) {
  try {
    const ChildProcess child(Command{{"/no/such/program"}});
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "cannot run /no/such/program: No such file or directory");
  }
}

TEST(ChildProcess, APausedChildAnswersOnlyAfterItIsResumed) {
  ChildProcess child({{"sh", "-c", R"(while read -r line <&3; do echo "got $line" >&3; done)"}});
  child.pause();
  child.send_line("one");
  EXPECT_EQ(child.wait(Seconds(0.1)), Event::timed_out);
  child.resume();
  ASSERT_EQ(child.wait(timeout), Event::line);
  EXPECT_EQ(child.line(), "got one");
  child.kill();
  child.send_line("to nobody");
  EXPECT_EQ(child.wait(timeout), Event::ended);
}

}  // namespace
}  // namespace gpuvet::test
